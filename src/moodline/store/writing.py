"""Adding, changing and deleting posts, inside a transaction that the caller holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from moodline.engines.engine import BATCH_TEXTS
from moodline.post import Post
from moodline.store import marking, schema, words
from moodline.store.bulk import among, as_json, insert_rows
from moodline.store.clock import ticks
from moodline.store.entries import Entry, Verdict, storable
from moodline.store.records import Correction
from moodline.store.schema import collections, corrections, cursors, posts, state

Key = tuple[str, str]
"""A post's source and id."""


def key_of(post: Post) -> Key:
    return storable(post.source), storable(post.id)


def held(connection: Connection, collection: int, keys: Iterable[Key]) -> dict[Key, int]:
    """The numbers of those that the collection holds."""
    ids: dict[str, list[str]] = defaultdict(list)
    for source, post_id in keys:
        ids[source].append(post_id)
    found = {}
    for source, own in ids.items():
        query = select(posts.c.id, posts.c.number).filter_by(collection=collection, source=source)
        rows = connection.execute(query.where(among(connection, posts.c.id, own)))
        found.update({(source, post_id): number for post_id, number in rows.all()})
    return found


def insert(
    connection: Connection,
    collection: Row[Any],
    new: Sequence[tuple[Post, Verdict, Correction | None]],
) -> list[int]:
    if not new:
        return []
    taken = update(state).values(last_number=state.c.last_number + len(new))
    last = connection.execute(taken.returning(state.c.last_number)).scalar_one()
    entries = [Entry(number, *one) for number, one in enumerate(new, last - len(new) + 1)]
    insert_rows(connection, posts, [entry.row(collection.id) for entry in entries])
    words.index(connection, ((entry.number, entry.post.text) for entry in entries))
    marking.mark(connection, collection.id, entries)
    _insert_corrections(connection, collection.id, entries)
    note_engines(connection, collection, entries)
    return [entry.number for entry in entries]


def revise(connection: Connection, collection: int, entries: Sequence[Entry]) -> None:
    """Give posts that are held their entries' analyses and corrections."""
    if not entries:
        return
    numbers = [entry.number for entry in entries]
    values = marking.unmark(connection, numbers)
    connection.execute(
        update(posts).where(posts.c.number == bindparam("post")),
        [{"post": entry.number, "analysis": as_json(entry.analysis)} for entry in entries],
    )
    connection.execute(delete(corrections).where(among(connection, corrections.c.post, numbers)))
    _insert_corrections(connection, collection, entries)
    marking.mark(connection, collection, entries)
    marking.prune(connection, collection, values)


def remove(connection: Connection, collection: int, numbers: Iterable[int]) -> int:
    """`numbers` are those of posts in the collection."""
    gone, values = list(numbers), set()
    for part in _deleted(connection, gone):
        values |= marking.unmark(connection, part)
        connection.execute(delete(corrections).where(among(connection, corrections.c.post, part)))
    if gone:
        marking.prune(connection, collection, values)
        marking.relocate(connection, values)
    return len(gone)


def drop(connection: Connection, collection: int) -> int:
    """Delete a collection and all that is in it."""
    numbers = connection.scalars(select(posts.c.number).filter_by(collection=collection)).all()
    for part in _deleted(connection, numbers):
        connection.execute(delete(schema.marks).where(among(connection, schema.marks.c.post, part)))
    own_facets = select(schema.facets.c.id).filter_by(collection=collection)
    for table in (schema.totals, schema.facet_values):
        connection.execute(delete(table).where(table.c.facet.in_(own_facets)))
    for table in schema.metadata.tables.values():
        if "collection" in table.c:
            connection.execute(delete(table).filter_by(collection=collection))
    connection.execute(delete(collections).filter_by(id=collection))
    return len(numbers)


def engines_of(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """The labels and engines behind some analyses, as a collection's row lists them."""
    analyses = {(one["engine"], one["model"]): one for _, _, one, _ in entries}.values()
    return {
        "labels": [label for one in analyses for label in one["scores"] or ()],
        "engines": [one["engine"] for one in analyses if one["engine"]],
    }


def note_engines(connection: Connection, collection: Row[Any], entries: Sequence[Entry]) -> None:
    for name, seen in engines_of(entries).items():
        if not set(seen) <= set(known := getattr(collection, name)):
            joined = list(dict.fromkeys(known + seen))
            connection.execute(update(collections).filter_by(id=collection.id), {name: joined})


def cursor_key(key: str) -> str:
    """A key may name an account, which must not outlast that account's posts."""
    return sha256(storable(key).encode()).hexdigest()


def set_cursors(connection: Connection, collection: int, given: Mapping[str, str | None]) -> None:
    values = {cursor_key(key): value for key, value in given.items()}
    if values:
        own = delete(cursors).filter_by(collection=collection)
        connection.execute(own.where(among(connection, cursors.c.key, values)))
    kept = [(collection, key, storable(one)) for key, one in values.items() if one is not None]
    insert_rows(connection, cursors, kept)


def _deleted(connection: Connection, numbers: Sequence[int]) -> Iterator[list[int]]:
    """Deletes the posts' own rows and their words, a batch at a time, and yields each batch."""
    ordered = sorted(numbers)
    for start in range(0, len(ordered), BATCH_TEXTS):
        part = ordered[start : start + BATCH_TEXTS]
        gone = delete(posts).where(among(connection, posts.c.number, part))
        texts = connection.execute(gone.returning(posts.c.number, posts.c.text))
        words.unindex(connection, dict(texts.all()))
        connection.execute(update(state).values(unswept=True))
        yield part


def _insert_corrections(connection: Connection, collection: int, entries: Sequence[Entry]) -> None:
    rows = [
        (number, collection, said.emotion, said.sentiment, ticks(said.time))
        for number, _, _, said in entries
        if said
    ]
    insert_rows(connection, corrections, rows)
