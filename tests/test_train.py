"""Training on a user's own labels. Every text is invented."""

import csv
import importlib.util
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, invoke, records, run
from sklearn.linear_model import Ridge

import moodline
from moodline.engines import heads
from moodline.learning.features import Stems
from moodline.learning.ridge import left_out, ridge

LESSONS = ROOT / "examples" / "lessons.csv"
ROWS = list(csv.DictReader(LESSONS.open(encoding="utf-8")))
TEXTS, LABELS = [row["text"] for row in ROWS], [row["label"] for row in ROWS]
UNSEEN = {
    "this is so dull, I am nearly asleep": "bored",
    "wait, I do not understand step two at all": "confused",
    "this is fascinating, I want to try more": "engaged",
    "the class is in room four on Monday": "neutral",
}
needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return moodline.train(LESSONS, output=tmp_path_factory.mktemp("models") / "lessons")


def leading(texts, engine):
    return moodline.analyze(list(texts), engine=engine).values("emotion")


def test_a_few_examples_teach_new_labels(trained):
    assert leading(UNSEEN, trained) == list(UNSEEN.values())
    assert trained.scores.macro_f1.value > 0.7
    assert (trained.texts, trained.rare_labels) == (len(ROWS), {})


def test_the_labels_stand_in_place_of_the_six(trained):
    text = "wait, I do not understand step two at all"
    one = moodline.analyze(text, engine=trained, explain=True)
    assert list(one.scores) == ["bored", "confused", "engaged"]
    assert (one.engine, one.intensity) == ("lessons", None)
    assert one.surety == pytest.approx(6 * one.scores["confused"], abs=0.01)
    assert one.sentiment_scores == moodline.analyze(text).sentiment_scores
    assert {found.emotion for found in one.evidence} == {"confused"}
    assert "score_bored" in moodline.analyze([text], engine=trained).to_pandas()


def test_a_folder_is_whole_and_holds_no_pickle(trained):
    before = moodline.analyze(TEXTS, engine=trained)
    shutil.copytree(trained, "moved")
    engine = pickle.loads(pickle.dumps(moodline.load("moved")))
    assert moodline.analyze(TEXTS, engine=engine) == before
    assert moodline.analyze(TEXTS[3], engine=engine) == before[3]
    endings = {path.suffix for path in Path("moved").rglob("*") if path.is_file()}
    assert endings == {".json", ".npz", ".onnx", ".txt"}


@pytest.mark.parametrize("weights", [np.array([object()]), np.zeros((3, 3))])
def test_a_pickled_or_misshapen_head_is_refused(trained, weights):
    shutil.copytree(trained, "strange")
    np.savez("strange/head.npz", weights=weights, bias=np.zeros(4), probe=np.zeros((384, 4)))
    with pytest.raises(moodline.EngineError, match="damaged model"):
        moodline.load("strange")


def test_the_command_reports_scores_and_rare_labels():
    rare = "I lost my login again,Can't log in\nthe password is refused,CAN'T LOG IN\n"
    Path("a.csv").write_text(f"{LESSONS.read_text()}{rare}no way in,Can't log in\nunlabelled,\n")
    shown = invoke("train", "a.csv", "--output", "model")
    assert "cross-validated" in shown
    assert "under 8 texts: Can't log in (3)" in shown
    report = json.loads(invoke("evaluate", "a.csv", "--engine", "model", "--format", "json"))
    assert (report["task"], report["labels"]["Can't log in"]["support"]) == ("own", 3)


def test_several_labels_a_text_from_lists_or_flag_columns():
    felt = {"glad": ["I love it", "so happy", "what a joy", "this is wonderful"]}
    felt["afraid"] = ["I am terrified", "so scared", "what a fright", "this is alarming"]
    rows = [(text, [label]) for label, texts in felt.items() for text in texts]
    rows += [(f"{a}, but {b}", list(felt)) for a, b in zip(*felt.values(), strict=True)]
    rows += [(f"the bus leaves at {hour}", []) for hour in ("six", "ten", "noon", "nine")]
    texts, labels = zip(*rows, strict=True)
    listed = moodline.train(texts, labels, output="listed")
    flags = {name: [int(name in own) for own in labels] for name in felt}
    frame = pd.DataFrame({"text": texts, **flags})
    flagged = moodline.train(frame, label_column=list(felt), output="flagged")
    assert listed.scores == flagged.scores
    found = moodline.analyze(["so happy, but I am scared", "it opens at two"], engine=listed)
    assert [set(one.emotions) for one in found] == [set(felt), set()]


