import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import invoke
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

import moodline
from moodline import InputError
from moodline.labels import EMOTIONS, SENTIMENTS
from moodline.learning.evaluation import Answer, score
from moodline.learning.labelled import Task
from moodline.learning.metrics import calibration_error, marks


def evaluated(content, *options, name="a.csv"):
    Path(name).write_text(content)
    return json.loads(invoke("evaluate", name, "--format", "json", *options))


def test_single_label_scores_match_scikit_learn():
    chance = np.random.default_rng(0)
    true = chance.choice(SENTIMENTS, 400)
    given = np.where(chance.random(400) < 0.6, true, chance.choice(SENTIMENTS, 400))
    result = score(Task.SENTIMENT, [[one] for one in true], [Answer([one]) for one in given])
    ours = [(one.precision, one.recall, one.f1, one.support) for one in result.labels.values()]
    assert np.allclose(
        np.transpose(ours), precision_recall_fscore_support(true, given, average=None), atol=1e-4
    )
    counts = [list(row.values()) for row in result.confusion.values()]
    assert counts == confusion_matrix(true, given).tolist()
    accuracy = np.mean(true == given)
    margin = 1.96 * np.sqrt(accuracy * (1 - accuracy) / 400)
    interval = (result.accuracy.low, result.accuracy.high)
    assert interval == pytest.approx((accuracy - margin, accuracy + margin), abs=0.01)
    assert result.false_alarms.value == pytest.approx(
        np.mean(given[true == "neutral"] != "neutral"), abs=1e-4
    )


def test_multi_label_macro_f1_leaves_out_neutral():
    chance = np.random.default_rng(0)
    true, given = (
        [[name for name in EMOTIONS if chance.random() < 0.3] or ["neutral"] for _ in range(200)]
        for _ in range(2)
    )
    expected = f1_score(marks(true, EMOTIONS), marks(given, EMOTIONS), average="macro")
    result = score(Task.EMOTION, true, list(map(Answer, given)))
    assert result.macro_f1.value == pytest.approx(expected, abs=1e-4)


def test_calibration_error():
    confidence, right = np.array([0.95, 0.95, 0.25, 0.25]), np.array([True, False, False, False])
    assert calibration_error(confidence, right) == pytest.approx((0.45 + 0.25) / 2)


def test_labels_as_people_spell_them(engine):
    content = "text,Label\nI am so happy, Joy\nI am furious,ANGRY\nI am terrified,sad\nhi,\n,joy\n"
    result = evaluated(content, "--engine", engine.name)
    assert (result["task"], result["texts"], result["engine"]) == ("emotion", 3, engine.name)
    assert result["confusion"]["sadness"]["fear"] == 1
    assert result["accuracy"]["value"] == pytest.approx(2 / 3, abs=1e-4)
    assert result["left_out"] == {"unlabelled": 1, "empty_or_not_english": 1}


@pytest.mark.parametrize(
    ("column", "labels", "task"),
    [
        ("sentiment", ["pos", "Neutral"], "sentiment"),
        ("emotions", [["happiness"], []], "emotion"),
        ("labels", [["gratitude", "joy"], ["neutral"]], "fine"),
    ],
)
def test_the_task_follows_the_labels(column, labels, task):
    texts = ["Thank you, I am so happy!", "The train leaves at ten"]
    rows = [{"text": text, column: label} for text, label in zip(texts, labels, strict=True)]
    result = evaluated(json.dumps(rows), name="a.json")
    assert (result["task"], result["accuracy"]["value"]) == (task, 1)
    assert "macro-F1" in invoke("evaluate", "a.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\nhi,joy\nho,bored\n", "line 3: 'bored' is not one of the emotion labels"),
        ("text,stars\nhi,5\n", "--label-column"),
        ("text\nhi\n", "and a column of labels"),
        ("text,label\nhi,\n", "has no labels"),
    ],
)
def test_bad_labels_name_their_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        evaluated(content)


def test_several_engines_are_scored_on_the_texts_that_all_read():
    content = "text,gold\nI love it,pos\nI hate it,pos\nEstoy muy feliz con esta película,pos\n"
    engines = ("--engine", "auto", "--engine", "fast")
    found = [
        (r["engine"], r["texts"], r["accuracy"]["value"]) for r in evaluated(content, *engines)
    ]
    assert found == [("auto", 2, 0.5), ("fast", 2, 0.5)]
    rows = invoke("evaluate", "a.csv", *engines).splitlines()[-2:]
    assert [row.split()[0] for row in rows] == ["auto", "fast"]


def test_the_library_scores_files_frames_and_lists_as_the_command_does(engine):
    content = "text,label\nI am so happy,joy\nI am terrified,sad\nI am furious,anger\nhi,\n"
    expected = evaluated(content, "--engine", engine.name)["confusion"]
    frame = pd.read_csv("a.csv")
    for given in (["a.csv"], [frame], [frame["text"], frame["label"]]):
        assert moodline.evaluate(*given, engine=engine).confusion == expected
