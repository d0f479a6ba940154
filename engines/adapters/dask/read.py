"""Whole reads by Dask at a `blocksize`, where 0 asks for `None`."""

from collections.abc import Generator
from typing import Any

import dask.bag
import dask.dataframe
import pandas


def text(path: str, size: int, options: dict[str, str]) -> Generator[str, None, int]:
    delimiter = options.get("textinputformat.record.delimiter")
    bag = dask.bag.read_text(path, size or None, encoding="utf-8", errors="surrogateescape", linedelimiter=delimiter)
    for line in bag.compute(scheduler="sync"):
        yield line.removesuffix(delimiter or "\n")
    return int(bag.npartitions)


def csv(path: str, size: int, options: dict[str, str]) -> Generator[list[Any], None, int]:
    settings: dict[str, Any] = {"dtype": object, "na_filter": False}
    settings["header"] = 0 if options.get("csv.header") == "true" else None
    if "csv.skip" in options:
        settings["skiprows"] = int(options["csv.skip"])
    if "csv.comment" in options:
        settings["comment"] = options["csv.comment"]
    if "encoding" in options:
        settings["encoding"] = options["encoding"]
    if options.get("names") == "true":
        settings["names"] = [f"c{index}" for index in range(pandas.read_csv(path, nrows=1, **settings).shape[1])]
    if "csv.skip-footer" in options:
        settings.update(skipfooter=int(options["csv.skip-footer"]), engine="python")
    # Converting to Arrow strings doubles the time, and comes after the parsing.
    with dask.config.set({"dataframe.convert-string": False}):
        frame = dask.dataframe.read_csv(path, blocksize=size or None, **settings)
        rows = frame.compute(scheduler="sync").to_numpy().tolist()
    for row in rows:
        yield [field if isinstance(field, str) else None for field in row]
    return int(frame.npartitions)
