"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_TYPES: dict[str, Any] = {
    "number": sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
    "small": sa.Integer,
    "real": sa.Double,
    "text": sa.Text,
    "flag": sa.Boolean,
    "json": sa.JSON,
}
# Each table's key, then its other columns. A type with "?" may be null.
_TABLES = {
    "state": ("id", "last_number unswept:flag"),
    "collections": (
        "id",
        "name:text kind:text description:text invented:flag created labels:json engines:json",
    ),
    "cursors": ("collection key:text", "value:text"),
    "posts": (
        "number",
        "collection source:text id:text text:text author:text? time:number? place:text? "
        "latitude:real? longitude:real? language:text? fields:text analysis:text",
    ),
    "corrections": ("post", "collection emotion:text? sentiment:text? time"),
    "facets": ("id", "collection name:text"),
    "facet_values": ("id", "facet text:text latitude:real? longitude:real?"),
    "moods": ("id", "collection emotion:text? sentiment:text? has_valence:flag"),
    "marks": (
        "post facet",
        "value mood time:number? valence:small? score:number? share:small? strength:small? "
        "surety:small? author:number?",
    ),
    "totals": ("facet value mood", "posts valence squares score share"),
    "lesser_emotions": ("post emotion:text", "collection score share:small"),
}
_WITHOUT_ROW_ID = ("marks", "totals", "lesser_emotions")
_UNIQUE_INDEXES = {
    "collections_by_name": "name",
    "posts_by_id": "collection source id",
    "facet_values_by_text": "facet text",
}
_INDEXES = {
    "posts_by_number": "collection number",
    "marks_by_value": "value mood time post valence score share strength surety author",
    "lesser_emotions_by_emotion": "collection emotion score share",
}


def _column(written: str, is_key: bool) -> sa.Column[Any]:
    name, _, kind = written.partition(":")
    return sa.Column(
        name,
        _TYPES[kind.rstrip("?") or "number"],
        primary_key=is_key,
        autoincrement=False,
        nullable=kind.endswith("?"),
    )


def upgrade() -> None:
    for name, (key, others) in _TABLES.items():
        columns = [_column(one, True) for one in key.split()]
        columns += [_column(one, False) for one in others.split()]
        op.create_table(name, *columns, sqlite_with_rowid=name not in _WITHOUT_ROW_ID)
    for name, indexed in (_UNIQUE_INDEXES | _INDEXES).items():
        table = name.partition("_by_")[0]
        op.create_index(name, table, indexed.split(), unique=name in _UNIQUE_INDEXES)
    op.execute("INSERT INTO state VALUES (1, 0, false)")
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE words USING "
            "fts5(terms, content='', columnsize=0, detail=none, tokenize='ascii')"
        )
    else:
        op.execute("CREATE TABLE words (rowid bigint PRIMARY KEY, terms tsvector NOT NULL)")
        op.execute("CREATE INDEX words_by_term ON words USING gin (terms)")
