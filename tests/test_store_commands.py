"""`moodline summarize` and `moodline collections`."""

# ruff: noqa: F811
import csv
import io
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from conftest import invoke, records, run
from databases import Spotter, database, filled, store  # noqa: F401
from typer.testing import CliRunner

import moodline
from moodline.cli.main import app
from moodline.errors import EngineError, InputError, NotFoundError, OutputError
from moodline.post import Post
from moodline.store import Store

HAPPY, SAD = "I am so happy today!", "I am so sad and lonely"
TABLE = f"""\
Text,User Name,City,Created,Team,sentiment
{HAPPY},ann,Pune,2026-03-01T20:00:00Z,[bold]red,good
{HAPPY},ann,Pune,2026-03-02T10:00:00Z,[bold]red,good
{SAD},bob,Pune,2026-03-02T11:00:00Z,[bold]red,bad
{SAD},cy,Delhi,2026-03-02T12:00:00Z,=1+1,bad
{SAD},cy,Delhi,2026-03-02T13:00:00Z,,bad
"""
READERS = {
    "csv": pd.read_csv,
    "json": pd.read_json,
    "parquet": pd.read_parquet,
    "xlsx": partial(pd.read_excel, engine="openpyxl"),
}
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
POSTS = [
    Post("x", "1", HAPPY, "Ann", NOON, "Pune", 18.5, 73.9, fields={"emotion": "?", "id": "a"}),
    Post("x", "2", SAD, "bob"),
]


def summary(*options):
    Path("posts.csv").write_text(TABLE)
    return invoke("summarize", "posts.csv", "--engine", "fast", *options)


def counts(by, *options):
    rows = records(summary("--by", by, "--format", "jsonl", *options))
    return {next(iter(row.values())): row["posts"] for row in rows}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["team"], {"[bold]red": 3, "=1+1": 1}),
        (["sentiment"], {"bad": 3, "good": 2}),
        (["User Name", "--limit", "2"], {"ann": 2, "cy": 2}),
        (["city", "--emotion", "Happiness"], {"Pune": 2}),
        (["city", "--place", "Poona", "--author", "Bob", "--where", "team=[BOLD]Red"], {"Pune": 1}),
        (["Day"], {"2026-03-01": 1, "2026-03-02": 4}),
        (["day", "--zone", "asia/kolkata"], {"2026-03-02": 5}),
        (["hour", "--since", "2026-03-02 11:00", "--where", "team==1+1"], {"12:00": 1}),
    ],
)
def test_a_file_is_summarised_by_any_column(options, expected):
    assert counts(*options) == expected
    assert os.listdir() == ["posts.csv"]


def test_the_table_shows_intervals_and_what_was_left_out():
    lines = summary("--by", "team").splitlines()
    assert lines[1].split()[:4] == ["[bold]red", "3", "66.7%", "33.3%"]
    assert lines[2].split()[:2] == ["21–94", "6–79"]
    assert lines[-1] == "Posts with no Team, and so in no row: 1."
    assert summary("--once-per-author").splitlines()[1].split()[:4] == ["all", "5", "3", "33.3%"]


@pytest.mark.parametrize("ending", READERS)
def test_a_summary_is_saved_in_any_format(ending):
    summary("--by", "team", "--output", f"out.{ending}")
    frame = READERS[ending](f"out.{ending}")
    assert list(frame["Team"]) == ["[bold]red", "'" * (ending == "csv") + "=1+1"]
    assert list(frame["emotion_sadness"]) == pytest.approx([0.3333, 1])
    assert list(frame["emotion_sadness_low"]) == pytest.approx([0.0615, 0.2065])


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        (["--by", "teem"], InputError, "Choose 'Team', 'sentiment', source, author"),
        (["--by", "day", "--time-column", ""], InputError, "--time-column"),
        (["--once-per-author", "--author-column", ""], InputError, "--author-column"),
        (["--emotion", "joy"], InputError, "Choose happiness"),
        (["--where", "teem=1"], InputError, "Choose Team"),
        (["--search", "zebra"], InputError, "no post that matches"),
        (["--output", "posts.csv"], OutputError, "is the input"),
    ],
)
def test_summarize_names_what_is_wrong(options, error, cause):
    with pytest.raises(error, match=cause):
        summary(*options)
    assert Path("posts.csv").read_text() == TABLE


def test_reposts_are_counted_aloud_or_kept():
    Path("posts.csv").write_text(f"text\n{HAPPY}\nRT @ann: {SAD}\n")
    command = ["summarize", "posts.csv", "-e", "fast", "--format", "jsonl"]
    left, kept = (CliRunner().invoke(app, command + more) for more in ([], ["--keep-reposts"]))
    assert [records(done.stdout)[0]["posts"] for done in (left, kept)] == [1, 2]
    assert left.stderr.startswith("Left out 1 of 2 posts: 1 repost.\n")
    assert ("--keep-reposts" in left.stderr, kept.stderr) == (True, "")


def test_collecting_again_with_the_reposts_adds_only_those():
    Path("posts.csv").write_text(f"text\nRT @ann: {SAD}\n{HAPPY}\n")
    for more in ([], ["--keep-reposts"], ["--keep-reposts"]):
        invoke("collect", "file", "posts.csv", "-e", "fast", *more)
    assert records(invoke("summarize", "posts", "--format", "jsonl"))[0]["posts"] == 2


