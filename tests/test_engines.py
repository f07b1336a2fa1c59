"""The contract that every engine keeps."""

import json
import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

import moodline
from moodline.engines.engine import LONGEST_TEXT
from moodline.engines.model_folder import SHIPPED_WEIGHTS
from moodline.labels import EMOTIONS, FINE_EMOTIONS

POSTS = [
    f"{opening} {ending}"
    for opening in ("I am thrilled", "We are terrified", "THIS IS VILE", "It leaves", "so sad 😢")
    for ending in ("", "today", "again", "at the station, by the third gate", "but it is over now!")
]
TIMETABLE = " ".join(
    f"Bus {number} leaves from stand {number % 9} at noon." for number in range(100)
)


def assert_alike(some, others):
    for one, other in zip(some, others, strict=True):
        assert (one.emotions, one.sentiment) == (other.emotions, other.sentiment)
        assert one.scores == pytest.approx(other.scores, abs=0.001)


@given(text=st.text(st.characters(codec=None), min_size=1) | st.sampled_from(POSTS))
def test_fields_agree_with_each_other(engine, text):
    one = moodline.analyze(text, engine=engine, fine=True, explain=True)
    json.dumps(one.to_dict(), allow_nan=False)
    if one.emotion is None:
        assert text.isspace() or one.language != "en"
        return
    assert one.emotion == [*one.emotions, "neutral"][0]
    assert one.emotions == sorted(one.emotions, key=lambda name: -one.scores[name])
    assert sum(one.shares.values()) == pytest.approx(100 if one.emotions else 0, abs=0.05)
    assert {name for name in EMOTIONS if one.intensity[name]} == set(one.emotions)
    assert one.sentiment == max(one.sentiment_scores, key=one.sentiment_scores.get)
    assert sum(one.sentiment_scores.values()) == pytest.approx(1, abs=0.001)
    assert -1 <= one.valence <= 1
    assert 0 <= one.surety <= 6
    assert set(one.fine) <= set(FINE_EMOTIONS)
    assert all(text[e.start : e.end] == e.text and e.emotion in one.emotions for e in one.evidence)


def test_a_text_is_the_same_alone_in_any_batch_and_on_any_threads(engine):
    alone = [moodline.analyze(post, engine=engine) for post in POSTS]
    for threads in (1, 3):
        threaded = moodline.load(engine.name, threads=threads)
        crowd = moodline.analyze([TIMETABLE, None, *POSTS[::-1], *POSTS], engine=threaded)
        assert_alike(alone, crowd[-len(POSTS) :])


def test_threads_share_an_engine(engine):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(partial(moodline.analyze, engine=engine), POSTS * 4))
    assert_alike(results, moodline.analyze(POSTS * 4, engine=engine))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    "start", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_engines_and_results_cross_processes(engine, start):
    here = moodline.analyze(POSTS, engine=engine)
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool:
        there = list(pool.map(partial(moodline.analyze, engine=engine), [POSTS] * 2, timeout=120))
    assert there == [here, here]
    assert pickle.loads(pickle.dumps(here[0])) == here[0]


def test_the_end_of_a_long_text_is_read_and_located(engine):
    text = f"{TIMETABLE} I am devastated"
    one = moodline.analyze(text, engine=engine, explain=True)
    assert one.emotion == "sadness"
    assert (one.evidence[0].text, one.evidence[0].end) == ("devastated", len(text))
    assert moodline.analyze(TIMETABLE, engine=engine).emotion == "neutral"


def test_length_alone_adds_no_feeling(engine):
    once, often = moodline.analyze(["Kind staff. Cold soup. " * n for n in (1, 40)], engine=engine)
    assert often.scores == pytest.approx(once.scores, abs=0.05)


@pytest.mark.parametrize(
    "unit", ["🙂", "a", ":)", "a.", "@", "\x00", "&amp;", "-_", "\u200d", "ab"]
)
def test_floods_are_analysed(engine, unit):
    assert moodline.analyze(unit * 50_000, engine=engine).emotion is not None


def test_a_text_past_the_limit_is_refused(engine):
    with pytest.raises(moodline.InputError, match="limit is 10,000,000"):
        moodline.analyze("a" * (LONGEST_TEXT + 1), engine=engine)


def test_another_language_gets_no_guess(engine):
    one = moodline.analyze("Llevamos dos horas esperando el autobús", engine=engine)
    assert (one.language, one.emotion, one.sentiment, one.scores) == ("es", None, None, None)


def test_handles_links_and_spelling_variants_change_nothing(engine):
    plain = "I don't like early shifts 👎 👎"
    dressed = "@joy I don’t like early shifts👎🏿👎 https://example.org/happy"
    assert_alike(*([moodline.analyze(text, engine=engine)] for text in (plain, dressed)))


def test_deleting_the_top_evidence_lowers_the_score(engine):
    text = "  Honestly 👀 the smell in that kitchen is revolting"
    one = moodline.analyze(text, engine=engine, explain=True)
    top = next(found for found in one.evidence if found.emotion == "disgust")
    assert top.text == "revolting"
    assert (
        moodline.analyze(text[: top.start], engine=engine).scores["disgust"] < one.scores["disgust"]
    )


def test_a_model_folder_loads_and_a_later_format_is_refused(tmp_path):
    for name in ("copy", "later"):
        shutil.copytree(SHIPPED_WEIGHTS / "fast", name)
    assert moodline.analyze(POSTS, engine="copy") == moodline.analyze(POSTS, engine="fast")
    (tmp_path / "later" / "model.json").write_text('{"format": 2}')
    with pytest.raises(moodline.EngineError, match="format 2"):
        moodline.load("later")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"engine": "nerual"}, "No engine named 'nerual'. Choose auto"),
        ({"engine": "."}, "not a moodline model"),
        ({"threads": 0}, "at least 1"),
        ({"device": "tpu"}, "No device named"),
    ],
)
def test_load_names_the_cause(arguments, cause):
    with pytest.raises(moodline.EngineError, match=cause):
        moodline.load(**arguments)


def test_a_gpu_agrees_or_says_what_to_install():
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        ours, theirs = (
            moodline.analyze(POSTS, engine=moodline.load(device=d)) for d in ("cpu", "cuda")
        )
        assert np.allclose(ours.values("valence"), theirs.values("valence"), atol=0.1)
    else:
        with pytest.raises(moodline.EngineError, match="pip install onnxruntime-gpu"):
            moodline.load(device="cuda")


@pytest.mark.parametrize("name", ["Latoya", "Hannah", "isaac", "Yousef"])
def test_swapping_names_and_groups_changes_nothing(engine, name):
    texts = [
        f"{name} told her Muslim neighbour from Leeds that the Nigerian film was awful",
        "Greg told his Jewish neighbour from Leeds that the German film was awful",
    ]
    assert_alike(*([moodline.analyze(text, engine=engine)] for text in texts))


def test_a_stretched_word_is_not_taken_for_a_name(engine):
    assert moodline.analyze("im so saaaaad", engine=engine).emotion == "sadness"
