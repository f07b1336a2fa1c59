"""The tables. A change here needs a migration, and its revision in `REVISION`.

Times are microseconds since 1970 in UTC. Measures are whole numbers of `1 / SCALE`, so that
running totals never drift.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

REVISION = "1"
SCALE = 10_000

metadata = MetaData()
# Only a column that is spelled INTEGER becomes SQLite's own row id.
_Number = BigInteger().with_variant(Integer(), "sqlite")


def _key(name: str, kind: Any = _Number) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _needed(name: str, kind: Any = _Number) -> Column[Any]:
    return Column(name, kind, nullable=False)


# Alembic's own table, so it is no part of `metadata`.
version = Table("moodline_version", MetaData(), _key("version_num", String(32)))

# One row. A post's number is never used again, so feeds and links can rely on it.
state = Table("state", metadata, _key("id"), _needed("last_number"), _needed("unswept", Boolean))

collections = Table(
    "collections",
    metadata,
    _key("id"),
    _needed("name", Text),
    _needed("kind", Text),
    _needed("description", Text),
    _needed("invented", Boolean),
    _needed("created"),
    _needed("labels", JSON),
    _needed("engines", JSON),
    Index("collections_by_name", "name", unique=True),
)

cursors = Table("cursors", metadata, _key("collection"), _key("key", Text), _needed("value", Text))

posts = Table(
    "posts",
    metadata,
    _key("number"),
    _needed("collection"),
    _needed("source", Text),
    _needed("id", Text),
    _needed("text", Text),
    Column("author", Text),
    Column("time", _Number),
    Column("place", Text),
    Column("latitude", Double),
    Column("longitude", Double),
    Column("language", Text),
    _needed("fields", Text),
    _needed("analysis", Text),
    Index("posts_by_id", "collection", "source", "id", unique=True),
    Index("posts_by_number", "collection", "number"),
)

corrections = Table(
    "corrections",
    metadata,
    _key("post"),
    _needed("collection"),
    Column("emotion", Text),
    Column("sentiment", Text),
    _needed("time"),
)

# The tables below follow from those above, and are there to make summaries quick.

# What posts can be filtered and grouped by: source, author, place, language and each field.
facets = Table("facets", metadata, _key("id"), _needed("collection"), _needed("name", Text))

facet_values = Table(
    "facet_values",
    metadata,
    _key("id"),
    _needed("facet"),
    _needed("text", Text),
    Column("latitude", Double),
    Column("longitude", Double),
    Index("facet_values_by_text", "facet", "text", unique=True),
)

moods = Table(
    "moods",
    metadata,
    _key("id"),
    _needed("collection"),
    Column("emotion", Text),
    Column("sentiment", Text),
    _needed("has_valence", Boolean),
)

# A post has a mark for each of its facets. The index holds whole marks in the order that
# summaries read them, so that they neither sort nor touch the posts.
_MEASURES = ("valence", "score", "share", "strength", "surety", "author")
marks = Table(
    "marks",
    metadata,
    _key("post"),
    _key("facet"),
    _needed("value"),
    _needed("mood"),
    Column("time", _Number),
    *(Column(name, _Number if name in ("score", "author") else Integer) for name in _MEASURES),
    Index("marks_by_value", "value", "mood", "time", "post", *_MEASURES),
    sqlite_with_rowid=False,
)

SUMS = ("posts", "valence", "squares", "score", "share")
totals = Table(
    "totals",
    metadata,
    _key("facet"),
    _key("value"),
    _key("mood"),
    *map(_needed, SUMS),
    sqlite_with_rowid=False,
)

# The emotions that are present in a post besides its leading one.
lesser_emotions = Table(
    "lesser_emotions",
    metadata,
    _key("post"),
    _key("emotion", Text),
    _needed("collection"),
    _needed("score"),
    _needed("share", Integer),
    Index("lesser_emotions_by_emotion", "collection", "emotion", "score", "share"),
    sqlite_with_rowid=False,
)