def test_a_long_file_keeps_the_columns_asked_about_when_workers_analyse_it():
    rows = "".join(f"{(HAPPY, SAD)[n % 2]},t{n % 3},{n % 5},{n}\n" for n in range(10_500))
    Path("posts.csv").write_text(f"text,Team,Stars,Other\n{rows}")
    asked = "--by", "team", "--where", "stars=0", "--emotion", "sadness", "--format", "jsonl"
    done = run("summarize", "posts.csv", "-e", "fast", "--threads", "2", *asked)
    assert [row["posts"] for row in records(done.stdout.decode())] == [350] * 3


def test_entities_and_aspects_are_ranked():
    Path("said.txt").write_text("I love Paris.\nI love Paris!\nI hate London.\n")
    rows = records(
        invoke("summarize", "said.txt", "-e", "fast", "--by", "entity", "--format", "jsonl")
    )
    assert [(row["entity"], row["net"]) for row in rows] == [("Paris", 1), ("London", -1)]


def test_another_engine_is_neither_mixed_in_nor_ignored(store, database):
    filled(store, POSTS, "mine", Spotter())
    Path("posts.csv").write_text(TABLE)
    with pytest.raises(EngineError, match="mine has the labels of spotter"):
        invoke("collect", "file", "posts.csv", "--into", "mine", "--db", database, "-e", "fast")
    assert store.collection("mine").info().posts == len(POSTS)
    for command in ("summarize", "report"):
        with pytest.raises(InputError, match="analysed by spotter"):
            invoke(command, "mine", "--db", database, "--engine", "fast")
        with pytest.raises(InputError, match="options for reading a file"):
            invoke(command, "mine", "--db", database, "--author-column", "id")


def test_a_collection_is_listed_summarised_reanalysed_and_deleted(store, database):
    def command(*words):
        return invoke("collections", *words, "--db", database)

    filled(store, POSTS, "mine", Spotter())
    assert command().splitlines()[1].split() == ["mine", "2", "0", *["2026-03-01"] * 2, "spotter"]
    table = invoke("summarize", "mine", "--db", database).splitlines()
    assert table[0].split() == ["group", "posts", "negative", "neutral", "positive", "valence"]
    assert command("reanalyse", "mine", "-e", "fast") == "Analysed 2 posts with fast.\n"
    (listed,) = records(invoke("collections", "--db", database, "list", "--json"))
    assert listed["engines"] == ["fast"]
    assert command("forget", "@ann", "--yes") == "Deleted 1 post by '@ann'.\n"
    with pytest.raises(NotFoundError, match="no post by 'ann'"):
        command("forget", "ann", "--yes")
    for answer, left in (("", 1), ("n\n", 1), ("y\n", 0)):
        CliRunner().invoke(app, ["collections", "delete", "mine", "--db", database], input=answer)
        assert len(store.collections()) == left


def test_an_export_has_the_posts_their_analyses_and_corrections(store, database):
    filled(store, POSTS).correct(2, "fear")
    first, second = records(invoke("collections", "export", "posts", "--db", database))
    analysis = moodline.analyze(HAPPY, engine="fast").to_dict()
    analysis["moodline_emotion"] = analysis.pop("emotion")
    assert first == analysis | {
        "source": "x", "moodline_id": "1", "author": "Ann", "time": "2026-03-01T12:00:00+00:00",
        "place": "Pune", "latitude": 18.5, "longitude": 73.9, "text": HAPPY, "corrected": False,
        "emotion": "?", "id": "a",
    }  # fmt: skip
    assert (second["moodline_emotion"], second["corrected"]) == ("fear", True)
    for name, read in READERS.items():
        invoke(
            "collections", "export", "posts", "--db", database, "--author", "bob", "-o", f"a.{name}"
        )
        assert read(f"a.{name}")[["text", "moodline_emotion"]].values.tolist() == [[SAD, "fear"]]


def test_corrections_are_exported_as_labelled_texts():
    with Store(create=True) as store:
        collection = filled(store, POSTS)
        collection.correct(1, "surprise")
    invoke("collections", "corrections", "posts", "--output", "labelled.csv")
    rows = list(csv.DictReader(io.StringIO(invoke("collections", "corrections", "posts"))))
    assert rows == [{"text": HAPPY, "label": "surprise", "sentiment": ""}]
    assert "surprise" in invoke("evaluate", "labelled.csv", "--engine", "fast")


def test_an_export_never_replaces_its_database():
    with Store(create=True) as store:
        filled(store, POSTS)
        with pytest.raises(OutputError):
            invoke("collections", "export", "posts", "--format", "csv", "-o", "moodline.db")
        assert store.collection("posts").info().posts == 2


@pytest.mark.parametrize("command", ["collections", "collections export a", "summarize a"])
def test_reading_commands_create_no_database(command):
    done = run(*command.split())
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.endswith(b"There is no database moodline.db. Name yours with --db.\n")
    assert not os.listdir()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full")
def test_a_workbook_on_a_full_disk_gives_one_line():
    done = run("analyze", "so sad", "-e", "fast", "--format", "xlsx", "--output", "/dev/full")
    assert done.stderr == b"Error: Cannot write /dev/full: No space left on device\n"
