"""The Spark job behind --spark-master: one task a shard, each running the shipped binary.

Its arguments are a folder, the number of shards and the arguments of `check`. Each task starts
in a copy of FOLDER/in, and what it leaves there comes back in FOLDER/out/SHARD.
"""

# Spark is installed only where a campaign runs.
# mypy: disable-error-code="import-not-found, import-untyped"

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import SparkContext, SparkFiles, TaskContext

Files = dict[str, bytes]


def read(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def run_shard(shard: str, arguments: list[str], given: Files) -> Files:
    with tempfile.TemporaryDirectory(prefix="splitcheck-") as scratch:
        # Not every cluster keeps a shipped file executable.
        binary = shutil.copy(SparkFiles.get("splitcheck"), scratch)
        os.chmod(binary, 0o700)
        folder = Path(scratch, "work")
        folder.mkdir()
        write(folder, given)
        task = TaskContext.get()
        assert task is not None, "this runs in a task"
        ended = subprocess.run(
            [binary, "check", "--spark-task", shard, *arguments],
            cwd=folder,
            env={**os.environ, "RAYON_NUM_THREADS": str(task.cpus())},
            capture_output=True,
            check=False,
        )
        # Spark tries a failed task again, which is of use only if the check did not end by itself.
        if ended.returncode not in (0, 1, 2):
            raise RuntimeError(f"shard {shard} ended with {ended.returncode}: {ended.stderr[-500:]!r}")
        left = {name: content for name, content in read(folder).items() if not name.endswith(".snap")}
        return {**left, "stderr": ended.stderr}


def main() -> None:
    folder, count, arguments = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    with SparkContext(appName="splitcheck") as spark:
        spark.addFile(str(folder / "splitcheck"))
        given = spark.broadcast(read(folder / "in"))
        shards = spark.parallelize(range(1, count + 1), count)
        made = shards.map(lambda k: run_shard(f"{k}/{count}", arguments, given.value))
        for k, files in enumerate(made.collect(), 1):
            write(folder / "out" / str(k), files)


try:
    main()
except Exception as error:  # noqa: BLE001
    # The cause would be lost among Spark's stack traces.
    lines = [line for line in str(error).splitlines() if line[:1].strip()]
    Path(sys.argv[1], "error").write_text(" | ".join(dict.fromkeys(lines))[:1000])
    sys.exit(1)