@pytest.mark.parametrize(("bad", "good"), [("Negative", "POSITIVE"), ("neg", "Pos")])
def test_sentiment_labels_fill_the_sentiment_fields_beside_the_stock_score(bad, good):
    # The labels are turned round, so that only learning them can give these answers.
    texts = [f"{thing} is {word}" for word in ("lovely", "awful") for thing in "ABCDEFGH"]
    done = moodline.train(texts, [bad] * 8 + [good] * 8, output="model")
    one = moodline.analyze("X is lovely", engine=done)
    assert (one.sentiment, one.valence < 0) == ("negative", True)
    assert (done.scores.accuracy.value, done.stock_scores.accuracy.value) == (1, 0)


@pytest.mark.parametrize(
    ("labels", "task"), [(("pos", "neu"), "sentiment"), (("joy", "none"), "emotion")]
)
def test_our_labels_in_other_spellings_are_scored_as_the_stock_engine_s(labels, task):
    texts = [f"I am so happy, I love bus {number}!" for number in range(8)]
    texts += [f"The bus leaves at {hour}" for hour in range(1, 9)]
    truths = [labels[0]] * 8 + [labels[1]] * 8
    done = moodline.train(texts, truths, output="model")
    assert done.stock_scores.accuracy.value == 1
    scores = moodline.evaluate(texts, truths[:8] + ["neutral"] * 8, engine=done)
    assert (scores.task, scores.accuracy.value) == (task, 1)


@pytest.mark.parametrize(
    ("field", "spelled"), [("sentiment", {}), ("emotion", {"happiness": "joy", "anger": "Angry"})]
)
def test_a_few_of_our_own_labels_keep_what_the_stock_engine_knows(field, spelled):
    # Every example is about the same thing, and most are neutral: little to learn afresh.
    taught = [f"The bus leaves at {hour}" for hour in range(1, 13)]
    taught += ["I love this bus", "What a wonderful bus", "I hate this bus", "This bus is stupid"]
    truths = moodline.analyze(taught).values(field)
    done = moodline.train(taught, [spelled.get(one, one) for one in truths], output="model")
    stock = zip(TEXTS, moodline.analyze(TEXTS).values(field), strict=True)
    expected = {text: spelled.get(one, one) for text, one in stock if one in truths}
    found = moodline.analyze(list(expected), engine=done).values(field)
    assert np.mean(np.equal(found, list(expected.values()))) > 0.9


def test_a_word_teaches_its_other_forms_and_a_rare_word_counts_for_more():
    coder = moodline.load("fast").coder
    cut = [[coder.codes(word)] for word in ("delay", "the", "delayed", "cake")]
    delay, the, delayed, cake = Stems(coder.vocabulary, cut[:2]).rows(cut)
    assert delayed.tolist() == delay.tolist()
    assert delay.sum() > the.sum() > cake.sum() == 0


def test_a_head_in_format_1_gives_the_scores_that_the_format_defines():
    stock = moodline.load("fast")
    shutil.copytree(stock.folder, "old/encoder")
    codes = stock.coder.codes("cake")
    features, states = (
        stock.network.rows([codes], [n], np.asarray) for n in ("features", "states")
    )
    weights = np.zeros((heads.WIDTH + features.size + 2, 2))
    weights[-2:] = [[2, 0], [0, 6]]
    np.savez("old/head.npz", weights=weights, bias=[1, 0], probe=np.zeros((states.shape[2], 2)))
    tokens = [stock.coder.vocabulary.index(word) for word in ("tea", "cake")]
    settings = {"format": 1, "kind": "adapted", "name": "old", "version": "old-1", "tokens": tokens}
    Path("old/model.json").write_text(json.dumps(settings | {"decision": {"classes": ["a", "b"]}}))
    # Four distinct tokens, so each counts a half: log-odds of 1 + 1 against 3.
    found = moodline.analyze(["tea and more cake CAKE", "@nobody"], engine="old").values("scores")
    assert [one["b"] for one in found] == pytest.approx([0.7311, 0.2689], abs=1e-4)


@pytest.mark.parametrize("columns", [5, 50])
def test_ridge_and_its_left_out_answers_match_scikit_learn(columns):
    chance = np.random.default_rng(0)
    rows, targets, weights = (chance.random(shape) for shape in ((20, columns), (20, 2), 20))
    theirs = Ridge(2, fit_intercept=False).fit(rows[1:], targets[1:], weights[1:])
    assert ridge(rows[1:], targets[1:], weights[1:], 2) == pytest.approx(theirs.coef_.T)
    assert next(left_out(rows, targets, weights, [2]))[:1] == pytest.approx(
        theirs.predict(rows[:1])
    )


