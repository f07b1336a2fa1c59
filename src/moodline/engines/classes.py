"""From a classifier's probabilities to fields, whatever its classes are called."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column
from moodline.engines.scoring import Numbers, emotion_columns, sentiment_columns
from moodline.labels import NEUTRAL, SENTIMENTS, usual_spelling


def are_sentiments(classes: Sequence[str]) -> bool:
    meant = set(map(usual_spelling, classes))
    return meant <= set(SENTIMENTS) and meant != {NEUTRAL}


def class_columns(
    classes: Sequence[str],
    labels: tuple[str, ...],
    probabilities: Numbers,
    present: NDArray[np.bool_],
) -> dict[str, Column]:
    """Both arrays are texts × classes. `labels` are the classes that `emotion` can be."""
    columns: dict[str, Column] = {}
    if labels:
        own = list(map(classes.index, labels))
        columns |= emotion_columns(labels, probabilities[:, own].round(4), present[:, own])
    if are_sentiments(classes):
        # A sentiment that the classifier lacks has a probability of 0.
        places = np.equal.outer(list(map(usual_spelling, classes)), SENTIMENTS)
        chances = (probabilities @ places).round(4)
        columns |= sentiment_columns(chances, (chances[:, -1] - chances[:, 0]).round(4))
    return columns
