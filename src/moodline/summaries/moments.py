"""Moments: short stretches of time in which one emotion really jumps.

Each window of 1 to 8 buckets is compared, by Fisher's exact test, with the posts just before
it and with all before it. That allows for volume exactly. Bonferroni's correction for every window
and emotion keeps the chance of any moment under `ALPHA` where time has nothing to do with mood.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

from moodline.store import Collection, Filter, Order, StoredPost
from moodline.summaries.series import Counts, Selector, during, felt_counts, narrowed, with_label
from moodline.summaries.timeline import Timeline
from moodline.summaries.topics import distinctive_words, top_posts, word_counts

ALPHA = 0.01
MOST_MOMENTS = 12
_WIDTHS = (1, 2, 3, 4, 6, 8)
_FEWEST_USUAL_POSTS, _USUAL_TO_WINDOW = 300, 4
# Among a million posts, differences too small to matter are significant.
_LEAST_ODDS_RATIO, _LEAST_RISE = 2, 0.05
_SAMPLE, _WORDS = 200, 6


@dataclass(frozen=True)
class Moment:
    """`posts` of `total` had this `label`: a `share`, against the `usual` one just before.

    `p` is corrected for all the comparisons made.
    """

    label: str
    since: datetime
    until: datetime
    posts: int
    total: int
    share: float
    usual: float
    p: float
    words: list[str]
    top_posts: list[StoredPost]
    filter: Selector


class Jump(NamedTuple):
    """A moment in numbers: buckets from `first` up to `stop`, and the posts compared with."""

    log_p: float
    label: str
    comparisons: int
    first: int
    stop: int
    posts: int
    total: int
    usual_posts: int
    usual_total: int


def moments(collection: Collection, where: Filter, timeline: Timeline) -> list[Moment]:
    """The clearest moments in a `timeline` that was counted under `where`, in order of time."""
    candidates = jumps(*felt_counts(timeline))
    if not candidates:
        return []
    background = collection.posts(where, Order.SAMPLE, 5 * _SAMPLE).posts
    one_author = len({post.author for post in background}) == 1
    usual_words, found = word_counts(background), []
    for jump in sorted(candidates, key=lambda jump: jump.first):
        first, last = timeline.buckets[jump.first], timeline.buckets[jump.stop - 1]
        selector = during(first.since, last.until, where) | with_label(first, jump.label)
        inside = narrowed(where, selector)
        sample = collection.posts(inside, Order.SAMPLE, _SAMPLE).posts
        if one_author or _holds_without_loudest(jump, sample):
            same_time = (p for p in background if p.time and first.since <= p.time < last.until)
            others = usual_words - word_counts(same_time)
            words = distinctive_words(word_counts(sample), others)[:_WORDS]
            moment = Moment(
                label=jump.label,
                since=first.since,
                until=last.until,
                posts=jump.posts,
                total=jump.total,
                share=jump.posts / jump.total,
                usual=jump.usual_posts / jump.usual_total,
                p=float(np.exp(jump.log_p)),
                words=words,
                top_posts=top_posts(collection, inside, words),
                filter=selector,
            )
            found.append(moment)
    return found


def jumps(totals: Counts, felt: Mapping[str, Counts]) -> list[Jump]:
    """The clearest first. Of one label's windows that touch, only the clearest is kept."""
    kept: list[Jump] = []
    for jump in sorted(_significant(totals, felt)):
        rivals = (other for other in kept if other.label == jump.label)
        if not any(other.first <= jump.stop and jump.first <= other.stop for other in rivals):
            kept.append(jump)
        if len(kept) == MOST_MOMENTS:
            break
    return kept


def _significant(totals: Counts, felt: Mapping[str, Counts]) -> Iterator[Jump]:
    first = np.concatenate([np.arange(len(totals) - width + 1) for width in _WIDTHS])
    stop = np.concatenate([np.arange(width, len(totals) + 1) for width in _WIDTHS])
    busy = (totals[first] > 0) & (totals[stop - 1] > 0)
    first, stop = first[busy], stop[busy]
    if not len(first):
        return
    so_far, comparisons = np.append(0, totals.cumsum()), len(first) * len(felt)
    wanted = np.maximum(_FEWEST_USUAL_POSTS, _USUAL_TO_WINDOW * (so_far[stop] - so_far[first]))
    recent = (np.searchsorted(so_far, so_far[first] - wanted, "right") - 1).clip(0)
    # Near the start there is too little before a window, so what follows it stands in.
    ahead = np.where(so_far[first] < _FEWEST_USUAL_POSTS, len(totals), stop)
    # With floods scaled down, the return to normal after another emotion's is no jump.
    evened = np.minimum(1, 2 * np.median(totals[totals > 0]) / totals.clip(1))

    def sums(counts: Counts) -> tuple[Counts, Counts, Counts]:
        """In each window, just before it, and in all the time before it."""
        running, even = (np.append(0, column.cumsum()) for column in (counts, counts * evened))
        inside = running[stop] - running[first]
        earlier = even[ahead] - even[stop] + even[first]
        return inside, running[ahead] - running[recent] - inside, earlier.round().astype(int)

    total, usual_total, earlier_total = sums(totals)
    for label, counts in felt.items():
        posts, usual, earlier = sums(counts)
        log_p = np.log(comparisons) + np.maximum(
            _log_chance(posts, total, usual, usual_total),
            _log_chance(posts, total, earlier, earlier_total),
        )
        for at in np.flatnonzero(log_p < np.log(ALPHA)):
            numbers = (
                int(column[at]) for column in (first, stop, posts, total, usual, usual_total)
            )
            yield Jump(float(log_p[at]), label, comparisons, *numbers)


def _log_chance(posts: Counts, total: Counts, usual: Counts, of: Counts) -> NDArray[np.float64]:
    """How likely so many of a label's posts are to fall in a window; certain for a small rise."""
    share, before = posts / total.clip(1), usual / of.clip(1)
    large = share * (1 - before) >= _LEAST_ODDS_RATIO * before * (1 - share)
    large &= (share - before >= _LEAST_RISE) & (of > 0)
    chance = np.zeros(len(posts))
    chance[large] = log_fisher_tail(*(column[large] for column in (posts, total, usual, of)))
    return chance


def log_fisher_tail(posts: Counts, total: Counts, usual: Counts, of: Counts) -> NDArray[np.float64]:
    """A close upper bound on Fisher's one-sided p for a rise, whose terms shrink ever faster.

    `scipy.stats` takes a second to import, and longer to sum the terms.
    """

    def log_ways(among: Counts, chosen: Counts) -> NDArray[np.float64]:
        return np.asarray(-np.log(among + 1) - betaln(among - chosen + 1, chosen + 1))

    first = log_ways(total, posts) + log_ways(of, usual) - log_ways(total + of, posts + usual)
    shrinking = (total - posts) / (posts + 1) * usual / (of - usual + 1)
    return np.minimum(0, first - np.log1p(-shrinking))


def _holds_without_loudest(jump: Jump, sample: list[StoredPost]) -> bool:
    """One person's flood of posts is not the audience's moment: they count once."""
    loudest = max(Counter(post.author for post in sample if post.author).values(), default=1)
    repeats = round(jump.posts * (loudest - 1) / max(1, len(sample)))
    counts = jump.posts - repeats, jump.total - repeats, jump.usual_posts, jump.usual_total
    return bool(np.exp(_log_chance(*np.array(counts)[:, None])[0]) * jump.comparisons < ALPHA)
