"""A selection's sums by spans of time.

Sorting posts into spans takes SQLite three times as long as reading them. So where posts are
many and spans few, each span is looked up in the index instead. PostgreSQL hashes, and needs
no such help.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import json
from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    cast,
    column,
    delete,
    func,
    select,
    table,
    true,
    type_coerce,
)
from sqlalchemy.sql.expression import Grouping

from moodline.store import clock
from moodline.store.bulk import insert_rows, is_sqlite
from moodline.store.schema import marks, totals
from moodline.store.selection import SAME_RUN, Nested, Selection, valence_sums, whole_sum

# Each SQLite connection has this temporary table.
_SPANS = table("spans", *(column(name, BigInteger) for name in ("key", "since", "until")))
_FAR = 2**62


def between(selection: Selection, edges: Sequence[int]) -> tuple[Any, ColumnElement[bool]]:
    """Which span a mark is in, by its start; and that it is in one."""
    inside = marks.c.time.between(edges[0], edges[-1] - 1)
    if not is_sqlite(selection.connection):
        starts = cast(list(edges), ARRAY(BigInteger))
        at = func.width_bucket(marks.c.time, starts)
        return type_coerce(Grouping(starts), starts.type)[at], inside
    _set_spans(selection, zip(edges, edges, edges[1:], strict=False))
    latest = select(func.max(_SPANS.c.key)).where(_SPANS.c.key <= marks.c.time)
    return latest.scalar_subquery(), inside


def sums_between(selection: Selection, edges: Sequence[int]) -> Sequence[Any]:
    """Sums from each edge to the next, keyed by the first of the two."""
    if not edges:
        return []
    key, inside = between(selection, edges)
    if _is_dense(selection, len(edges)):
        return _looked_up(selection)
    return _sorted(selection, key, inside)


def sums_by_hour_of_week(selection: Selection) -> Sequence[Any]:
    first, last = selection.ends(selection.of_times) or (0, 0)
    if not _is_dense(selection, (last - first) // clock.HOUR):
        return _sorted(selection, selection.hour_of_week, marks.c.time.is_not(None))
    spans = clock.clock_spans(selection.zone, first, last, clock.HOUR)
    ends = [start for start, _ in spans[1:]] + [last + 1]
    hours = [clock.hour_of_week(span[0], [span]) for span in spans]
    _set_spans(selection, zip(hours, (start for start, _ in spans), ends, strict=True))
    return _looked_up(selection)


def _is_dense(selection: Selection, spans: int) -> bool:
    if selection.is_listed or not is_sqlite(selection.connection):
        return False
    sizes = select(func.count(), whole_sum(totals.c.posts)).where(*selection.narrowest)
    runs, posts = selection.fetch(sizes)[0]
    return bool(runs * spans < (posts or 0))


def _sorted(selection: Selection, key: Any, condition: ColumnElement[bool]) -> Sequence[Any]:
    query = selection.rows(key.label("bucket"), marks.c.mood, *valence_sums()).where(condition)
    return selection.fetch(query.group_by(column("bucket"), marks.c.mood))


def _set_spans(selection: Selection, spans: Iterable[tuple[int, int, int]]) -> None:
    """The spans carry the filter's times: given two ranges, SQLite may look up the wider."""
    least = -_FAR if selection.since is None else selection.since
    most = _FAR if selection.until is None else selection.until
    clipped = [(key, max(since, least), min(until, most)) for key, since, until in spans]
    selection.connection.execute(delete(_SPANS))
    insert_rows(selection.connection, _SPANS, clipped)


def _looked_up(selection: Selection) -> list[tuple[int, ...]]:
    """A subquery for each key and run is quicker than GROUP BY, which compares every row."""
    keys = select(_SPANS.c.key).distinct().subquery()
    inside = (marks.c.time >= _SPANS.c.since) & (marks.c.time < _SPANS.c.until)
    sums = select(func.json_array(*valence_sums())).select_from(Nested(_SPANS, marks, inside))
    sums = sums.where(_SPANS.c.key == keys.c.key, SAME_RUN, *selection.of_others)
    query = select(keys.c.key, totals.c.mood, sums.scalar_subquery()).where(*selection.narrowest)
    rows = selection.fetch(query.select_from(Nested(totals, keys, true())))
    return [(key, mood, *json.decode(found)) for key, mood, found in rows if found[:2] != "[0"]
