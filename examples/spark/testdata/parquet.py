"""Run the job named by the first argument on a Parquet table, and check the table that it writes."""

import runpy
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
schema = "id long, note string, card_number long, birth_date date, at timestamp, sum decimal(20,2), cc array<string>"
at, amount = datetime(2020, 1, 2, 3, 4, 5, 678901), Decimal("123456789012345678.90")
rows = [
    (1, 'line one\n"ada@example.com"', 4242424242424242, date(1985, 12, 10), at, amount, ["ada@example.com"]),
    (2, None, None, None, None, None, None),
]
spark.createDataFrame(rows, schema).write.parquet("in")

sys.argv = [sys.argv[1], "--format", "parquet", "--vault", "all.db", "in", "out"]
runpy.run_path(sys.argv[0], run_name="__main__")

out = spark.read.parquet("out")
masked, empty = sorted(out.collect(), key=lambda row: row.id)
assert out.columns == spark.read.parquet("in").columns
assert tuple(empty) == rows[1], empty
assert (masked.id, masked.at, masked.sum) == (1, at, amount), masked
assert masked.cc[0].startswith("<EMAIL_") and masked.note == f'line one\n"{masked.cc[0]}"', masked
assert masked.card_number.startswith("<PAYMENT_") and masked.birth_date.startswith("<DATE_OF_BIRTH_"), masked
text = f"{masked.cc[0]} {masked.card_number} {masked.birth_date}"
back = subprocess.check_output(["piighost", "restore", "--vault", "all.db"], input=text, text=True)
assert back == "ada@example.com 4242424242424242 1985-12-10", back
