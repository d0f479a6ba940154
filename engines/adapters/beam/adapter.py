"""Beam's file sources, split and read as a runner does it, and its RowCoder."""

import functools
import glob
import io
import itertools
import math
import os
from collections.abc import Callable, Iterator
from typing import Any

import fastavro
from apache_beam.coders import BytesCoder
from apache_beam.io import ReadFromAvro, ReadFromText
from rows import decoded_rows
from splitcheck import Reader, Tail, serve

DELIMITER = "textinputformat.record.delimiter"
# A lone CR and a byte order mark are data.
DIALECT = {"terminators": "lf-or-crlf", "strips-bom": False, "offset-keys": False, "projection": "whole"}


def text_source(pattern: str, delimiter: str | None) -> Any:
    return ReadFromText(pattern, coder=BytesCoder(), delimiter=delimiter and delimiter.encode())._source


def avro_source(pattern: str, _delimiter: str | None) -> Any:
    return ReadFromAvro(pattern)._source


def encoded_again(path: str, records: Iterator[Any]) -> Iterator[bytes]:
    with open(path, "rb") as file:
        schema = fastavro.parse_schema(fastavro.reader(file).writer_schema)
    for record in records:
        datum = io.BytesIO()
        fastavro.schemaless_writer(datum, schema, record)
        yield datum.getvalue()


def source_reader(
    make_source: Callable[[str, str | None], Any],
    convert: Callable[[str, Iterator[Any]], Iterator[Any]],
    **declaration: Any,
) -> Reader:
    @functools.lru_cache(maxsize=64)
    def source_and_whole(path: str, delimiter: str | None) -> tuple[Any, Any]:
        source = make_source(glob.escape(path), delimiter)
        # An empty file has no bundle.
        return source, next(iter(source.split(os.path.getsize(path) + 1)), None)

    def split(path: str, size: int, options: dict[str, str]) -> Iterator[tuple[int, int]]:
        length = os.path.getsize(path)
        for bundle in source_and_whole(path, options.get(DELIMITER))[0].split(size):
            yield bundle.start_position, min(bundle.stop_position, length)

    def read(
        path: str, start: int, end: int, after: int = 0, at: int | None = None, *, options: dict[str, str]
    ) -> Iterator[Any]:
        whole = source_and_whole(path, options.get(DELIMITER))[1]
        if whole is None:
            return
        # A compressed file's one bundle has no end, since its positions are not the file's.
        tracker = whole.source.get_range_tracker(start, None if whole.stop_position == math.inf else end)
        records = convert(path, iter(whole.source.read(tracker)))
        yield from itertools.islice(records, after)
        if at is not None and (granted := tracker.try_split(at)):
            yield Tail(granted[0], end)
        yield from records

    return Reader(read, split=split, hand_over=read, size_setting="desired_bundle_size", **declaration)


AVRO: dict[str, Any] = {"formats": ["avro"], "corpora": ["avro"]}
serve(
    {
        "ReadFromText": source_reader(
            text_source,
            lambda _, lines: lines,
            formats=["lines"],
            corpora=["text", "delimited", "gzip", "bzip2", "bgzf"],
            options=[DELIMITER],
            lacks=["bgz-suffix"],
            unsplittable=["gzip", "bzip2"],
            dialect=DIALECT,
        ),
        "ReadFromAvro": source_reader(avro_source, encoded_again, scope="generated", dialect=DIALECT, **AVRO),
        # Beam gives values, and encoding them again need not give the bytes of a user's file.
        "ReadFromAvro values": source_reader(avro_source, lambda _, values: map(ascii, values), **AVRO),
        # Python's Beam reads no SequenceFile, so splitcheck takes the rows out of it.
        "RowCoder": Reader(
            read_token=decoded_rows,
            reads="decoded",
            formats=["sequencefile"],
            corpora=["beam-row"],
            scope="generated",
            cuts="never",
            dialect={**DIALECT, "projection": "fields"},
        ),
    }
)
