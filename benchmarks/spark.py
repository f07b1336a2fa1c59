"""Throughput on a Spark cluster beside the library's, and the cores that a firehose needs."""

import math
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

import moodline.spark
from benchmarks.cluster import running_cluster
from benchmarks.page import PAGE, corpora_from_arguments, publish
from recipes.training_data import UNLABELLED

_TWEETS = {"neural": 20_000, "fast": 400_000}
_CORES, _TASKS, _LOCAL_SHARE = 2, 4, 8
_FIREHOSE = 500e6 / 86_400


def _on_spark(session: SparkSession, engine: str, tweets: list[str], folder: Path) -> float:
    """Tweets a second a core."""
    folder.mkdir()
    for part in range(_TASKS):
        pq.write_table(pa.table({"text": tweets[part::_TASKS]}), folder / f"{part}.parquet")
    started = time.perf_counter()
    results = moodline.spark.analyze(session.read.parquet(str(folder)), engine=engine)
    results.write.parquet(f"{folder}-out")
    return len(tweets) / (time.perf_counter() - started) / _CORES


def main() -> None:
    tweets, rows = [row["text"] for row in corpora_from_arguments(__doc__).rows(UNLABELLED)], []
    with TemporaryDirectory() as scratch, running_cluster(Path(scratch)) as (url, _):
        session = SparkSession.builder.master(url).config("spark.ui.enabled", False).getOrCreate()
        for name, count in _TWEETS.items():
            _on_spark(session, name, tweets[-200:], Path(scratch, f"warm-{name}"))
            rate = _on_spark(session, name, tweets[:count], Path(scratch, name))
            engine, started = moodline.load(name, threads=1), time.perf_counter()
            done = len(moodline.analyze(tweets[: count // _LOCAL_SHARE], engine=engine))
            local = done / (time.perf_counter() - started)
            cells = (
                f"{local:,.0f}",
                f"{rate:,.0f} ({rate / local:.0%})",
                math.ceil(_FIREHOSE / rate),
            )
            rows.append([f"`{name}`, {count:,} tweets", *map(str, cells)])
        session.stop()
    header = ["tweets a second a core", "local", "on Spark", "cores for 500 million a day"]
    publish("spark", header, rows, PAGE.with_name("spark.md"))


if __name__ == "__main__":
    main()
