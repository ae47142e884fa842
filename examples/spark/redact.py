"""Redact text, JSON Lines or Parquet on Spark, and gather the values in one vault.

    spark-submit redact.py [--format FORMAT] [--vault FILE] INPUT OUTPUT [-- FLAGS FOR piighost redact]

Each task pipes its partition through piighost with the hash style, so the tasks
agree on every placeholder without talking to each other. The key comes from
--key-file or PIIGHOST_KEY on the driver.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pyspark import SparkFiles, StorageLevel
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.types import StringType, StructField, StructType

BLOCK = 1 << 20
SHARDS_PER_MERGE = 256
# Spark's own format would cut times to the millisecond.
JSON = {
    "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    "timestampNTZFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
}

# What a task yields: a block of masked lines, or its partition's number and a block of its sealed vault.
Block = tuple[int | None, bytes]


@dataclass(frozen=True)
class Task:
    """What every executor does. The key travels inside it, and so is in no argument, setting or log."""

    binary: str
    config: str | None
    flags: list[str]
    keeps_values: bool
    key: str = field(repr=False)

    def environment(self) -> dict[str, str]:
        """Return the process's variables with our key, and none that could make one machine mask otherwise."""
        others = {name: value for name, value in os.environ.items() if not name.startswith("PIIGHOST_")}
        return others | {"PIIGHOST_KEY": self.key}

    def __call__(self, partition: int, rows: Iterable[Row]) -> Iterator[Block]:
        with tempfile.TemporaryDirectory() as folder:
            shard = Path(folder, "shard.db")
            command = [SparkFiles.get(self.binary), "redact", "--style", "hash", "--spread", "record", *self.flags]
            if self.config:
                command += ["--config", SparkFiles.get(self.config)]
            if self.keeps_values:
                command += ["--vault", str(shard)]
            for lines in pipe(command, self.environment(), (row[0] for row in rows)):
                yield None, lines
            if self.keeps_values:
                with shard.open("rb") as file:
                    while sealed := file.read(BLOCK):
                        yield partition, sealed


def pipe(command: list[str], env: dict[str, str], lines: Iterator[bytes]) -> Iterator[bytes]:
    """Yield what command makes of lines, in blocks of whole lines. Raise if it fails, or if the input does."""
    process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=BLOCK)
    assert process.stdin and process.stdout
    with ThreadPoolExecutor(1) as pool:
        feeding = pool.submit(feed, process.stdin, lines)
        try:
            while block := process.stdout.read(BLOCK):
                if not block.endswith(b"\n"):
                    block += process.stdout.readline()
                yield block.removesuffix(b"\n")
            status = process.wait()
        finally:
            process.kill()
        feeding.result()
    if status != 0:
        raise RuntimeError(f"piighost exited with status {status}; its message is in this executor's stderr")


def feed(stdin: IO[bytes], lines: Iterator[bytes]) -> None:
    with suppress(BrokenPipeError), stdin:  # the exit status says why
        while batch := list(itertools.islice(lines, 1000)):
            stdin.write(b"\n".join(batch) + b"\n")


def merge(blocks: Iterable[Row], binary: str, vault: str, env: dict[str, str]) -> None:
    """Merge the shards into vault on the driver, with few of them on its disk at a time."""
    shards = itertools.groupby(blocks, key=lambda block: block.shard)
    while True:
        with tempfile.TemporaryDirectory() as folder:
            paths = []
            for partition, parts in itertools.islice(shards, SHARDS_PER_MERGE):
                paths.append(os.path.join(folder, f"{partition}.db"))
                with open(paths[-1], "wb") as file:
                    file.writelines(part.data for part in parts)
            if not paths:
                return
            subprocess.run([binary, "vault", "merge", "--vault", vault, *paths], env=env, check=True)


def table(blocks: DataFrame, schema: StructType) -> DataFrame:
    """Turn masked JSON Lines back into rows. A column whose type can't hold its placeholders becomes text."""
    lines = blocks.select(sql.explode(sql.split("value", "\n")).alias("line"))

    def misfits(column: StructField) -> Column:
        probe = StructType([column, StructField("_misfit", StringType())])
        return sql.count(sql.from_json("line", probe, JSON | {"columnNameOfCorruptRecord": "_misfit"})["_misfit"])

    counts = lines.select([misfits(column) for column in schema]).collect()[0]
    columns = [StructField(c.name, StringType()) if n else c for c, n in zip(schema, counts, strict=True)]
    rows = sql.from_json("line", StructType(columns), JSON | {"mode": "FAILFAST"})
    return lines.select(rows.alias("row")).select("row.*")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", help="any path or pattern that Spark reads")
    parser.add_argument("output", help="a folder that does not exist yet")
    parser.add_argument("--format", choices=["text", "jsonl", "parquet"], default="text")
    parser.add_argument("--vault", help="a file on the driver to gather the values in; without it, none are kept")
    parser.add_argument("--key-file", type=Path, help="a file on the driver (default $PIIGHOST_KEY)")
    parser.add_argument("--binary", default=shutil.which("piighost"), help="the program to ship (default: on PATH)")
    parser.add_argument("--config", help="a piighost config to ship")
    ours = list(itertools.takewhile(lambda word: word != "--", sys.argv[1:]))
    args = parser.parse_args(ours)
    args.flags = sys.argv[len(ours) + 2 :]
    args.key = args.key_file.read_text() if args.key_file else os.environ.get("PIIGHOST_KEY")
    if not args.key:
        parser.error("there is no key: set PIIGHOST_KEY or pass --key-file")
    if not args.binary:
        parser.error("piighost is not on PATH: pass --binary")
    args.binary = os.path.abspath(args.binary)
    return args


def main() -> None:
    args = arguments()
    spark = SparkSession.builder.appName("piighost").getOrCreate()
    for path in filter(None, [args.binary, args.config]):
        spark.sparkContext.addFile(path)
    if args.format == "parquet":
        source = spark.read.parquet(args.input)
        lines = source.select(sql.to_json(sql.struct("*"), JSON).cast("binary"))
    else:
        # As bytes and split at \n alone, so that carriage returns and other encodings pass through.
        lines = spark.read.text(args.input, lineSep="\n").select(sql.col("value").cast("binary"))

    flags = ["--jobs", "1", "--format", "text" if args.format == "text" else "jsonl", *args.flags]
    config = os.path.basename(args.config) if args.config else None
    task = Task(os.path.basename(args.binary), config, flags, bool(args.vault), args.key)
    blocks = spark.createDataFrame(lines.rdd.mapPartitionsWithIndex(task), "shard int, data binary")
    # Spark keeps only what a task's successful attempt yielded. The values are in the vault before any output is.
    blocks = blocks.persist(StorageLevel.DISK_ONLY)
    blocks.count()
    if args.vault:
        merge(blocks.where("shard is not null").toLocalIterator(), args.binary, args.vault, task.environment())

    masked = blocks.where("shard is null").select(sql.col("data").cast("string").alias("value"))
    if args.format == "parquet":
        table(masked, source.schema).write.parquet(args.output)
    else:
        masked.write.text(args.output)


if __name__ == "__main__":
    main()
