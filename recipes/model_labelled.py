"""The model-labelled posts in `recipes/data`, whose README gives the label scheme."""

from collections.abc import Iterator
from pathlib import Path

from recipes.corpora import Corpora
from recipes.examples import Example

DATA = Path(__file__).with_name("data")
_LETTERS = {"h": "happiness", "s": "sadness", "f": "fear", "a": "anger", "u": "surprise"}
_LETTERS |= {"d": "disgust"}
_CERTAINTY = {0: 1, 1: 0.7, 2: 0.97, 3: 1}


def labelled(text: str, label: str) -> Example:
    """An example from a label such as "-2 a3 d1"."""
    first, *emotions = label.split()
    valence = int(first)
    intensity = {_LETTERS[letter]: 0.3 * int(level) for letter, level in map(tuple, emotions)}
    sentiment = "neutral" if not valence else "positive" if valence > 0 else "negative"
    return (
        Example(text, "model")
        .with_emotions(set(intensity), set())
        .with_intensity(intensity, weight=2)
        .with_sentiment(sentiment, weight=0.7, certainty=_CERTAINTY[abs(valence)])
        .with_valence(valence / 3.2)
    )


def pairs(pattern: str) -> Iterator[list[str]]:
    """The two fields of each line of the matching files."""
    for path in sorted(DATA.glob(pattern)):
        yield from (line.split("\t") for line in path.read_text("utf-8").splitlines())


def invented(*kinds: str) -> list[Example]:
    found = (pair for kind in kinds for pair in pairs(f"invented-{kind}*.tsv"))
    return [labelled(text, label) for label, text in found]


def relabelled(corpora: Corpora) -> Iterator[tuple[str, Example]]:
    """Public texts under our labels, each with the split that it is from."""
    for key, label in pairs("labels-*.tsv"):
        split, row = key.split(":")
        yield split, labelled(corpora.rows(split)[int(row)]["text"], label)
