"""`svm`, `tree` and `forest`: as shipped, and trained on a user's labels."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

import moodline
from moodline.engines.model_folder import SHIPPED_WEIGHTS
from moodline.engines.papers import tree
from moodline.engines.papers.classic import ARRAYS_FILE, Presence
from moodline.engines.papers.stems import stems_of
from moodline.errors import EngineError, InputError
from moodline.learning.classic import KINDS, fit_classic
from moodline.learning.classic_learners import tree_arrays

PLACES = ["lecture", "workshop", "seminar", "video", "quiz", "chapter", "lesson", "course"]
PLACES += ["tutorial", "exercise", "handout", "podcast"]
CLASSROOM = {"Bored": "is so dull and tedious", "Lost at sea": "puzzles and baffles me"}
CLASSROOM |= {"neutral": "starts on Monday morning"}


def trained(kind, sayings=CLASSROOM):
    rows = [(f"The {p} {said}", [label]) for label, said in sayings.items() for p in PLACES]
    Path(kind).mkdir()
    answers = fit_classic(kind, *zip(*rows, strict=True), Path(kind))
    return moodline.load(Path(kind)), answers, [labels for _, labels in rows]


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        ("He is LOVING #SunDay http://a.b/sad @sad", ['"loving"', "love", "sun", "day"]),
        ("She doesn't feel very happy, just sad", ["not feel", "not happi", "just", "sad"]),
        ("He won't go, mustn't cry", ["not go", "not cri"]),
        ("It is not sad :( 👍🏽 at 10", ["not sad", "🙁", "👍"]),
        ("goooood, it is sad. Glad", ["good", "I good", "sad", "glad", "I glad"]),
    ],
)
def test_stems(text, stems):
    assert list(stems_of(text)) == stems


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_answers_in_the_users_labels(kind):
    engine, answers, truths = trained(kind)
    assert [answer.labels for answer in answers] == truths
    assert all(0.5 < answer.confidence < 1 for answer in answers)
    assert engine.labels == ("Bored", "Lost at sea")
    texts = [f"My homework {said}" for said in CLASSROOM.values()]
    found = moodline.analyze(texts, engine=pickle.loads(pickle.dumps(engine)))
    assert found.values("emotion") == list(CLASSROOM)
    assert found.values("sentiment") == [None] * 3


@pytest.mark.parametrize("kind", KINDS)
def test_sentiment_labels_also_fill_the_sentiment_fields(kind):
    engine, _, _ = trained(kind, {"Positive": "was superb", "Negative": "was awful"})
    one = moodline.analyze("The film was superb", engine=engine)
    assert (one.emotion, one.sentiment) == ("Positive", "positive")
    assert one.sentiment_scores["neutral"] == 0
    assert one.valence > 0


@pytest.mark.parametrize("kind", ["svm", "tree"])
def test_cross_validation_does_not_reward_remembering_copies(kind, tmp_path):
    words = [f"{a}{b}ox" for a in "bcdfghjk" for b in "aeiou"]
    answers = fit_classic(kind, words * 8, [["ab"[at % 2]] for at in range(40)] * 8, tmp_path)
    assert np.mean([one.labels == ["ab"[at % 2]] for at, one in enumerate(answers)]) < 0.65


@pytest.mark.parametrize("kind", KINDS)
def test_one_text_a_label_is_enough_to_train(kind, tmp_path):
    fit_classic(kind, ["dull", "the", "fun"], [["a"], ["b", "a"], []], tmp_path)
    assert moodline.analyze("dull", engine=tmp_path, explain=True).emotion in ("a", "b", "neutral")


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [(["dull", "fun"], "aa", "two labels"), (["the", "of it"], "ab", "no words")],
)
def test_what_cannot_be_learned_is_refused(texts, labels, message, tmp_path):
    with pytest.raises(InputError, match=message):
        fit_classic("svm", texts, [[label] for label in labels], tmp_path)


def test_walking_the_arrays_reaches_scikit_learns_leaves(monkeypatch):
    monkeypatch.setattr(tree, "_CELLS_AT_ONCE", 1000)
    random = np.random.default_rng(0)
    marks = random.random((400, 30)) < 0.1
    targets = (marks[:, :6].sum(axis=1) + (random.random(400) < 0.2)) % 3
    forest = RandomForestClassifier(5, random_state=0).fit(marks[:200], targets[:200])
    used, arrays = tree_arrays([one.tree_ for one in forest.estimators_])
    ours = tree.Trees(arrays, len(used), 3).logits(Presence(*marks[:, used].nonzero(), 400))
    theirs = arrays["shares"].astype(float)[forest.apply(marks) + arrays["roots"]].mean(axis=1)
    assert np.exp(ours) == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("kind", "name", "damage"),
    [
        ("svm", "weights", lambda array: array[1:]),
        ("svm", "bias", lambda array: array * np.nan),
        ("svm", "bias", lambda array: array.astype(object)),
        ("tree", "present", np.zeros_like),
        ("tree", "term", lambda array: array + 10**6),
    ],
)
def test_damaged_or_pickled_arrays_are_refused(kind, name, damage):
    trained(kind)
    folder = shutil.copytree(kind, Path("damaged"))
    with np.load(folder / ARRAYS_FILE) as stored:
        arrays = dict(stored)
    np.savez(folder / ARRAYS_FILE, **arrays | {name: damage(arrays[name])})
    with pytest.raises(EngineError, match=f"damaged {kind} model"):
        moodline.load(folder)


@pytest.mark.parametrize("kind", ["svm", "tree"])
@pytest.mark.parametrize(
    ("text", "emotion", "word"),
    [
        ("I am so happy today", "happiness", "happy"),
        ("feeling LONELY tonight", "sadness", "LONELY"),
        ("I am terrified of the exam", "fear", "terrified"),
        ("I am furious with them", "anger", "furious"),
        ("I was shocked by the result", "surprise", "shocked"),
        ("That soup is disgusting", "disgust", "disgusting"),
        ("The bus leaves at noon", "neutral", None),
        ("I am not afraid", "neutral", None),
        ("I am not surprised", "neutral", None),
    ],
)
def test_shipped_emotions_and_their_evidence(kind, text, emotion, word):
    one = moodline.analyze(text, engine=kind, explain=True)
    assert one.emotion == emotion
    assert [found.text for found in one.evidence[:1]] == [word] * bool(word)
    assert sum(one.scores.values()) == pytest.approx(1, abs=0.001)
    assert (one.sentiment, one.intensity) == (None, None)


@pytest.mark.parametrize(
    ("text", "sentiment", "word"),
    [
        ("The staff were wonderful", "positive", "wonderful"),
        ("The staff were not good", "negative", "good"),
        ("What a terrible flight", "negative", "terrible"),
        ("The bus leaves at noon", "neutral", None),
    ],
)
def test_shipped_forest_gives_only_sentiment(text, sentiment, word):
    one = moodline.analyze(text, engine="forest", explain=True)
    assert (one.sentiment, one.emotion) == (sentiment, None)
    assert [found.text for found in one.evidence[:1]] == [word] * bool(word)


@pytest.mark.parametrize("name", [*KINDS, "hybrid"])
@given(text=st.lists(st.sampled_from(["sad", "not", "I", "#Love", ":(", " ", "\n"]) | st.text()))
def test_any_text_is_the_same_alone_and_in_a_batch(name, text):
    text = " ".join(text)
    one = moodline.analyze(text, engine=name, explain=True)
    assert moodline.analyze(["not so happy", text, "the"], engine=name, explain=True)[1] == one
    assert all(text[found.start : found.end] == found.text for found in one.evidence or [])
    json.dumps(one.to_dict(), allow_nan=False)


def test_shipped_weights_are_small():
    files = [file for kind in KINDS for file in (SHIPPED_WEIGHTS / kind).iterdir()]
    assert sum(file.stat().st_size for file in files) < 5_000_000
