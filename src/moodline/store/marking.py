"""Keeping the tables that summaries read in step with the posts, in the same transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2s
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, select, update

from moodline.post import Post
from moodline.store.bulk import among, insert_rows
from moodline.store.clock import ticks
from moodline.store.entries import Entry, Verdict, storable
from moodline.store.schema import (
    SCALE,
    SUMS,
    facet_values,
    facets,
    lesser_emotions,
    marks,
    moods,
    posts,
    totals,
)

SOURCE, AUTHOR, PLACE, LANGUAGE, FIELD = "source", "author", "place", "language", "fields."
OWN_FACETS = (SOURCE, AUTHOR, PLACE, LANGUAGE)
LONGEST_VALUE = 300
WHOLE_SHARE = 100 * SCALE

# Both databases read this, and SQLAlchemy would compile its own upsert afresh each time.
_ADD_TO_TOTALS = f"""
    INSERT INTO totals
    SELECT facet, value, mood, {{sign}}count(*), {{sign}}sum(valence),
        {{sign}}sum(valence * valence), {{sign}}sum(score), {{sign}}sum(share)
    FROM marks WHERE post IN ({{numbers}}) GROUP BY facet, value, mood
    ON CONFLICT (facet, value, mood) DO UPDATE
    SET {", ".join(f"{name} = totals.{name} + excluded.{name}" for name in SUMS)}
"""


def shortened(value: str) -> str:
    """A value that fits an index. Its digest keeps it apart from others that start alike."""
    if len(value) <= LONGEST_VALUE:
        return value
    digest = blake2s(storable(value).encode(), digest_size=6).hexdigest()
    return f"{value[: LONGEST_VALUE - 20]}… {digest}"


def mark(connection: Connection, collection: int, entries: Sequence[Entry]) -> None:
    texts = _facet_texts(entries)
    facet_ids = _ids(connection, facets, collection, [(name,) for name in texts])
    values = {name: _value_ids(connection, facet_ids[name,], own) for name, own in texts.items()}
    honoured = [entry.honoured() for entry in entries]
    keys = [(one["emotion"], one["sentiment"], one["valence"] is not None) for one in honoured]
    mood_ids = _ids(connection, moods, collection, keys)
    authors = values.get(AUTHOR, {})

    rests, lesser, spots = {}, [], dict[int, Post]()
    for entry, verdict, key in zip(entries, honoured, keys, strict=True):
        number, post = entry.number, entry.post
        time = post.time and ticks(post.time)
        rests[number] = (mood_ids[key], time, *_measures(entry, verdict), authors.get(number))
        for emotion in (verdict["emotions"] or ())[1:]:
            lesser.append((number, emotion, collection, *_score_and_share(verdict, emotion)))
        if post.latitude is not None:
            spots.setdefault(values[PLACE][number], post)
    columns = [(facet_ids[name,], own) for name, own in values.items()]
    rows = [
        (number, facet, own[number], *rest)
        for number, rest in rests.items()
        for facet, own in columns
        if number in own
    ]
    insert_rows(connection, marks, rows)
    insert_rows(connection, lesser_emotions, lesser)
    _count(connection, [entry.number for entry in entries], "+")
    if spots:
        unlocated = select(facet_values.c.id).where(facet_values.c.latitude.is_(None))
        for place in connection.scalars(unlocated.where(_values(connection, spots))).all():
            _locate(connection, place, spots[place].latitude, spots[place].longitude)


def unmark(connection: Connection, numbers: Sequence[int]) -> set[int]:
    """Returns the values that the posts had, for `prune`."""
    _count(connection, numbers, "-")
    lesser, gone = (
        delete(t).where(among(connection, t.c.post, numbers)) for t in (lesser_emotions, marks)
    )
    connection.execute(lesser)
    return set(connection.scalars(gone.returning(marks.c.value)))


def prune(connection: Connection, collection: int, values: set[int]) -> None:
    """Leave no name, place or field behind that only removed posts had."""
    own_facets = select(facets.c.id).where(facets.c.collection == collection)
    theirs = totals.c.facet.in_(own_facets) & among(connection, totals.c.value, values)
    connection.execute(delete(totals).where(theirs, totals.c.posts == 0))
    is_used = exists().where(marks.c.value == facet_values.c.id)
    connection.execute(delete(facet_values).where(_values(connection, values), ~is_used))
    has_values = exists().where(facet_values.c.facet == facets.c.id)
    connection.execute(delete(facets).where(facets.c.collection == collection, ~has_values))


def relocate(connection: Connection, values: set[int]) -> None:
    """A place's coordinates may have come from a removed post: take them from one that stays."""
    located = select(facet_values.c.id).where(facet_values.c.latitude.is_not(None))
    for place in connection.scalars(located.where(_values(connection, values))).all():
        spot = connection.execute(
            select(posts.c.latitude, posts.c.longitude)
            .join(marks, marks.c.post == posts.c.number)
            .where(marks.c.value == place, posts.c.latitude.is_not(None))
            .limit(1)
        ).first()
        _locate(connection, place, *(spot or (None, None)))


