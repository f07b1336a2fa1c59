import csv
from pathlib import Path

import pytest
from conftest import invoke

import moodline
from moodline.errors import InputError, OutputError

ENDINGS = [
    "I am heartbroken",
    "I can't stop crying",
    "such a sad day",
    "I miss her",
    "I feel awful 😭",
]
POSTS = [f"=so glumpy about my luggage, {ending}" for ending in ENDINGS]
POSTS += [f"Zorbville was wonderful, I loved day {day}!" for day in range(6)]
POSTS += ["so blixed, I am furious and angry"] * 9
POSTS += [f"The shop opens on day {day}" for day in range(9)]


def rows_of(table):
    return {row["term"]: row for row in csv.DictReader(table.splitlines(), delimiter="\t")}


@pytest.fixture
def posts():
    Path("posts.txt").write_text("\n".join(POSTS), "utf-8")
    return "posts.txt"


def test_grow_finds_slang_but_no_topic_name_or_repeated_post(posts):
    invoke("lexicon", "grow", posts, "--output", "own.tsv")
    found = rows_of(Path("own.tsv").read_text("utf-8"))
    assert list(found) == ["glumpy"]
    assert (found["glumpy"]["emotion"], found["glumpy"]["count"]) == ("sadness", "5")
    assert found["glumpy"]["example"].startswith("so glumpy about")
    engine = moodline.load("keywords", lexicon="own.tsv")
    assert moodline.analyze("I am glumpy", engine=engine).emotion == "sadness"


def test_grow_keeps_what_its_output_holds(posts):
    earlier = "# mine\r\nterm,emotion,intensity,count,share,example\r\nzorp,fear,,,,"
    Path("own.csv").write_bytes(earlier.encode())
    for _ in range(2):
        invoke("lexicon", "grow", posts, "--output", "own.csv")
    added = Path("own.csv").read_bytes().decode().removeprefix(earlier).strip().splitlines()
    assert [line.split(",")[0] for line in added] == ["glumpy"]


def test_grow_never_replaces_another_file(posts):
    Path("own.tsv").write_text("zorp\tfear\n")
    for output in ("own.tsv", posts):
        with pytest.raises(OutputError, match="Choose another output"):
            invoke("lexicon", "grow", posts, "--output", output)
    assert Path("own.tsv").read_text() == "zorp\tfear\n"


@pytest.mark.skipif(not Path("/usr/share/wordnet/index.noun").exists(), reason="needs WordNet")
def test_build_walks_two_levels_without_drifting():
    Path("seeds.tsv").write_text("afraid\tfear\nsad\tsadness\n")
    invoke("lexicon", "build", "--seeds", "seeds.tsv", "--output", "built.tsv")
    found = rows_of(Path("built.tsv").read_text("utf-8"))
    assert (found["afraid"]["intensity"], found["afraid"]["level"]) == ("strong", "0")
    assert [found["terrified"][name] for name in ("emotion", "level", "via")] == [
        "fear",
        "1",
        "afraid",
    ]
    assert {row["level"] for row in found.values()} == {"0", "1", "2"}
    assert {row["intensity"] for row in found.values()} == {"light", "medium", "strong"}
    assert not {"blue", "hunted", "timid person"} & set(found)
    assert "terrified" in invoke("lexicon", "show", "terrified", "--lexicon", "built.tsv")


def test_build_says_how_to_get_wordnet():
    with pytest.raises(InputError, match="wordnet-base"):
        invoke("lexicon", "build", "--wordnet", "absent")


def test_show_lists_the_entries_of_a_sentence():
    found = rows_of(invoke("lexicon", "show", "I was too irritated"))
    assert (found["too"]["degree"], found["irritated"]["emotion"]) == ("high", "anger")
