"""Lasting changes from a person's own usual mood. They describe posts: never a risk or diagnosis.

For each emotion, the days are cut into the stretches that best explain its share of the posts,
with a price on every cut (optimal partitioning). The price rises with the number of days, and with
how much that share wavers from one day to the next anyway.
"""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from moodline.store import Filter
from moodline.summaries.series import Counts, Selector, during, felt_counts, with_label
from moodline.summaries.timeline import Timeline

Numbers = NDArray[np.float64]

SHORTEST_DAYS = 14
_FEWEST_BUCKETS, _FEWEST_POSTS = 6, 20
_LEAST_CHANGE = 0.1
_MOST_CUT_POINTS = 400
# A day's posts tend to share a mood, so a busy day counts for at most ten.
_SAME_DAY_CORRELATION = 0.1
# In units of deviance. Set on simulated people with no change.
_PRICE, _PRICE_A_LOG_DAY = 8, 1.5


@dataclass(frozen=True)
class Change:
    """`label`'s share of the posts was `before`. From `since` to `until` it is `after`."""

    label: str
    since: datetime
    until: datetime
    before: float
    after: float
    posts: int
    total: int
    filter: Selector


def changes(daily: Timeline, where: Filter) -> list[Change]:
    """The changes in a timeline of days that was counted under `where`, in order."""
    totals, felt = felt_counts(daily)
    days = np.array([bucket.since.toordinal() for bucket in daily.buckets])
    found = []
    for label, counts in felt.items():
        edges = [0, *cuts(days, totals, counts), len(days)]
        for start, cut, stop in zip(edges, edges[1:], edges[2:], strict=False):
            first, until = daily.buckets[cut], daily.buckets[stop - 1].until
            posts, total = int(counts[cut:stop].sum()), int(totals[cut:stop].sum())
            before = float(counts[start:cut].sum() / totals[start:cut].sum())
            selector = during(first.since, until, where) | with_label(first, label)
            found.append(
                Change(label, first.since, until, before, posts / total, posts, total, selector)
            )
    return sorted(found, key=lambda change: (change.since, change.before - change.after))


def cuts(days: Counts, totals: Counts, counts: Counts) -> list[int]:
    """The buckets at which `counts`, as a share of `totals`, moves to a new level and stays."""
    active = np.flatnonzero(totals)
    days, totals, counts = days[active], totals[active], counts[active]
    if len(active) < 2 * _FEWEST_BUCKETS or not 0 < counts.sum() < totals.sum():
        return []
    shares, weights = counts / totals, totals / (1 + (totals - 1) * _SAME_DAY_CORRELATION)
    price = _wavering(shares, weights) * (_PRICE + _PRICE_A_LOG_DAY * np.log(len(days)))
    edges = _partition(days, totals, shares, weights, price)
    while len(edges) > 2:
        stretches = [slice(*pair) for pair in pairwise(edges)]
        doubtful = [
            (gain, at)
            for at, (one, two) in enumerate(pairwise(stretches), 1)
            if (gain := _gain(shares, weights, one, two)) < price
            or not _lasts(shares, weights, one, two)
        ]
        if not doubtful:
            break
        del edges[min(doubtful)[1]]
    return [int(active[edge]) for edge in edges[1:-1]]


def _wavering(shares: Numbers, weights: Numbers) -> float:
    """How many times more than by chance the share varies between near days, whatever its level."""
    mean = np.average(shares, weights=weights)
    ratios = (
        (shares[lag:] - shares[:-lag]) ** 2 / (1 / weights[lag:] + 1 / weights[:-lag])
        for lag in (1, 3)  # The second shows moods that span a few days.
    )
    return float(max(1, *(ratio.mean() / (mean * (1 - mean)) for ratio in ratios)))


def _deviance(posts: Numbers, total: Numbers) -> Numbers:
    others = (total - posts).clip(0)
    return np.asarray(2 * (xlogy(total, total) - xlogy(posts, posts) - xlogy(others, others)))


def _partition(
    days: Counts, totals: Counts, shares: Numbers, weights: Numbers, price: float
) -> list[int]:
    """Where each stretch starts, then where the last one ends."""
    points = np.unique(np.linspace(0, len(days), _MOST_CUT_POINTS).round().astype(int))
    posts, felt, weight = (
        np.append(0, column.cumsum())[points] for column in (totals, shares * weights, weights)
    )
    start, stop = np.triu_indices(len(points), 1)
    allowed = days[points[stop] - 1] - days[points[start]] + 1 >= SHORTEST_DAYS
    allowed &= points[stop] - points[start] >= _FEWEST_BUCKETS
    allowed &= posts[stop] - posts[start] >= _FEWEST_POSTS
    start, stop = start[allowed], stop[allowed]
    stretch = np.full((len(points), len(points)), np.inf)
    stretch[stop, start] = price + _deviance(felt[stop] - felt[start], weight[stop] - weight[start])
    # Each round allows one more stretch on the cheapest way to each point.
    cost = np.append(0, stretch[1:, 0])
    while ((cheaper := (stretch + cost).min(axis=1)) < cost).any():
        cost = np.minimum(cost, cheaper)
    previous = (stretch + cost).argmin(axis=1)
    chosen = [len(points) - 1]
    while chosen[-1]:
        chosen.append(previous[chosen[-1]])
    return [int(points[at]) for at in reversed(chosen)]


def _gain(shares: Numbers, weights: Numbers, one: slice, two: slice) -> float:
    parts = one, two, slice(one.start, two.stop)
    posts, total = (
        np.array([c[part].sum() for part in parts]) for c in (shares * weights, weights)
    )
    first, second, together = _deviance(posts, total)
    return float(together - first - second)


def _lasts(shares: Numbers, weights: Numbers, one: slice, two: slice) -> bool:
    """The levels are far apart, and each third of either stretch keeps away from the other's."""
    before, after = (np.average(shares[part], weights=weights[part]) for part in (one, two))
    return bool(abs(after - before) >= _LEAST_CHANGE) and all(
        (np.average(shares[third], weights=weights[third]) - other) / (own - other) > 0.25
        for part, own, other in ((one, before, after), (two, after, before))
        for third in np.array_split(np.arange(part.start, part.stop), 3)
    )
