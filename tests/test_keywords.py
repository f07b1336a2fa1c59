import subprocess
import sys

import pytest

import moodline


@pytest.mark.parametrize(
    ("text", "emotions", "sentiment"),
    [
        ("What a lovely morning", ["happiness"], "positive"),
        ("I am not happy", ["sadness"], "negative"),
        ("I’m not angry", ["happiness"], "positive"),
        ("I wasn't scared on the flight", [], "neutral"),
        ("We are over the moon", ["happiness"], "positive"),
        ("It really breaks my heart", ["sadness"], "negative"),
        ("I can't wait", ["happiness"], "positive"),
        ("not in my size :-(", ["sadness"], "negative"),
        ("results day😭😭😭", ["sadness"], "negative"),
        ("Whoa, that was unexpected", ["surprise"], "neutral"),
        ("I was delighted but now I am worried", ["fear", "happiness"], "negative"),
        ("If you are angry, call us", [], "neutral"),
        ("Storm closes two coast roads", [], "neutral"),
        ("The storm is over our house!", ["fear"], "negative"),
        ("I miss the sea", ["sadness"], "negative"),
        ("Ask Miss Jones", [], "neutral"),
        ("I bought a hard drive", [], "neutral"),
    ],
)
def test_words_phrases_smileys_and_rules(text, emotions, sentiment):
    analysis = moodline.analyze(text, engine="keywords")
    assert (analysis.emotions, analysis.sentiment) == (emotions, sentiment)


def test_evidence_names_the_rules_that_fired():
    text = "very lucky but not delighted"
    found = moodline.analyze(text, engine="keywords", explain=True).evidence
    assert [(one.text, one.emotion, one.weight, one.detail["rules"]) for one in found] == [
        ("delighted", "sadness", 2, ["negation"]),
        ("lucky", "happiness", 0.6, ["high", "before but"]),
    ]


def test_it_needs_no_parser():
    code = "import sys, moodline; moodline.analyze('sad', engine='keywords'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "moodline.engines.papers.keywords" in modules
    assert "spacy" not in modules
