"""The parts of the recipes that guard honest scores. They need no PyTorch."""

import gzip
import json
import re

from conftest import ROOT

from recipes.corpora import Corpora, loose_key


def test_masked_and_escaped_copies_share_a_key():
    assert loose_key(r'"RT @ann: don\u2019t &amp; won\u2019t"') == loose_key(
        "@user do n't & won't http://t.co/x"
    )
    assert loose_key("I do") != loose_key("I don't")


def test_every_scored_text_is_held_out(tmp_path):
    splits = {
        "tweets/train": ["learn"],
        "tweets/dev": ["tune"],
        "tweets/test": ["score"],
        "airline/all": ["flight"],
        "brighter/train": ["barred"],
        "crowd-envent/all": ["event"],
    }
    for split, texts in splits.items():
        path = tmp_path / f"{split}.jsonl.gz"
        path.parent.mkdir(exist_ok=True)
        rows = ({"text": text, "lang": "en", "subset": "validated"} for text in texts)
        path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    assert Corpora(tmp_path).held_out() == {"tune", "score", "flight", "barred", "event"}


def test_model_labels_are_well_formed_and_name_only_allowed_corpora():
    allowed = "(tweets-unlabelled|crowd-envent|crowdflower)/all"
    allowed += "|(goemotions|emobank|mams|opener|tweeteval-sentiment)/train"
    label = r"-?[0-3]( [hsfaud][123])*"
    forms = {"labels": rf"({allowed}):\d+\t{label}", "invented": rf"{label}\t[^\t]+"}
    for kind, form in forms.items():
        files = ROOT.glob(f"recipes/data/{kind}-*.tsv")
        lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
        assert lines
        assert [line for line in lines if not re.fullmatch(form, line)] == []
