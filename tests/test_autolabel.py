"""`moodline autolabel`."""

import csv
from pathlib import Path

import pytest
from conftest import invoke, records

import moodline
from moodline.errors import InputError, OutputError
from moodline.learning.autolabel import Autolabeller

POSTS = {
    "I am so happy http://a.example/1": "happiness",
    "@ann I am so HAPPY http://a.example/2": "repeated",
    "RT @ann: I am so sad": "retweeted",
    "I am terrified": "fear",
    "I am delighted and I am disappointed": "with no emotion over 70%",
    "I am not afraid": "with no emotion over 70%",
    "Please wonder about @happy": "with no seed word",
    "I am ecstatic": "with no seed word",
    "Mañana vamos a la playa con toda la familia y los perros, happy": "not in English",
    " ": "empty",
}


@pytest.fixture
def posts():
    with open("posts.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("label", "Tweet"), *enumerate(POSTS)])
    return "posts.csv"


def test_every_post_is_kept_or_left_out_for_a_reason():
    labeller = Autolabeller(moodline.load("rules"))
    for text, outcome in POSTS.items():
        before = labeller.kept + labeller.left_out
        labeller.label([text])
        assert labeller.kept + labeller.left_out - before == {outcome: 1}, text


def test_the_command_writes_the_kept_posts_with_their_labels(posts):
    kept = [(one["text"], one["label"]) for one in records(invoke("autolabel", posts))]
    assert kept == [pair for pair in POSTS.items() if pair[1] in ("happiness", "fear")]
    assert "I am ecstatic" in invoke("autolabel", "--file", posts, "--no-seeds")


@pytest.mark.parametrize("output", ["set.csv", "set.parquet", "set.xlsx"])
def test_the_set_trains_a_model(output):
    lines = (f"I am {word} on day {day}" for word in ("glad", "scared") for day in range(9))
    Path("posts.txt").write_text("\n".join(lines))
    invoke("autolabel", "posts.txt", "--output", output)
    invoke("train", output, "--kind", "svm", "--output", "model")
    assert moodline.analyze("so scared", engine="model").emotion == "fear"


def test_nothing_is_written_over_the_input_or_for_no_posts(posts):
    with pytest.raises(OutputError, match="is the input"):
        invoke("autolabel", posts, "--output", posts)
    Path("plain.txt").write_text("The bus leaves at noon\n")
    with pytest.raises(InputError, match="1 with no seed word"):
        invoke("autolabel", "plain.txt", "--output", "set.csv")
    assert not Path("set.csv").exists()
