"""What the statistical summaries share: counts as arrays, and the way back to their posts."""

from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moodline.errors import InputError
from moodline.labels import NEUTRAL
from moodline.sources.times import zone_named
from moodline.store import Filter
from moodline.store.clock import moment, ticks
from moodline.store.marking import FIELD
from moodline.summaries.groups import GROUPINGS, WEEKDAYS
from moodline.summaries.tally import Tally
from moodline.summaries.timeline import Step, Timeline, edges_of

Counts = NDArray[np.int64]
Selector = dict[str, Any]
"""Fields of a `Filter`, as JSON. Laid over a summary's own filter, they select one part of it."""


def label_counts(tally: Tally) -> dict[str, int]:
    """Posts by emotion, or by sentiment where the engine gives no emotions."""
    return tally.emotions or tally.sentiments


def with_label(tally: Tally, label: str) -> Selector:
    return {"emotion" if tally.emotions else "sentiment": label}


def during(since: datetime, until: datetime, where: Filter) -> Selector:
    """A bucket may reach past either end of the filter that it was counted under."""
    in_order = partial(ticks, zone=zone_named(where.zone))
    return {
        "since": max(since, where.since or since, key=in_order).isoformat(),
        "until": min(until, where.until or until, key=in_order).isoformat(),
    }


def in_group(by: str, value: str, where: Filter) -> Selector:
    """What selects the group that `groups` named so."""
    if by == "hour":
        return {by: int(value[:2])}
    if by == "weekday":
        return {by: WEEKDAYS.index(value)}
    if by not in GROUPINGS:
        return {"fields": {by.removeprefix(FIELD): value}}
    if by not in tuple(Step):
        return {by: value}
    zone = zone_named(where.zone)
    start = ticks(datetime.fromisoformat(value + "0000-01-01"[len(value) :]), zone)
    since, until = (moment(edge, zone) for edge in edges_of(Step(by), zone, start, start))
    return during(since, until, where)


def narrowed(where: Filter, selector: Selector) -> Filter:
    """`where`, with a selector laid over it. A time may also be a date or a datetime."""
    changes: Selector = selector | {"fields": {**where.fields, **selector.get("fields", {})}}
    for name in ("since", "until"):
        if selector.get(name) is not None:
            try:
                changes[name] = datetime.fromisoformat(str(selector[name]))
            except ValueError:
                raise InputError(f"{name} must be a time such as 2026-05-03 14:00.") from None
    return replace(where, **changes)


def whole_selector(where: Filter) -> Selector:
    given = {name: value for name, value in asdict(where).items() if value not in (None, {})}
    return given | {name: given[name].isoformat() for name in given.keys() & {"since", "until"}}


def in_words(selector: Selector) -> str:
    """For a legend or a heading: "place Pune, line Blue"."""
    parts = {**selector, **selector.get("fields", {})}
    return ", ".join(f"{name} {parts[name]}" for name in parts if name not in ("zone", "fields"))


def felt_counts(timeline: Timeline) -> tuple[Counts, dict[str, Counts]]:
    """Each bucket's posts: in all, and for every label but neutral."""
    counts = [label_counts(bucket) for bucket in timeline.buckets]
    labels = [label for label in (counts[0] if counts else ()) if label != NEUTRAL]
    totals = np.array([bucket.posts for bucket in timeline.buckets], np.int64)
    return totals, {label: np.array([bucket[label] for bucket in counts]) for label in labels}
