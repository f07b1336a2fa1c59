"""From what `--db` says to a SQLAlchemy engine, and from a driver's error to a plain cause."""

import os
import re
import sqlite3
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from moodline.errors import NotFoundError, StoreError
from moodline.extras import needs_extra

DEFAULT_DATABASE = "moodline.db"
_CONNECT_SECONDS = 10
_URL = re.compile(r"\s*[\w+-]{2,}:/|.*\bpassword\s*=|.*[^/]{2}:[^/]*@", re.IGNORECASE)
_URL_ADVICE = (
    "Give a SQLite file's path, or postgresql://USER:PASSWORD@HOST:PORT/NAME with any "
    "@ : / ? # or % in the password percent-encoded."
)
_LOCKED = "another program has kept it locked. Try again when that has finished"
_FULL = "the disk is full. Free some space and try again"
_READ_ONLY = "it, or its folder, is read-only or closed to this user"
_DAMAGED = "it is damaged. Restore a copy, or try sqlite3's .recover"
_CAUSES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": "the disk failed, or is full",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": _READ_ONLY,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": "it is not a moodline database, or its start is damaged",
    "55P03": _LOCKED,
    "53100": _FULL,
    "25006": "it is read-only",
}


class Address(NamedTuple):
    """Where a database is: a SQLite file, or a PostgreSQL server."""

    path: Path | None = None
    url: URL | None = None

    @property
    def name(self) -> str:
        if self.url is None:
            return str(self.path)
        return str(URL.create("postgresql", None, None, *self.url[3:6]))

    def explain(self, error: BaseException) -> StoreError:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        said = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        if said.startswith("Could not decode"):  # This has no code, and quotes the post.
            said = _DAMAGED
        if self.url is not None:
            hidden = [self.url.password, *self.url.normalized_query.get("password", ())]
            for secret in filter(None, hidden):
                said = said.replace(secret, "***")
        cause = _CAUSES.get(getattr(error, "sqlstate", None) or kind, said)
        return StoreError(f"Cannot use the database {self.name}: {cause}.")


def address_of(db: str | PathLike[str] | None) -> Address:
    """No message here repeats a URL: one that is mistyped may hold its password anywhere."""
    if not isinstance(db, str) or not _URL.match(db):
        return Address(path=Path(os.path.expanduser(db or DEFAULT_DATABASE)))
    try:
        url = make_url(db.strip())
    except (ArgumentError, ValueError):
        raise StoreError(f"The database URL cannot be read. {_URL_ADVICE}") from None
    backend = url.get_backend_name().lower()
    if backend == "sqlite" and url.database:
        return Address(path=Path(url.database))
    if backend not in ("postgresql", "postgres") or db.partition("?")[0].count("@") > 1:
        raise StoreError(f"The database URL cannot be used. {_URL_ADVICE}")
    return Address(url=url.set(drivername="postgresql+psycopg"))


def sqlite_engine(path: Path, create: bool, wait: float, durable: bool) -> Engine:
    try:
        if create:
            with suppress(FileExistsError):
                Path(os.path.realpath(path)).touch(0o600, exist_ok=False)
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a database file in it.")
        if not path.exists():
            raise NotFoundError(f"There is no database {path}. Name yours with --db.")
        # SQLite would take a file of one byte for an empty one, and write over it.
        if path.stat().st_size == 1:
            raise StoreError(f"{path} is not a moodline database.")
    except OSError as error:
        raise StoreError(f"Cannot use the database {path}: {error.strerror}.") from None
    location = f"{path.resolve().as_uri()}?mode=rw"

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            location, wait, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            connection.executescript(f"""
                PRAGMA synchronous = {"FULL" if durable else "OFF"};
                PRAGMA secure_delete = ON;
                PRAGMA mmap_size = 17179869184;
                PRAGMA cache_size = -65536;
                PRAGMA wal_autocheckpoint = 16384;
                PRAGMA journal_size_limit = 67108864;
                CREATE TEMP TABLE spans (
                    key INTEGER, since INTEGER, until INTEGER, PRIMARY KEY (key, since)
                ) WITHOUT ROWID;
            """)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return create_engine(
        "sqlite://", creator=connect, poolclass=QueuePool, pool_use_lifo=True, max_overflow=-1
    )


def postgres_engine(url: URL, wait: float) -> Engine:
    # Compiling and generic plans both cost our short, varied queries more than they save.
    ours = f"-c jit=off -c work_mem=64MB -c lock_timeout={round(wait * 1000)}"
    settings = {
        "options": " ".join([ours, *url.normalized_query.get("options", ())]),
        "connect_timeout": url.query.get("connect_timeout", _CONNECT_SECONDS),
        "client_encoding": "utf8",
        "prepare_threshold": None,
    }
    with needs_extra("postgres", "PostgreSQL"):
        return create_engine(url, connect_args=settings, pool_pre_ping=True, max_overflow=20)