def test_scores_come_from_texts_that_were_not_learned():
    noise = ["a", "b"] * (len(TEXTS) // 2)
    done = moodline.train(TEXTS * 3, noise * 3, output="model")
    assert (done.texts, done.left_out) == (len(TEXTS), 2 * len(TEXTS))
    assert done.scores.accuracy.value < 0.7


def test_self_training_is_kept_only_if_it_helps(trained):
    others = [f"{text}, {end}" for text in UNSEEN for end in ("really", "today", "again")]
    done = moodline.train(LESSONS, unlabelled=others, output="model")
    gain = done.scores.macro_f1.value - trained.scores.macro_f1.value
    assert gain > 0 if done.self_trained else gain == 0


def test_other_languages_train_on_multilingual():
    texts = ["No entiendo nada de esta clase", "¿Qué significa esta fórmula tan rara?"]
    texts += ["Me encanta este tema, quiero más", "Esta lección es muy interesante"]
    done = moodline.train(texts, ["perdido"] * 2 + ["atento"] * 2, output="model")
    assert done.base == "multilingual"
    assert leading(["Ich verstehe diese Aufgabe überhaupt nicht"], done) == ["perdido"]


@pytest.mark.parametrize("kind", ["svm", "tree", "forest"])
def test_the_papers_learners(kind):
    invoke("train", LESSONS, "--kind", kind, "--output", "model")
    [one] = records(invoke("analyze", TEXTS[0], "--engine", "model"))
    assert (one["engine"], set(one["scores"])) == ("model", {"bored", "confused", "engaged"})


def test_a_collection_s_corrections():
    from moodline.post import Post
    from moodline.store import Store

    texts = [
        f"the {thing} {at}"
        for thing in ("printer", "cake")
        for at in ("is here", "on Friday", "again", "upstairs")
    ]
    with Store("a.db", create=True) as store:
        forum = store.create("forum")
        numbers = forum.add([Post("test", t, t) for t in texts], moodline.analyze(texts))
        for number, label in zip(numbers, ["fear"] * 4 + ["disgust"] * 4, strict=True):
            forum.correct(number, label)
    invoke("train", "--collection", "forum", "--db", "a.db", "--output", "model")
    assert leading(["a new printer", "more cake"], "model") == ["fear", "disgust"]


@needs_torch
def test_fine_tuning_in_full_learns_and_keeps_sentiment():
    done = moodline.train(LESSONS, full=True, output="model")
    assert np.mean(np.equal(leading(TEXTS, done), LABELS)) > 0.8
    assert moodline.analyze("what a wonderful day", engine=done).sentiment == "positive"


@needs_torch
@pytest.mark.parametrize("name", ["neural", "multilingual"])
def test_dequantised_weights_give_the_engine_s_outputs(name):
    from moodline.tuning.dequantise import dequantised

    engine = moodline.load(name)
    codes = list(map(engine.coder.codes, TEXTS[::4]))
    again = dequantised(engine.folder)[0](codes).detach().numpy()
    assert np.abs(again - engine.network.outputs(codes)).mean() < 0.15


def test_training_again_replaces_the_model_and_keeps_the_user_s_notes():
    moodline.train(TEXTS, LABELS, output="model", engine="fast")
    first = moodline.load("model")
    Path("model/notes.txt").write_text("mine")
    moodline.train(TEXTS, [label.upper() for label in LABELS], output="model", engine="fast")
    assert (first.labels[0], moodline.load("model").labels[0]) == ("bored", "BORED")
    assert Path("model/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("text,label\nhi there,a\nbye now,a\n", [], "two labels"),
        ("text,id\nhi,1\n", [], "--label-column"),
        ("text,label\n" + "".join(f"t {n},{n}\n" for n in range(300)), [], "the limit is 200"),
        (LESSONS.read_text(), ["--output", "."], "is not a model"),
        (LESSONS.read_text(), ["--full", "--kind", "svm"], "only one of"),
        (LESSONS.read_text(), ["--engine", "keywords"], "builds on neural"),
    ],
    ids=range(6),
)
def test_errors_name_their_cause_and_write_nothing(content, options, cause):
    Path("a.csv").write_text(content)
    done = run("train", "a.csv", "--output", "model", *options)
    assert (done.returncode, cause in done.stderr.decode()) == (1, True)
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_a_model_is_not_scored_on_labels_that_it_lacks(trained):
    with pytest.raises(moodline.InputError, match="not one of the model's labels: bored"):
        invoke("evaluate", ROOT / "examples" / "labelled.csv", "--engine", trained.folder)
