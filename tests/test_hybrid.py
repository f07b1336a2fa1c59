"""`hybrid`: the paper's formula, and what stands where the rules find nothing."""

from pathlib import Path

import numpy as np
import pytest

import moodline
from moodline.engines.papers.classic import Votes
from moodline.engines.papers.hybrid import tally
from moodline.engines.papers.rules_hits import Hit
from moodline.labels import EMOTIONS


def scores_of(points, vote, chance):
    hits = [Hit(0, 1, emotion, own, 1, {}) for emotion, own in points.items()]
    probabilities = np.where(np.equal(EMOTIONS, vote), chance, (1 - chance) / 5)[None]
    votes = Votes([], None, probabilities, probabilities.argmax(axis=1))
    scores = tally([hits], votes, least_alone=0.7).scores[0]
    return {emotion: score for emotion, score in zip(EMOTIONS, scores, strict=True) if score}


@pytest.mark.parametrize(
    ("points", "chance", "scores"),
    [
        ({"fear": 60, "anger": 50}, 0.6, {"fear": 60, "anger": 62}),
        ({"fear": 60}, 0.9, {"fear": 60, "anger": 12}),
        ({}, 0.9, {"anger": 0.9}),
        ({}, 0.6, {}),
        ({"fear": 0}, 0.9, {}),
    ],
)
def test_the_classifiers_label_gains_a_fifth_of_the_top_score(points, chance, scores):
    assert scores_of(points, "anger", chance) == scores


def test_the_shipped_parts_agree_on_the_papers_examples():
    one = moodline.analyze("I am afraid", engine="hybrid", explain=True)
    assert (one.emotions, one.scores["fear"]) == (["fear"], 72)
    assert [(found.text, found.weight) for found in one.evidence] == [("afraid", 60)]
    for plain in ("I am not afraid", "The bus leaves at noon"):
        assert moodline.analyze(plain, engine="hybrid").emotion == "neutral"
    published = moodline.load("hybrid", weights="published")
    assert moodline.analyze(":(", engine=published).scores["sadness"] == 960


def test_the_classifier_does_not_overrule_a_users_lexicon():
    Path("mine.tsv").write_text("term\temotion\tintensity\nfurious\thappiness\tstrong\n")
    one = moodline.analyze("I am furious", engine=moodline.load("hybrid", lexicon="mine.tsv"))
    assert one.emotions == ["happiness"]
