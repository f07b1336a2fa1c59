"""A filter as SQL over the marks, and the few queries that every summary is made from."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    FromClause,
    Join,
    Row,
    Select,
    cast,
    exists,
    func,
    select,
)
from sqlalchemy.ext.compiler import compiles

from moodline.labels import NEUTRAL
from moodline.sources.times import zone_named
from moodline.store import clock, words
from moodline.store.bulk import among
from moodline.store.entries import storable
from moodline.store.filters import Filter
from moodline.store.marking import AUTHOR, FIELD, OWN_FACETS, SOURCE, shortened
from moodline.store.schema import corrections, facet_values, facets, marks, moods, totals

_grouped, _also = marks.alias("grouped"), marks.alias("also")
# A row of totals stands for a run of the index, which is in the order of time.
SAME_RUN = (marks.c.value == totals.c.value) & (marks.c.mood == totals.c.mood)


class Mood(NamedTuple):
    emotion: str | None
    sentiment: str | None
    has_valence: bool


class Nested(Join):
    """A join that SQLite runs in the order written. It keeps no statistics to choose by."""

    inherit_cache = True


@compiles(Nested, "sqlite")
def _cross_join(join: Nested, compiler: Any, **options: Any) -> str:
    options |= {"asfrom": True, "from_linter": None}
    left, right = (compiler.process(side, **options) for side in (join.left, join.right))
    return f"{left} CROSS JOIN {right} ON {compiler.process(join.onclause)}"


_RUNS = Nested(totals, marks, SAME_RUN)


class Selection:
    """The posts that a filter picks, within one reading of the database.

    Sums come as rows of a key, a mood, the number of posts, and the sum of their valences and
    of those squared.
    """

    def __init__(self, connection: Connection, collection: Row[Any], where: Filter) -> None:
        self.connection, self.collection, self.where = connection, collection, where
        self.zone = zone_named(where.zone)
        own_facets = select(facets.c.name, facets.c.id).filter_by(collection=collection.id)
        self.facets: dict[str, int] = dict(connection.execute(own_facets.order_by("id")).all())
        self.moods = {
            row[0]: Mood(*row[2:])
            for row in connection.execute(select(moods).filter_by(collection=collection.id))
        }
        self.since, self.until = (
            time and clock.ticks(time, self.zone) for time in (where.since, where.until)
        )
        search = (where.search or "").strip()
        # A rare word lists its posts. A common one is a condition on those read along the index.
        self._sieve = words.sieve(connection, search) if search else None
        self._search = "" if self._sieve else search
        self.is_listed = bool(self._search or where.corrected)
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
        return not (self._values or self._of_moods(marks) or self._of_marks or self._search)

    def facet(self, name: str) -> int:
        return self.facets.get(name, 0)

    def rows(self, *columns: Any) -> Select[Any]:
        """A query with a row of `marks` for each post."""
        source, conditions = self._source()
        return select(*columns).select_from(source).where(*conditions)

    def numbers(self) -> Iterable[int]:
        return self.connection.scalars(self.rows(marks.c.post).order_by(marks.c.post))

    def count(self) -> int:
        if self._of_marks or self._search:
            return int(self.fetch(self.rows(func.count()))[0][0])
        return sum(row[2] for row in self.fetch(self.sums()))

    def fetch(self, query: Executable) -> Sequence[Any]:
        return self.connection.execute(query).all()

    def sums(self, facet: str | None = None, scores: bool = False) -> Select[Any]:
        """Sums by a facet's values, or of all posts. `scores` adds those of score and share."""
        if not (self._of_marks or self._search or self._is_beside(facet)):
            kept = totals.c.posts, totals.c.valence, totals.c.squares
            extra = (totals.c.score, totals.c.share) * scores
            query = select(totals.c.value.label("key"), totals.c.mood, *kept, *extra)
            return query.where(*self._in_totals(facet))
        return self.counted(facet).add_columns(
            *(whole_sum(marks.c.score), whole_sum(marks.c.share)) * scores
        )

    def counted(self, facet: str | None, only: list[int] | None = None) -> Select[Any]:
        """`sums` from the marks themselves, so that more conditions can be added."""
        query, key, mood = self.keyed(facet)
        query = query.add_columns(key.label("key"), mood, *valence_sums()).group_by(key, mood)
        return query if only is None else query.where(among(self.connection, key, only))

    def keyed(self, facet: str | None) -> tuple[Select[Any], Any, Any]:
        """`rows`, for the posts that have a facet; its value; and the mood, best to group by."""
        source, conditions = self._source()
        key, mood = marks.c.value, marks.c.mood
        if facet == AUTHOR and self._is_beside(facet):
            key = marks.c.author
            conditions.append(key.is_not(None))
        elif facet and self._is_beside(facet):
            beside = (_grouped.c.post == marks.c.post) & (_grouped.c.facet == self.facet(facet))
            source, key = Nested(source, _grouped, beside), _grouped.c.value
        elif not self.is_listed:
            conditions = [*self._in_totals(facet), *self._of_marks]
            key, mood = totals.c.value, totals.c.mood
        return select().select_from(source).where(*conditions), key, mood

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The times of the first post and the last."""
        if not self.is_listed:
            return self.ends(self._of_marks)
        first, last = self.fetch(self.rows(func.min(marks.c.time), func.max(marks.c.time)))[0]
        return None if first is None else (first, last)

    def undated(self) -> int:
        """How many posts have no time."""
        for source, conditions in ((_RUNS, self.narrowest), self._source()):
            query = select(func.count()).select_from(source).where(*conditions)
            # The first count is quick, and is usually 0.
            if not (count := self.fetch(query.where(marks.c.time.is_(None)))[0][0]):
                break
        return int(count)

    @cached_property
    def hour_of_week(self) -> ColumnElement[int]:
        hour: ColumnElement[int] = clock.hour_of_week(
            marks.c.time, clock.offsets(self.zone, *self.ends(self.of_times) or (0, 0))
        )
        return hour

    def ends(self, conditions: list[ColumnElement[bool]]) -> tuple[int, int] | None:
        """Found from both ends of each run, without reading what lies between."""
        times = select(marks.c.time).where(SAME_RUN, marks.c.time.is_not(None), *conditions)
        earliest, latest = (
            times.order_by(order).limit(1).scalar_subquery()
            for order in (marks.c.time, marks.c.time.desc())
        )
        ends = select(func.min(earliest), func.max(latest)).select_from(totals)
        first, last = self.fetch(ends.where(*self.narrowest))[0]
        return None if first is None else (first, last)

    def _value(self, name: str, text: str) -> tuple[int, int, int]:
        """How many posts have a facet's value, and the ids of both. 0 is no id."""
        facet = self.facet(name)
        wanted = select(facet_values.c.id).filter_by(facet=facet, text=shortened(storable(text)))
        value = self.connection.scalar(wanted) or 0
        posts = select(whole_sum(totals.c.posts)).filter_by(facet=facet, value=value)
        return self.connection.scalar(posts) or 0, facet, value

    def _is_beside(self, facet: str | None) -> bool:
        """Whether the posts are found by something other than the facet to group them by."""
        if not facet:
            return False
        return self.is_listed or any(own != self.facet(facet) for _, own, _ in self._values[:1])

    def _source(self) -> tuple[FromClause, list[ColumnElement[bool]]]:
        """Posts are read along the index, unless a list of their numbers is at hand."""
        if not self.is_listed:
            return _RUNS, [*self.narrowest, *self._of_marks]
        _, facet, value = self._values[0] if self._values else (0, self.facet(SOURCE), None)
        found = [marks.c.facet == facet, *self._of_moods(marks), *self._of_marks]
        if value is not None:
            found.append(marks.c.value + 0 == value)
        if not self._search:
            return marks, found
        matching = words.matching(self.connection, self._search).subquery()
        return Nested(matching, marks, marks.c.post == matching.c.rowid), found

    @property
    def narrowest(self) -> list[ColumnElement[bool]]:
        return self._in_totals(None)

    def _in_totals(self, facet: str | None) -> list[ColumnElement[bool]]:
        if not self._values:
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
    def of_times(self) -> list[ColumnElement[bool]]:
        found = [] if self.since is None else [marks.c.time >= self.since]
        return found if self.until is None else [*found, marks.c.time < self.until]

    @property
    def _of_marks(self) -> list[ColumnElement[bool]]:
        """The conditions that running totals cannot answer."""
        return self.of_times + self.of_others

    @cached_property
    def of_others(self) -> list[ColumnElement[bool]]:
        where, found = self.where, []
        if self._sieve:
            found.append(func.substr(self._sieve, marks.c.post, 1) == b"\1")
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


def whole_sum(values: Any) -> ColumnElement[int]:
    return cast(func.sum(values), BigInteger)


def valence_sums() -> list[Any]:
    valence = marks.c.valence
    return [
        func.count().label("posts"),
        whole_sum(valence).label("valence"),
        whole_sum(valence * valence).label("squares"),
    ]