def next_id(connection: Connection, table: Table) -> int:
    return int(connection.scalar(select(func.max(table.c.id))) or 0) + 1


def _values(connection: Connection, ids: Iterable[int]) -> ColumnElement[bool]:
    return among(connection, facet_values.c.id, ids)


def _locate(connection: Connection, place: int, *spot: float | None) -> None:
    values = dict(zip(("latitude", "longitude"), spot, strict=True))
    connection.execute(update(facet_values).where(facet_values.c.id == place), values)


def _count(connection: Connection, numbers: Sequence[int], sign: str) -> None:
    listed = ",".join(map(str, numbers))
    connection.exec_driver_sql(_ADD_TO_TOTALS.format(sign=sign, numbers=listed))


def _facet_texts(entries: Sequence[Entry]) -> dict[str, dict[int, str]]:
    """For each facet, the values of the posts that have it, by their numbers."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    for number, post, analysis, _ in entries:
        # Every post has a source, so that facet's marks stand for the whole collection.
        texts[SOURCE][number] = post.source
        if post.author:
            texts[AUTHOR][number] = post.author
        if post.place or post.latitude is not None:
            texts[PLACE][number] = post.place or f"{post.latitude:.1f}, {post.longitude:.1f}"
        if language := analysis["language"] or post.language:
            texts[LANGUAGE][number] = language
        for name, value in post.fields.items():
            if value:
                texts[FIELD + name][number] = value
    return texts


def _measures(entry: Entry, verdict: Verdict) -> tuple[int, int, int, int, int | None]:
    """Valence, the leading emotion's score and share, strength and surety."""
    valence, surety = verdict["valence"] or 0, verdict["surety"]
    score = share = 0
    strength = 0 if verdict["emotion"] else abs(valence)
    if verdict["emotions"]:
        emotion = verdict["emotion"]
        score, share = _score_and_share(verdict, emotion)
        if entry.correction and entry.correction.emotion:
            # A person is sure: that is a probability of 1, or as many points as any emotion got.
            score = round(max([1, *(verdict["scores"] or {}).values()]) * SCALE)
        intensity = verdict["intensity"] or {emotion: score / SCALE}
        strength = intensity.get(emotion) or max(intensity.values())
    surety = None if surety is None or entry.correction else round(surety * SCALE)
    return round(valence * SCALE), score, share, round(min(strength, 1e5) * SCALE), surety


def _score_and_share(verdict: Verdict, emotion: str) -> tuple[int, int]:
    scores, shares = verdict["scores"] or {}, verdict["shares"] or {}
    return round(scores.get(emotion, 0) * SCALE), round(shares.get(emotion, 100) * SCALE)


def _ids(
    connection: Connection, table: Table, collection: int, keys: Iterable[tuple[Any, ...]]
) -> dict[tuple[Any, ...], int]:
    """The ids of a collection's facets or moods. Those that are new are added."""
    rows = connection.execute(select(table).where(table.c.collection == collection))
    known = {tuple(row[2:]): row[0] for row in rows}
    if new := [key for key in dict.fromkeys(keys) if key not in known]:
        known |= {key: at for at, key in enumerate(new, next_id(connection, table))}
        insert_rows(connection, table, [(known[key], collection, *key) for key in new])
    return known


def _value_ids(connection: Connection, facet: int, texts: dict[int, str]) -> dict[int, int]:
    """The id of each post's value. Those that are new are added."""
    kept = {text: shortened(text) for text in dict.fromkeys(texts.values())}
    of_facet = select(facet_values.c.text, facet_values.c.id).filter_by(facet=facet)
    rows = connection.execute(of_facet.where(among(connection, facet_values.c.text, kept.values())))
    known: dict[str, int] = dict(rows.all())
    if new := [one for one in dict.fromkeys(kept.values()) if one not in known]:
        known |= {one: at for at, one in enumerate(new, next_id(connection, facet_values))}
        insert_rows(connection, facet_values, [(known[one], facet, one, None, None) for one in new])
    return {number: known[kept[text]] for number, text in texts.items()}
