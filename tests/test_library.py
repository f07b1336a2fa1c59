import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import moodline

TEXTS = ["I love this!", None, "I am terrified"]
FIELDS = [
    "emotion", "emotions", "scores", "shares", "intensity", "sentiment", "sentiment_scores",
    "valence", "surety", "engine", "model", "language",
]  # fmt: skip


@pytest.mark.parametrize(
    "holder",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        pl.Series,
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
    ],
)
def test_any_holder_of_texts(holder):
    assert moodline.analyze(holder(TEXTS)).values("emotion") == ["happiness", None, "fear"]


@pytest.mark.parametrize(
    "missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, "", " \n"]
)
def test_a_missing_text_has_nulls(missing):
    assert moodline.analyze(missing).to_dict() == dict.fromkeys(FIELDS)
    assert moodline.analyze(["lovely", missing])[1].to_dict() == dict.fromkeys(FIELDS)


def test_keys_depend_only_on_what_was_requested():
    for text in ("a chair", "I can't wait", ""):
        assert list(moodline.analyze(text).to_dict()) == FIELDS
        asked = moodline.analyze(text, fine=True, explain=True)
        assert list(asked.to_dict()) == [*FIELDS, "fine", "evidence"]


def test_fine_emotions():
    assert "gratitude" in moodline.analyze("thanks, but why?", fine=True).fine
    assert moodline.analyze("The train leaves at ten", fine=True).fine == {}


@pytest.mark.parametrize(
    "wrong", [b"bytes", {"text": "hi"}, pd.DataFrame({"text": ["hi"]}), [["hi"]]]
)
def test_what_is_not_text_is_refused(wrong):
    with pytest.raises(TypeError, match=r"string|column"):
        moodline.analyze(wrong)


def test_results_line_up_with_a_pandas_index():
    frame = pd.DataFrame({"text": TEXTS}, index=[7, 3, 9])
    many = moodline.analyze(frame["text"], explain=True)
    joined = frame.join(many.to_pandas())
    assert joined.loc[9, "emotions"] == ["fear"]
    assert joined.loc[9, "score_fear"] == many[-1].scores["fear"]
    assert joined.loc[9, "evidence"][0]["text"] == "terrified"
    assert joined.loc[3].isna().all()
    assert list(many[1:].to_pandas().index) == [3, 9]


def test_table_types_do_not_depend_on_the_texts():
    tables = [moodline.analyze(t, fine=True, explain=True).to_arrow() for t in (TEXTS, [None], [])]
    assert tables[0].schema == tables[1].schema == tables[2].schema
    assert moodline.analyze(TEXTS).to_polars()["emotion"].to_list() == ["happiness", None, "fear"]


def test_many_batches_keep_their_order():
    emotions = moodline.analyze(TEXTS * 3000, engine="fast").values("emotion")
    assert emotions == ["happiness", None, "fear"] * 3000


def test_an_index_past_the_end_is_an_index_error():
    with pytest.raises(IndexError):
        moodline.analyze(TEXTS)[3]


def test_a_notebook_shows_markup_as_text():
    many = moodline.analyze(["<script>alert(1)</script> I am terrified", None], explain=True)
    for html in (many._repr_html_(), many[0]._repr_html_()):
        assert "<script" not in html
        assert ">terrified</mark>" in html
    assert "no text" in many[1]._repr_html_()


def test_it_needs_no_network_and_no_heavy_import():
    program = """
import sys
def refuse(event, arguments):
    assert not event.startswith("socket."), event
sys.addaudithook(refuse)
import moodline
print(moodline.analyze("what a relief").sentiment)
assert not {"torch", "transformers", "pandas", "pyarrow", "typer"} & set(sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "positive\n"
