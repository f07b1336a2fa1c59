"""Scores of predicted labels against true ones. Both are texts × labels, of booleans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Marks = NDArray[np.bool_]
Numbers = NDArray[np.float64]

RESAMPLES = 1000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Estimate:
    """A score, and its 95% bootstrap interval."""

    value: float
    low: float
    high: float


def marks(label_sets: Sequence[Sequence[str]], labels: Sequence[str]) -> Marks:
    rows = [[label in present for label in labels] for present in label_sets]
    return np.array(rows, bool).reshape(len(label_sets), len(labels))


def label_scores(
    true: Marks, predicted: Marks, counts: Numbers | None = None
) -> tuple[Numbers, Numbers, Numbers]:
    """Each label's precision, recall and F1; a row of them for each row of `counts` a text."""
    counts = np.ones(len(true)) if counts is None else counts
    hits, answers, cases = counts @ (true & predicted), counts @ predicted, counts @ true
    return (
        hits / answers.clip(min=1),
        hits / cases.clip(min=1),
        2 * hits / (answers + cases).clip(min=1),
    )


def resampled(*columns: Marks) -> tuple[list[Marks], Numbers]:
    """The distinct rows of `columns`, with their counts: as they are, then in each resample.

    Drawing counts of distinct rows is the same bootstrap as drawing texts, at far less cost.
    """
    rows, counts = np.unique(np.hstack(columns), axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    edges = np.cumsum([column.shape[1] for column in columns])[:-1]
    return np.hsplit(rows, edges), np.vstack([counts, draws]).astype(float)


def estimate(values: Numbers) -> Estimate:
    """From a score's values under the counts of `resampled`."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(*(round(float(number), 4) for number in (values[0], low, high)))


def calibration_error(confidence: Numbers, right: Marks) -> float:
    """Expected calibration error: the mean gap between confidence and being right, by bins."""
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))
