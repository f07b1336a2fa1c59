"""Weighted ridge regression. Importing scikit-learn's would take longer than most trainings."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from moodline.learning.metrics import Numbers

Rows = NDArray[np.float32]


def ridge(rows: Rows, targets: Numbers, weights: Numbers, penalty: float) -> Numbers:
    """Columns × targets. There is no intercept: give a constant column for one."""
    rows, targets = _weighted(rows, targets, weights)
    penalties = penalty * np.eye(min(rows.shape))
    if len(rows) < rows.shape[1]:
        return np.asarray(rows.T @ np.linalg.solve(rows @ rows.T + penalties, targets))
    return np.asarray(np.linalg.solve(rows.T @ rows + penalties, rows.T @ targets))


def left_out(
    rows: Rows, targets: Numbers, weights: Numbers, penalties: Sequence[float]
) -> Iterator[Numbers]:
    """For each penalty, what `ridge` on all the other rows would predict for each row."""
    rows, weighted_targets = _weighted(rows, targets, weights)
    sizes, directions = np.linalg.eigh((rows @ rows.T).astype(float))
    for penalty in penalties:
        shrunk = directions / (sizes + penalty)
        errors = shrunk @ (directions.T @ weighted_targets)
        yield targets - errors / np.c_[(shrunk * directions).sum(axis=1) * weights**0.5]


def _weighted(rows: Rows, targets: Numbers, weights: Numbers) -> tuple[Rows, Numbers]:
    roots = np.c_[weights**0.5]
    return rows * roots.astype(rows.dtype), targets * roots
