"""`svm`: a linear support vector machine on word stems."""

import numpy as np

from moodline.engines.papers.classic import Arrays, ClassicEngine, Classifier, Places, Presence
from moodline.engines.scoring import Numbers


class Margins(Classifier):
    """`weights` is terms × classes and `bias` has one number a class.

    A text's terms are scaled to unit length, so that length alone adds no confidence.
    """

    def __init__(self, arrays: Arrays, terms: int, classes: int) -> None:
        self._weights = arrays["weights"].astype(float).reshape(terms, classes)
        self._bias = arrays["bias"].astype(float).reshape(classes)

    def logits(self, presence: Presence) -> Numbers:
        parts = self._weights[presence.columns].T * unit_length(presence)
        sums = [np.bincount(presence.rows, part, presence.length) for part in parts]
        return np.asarray(np.column_stack(sums) + self._bias)

    def pulls(self, presence: Presence, chosen: Places) -> Numbers:
        weights = self._weights[presence.columns]
        own = weights[np.arange(len(weights)), chosen[presence.rows]]
        return np.asarray((own - weights.mean(axis=1)) * unit_length(presence))


def unit_length(presence: Presence) -> Numbers:
    """The value of each mark."""
    return np.power(np.bincount(presence.rows)[presence.rows], -0.5)


class SvmEngine(ClassicEngine):
    classifier_type = Margins
