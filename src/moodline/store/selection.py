"""A filter as SQL over the marks, and the few queries that every summary is made from."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    FromClause,
    Join,
    Row,
    Select,
    cast,
    column,
    delete,
    exists,
    false,
    func,
    select,
    table,
    true,
)
from sqlalchemy.ext.compiler import compiles

from moodline.labels import NEUTRAL
from moodline.store import clock, words
from moodline.store.bulk import among, insert_rows, is_sqlite
from moodline.store.entries import storable
from moodline.store.filters import Filter
from moodline.store.marking import FIELD, OWN_FACETS, SOURCE, shortened
from moodline.store.schema import corrections, facet_values, facets, marks, moods, totals

_SPANS = table("spans", *(column(name, BigInteger) for name in ("key", "since", "until")))
_grouped, _also = marks.alias("grouped"), marks.alias("also")
# A row of totals stands for a run of the index, which is in the order of time.
_SAME_RUN = (marks.c.value == totals.c.value) & (marks.c.mood == totals.c.mood)


class Mood(NamedTuple):
    emotion: str | None
    sentiment: str | None
    has_valence: bool


class _Nested(Join):
    """A join that SQLite runs in the order written. It keeps no statistics to choose by."""

    inherit_cache = True


@compiles(_Nested, "sqlite")
def _cross_join(join: _Nested, compiler: Any, **options: Any) -> str:
    options |= {"asfrom": True, "from_linter": None}
    left, right = (compiler.process(side, **options) for side in (join.left, join.right))
    return f"{left} CROSS JOIN {right} ON {compiler.process(join.onclause)}"


class Selection:
    """The posts that a filter picks, within one reading of the database.

    Sums come as rows of a key, a mood, the number of posts, and the sum of their valences and
    of those squared.
    """

    def __init__(self, connection: Connection, collection: Row[Any], where: Filter) -> None:
        self.connection, self.collection, self.where = connection, collection, where
        self.zone = clock.zone_named(where.zone)
        own_facets = select(facets.c.name, facets.c.id).filter_by(collection=collection.id)
        self.facets: dict[str, int] = dict(connection.execute(own_facets.order_by("id")).all())
        self.moods = {
            row[0]: Mood(*row[2:])
            for row in connection.execute(select(moods).filter_by(collection=collection.id))
        }
        self._since, self._until = (
            time and clock.ticks(time, self.zone) for time in (where.since, where.until)
        )
        self._search = (where.search or "").strip()
        self._is_listed = bool(self._search or where.corrected)
        named = {name: getattr(where, name) for name in OWN_FACETS}
        named |= {FIELD + name: one for name, one in where.fields.items()}
        self._values = sorted(self._value(*one) for one in named.items() if one[1] is not None)

    @cached_property
    def labels(self) -> list[str]:
        """What `emotion` can be here, with neutral last. Empty if there is only sentiment."""
        used = select(totals.c.mood).filter_by(facet=self.facet(SOURCE)).order_by("mood")
        seen = [self.moods[mood].emotion for mood in self.connection.scalars(used)]
        labels = dict.fromkeys(filter(None, [*self.collection.labels, *seen]))
        return sorted(labels | {NEUTRAL: None}, key=NEUTRAL.__eq__) if labels else []

    @cached_property
    def is_whole(self) -> bool:
        return not (self._values or self._of_moods(marks) or self._of_marks)

    def facet(self, name: str) -> int:
        return self.facets.get(name, 0)

    def rows(self, *columns: Any) -> Select[Any]:
        """A query with a row of `marks` for each post."""
        source, conditions = self._source()
        return select(*columns).select_from(source).where(*conditions)

    def numbers(self) -> Iterable[int]:
        return self.connection.scalars(self.rows(marks.c.post).order_by(marks.c.post))

    def count(self) -> int:
        return sum(row[2] for row in self.fetch(self.sums()))

    def fetch(self, query: Select[Any]) -> Sequence[Row[Any]]:
        return self.connection.execute(query).all()

    def sums(self, facet: str | None = None, scores: bool = False) -> Select[Any]:
        """Sums by a facet's values, or of all posts. `scores` adds those of score and share."""
        if not self._of_marks and not (facet and self._values):
            kept = totals.c.posts, totals.c.valence, totals.c.squares
            extra = (totals.c.score, totals.c.share) * scores
            query = select(totals.c.value.label("key"), totals.c.mood, *kept, *extra)
            return query.where(*self._in_totals(facet))
        return self.counted(facet).add_columns(*(_sum(marks.c.score), _sum(marks.c.share)) * scores)

    def counted(self, facet: str | None, only: list[int] | None = None) -> Select[Any]:
        """`sums` from the marks themselves, so that more conditions can be added."""
        query, key, mood = self.keyed(facet)
        query = query.add_columns(key.label("key"), mood, *_sums()).group_by(key, mood)
        return query if only is None else query.where(among(self.connection, key, only))

    def keyed(self, facet: str | None) -> tuple[Select[Any], Any, Any]:
        """`rows`, for the posts that have a facet; its value; and the mood, best to group by."""
        source, conditions = self._source()
        key, mood = marks.c.value, marks.c.mood
        if facet and (self._values or self._is_listed):
            beside = (_grouped.c.post == marks.c.post) & (_grouped.c.facet == self.facet(facet))
            source, key = _Nested(source, _grouped, beside), _grouped.c.value
        elif not self._is_listed:
            conditions = [*self._in_totals(facet), *self._of_marks]
            key, mood = totals.c.value, totals.c.mood
        return select().select_from(source).where(*conditions), key, mood

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The first and last time, heeding only the conditions that the index can look up."""
        ends = [
            end(select(end(marks.c.time)).where(_SAME_RUN, *self._of_times).scalar_subquery())
            for end in (func.min, func.max)
        ]
        first, last = self.fetch(select(*ends).select_from(totals).where(*self._narrowest))[0]
        return None if first is None else (first, last)

    @cached_property
    def hour_of_week(self) -> ColumnElement[int]:
        hour: ColumnElement[int] = clock.hour_of_week(
            marks.c.time, clock.offsets(self.zone, *self.span or (0, 0))
        )
        return hour

    def between(self, edges: Sequence[int]) -> tuple[Any, ColumnElement[bool]]:
        """Which span a mark is in, by its start; and that it is in one."""
        inside = marks.c.time.between(edges[0], edges[-1] - 1)
        if not is_sqlite(self.connection):
            starts = cast(list(edges), ARRAY(BigInteger))
            return starts[func.width_bucket(marks.c.time, starts)], inside
        self._set_spans(zip(edges, edges, edges[1:], strict=False))
        latest = select(func.max(_SPANS.c.key)).where(_SPANS.c.key <= marks.c.time)
        return latest.scalar_subquery(), inside

    def sums_between(self, edges: Sequence[int]) -> Sequence[Row[Any]]:
        """Sums from each edge to the next, keyed by the first of the two."""
        key, inside = self.between(edges)
        return self._by_spans() if self._is_dense(len(edges)) else self._by(key, inside)

    def sums_by_hour_of_week(self) -> Sequence[Row[Any]]:
        if self.span is None:
            return []
        first, last = self.span
        if not self._is_dense((last - first) // clock.HOUR):
            return self._by(self.hour_of_week, marks.c.time.is_not(None))
        spans = clock.clock_spans(self.zone, first, last, clock.HOUR)
        ends = [start for start, _ in spans[1:]] + [last + 1]
        self._set_spans(
            (clock.hour_of_week(span[0], [span]), span[0], end)
            for span, end in zip(spans, ends, strict=True)
        )
        return self._by_spans()

    def _by(self, key: Any, condition: ColumnElement[bool]) -> Sequence[Row[Any]]:
        query = self.rows(key.label("bucket"), marks.c.mood, *_sums()).where(condition)
        return self.fetch(query.group_by(column("bucket"), marks.c.mood))

    def _is_dense(self, spans: int) -> bool:
        """Whether looking each span up in the index is less work than sorting the posts."""
        if self._is_listed or not is_sqlite(self.connection):
            return False
        runs, posts = self.fetch(
            select(func.count(), _sum(totals.c.posts)).where(*self._narrowest)
        )[0]
        return bool(runs * spans < (posts or 0))

    def _set_spans(self, spans: Iterable[tuple[int, int, int]]) -> None:
        least = -(2**62) if self._since is None else self._since
        most = 2**62 if self._until is None else self._until
        clipped = [(key, max(since, least), min(until, most)) for key, since, until in spans]
        self.connection.execute(delete(_SPANS))
        insert_rows(self.connection, _SPANS, clipped)

    def _by_spans(self) -> Sequence[Row[Any]]:
        """The spans carry the filter's times: given two ranges, SQLite may look up the wider."""
        inside = _SAME_RUN & (marks.c.time >= _SPANS.c.since) & (marks.c.time < _SPANS.c.until)
        source = _Nested(_Nested(totals, _SPANS, true()), marks, inside)
        query = select(_SPANS.c.key, totals.c.mood, *_sums()).select_from(source)
        query = query.where(*self._narrowest, *self._of_others)
        return self.fetch(query.group_by(totals.c.value, totals.c.mood, _SPANS.c.key))

    def _value(self, name: str, text: str) -> tuple[int, int, int]:
        """How many posts have a facet's value, and the ids of both. 0 is no id."""
        facet = self.facet(name)
        wanted = select(facet_values.c.id).filter_by(facet=facet, text=shortened(storable(text)))
        value = self.connection.scalar(wanted) or 0
        posts = select(_sum(totals.c.posts)).filter_by(facet=facet, value=value)
        return self.connection.scalar(posts) or 0, facet, value

    def _source(self) -> tuple[FromClause, list[ColumnElement[bool]]]:
        """Posts are read along the index, unless a list of their numbers is at hand."""
        if not self._is_listed:
            return _Nested(totals, marks, _SAME_RUN), [*self._narrowest, *self._of_marks]
        _, facet, value = self._values[0] if self._values else (0, self.facet(SOURCE), None)
        found = [marks.c.facet == facet, *self._of_moods(marks), *self._of_marks]
        return marks, found if value is None else [*found, marks.c.value + 0 == value]

    @property
    def _narrowest(self) -> list[ColumnElement[bool]]:
        return self._in_totals(None)

    def _in_totals(self, facet: str | None) -> list[ColumnElement[bool]]:
        if facet or not self._values:
            return [totals.c.facet == self.facet(facet or SOURCE), *self._of_moods(totals)]
        _, facet_id, value = self._values[0]
        return [totals.c.facet == facet_id, totals.c.value == value, *self._of_moods(totals)]

    def _of_moods(self, source: FromClause) -> list[ColumnElement[bool]]:
        emotion, sentiment = self.where.emotion, self.where.sentiment
        if emotion is None and sentiment is None:
            return []
        wanted = [
            at
            for at, mood in self.moods.items()
            if emotion in (None, mood.emotion) and sentiment in (None, mood.sentiment)
        ]
        return [(source.c.mood + 0).in_(wanted)]

    @property
    def _of_times(self) -> list[ColumnElement[bool]]:
        found = [] if self._since is None else [marks.c.time >= self._since]
        return found if self._until is None else [*found, marks.c.time < self._until]

    @property
    def _of_marks(self) -> list[ColumnElement[bool]]:
        """The conditions that running totals cannot answer."""
        return self._of_times + self._of_others

    @cached_property
    def _of_others(self) -> list[ColumnElement[bool]]:
        where, found = self.where, []
        if self._search:
            matching = words.matching(self.connection, self._search)
            found.append(false() if matching is None else marks.c.post.in_(matching))
        if where.hour is not None:
            found.append(self.hour_of_week % 24 == where.hour)
        if where.weekday is not None:
            found.append(self.hour_of_week // 24 == where.weekday)
        if where.corrected is not None:
            listed = marks.c.post.in_(select(corrections.c.post))
            found.append(listed if where.corrected else ~listed)
        for _, facet, value in self._values[1:]:
            beside = (_also.c.post == marks.c.post) & (_also.c.facet == facet)
            found.append(exists().where(beside, _also.c.value + 0 == value))
        return found


def _sum(values: Any) -> ColumnElement[int]:
    return cast(func.sum(values), BigInteger)


def _sums() -> list[Any]:
    valence = marks.c.valence
    return [
        func.count().label("posts"),
        _sum(valence).label("valence"),
        _sum(valence * valence).label("squares"),
    ]
