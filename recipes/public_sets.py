"""The public corpora's own labels, mapped onto our outputs."""

from collections.abc import Callable

from moodline.engines import heads
from moodline.labels import EMOTIONS, FINE_EMOTIONS
from recipes.corpora import Row
from recipes.examples import Example

# GoEmotions' own grouping finds surprise in every question. Ours is narrow: the first set of
# labels shows an emotion, and the second leaves it unknown.
_GOEMOTIONS = {
    "happiness": (
        {"joy", "amusement", "excitement", "love"},
        {"admiration", "gratitude", "pride", "relief", "optimism"},
    ),
    "sadness": ({"sadness", "grief", "disappointment"}, {"remorse", "embarrassment"}),
    "fear": ({"fear", "nervousness"}, set()),
    "anger": ({"anger", "annoyance"}, {"disapproval", "disgust"}),
    "surprise": ({"surprise"}, {"realization"}),
    "disgust": ({"disgust"}, set()),
}
_POSITIVE = {"joy", "excitement", "love", "admiration", "gratitude", "pride", "relief", "trust"}
_NEGATIVE = {"sadness", "grief", "disappointment", "fear", "nervousness", "anger", "annoyance"}
_NEGATIVE |= {"disgust", "embarrassment", "guilt", "shame", "boredom"}
_CROWDFLOWER = {"happiness": "happiness", "love": "happiness", "sadness": "sadness"}
_CROWDFLOWER |= {"hate": "anger", "anger": "anger"}
_SST_VALENCE = {"very negative": -0.8, "negative": -0.45, "neutral": 0.0}
_SST_VALENCE |= {"positive": 0.45, "very positive": 0.8}


def _with_implied_sentiment(example: Example, labels: set[str]) -> Example:
    positive, negative = bool(labels & _POSITIVE), bool(labels & _NEGATIVE)
    if positive != negative:
        example.with_sentiment("positive" if positive else "negative", weight=0.3, certainty=0.9)
    return example


def _goemotions(row: Row) -> Example:
    labels = set(row["labels"])
    present = {name for name, (shows, _) in _GOEMOTIONS.items() if labels & shows}
    unknown = {name for name, (_, unsure) in _GOEMOTIONS.items() if labels & unsure}
    example = Example(row["text"], "goemotions").with_emotions(present, unknown, weight=0.5)
    example.target[heads.FINE] = [name in labels for name in FINE_EMOTIONS]
    example.weight[heads.FINE] = 1
    return _with_implied_sentiment(example, labels)


def _emoevent(row: Row) -> Example:
    return Example(row["text"], "emoevent").with_emotions(set(row["emotions"]), set())


def _envent(row: Row) -> Example:
    example = Example(row["text"], "crowd-envent").with_emotions(set(row["emotions"]), set())
    return _with_implied_sentiment(example, set(row["labels"]))


def _xed(row: Row) -> Example:
    return Example(row["text"], "xed").with_emotions(set(row["emotions"]), set(), weight=0.4)


def _crowdflower(row: Row) -> Example:
    """Only its dependable labels count: its "worry" is any mild complaint."""
    label = row["labels"][0]
    example = Example(row["text"], "crowdflower")
    if label in _CROWDFLOWER or label == "neutral":
        present = {_CROWDFLOWER[label]} if label in _CROWDFLOWER else set()
        unknown = set(EMOTIONS) - {"happiness", "sadness", "anger"}
        example.with_emotions(present, unknown, weight=0.4)
    return example


def _tweet_sentiment(row: Row) -> Example:
    return Example(row["text"], "tweeteval").with_sentiment(row["sentiment"])


def _sst(row: Row) -> Example:
    example = Example(row["text"], "sst5").with_sentiment(row["sentiment"], weight=0.5)
    return example.with_valence(_SST_VALENCE[row["labels"][0]], weight=0.5)


def _vader(row: Row) -> Example:
    """Its raters seldom leave the middle of the scale, and its classes have almost no neutral."""
    valence = (row["valence"] - 0.5) * 2.6
    example = Example(row["text"], "vader").with_valence(valence)
    return example.with_sentiment(row["sentiment"], 0.5, certainty=min(1, abs(valence) * 2.5))


def _emobank(row: Row) -> Example:
    return Example(row["text"], "emobank").with_valence((row["valence"] - 0.5) * 4, weight=0.7)


MAPPINGS: dict[str, Callable[[Row], Example]] = {
    "goemotions": _goemotions,
    "emoevent": _emoevent,
    "crowd-envent": _envent,
    "xed": _xed,
    "crowdflower": _crowdflower,
    "tweeteval-sentiment": _tweet_sentiment,
    "semeval2013": _tweet_sentiment,
    "dynasent": _tweet_sentiment,
    "sst5": _sst,
    "vader-tweets": _vader,
    "vader-amazon": _vader,
    "emobank": _emobank,
}
