"""Times as the database holds them, and as the clocks of a time zone show them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from sqlalchemy import ColumnElement, case, literal_column

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR
HOURS_A_WEEK = 168
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


def ticks(time: datetime, zone: tzinfo = UTC) -> int:
    """Microseconds since 1970. A time without a zone is read in `zone`."""
    return ((time if time.tzinfo else time.replace(tzinfo=zone)) - _EPOCH) // _TICK


def moment(at: int, zone: tzinfo = UTC) -> datetime:
    return (_EPOCH + at * _TICK).astimezone(zone)


_FIRST_RULES, _LAST_RULES = ticks(datetime(1850, 1, 1)), ticks(datetime(2150, 1, 1))
_A_MONDAY = ticks(datetime(1, 1, 1))


def offsets(zone: tzinfo, first: int, last: int) -> list[tuple[int, int]]:
    """When each of a zone's offsets from UTC starts, from `first` to `last`, and its size."""

    def offset(at: int) -> int:
        return (moment(at, zone).utcoffset() or timedelta()) // _TICK

    found = [(first, offset(first))]
    before, last = max(first, _FIRST_RULES), min(last, _LAST_RULES)
    while before < last:
        after = min(before + 6 * DAY, last)
        if offset(after) != found[-1][1]:
            while after - before > 1:
                middle = (before + after) // 2
                is_old = offset(middle) == found[-1][1]
                before, after = (middle, after) if is_old else (before, middle)
            found.append((after, offset(after)))
        before = after
    return found


def hour_of_week(time: Any, shifts: Sequence[tuple[int, int]]) -> Any:
    """From 0, the first hour of Monday, to 167. `time` is a number or a column."""
    offset = shifts[0][1] if len(shifts) == 1 else _offset_at(time, shifts)
    return (time + offset - _A_MONDAY) // HOUR % HOURS_A_WEEK


def _offset_at(time: ColumnElement[int], shifts: Sequence[tuple[int, int]]) -> ColumnElement[int]:
    """A binary search, written as SQL."""
    if len(shifts) == 1:
        return literal_column(str(shifts[0][1]), time.type)
    half = len(shifts) // 2
    is_earlier = time < literal_column(str(shifts[half][0]))
    return case(
        (is_earlier, _offset_at(time, shifts[:half])), else_=_offset_at(time, shifts[half:])
    )


def clock_spans(zone: tzinfo, first: int, last: int, length: int) -> list[tuple[int, int]]:
    """The start and offset of each span, of a day's even part, that `first` to `last` touches.

    Spans start where the zone's clocks show a whole number of them, and where the clocks change.
    """
    shifts = offsets(zone, first - DAY, last)
    ends = [start for start, _ in shifts[1:]] + [last + 1]
    spans = []
    for (start, offset), end in zip(shifts, ends, strict=True):
        aligned = range(start + length - (start + offset) % length, end, length)
        spans += [(at, offset) for at in (start, *aligned)]
    return spans[sum(at <= first for at, _ in spans) - 1 :]
