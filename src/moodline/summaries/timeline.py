"""Moods over time, and over the hours of the week, by the clocks of any time zone."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum
from itertools import pairwise

from moodline.errors import InputError
from moodline.store.clock import DAY, HOUR, HOURS_A_WEEK, SECOND, clock_spans, moment, ticks
from moodline.store.collection import Collection
from moodline.store.filters import EVERY_POST, Filter
from moodline.store.periods import sums_between, sums_by_hour_of_week
from moodline.store.schema import marks
from moodline.store.selection import Selection
from moodline.summaries.tally import Tally, by_key

USUAL_BUCKETS, MOST_BUCKETS = 200, 20_000


class Step(StrEnum):
    MINUTE = "minute"
    FIVE_MINUTES = "five_minutes"
    QUARTER_HOUR = "quarter_hour"
    HOUR = "hour"
    SIX_HOURS = "six_hours"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


_LENGTHS = dict(
    zip(
        Step,
        (
            60 * SECOND,
            300 * SECOND,
            900 * SECOND,
            HOUR,
            6 * HOUR,
            DAY,
            7 * DAY,
            30 * DAY,
            365 * DAY,
        ),
        strict=True,
    )
)


class TooManyStepsError(InputError):
    def __init__(self, count: str, step: Step) -> None:
        super().__init__(
            f"That is {count} steps of {step}; the limit is {MOST_BUCKETS:,}. "
            "Choose a longer step or a shorter period."
        )


@dataclass(frozen=True)
class Bucket(Tally):
    """The posts from `since` up to, but not at, `until`."""

    since: datetime
    until: datetime


@dataclass(frozen=True)
class Timeline:
    """Buckets from the first post to the last, empty ones too. `undated` posts are in none."""

    step: Step
    zone: str
    undated: int
    buckets: list[Bucket]


@dataclass(frozen=True)
class Cell(Tally):
    """The posts of one hour of the week. Monday is 0."""

    weekday: int
    hour: int


@dataclass(frozen=True)
class Rhythm:
    zone: str
    cells: list[Cell]


def timeline(
    collection: Collection,
    where: Filter = EVERY_POST,
    step: Step | None = None,
    *,
    even: bool = True,
) -> Timeline:
    """Without a `step`, the shortest that gives at most 200 buckets. Weeks start on Monday.

    Unless `even`, a stretch with no posts may be one long bucket.
    """
    with collection.select(where) as selection:
        span, zone, labels = selection.span, selection.zone, selection.labels
        step = Step(step) if step else _step_for(span)
        edges = edges_of(step, zone, *span) if span and even else edges_around(selection, step)
        sums = by_key(selection, sums_between(selection, edges))
        undated = selection.undated()
    buckets = [
        Bucket(**sums[since].tally(labels), since=moment(since, zone), until=moment(until, zone))
        for since, until in pairwise(edges)
    ]
    return Timeline(step, str(zone), undated, buckets)


def rhythm(collection: Collection, where: Filter = EVERY_POST) -> Rhythm:
    """All 168 hours of the week, from Monday at midnight."""
    with collection.select(where) as selection:
        sums, labels = by_key(selection, sums_by_hour_of_week(selection)), selection.labels
    cells = [
        Cell(**sums[at].tally(labels), weekday=at // 24, hour=at % 24) for at in range(HOURS_A_WEEK)
    ]
    return Rhythm(str(selection.zone), cells)


def edges_of(step: Step, zone: tzinfo, first: int, last: int) -> list[int]:
    """Where each bucket starts, and the last one ends."""
    length = _LENGTHS[step]
    if (count := (last - first) // length) >= MOST_BUCKETS:
        raise TooManyStepsError(f"{count + 1:,}", step)
    if length < DAY:
        spans = clock_spans(zone, first - 2 * length, last + 2 * length, length)
        # A change of the clocks lengthens or shortens a bucket, as it does a day.
        starts = [
            start
            for (before, was), (start, offset) in pairwise(spans)
            if (start + offset) % length == 0
            or (start + offset) // length > (before + was) // length
        ]
    else:
        day = _first_day(step, moment(first - DAY, zone).date())
        starts = []
        while not starts or starts[-1] <= last:
            starts.append(ticks(datetime(day.year, day.month, day.day), zone))
            day = _first_day(step, day + timedelta(length // DAY + (length >= 30 * DAY)))
    starts = sorted(set(starts))
    return starts[sum(at <= first for at in starts) - 1 : sum(at <= last for at in starts) + 1]


def edges_around(selection: Selection, step: Step) -> list[int]:
    """The edges of every bucket that has posts, however far apart those are."""
    if not (span := selection.span):
        return []
    with suppress(TooManyStepsError):
        return edges_of(step, selection.zone, *span)
    times = selection.rows(marks.c.time).where(marks.c.time.is_not(None)).distinct()
    edges: list[int] = []
    for (time,) in selection.fetch(times.order_by(marks.c.time)):
        if not edges or time >= edges[-1]:
            edges += edges_of(step, selection.zone, time, time)
            if len(edges) > 2 * MOST_BUCKETS:
                raise TooManyStepsError(f"over {MOST_BUCKETS:,}", step)
    return sorted(set(edges))


def _first_day(step: Step, day: date) -> date:
    if step == Step.WEEK:
        return day - timedelta(day.weekday())
    if step == Step.DAY:
        return day
    return day.replace(month=1 if step == Step.YEAR else day.month, day=1)


def _step_for(span: tuple[int, int] | None) -> Step:
    if span is None:
        return Step.DAY
    fitting = (step for step in Step if (span[1] - span[0]) / _LENGTHS[step] < USUAL_BUCKETS - 2)
    return next(fitting, Step.YEAR)
