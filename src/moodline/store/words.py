"""Text search. Words are found here, so that both databases agree on what one is."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from sqlalchemy import (
    BigInteger,
    Connection,
    Select,
    cast,
    column,
    delete,
    false,
    func,
    select,
    table,
)

from moodline.store.bulk import among, insert_rows, is_sqlite
from moodline.store.schema import state

LONGEST_WORD = 60
# PostgreSQL's limit for one text is a megabyte, with four more bytes a word.
MOST_WORD_BYTES = 300_000
# Looking a post up costs about as much as passing this many in the index.
_LOOKUP_COST = 10

_WORDS = table("words", column("rowid", BigInteger), column("terms"))
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_VOWEL_SIGNS = "\u0900-\u0963\u0970-\u0dff"
_PICTURES = "\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
_PLAIN_WORD = re.compile(f"[a-z0-9]{{1,{LONGEST_WORD}}}")
_WORD = re.compile(f"(?:[^\\W_{_UNSPACED}]|[{_VOWEL_SIGNS}]){{1,{LONGEST_WORD}}}|[{_PICTURES}]")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")


def words_in(text: str) -> list[str]:
    """Words and emoji, without case or accents. Scripts without spaces give pairs of letters."""
    if text.isascii():
        return _PLAIN_WORD.findall(text.lower())
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    found = _WORD.findall(text)
    for run in _UNSPACED_RUN.findall(text):
        found += [*run, *map(str.__add__, run, run[1:])]
    return found


def _indexed(text: str) -> str:
    words = words_in(text)
    if len(text) * 12 < MOST_WORD_BYTES:
        return " ".join(words)
    return " ".join(dict.fromkeys(words)).encode()[:MOST_WORD_BYTES].decode(errors="ignore")


def create_index(connection: Connection) -> None:
    if is_sqlite(connection):
        options = "content='', columnsize=0, detail=none, tokenize='ascii'"
        connection.exec_driver_sql(f"CREATE VIRTUAL TABLE words USING fts5(terms, {options})")
    else:
        columns = "rowid bigint PRIMARY KEY, terms tsvector NOT NULL"
        connection.exec_driver_sql(f"CREATE TABLE words ({columns})")
        connection.exec_driver_sql("CREATE INDEX words_by_term ON words USING gin (terms)")


def index(connection: Connection, texts: Iterable[tuple[int, str]]) -> None:
    insert_rows(connection, _WORDS, [(number, _indexed(text)) for number, text in texts])


def unindex(connection: Connection, texts: dict[int, str]) -> None:
    if is_sqlite(connection):
        # This index keeps no copy of the texts, so it must be told the words to drop.
        connection.exec_driver_sql(
            "INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)",
            [(number, _indexed(text)) for number, text in texts.items()],
        )
    else:
        connection.execute(delete(_WORDS).where(among(connection, _WORDS.c.rowid, texts)))


def matching(connection: Connection, search: str) -> Select[int]:
    """The numbers of the posts with all of a search's words. One with no words finds none."""
    terms = {
        (word, part.endswith("*") and at == len(words) - 1)
        for part in search.split()
        for words in [words_in(part)]
        for at, word in enumerate(words)
    }
    if not terms:
        return select(_WORDS.c.rowid).where(false())
    if is_sqlite(connection):
        query = " ".join(f'"{word}"{"*" * is_prefix}' for word, is_prefix in terms)
        return select(_WORDS.c.rowid).where(column("words").op("MATCH")(query))
    from sqlalchemy.dialects.postgresql import TSQUERY

    query = " & ".join(f"'{word}'{':*' * is_prefix}" for word, is_prefix in terms)
    return select(_WORDS.c.rowid).where(_WORDS.c.terms.op("@@")(cast(query, TSQUERY)))


def sieve(connection: Connection, search: str) -> bytes | None:
    """A byte for each post's number from 1, which is 1 if it matches. None where few posts do.

    PostgreSQL needs none: it has statistics to choose its way by.
    """
    if not is_sqlite(connection):
        return None
    found, last = matching(connection, search), connection.scalar(select(state.c.last_number)) or 0
    if (
        connection.scalar(found.with_only_columns(func.count(_WORDS.c.rowid))) or 0
    ) * _LOOKUP_COST <= last:
        return None
    numbers = connection.scalar(found.with_only_columns(func.group_concat(_WORDS.c.rowid)))
    flags = np.zeros(last, np.uint8)
    flags[np.fromstring(str(numbers), np.int64, sep=",") - 1] = 1
    return flags.tobytes()
