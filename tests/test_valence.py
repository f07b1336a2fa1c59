import pytest

import moodline
from moodline.engines.engine import Options
from moodline.engines.papers.valence import ValenceEngine
from moodline.engines.papers.valence_shifters import SHIFTERS

FIRING = {
    "intensifier": "The room was very good",
    "downtoner": "The room was slightly dirty",
    "loss of a good": "The film lacks charm",
    "end of an ill": "This will prevent the pain",
    "negated superlative": "It is not the worst hotel",
    "negation": "The room was not good",
    "irrealis": "It would be good",
    "question": "Is the room good?",
    "concession": "Although the room was dirty, we stayed",
    "before but": "The room was good but we left",
    "after but": "We left but the room was good",
    "sarcasm": "Oh great, it is Monday",
    "exclamation": "The room was good!",
}


def analyze(text):
    return moodline.analyze(text, engine="valence", explain=True)


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [
        ("it's not good", "negative"),
        ("no one thinks it is good", "negative"),
        ("it would be good if it came on Monday", "neutral"),
        ("if it is good then we will see", "neutral"),
        ("how to fix this terrible printer?", "negative"),
        ("can you give me a good advice?", "neutral"),
        ("this camera sucks", "negative"),
        ("Two years in, no regrets", "positive"),
        ("Nobody enjoyed that lecture", "negative"),
        ("The soup wasn't tasty", "negative"),
        ("I don’t enjoy these meetings", "negative"),
        ("No towels and rude staff", "negative"),
        ("nothing in my size :(", "negative"),
        ("Not the ugliest hotel in town", "neutral"),
        ("Lovely screen but the battery is awful", "negative"),
        ("The battery is awful but the screen is lovely", "positive"),
        ("But we weren't impressed", "negative"),
        ("nailed it 👍🏿", "positive"),
        ("missed the bus 🤦🏽‍♀️", "negative"),
        ("#WorstTripEver", "negative"),
        ("Oh lovely, a third cancelled train", "negative"),
        ("this album slaps", "positive"),
        ("the finale was mid", "negative"),
        ("Kindly quit spamming me", "negative"),
        ("Three weeks and still no parcel", "negative"),
        ("The camera is expensive", "negative"),
        ("I like the hotel", "positive"),
        ("It is shaped like a hotel", "neutral"),
        ("Joy and Hope arrive at six", "neutral"),
        ("I bought a hard drive", "neutral"),
    ],
)
def test_sentiment(text, sentiment):
    assert analyze(text).sentiment == sentiment


def test_two_inversions_make_a_positive():
    text = "I don't think it's a missed opportunity"
    analysis = analyze(text)
    (found,) = analysis.evidence
    assert (found.text, found.detail["rules"]) == ("opportunity", ["loss of a good", "negation"])
    assert analysis.sentiment == found.emotion == "positive"
    assert analyze("It's a missed opportunity").sentiment == "negative"


@pytest.mark.parametrize("name", dict.fromkeys(shifter.name for shifter in SHIFTERS))
def test_every_rule_fires(name):
    assert any(name in one.detail["rules"] for one in analyze(FIRING[name]).evidence)


def test_plain_averaging_shifts_nothing():
    plain = ValenceEngine(Options(), shifting=False)
    negated, stated = moodline.analyze(["it is not lovely", "it is lovely"], engine=plain)
    assert negated.valence == stated.valence > 0


def test_length_alone_adds_nothing():
    assert (
        analyze("Nice view. Noisy room. " * 40).valence == analyze("Nice view. Noisy room.").valence
    )


def test_it_gives_sentiment_only():
    plain = analyze("The shop opens on Tuesday")
    assert (plain.emotion, plain.scores, plain.valence, plain.evidence) == (None, None, 0, [])
    assert sum(plain.sentiment_scores.values()) == pytest.approx(1, abs=1e-3)
    assert plain.surety == pytest.approx(6 * plain.sentiment_scores["neutral"], abs=0.01)
