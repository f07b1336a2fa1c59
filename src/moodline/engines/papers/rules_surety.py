"""The paper's five-factor surety, fitted so that surety / 6 is the chance of being right."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moodline.engines.papers.rules_hits import Hit
from moodline.engines.scoring import TOP_SURETY, Numbers, sigmoid

# Past these, a longer text is no surer.
_MOST_POINTS, _MOST_HITS = 1600, 8


def factors(
    scores: Numbers, hits: Sequence[Sequence[Hit]], agree: NDArray[np.bool_] | None = None
) -> Numbers:
    """A row a text: agreement with a classifier, the top score, its share, its lead, the hits.

    The last three count only where the hits are of several emotions. Texts with no points,
    with one emotion and with several each have a base rate of their own.
    """
    second, top = np.sort(scores, axis=1)[:, -2:].T
    kinds = np.array([len({hit.emotion for hit in own if hit.points}) for own in hits])
    agreement = np.zeros(len(scores)) if agree is None else agree
    mixed, divisor = kinds > 1, top.clip(min=1e-9)
    return np.column_stack(
        [
            kinds == 0,
            kinds == 1,
            mixed,
            agreement * (kinds == 0),
            agreement * (kinds > 0),
            np.log1p(top.clip(max=_MOST_POINTS)),
            mixed * top / scores.sum(axis=1).clip(min=1e-9),
            mixed * (top - second) / divisor,
            mixed * np.log1p([min(len(own), _MOST_HITS) for own in hits]),
        ]
    )


def surety(features: Numbers, weights: Sequence[float]) -> list[float]:
    sure: list[float] = (TOP_SURETY * sigmoid((features * weights).sum(axis=1))).round(2).tolist()
    return sure
