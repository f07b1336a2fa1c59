"""Keeping a long job's analyses beside its output, so that a killed job goes on.

A batch is found again by its texts and by what was asked. So a changed file, engine or option
can never bring back a wrong result, and every output format is simply written anew.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from moodline.analyses import Analyses, Column, Grid
from moodline.analysis import Evidence, Opinion
from moodline.errors import OutputError
from moodline.sinks.files import hidden_beside, remove_unfinished

Start = Callable[[Sequence[str | None]], Callable[[], Analyses]]
"""Starts on a batch of texts, and gives the call that waits for their analyses."""

_RECORDS = {"evidence": list[list[Evidence] | None], "opinions": list[list[Opinion] | None]}


class _KeptGrid(msgspec.Struct):
    names: tuple[str, ...]
    values: bytes
    sparse: bool


@contextmanager
def resumable(start: Start, asked: str, output: Path) -> Iterator[Start]:
    """`start`, with a journal that stays until the block ends well. `asked` describes the job."""
    path = hidden_beside(output, "journal")
    try:
        path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as journal:
            journal.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS batches (key BLOB PRIMARY KEY, columns BLOB);"
            )
            remove_unfinished(output)
            yield lambda texts: _remembered(journal, start, asked, texts)
    except sqlite3.OperationalError as error:
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        cause = "another moodline is writing it" if is_busy else error
        raise OutputError(f"Cannot write {output}: {cause}") from None
    except sqlite3.DatabaseError as error:
        raise OutputError(f"{path} is damaged ({error}). Delete it to start again.") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {output}: {error.strerror or error}") from None
    path.unlink()


def _remembered(
    journal: sqlite3.Connection, start: Start, asked: str, texts: Sequence[str | None]
) -> Callable[[], Analyses]:
    key = hashlib.sha256(msgspec.msgpack.encode([asked, texts])).digest()
    for (kept,) in journal.execute("SELECT columns FROM batches WHERE key = ?", [key]):
        return partial(_restored, kept, texts)
    finish = start(texts)
    return lambda: _kept(journal, key, finish())


def _restored(kept: bytes, texts: Sequence[str | None]) -> Analyses:
    columns = msgspec.msgpack.decode(kept, type=dict[str, list[Any] | _KeptGrid])
    return Analyses(
        list(texts), {name: _column(name, one, len(texts)) for name, one in columns.items()}
    )


def _kept(journal: sqlite3.Connection, key: bytes, analyses: Analyses) -> Analyses:
    plain = {
        name: _KeptGrid(one.names, one.values.tobytes(), one.sparse)
        if isinstance(one, Grid)
        else one
        for name, one in analyses.columns.items()
    }
    row = key, msgspec.msgpack.encode(plain)
    journal.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", row)
    return analyses


def _column(name: str, kept: list[Any] | _KeptGrid, rows: int) -> Column:
    if isinstance(kept, _KeptGrid):
        values = np.frombuffer(kept.values).reshape(rows, len(kept.names))
        return Grid(kept.names, values, kept.sparse)
    return msgspec.convert(kept, _RECORDS[name]) if name in _RECORDS else kept
