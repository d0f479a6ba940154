"""Shows each fault of docs/results/datafusion.md with DataFusion alone, and fails if one has gone."""

# mypy: disable-error-code="import-not-found, import-untyped"

import tempfile
from pathlib import Path

from datafusion import SessionConfig, SessionContext

# The name, the file, whether it has a header, the partitions, and the first column whole and then cut.
FAULTS = [
    ("late header", "\n\n\n\n\n\n\n\na,b\n1,2\n", True, 2, ["1"], ["1", "a"]),
    ("later mark", "1,2\n3,4\n\ufeff5,6\n", False, 2, ["1", "3", "\ufeff5"], ["1", "3", "5"]),
]


def read(path: Path, header: bool, partitions: int) -> list[str]:
    config = SessionConfig().with_target_partitions(partitions)
    context = SessionContext(config.set("datafusion.optimizer.repartition_file_min_size", "1"))
    options = f"OPTIONS ('format.has_header' '{str(header).lower()}')"
    context.sql(f"CREATE EXTERNAL TABLE t (x VARCHAR, y VARCHAR) STORED AS CSV LOCATION '{path}' {options}")
    return sorted(context.table("t").to_pydict()["x"])


with tempfile.TemporaryDirectory() as folder:
    for name, text, header, partitions, whole, cut in FAULTS:
        path = Path(folder, "input.csv")
        path.write_bytes(text.encode())
        got = read(path, header, 1), read(path, header, partitions)
        assert got == (whole, cut), (name, got)
        print("confirmed:", name)
