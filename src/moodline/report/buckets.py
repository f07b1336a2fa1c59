"""Choosing the period and the buckets in which to show posts."""

import math
from dataclasses import replace
from datetime import timedelta
from statistics import median

import numpy as np

from moodline.charts.style import FEW_POSTS
from moodline.store import Collection, Filter
from moodline.summaries.series import during, narrowed
from moodline.summaries.timeline import MOST_BUCKETS, Step, Timeline, TooManyStepsError, timeline

MOST_BARS = 1_500
_FEWEST_BARS, _PLENTY_OF_BARS, _PLENTY_OF_POSTS = 6, 24, 30
_STRAY_SHARE, _STRAY_STRETCH = 0.01, 8


def counted(collection: Collection, where: Filter, step: Step | None) -> tuple[Filter, Timeline]:
    """A timeline, and its filter. Stray times count as none, unless a given `step` reaches them.

    One post dated 1970 would otherwise squeeze last week's thousands into a single bar.
    """
    try:
        counts = timeline(collection, where, step)
    except TooManyStepsError:
        where, usual = counted(collection, where, None)
        return where, replace(timeline(collection, where, step), undated=usual.undated)
    sizes = np.array([bucket.posts for bucket in counts.buckets])
    if step or sizes.sum() < 2 * FEW_POSTS:
        return where, counts
    strays = max(1, _STRAY_SHARE * sizes.sum())
    core = np.flatnonzero((sizes.cumsum() > strays) & (sizes[::-1].cumsum()[::-1] > strays))
    first, last = core[0], core[-1]
    while first > 0 and sizes[first - 1]:
        first -= 1
    while last + 1 < len(sizes) and sizes[last + 1]:
        last += 1
    if _STRAY_STRETCH * (last + 1 - first) > len(sizes):
        return where, counts
    period = during(counts.buckets[first].since, counts.buckets[last].until, where)
    where, closer = counted(collection, narrowed(where, period), None)
    left_out = counts.undated + int(sizes.sum() - sizes[first : last + 1].sum())
    return where, replace(closer, undated=closer.undated + left_out)


def drawable(
    collection: Collection, where: Filter, counts: Timeline, asked: Step | None
) -> Timeline:
    """The step asked for, if it can be drawn; else one whose buckets hold enough to mean much."""
    if asked:
        return counts if len(counts.buckets) <= MOST_BARS else timeline(collection, where)
    for step in list(Step)[list(Step).index(counts.step) + 1 :]:
        usual = median([bucket.posts for bucket in counts.buckets if bucket.posts] or [math.inf])
        if usual >= _PLENTY_OF_POSTS:
            break
        coarser = timeline(collection, where, step)
        if len(coarser.buckets) < (_FEWEST_BARS if usual < FEW_POSTS else _PLENTY_OF_BARS):
            break
        counts = replace(coarser, undated=counts.undated)
    return counts


def daily(collection: Collection, where: Filter, counts: Timeline) -> Timeline:
    """The same posts by day, as far back as a timeline of days can reach."""
    if counts.step == Step.DAY:
        return counts
    try:
        return timeline(collection, where, Step.DAY, even=False)
    except TooManyStepsError:
        until = counts.buckets[-1].until
        latest = during(until - timedelta(MOST_BUCKETS - 2), until, where)
        return timeline(collection, narrowed(where, latest), Step.DAY)
