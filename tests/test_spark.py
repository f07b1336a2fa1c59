"""Spark, on a standalone cluster of two workers on loopback."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark.sql
import pytest
from conftest import ROOT, run

import moodline
from benchmarks.cluster import running_cluster, wait_for

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")

TEXTS = ["I am terrified", None, "", "Llevamos dos horas esperando el autobús", "I love it 😍"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


def test_the_command_analyses_a_folder_of_parquet(cluster):
    Path("posts").mkdir()
    for part in (0, 1):
        ids = range(part * len(TEXTS), (part + 1) * len(TEXTS))
        pq.write_table(pa.table({"id": ids, "Tweet": TEXTS}), f"posts/{part}.parquet")
    arguments = ["analyze", "--file", "posts", "--output", "moods", "--spark", cluster[0]]
    done = run(*arguments)
    assert done.returncode == 0, done.stderr.decode()
    found = pq.read_table("moods").sort_by("id").drop_columns(["id", "Tweet"])
    assert found.to_pylist() == moodline.analyze(TEXTS * 2).to_arrow().to_pylist()
    assert b"moods exists" in run(*arguments).stderr


@pytest.fixture(scope="class")
def session(cluster):
    builder = pyspark.sql.SparkSession.builder.master(cluster[0])
    with builder.config("spark.ui.enabled", False).getOrCreate() as session:
        yield session


@pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
class TestSession:
    def test_a_user_s_model_reaches_the_workers(self, session):
        model = moodline.train(ROOT / "examples" / "lessons.csv", output="mine", engine="fast")
        frame = session.createDataFrame(enumerate(TEXTS), "Emotion long, text string")
        results = moodline.spark.analyze(frame, "text", engine=model, explain=True)
        expected = moodline.analyze(TEXTS, engine=model, explain=True).to_arrow().to_pylist()
        shutil.rmtree("mine")
        assert results.columns[:3] == ["Emotion", "text", "moodline_emotion"]
        found = [list(row.asDict(recursive=True).values())[2:] for row in results.collect()]
        assert found == [list(row.values()) for row in expected]

    def test_a_stream(self, session, tmp_path):
        Path("in").mkdir()
        Path("in/a.txt").write_text("I am terrified\n")
        lines = session.readStream.text(str(tmp_path / "in"))
        results = moodline.spark.analyze(lines, "value", engine="fast").writeStream
        results.format("memory").queryName("moods").trigger(
            availableNow=True
        ).start().awaitTermination()
        assert [row.emotion for row in session.table("moods").collect()] == ["fear"]

    def test_a_missing_column_is_named(self, session):
        with pytest.raises(moodline.InputError, match="Its columns are: 'id'"):
            moodline.spark.analyze(session.range(1), "text")

    def test_killing_a_worker_loses_and_repeats_no_row(self, session, cluster, tmp_path):
        rows = 40_000
        frame = session.range(rows, numPartitions=40).selectExpr("id", "concat('I love ', id) text")
        results = moodline.spark.analyze(frame, engine="fast")

        with ThreadPoolExecutor() as pool:
            job = pool.submit(results.write.parquet, str(tmp_path / "out"))
            wait_for(lambda: job.done() or len([*Path("out").glob("_temporary/0/task_*")]) > 3)
            os.killpg(cluster[1][0].pid, signal.SIGKILL)
            assert not job.done()
            job.result()
        found = pq.read_table("out").sort_by("id")
        assert found["id"].to_pylist() == list(range(rows))
        local = moodline.analyze(found["text"], engine="fast")
        assert found["valence"].to_pylist() == local.values("valence")
