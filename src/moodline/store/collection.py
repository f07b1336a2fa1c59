"""One named collection: its posts going in, being corrected, and coming out."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from moodline.analyses import Analyses
from moodline.engines.engine import BATCH_TEXTS, Engine
from moodline.errors import NotFoundError
from moodline.labels import SENTIMENTS
from moodline.post import Post
from moodline.store import writing
from moodline.store.clock import moment
from moodline.store.database import Database
from moodline.store.entries import Entry, Verdict, checked, load, storable, verdicts
from moodline.store.filters import EVERY_POST, Filter, Order, check_label, check_range
from moodline.store.marking import AUTHOR, FIELD, PLACE
from moodline.store.records import CollectionInfo, Correction, Page, StoredPost
from moodline.store.schema import collections, corrections, cursors, facet_values, marks, posts
from moodline.store.selection import Selection

LONGEST_PAGE = 10_000
HIGHEST_NUMBER = 2**62
_ORDERS = {
    Order.NEWEST: (marks.c.time.desc().nulls_last(), marks.c.post.desc()),
    Order.OLDEST: (marks.c.time.nulls_first(), marks.c.post),
    Order.STRONGEST: (marks.c.strength.desc(), marks.c.post),
    Order.LEAST_SURE: (marks.c.surety, marks.c.post),
    # Steps of the golden ratio spread any first few evenly over the whole.
    Order.SAMPLE: (marks.c.post % 2**31 * 2_654_435_761 % 2**32, marks.c.post),
}


class Collection:
    """Safe across threads. Each call is one transaction, and is on disk when it returns."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self.name, self.path = database, name, database.address.path

    def __repr__(self) -> str:
        return f"<Collection {self.name!r} of {self._database.address.name}>"

    @contextmanager
    def select(self, where: Filter = EVERY_POST) -> Iterator[Selection]:
        """What summaries are computed from."""
        with self._database.reading() as connection:
            yield Selection(connection, self._row(connection), where)

    def info(self) -> CollectionInfo:
        with self.select() as whole:
            row, names = whole.collection, whole.facets
            first, last = map(moment, whole.span) if whole.span else (None, None)
            corrected = select(func.count()).select_from(corrections).filter_by(collection=row.id)
            return CollectionInfo(
                row.name, row.kind, row.description, row.invented, moment(row.created),
                whole.count(), first, last, whole.labels[:-1], row.engines,
                [name.removeprefix(FIELD) for name in names if name.startswith(FIELD)],
                AUTHOR in names, PLACE in names, whole.fetch(corrected)[0][0],
                _latest(whole.connection, row.id),
            )  # fmt: skip

    def values(self, facet: str) -> list[str]:
        """Every author, place or value of a field, in the order first stored."""
        with self.select() as whole:
            texts = select(facet_values.c.text).filter_by(facet=whole.facet(facet))
            return list(whole.connection.scalars(texts.order_by(facet_values.c.id)))

    def unseen(self, posts: Sequence[Post]) -> list[Post]:
        """Those that are not held yet, each once: the ones worth analysing."""
        with self._database.reading() as connection:
            return [posts[at] for at in _new(connection, self._row(connection).id, posts)]

    def add(
        self,
        posts: Sequence[Post],
        analyses: Analyses,
        cursors: Mapping[str, str | None] | None = None,
    ) -> list[int]:
        """Keep the posts that are new, and where to resume. Returns the new posts' numbers."""
        given = _paired(posts, analyses)
        with self._writing() as (connection, row):
            writing.set_cursors(connection, row.id, cursors or {})
            new = [(*given[at], None) for at in _new(connection, row.id, posts)]
            return writing.insert(connection, row, new)

    def replace(self, posts: Sequence[Post], analyses: Analyses) -> int:
        """Edit the posts that are held. A correction lasts only while its text does."""
        edits = {writing.key_of(one[0]): one for one in _paired(posts, analyses)}
        with self._writing() as (connection, row):
            numbers, new = [], []
            for old in load(connection, row.id, writing.held(connection, row.id, edits).values()):
                post, analysis = edits[writing.key_of(old.post)]
                if post != old.post:
                    numbers.append(old.number)
                    new.append(
                        (post, analysis, old.correction if post.text == old.post.text else None)
                    )
            writing.remove(connection, row.id, numbers)
            return len(writing.insert(connection, row, new))

    def cursor(self, key: str) -> str | None:
        with self._database.reading() as connection:
            wanted = {"collection": self._row(connection).id, "key": writing.cursor_key(key)}
            value: str | None = connection.scalar(select(cursors.c.value).filter_by(**wanted))
        return value

    def set_cursors(self, cursors: Mapping[str, str | None]) -> None:
        """Small texts that last as long as the collection. None deletes one."""
        with self._writing() as (connection, row):
            writing.set_cursors(connection, row.id, cursors)

    def remove(self, source: str, ids: Iterable[str]) -> int:
        """Most of a stream's deletions are of posts never held, and those write nothing."""
        keys = [(storable(source), storable(post_id)) for post_id in ids]
        with self._database.reading() as connection:
            if not writing.held(connection, self._row(connection).id, keys):
                return 0
        with self._writing() as (connection, row):
            numbers = writing.held(connection, row.id, keys).values()
            return writing.remove(connection, row.id, numbers)

    def remove_author(self, author: str | None, source: str | None = None) -> int:
        """Remove one author's posts, or with None everyone's; of one source, if it is given."""
        where = Filter(author=author, source=source)
        with self.select(where) as theirs:
            if not theirs.count():
                return 0
        with self._writing() as (connection, row):
            return writing.remove(connection, row.id, Selection(connection, row, where).numbers())

    def remove_post(self, number: int) -> None:
        with self._writing() as (connection, row):
            writing.remove(connection, row.id, [self._entry(connection, row, number).number])

    def correct(
        self, number: int, emotion: str | None = None, sentiment: str | None = None
    ) -> StoredPost:
        """Record what a person says of a post, in place of any earlier correction.

        With neither label, the engine's word stands again.
        """
        check_label("sentiment", sentiment, SENTIMENTS)
        with self._writing() as (connection, row):
            entry = self._entry(connection, row, number)
            check_label("emotion", emotion, tuple(Selection(connection, row, EVERY_POST).labels))
            engines = entry.analysis["emotion"], entry.analysis["sentiment"]
            said = Correction(emotion, sentiment, datetime.now(UTC), *engines)
            entry = entry._replace(correction=said if emotion or sentiment else None)
            writing.revise(connection, row.id, [entry])
            return entry.stored()

    def reanalyse(self, engine: Engine) -> Iterator[int]:
        """Analyse every post again, yielding how many each batch changed. Corrections stay, and
        so does the analysis of a post that this engine cannot read."""
        number, seen = 0, dict[str, list[str]](labels=[], engines=[])
        while entries := self._after(number, BATCH_TEXTS):
            number = entries[-1].number
            found = verdicts(engine.analyze([entry.post.text for entry in entries]))
            fresh = {e.number: one for e, one in zip(entries, found, strict=True) if one["engine"]}
            with self._writing() as (connection, row):
                # A post may have been corrected or deleted while the engine worked.
                held = load(connection, row.id, fresh)
                revised = [entry._replace(analysis=fresh[entry.number]) for entry in held]
                writing.revise(connection, row.id, revised)
                writing.note_engines(connection, row, revised)
            kept = [entry for entry in entries if entry.number not in fresh]
            for name, used in writing.engines_of(revised + kept).items():
                seen[name] = list(dict.fromkeys(seen[name] + used))
            yield len(revised)
        with self._writing() as (connection, row):
            if _latest(connection, row.id) <= number:
                connection.execute(update(collections).filter_by(id=row.id), seen)

    def post(self, number: int) -> StoredPost:
        with self._database.reading() as connection:
            return self._entry(connection, self._row(connection), number).stored()

    def posts(
        self,
        where: Filter = EVERY_POST,
        order: Order = Order.NEWEST,
        limit: int = 50,
        offset: int = 0,
    ) -> Page:
        check_range("limit", limit, 0, LONGEST_PAGE)
        check_range("offset", offset, 0, HIGHEST_NUMBER)
        with self.select(where) as selection:
            query = selection.rows(marks.c.post)
            if order == Order.LEAST_SURE:
                query = query.where(marks.c.surety.is_not(None))
                total = selection.fetch(query.with_only_columns(func.count()))[0][0]
            else:
                total = selection.count()
            page = query.order_by(*_ORDERS[order]).limit(limit).offset(offset)
            numbers: Iterable[int] = selection.connection.scalars(page) if total else []
            entries = load(selection.connection, selection.collection.id, numbers)
        return Page(total, [entry.stored() for entry in entries])

    def batches(self, where: Filter = EVERY_POST) -> Iterator[list[StoredPost]]:
        """Every post that matches now, in the order added. No lock is held between batches."""
        with self.select(where) as selection:
            numbers = array("q", selection.numbers())
        for start in range(0, len(numbers), BATCH_TEXTS):
            with self._database.reading() as connection:
                part = numbers[start : start + BATCH_TEXTS]
                entries = load(connection, self._row(connection).id, part)
            if entries:
                yield [entry.stored() for entry in entries]

    def latest(self) -> int:
        with self._database.reading() as connection:
            return _latest(connection, self._row(connection).id)

    def after(self, number: int, limit: int = 1000) -> list[StoredPost]:
        """The posts added since the one with this number, by any process: a live feed."""
        check_range("limit", limit, 0, LONGEST_PAGE)
        return [entry.stored() for entry in self._after(number, limit)]

    def _after(self, number: int, limit: int) -> list[Entry]:
        later = posts.c.number > max(0, min(number, HIGHEST_NUMBER))
        with self._database.reading() as connection:
            collection = self._row(connection).id
            query = select(posts.c.number).filter_by(collection=collection).where(later)
            numbers = connection.scalars(query.order_by(posts.c.number).limit(limit))
            return load(connection, collection, numbers)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connection, Row[Any]]]:
        with self._database.writing() as connection:
            yield connection, self._row(connection)
        self._database.sweep_if_due()

    def _row(self, connection: Connection) -> Row[Any]:
        return find(connection, self.name, self._database.address.name)

    def _entry(self, connection: Connection, row: Row[Any], number: int) -> Entry:
        for entry in load(connection, row.id, [number] * (0 < number < HIGHEST_NUMBER)):
            return entry
        raise NotFoundError(f"The collection {self.name!r} has no post {number}.")


def find(connection: Connection, name: str, database: str) -> Row[Any]:
    if row := connection.execute(select(collections).filter_by(name=storable(name))).first():
        return row
    others = connection.scalars(select(collections.c.name).order_by("name").limit(20)).all()
    known = f"It has {', '.join(map(repr, others))}." if others else "It has none yet."
    raise NotFoundError(f"{database} has no collection {name[:100]!r}. {known}")


def _paired(posts: Sequence[Post], analyses: Analyses) -> list[tuple[Post, Verdict]]:
    return list(zip(map(checked, posts), verdicts(analyses), strict=True))


def _new(connection: Connection, collection: int, given: Sequence[Post]) -> list[int]:
    firsts: dict[writing.Key, int] = {}
    for at, post in enumerate(given):
        firsts.setdefault(writing.key_of(post), at)
    held = writing.held(connection, collection, firsts)
    return [at for key, at in firsts.items() if key not in held]


def _latest(connection: Connection, collection: int) -> int:
    highest = select(func.max(posts.c.number)).where(posts.c.collection == collection)
    return connection.scalar(highest) or 0
