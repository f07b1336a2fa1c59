"""A long file job that was killed goes on where it stopped."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from conftest import COMMAND, invoke

import moodline
from moodline.api import analyze_batch
from moodline.engines.engine import BATCH_TEXTS
from moodline.sinks.files import hidden_beside
from moodline.sinks.journal import resumable

TEXTS = ["Ann hates cheese", None, "so scary!!", "Llevamos dos horas esperando el autobús"]


def test_a_killed_job_gives_the_same_output_and_leaves_nothing_behind():
    lines = (f"I {('love', 'hate')[n % 2]} stop {n}\n" for n in range(12 * BATCH_TEXTS))
    Path("a.txt").write_text("".join(lines))
    arguments = ["analyze", "-f", "a.txt", "-e", "fast", "--explain", "-o"]
    command = [*COMMAND, *arguments, "out.csv", "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while not any(path.stat().st_size > 100_000 for path in Path().glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
        process.communicate(timeout=60)  # Its workers hold the pipe open for as long as they live.
    with closing(sqlite3.connect(hidden_beside(Path("out.csv"), "journal"))) as journal:
        assert 0 < journal.execute("SELECT count(*) FROM batches").fetchone()[0] < 12
    assert not Path("out.csv").exists()
    invoke(*arguments, "out.csv")
    invoke(*arguments, "whole.csv", "--threads", "1")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert sorted(os.listdir()) == ["a.txt", "out.csv", "whole.csv"]


@pytest.mark.parametrize("engine", ["auto", "rules", "valence"])
def test_only_the_same_texts_and_options_are_spared_a_second_run(engine):
    analyse = partial(analyze_batch, moodline.load(engine), explain=True, fine=True, opinions=True)
    analysed = []

    def counted(texts):
        analysed.append(texts)
        return partial(analyse, texts)

    def job(asked, *batches):
        with (
            pytest.raises(KeyboardInterrupt),
            resumable(counted, asked, output) as start,
        ):
            results = [start(texts)() for texts in batches]
            raise KeyboardInterrupt
        return results

    output = Path("out.csv")
    assert job("first", TEXTS) == job("first", TEXTS, ["changed"])[:1]
    job("second", TEXTS)
    assert analysed == [TEXTS, ["changed"], TEXTS]


def test_two_jobs_cannot_write_one_output():
    first, second = (resumable(list, "job", Path("out.csv")) for _ in range(2))
    with first, pytest.raises(moodline.OutputError, match="another moodline"), second:
        pass
