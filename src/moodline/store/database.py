"""Transactions, migrations and wiping, alike on SQLite and PostgreSQL."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert, inspect, select, update
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from moodline.errors import NotFoundError, StoreError
from moodline.store import words
from moodline.store.bulk import is_sqlite
from moodline.store.connecting import address_of, postgres_engine, sqlite_engine
from moodline.store.schema import REVISION, metadata, state, version

LOCK_SECONDS = 60.0
_WRITER_LOCK = int.from_bytes(b"moodline")
# A stream deletes posts all day. Sweeping after it takes at most about a twentieth of the time.
_REST_AFTER_SWEEP = 20
# Alembic keeps the running migration in globals.
_MIGRATING = threading.Lock()


class Database:
    """One writer at a time, and any number of readers beside it, in any processes."""

    def __init__(
        self, db: str | PathLike[str] | None, create: bool, wait: float, durable: bool
    ) -> None:
        self.address = path, url = address_of(db)
        if url is not None:
            self._engine = postgres_engine(url, wait)
        elif path is not None:
            self._engine = sqlite_engine(path, create, wait, durable)
        self._wait = wait
        self._turn = threading.RLock()
        self._next_sweep = 0.0
        self._has_written = False
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self._engine.dispose()
            raise

    def close(self) -> None:
        try:
            if self._has_written:
                self._next_sweep = 0
                self.sweep_if_due()
        finally:
            self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Every query inside sees the same moment."""
        with self._connected() as connection:
            if is_sqlite(connection):
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. Writers take turns, so posts' numbers rise in the order of commits."""
        with self._turn, self._connected() as connection:
            if is_sqlite(connection):
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
            yield connection
            connection.commit()
            self._has_written = True

    def sweep_if_due(self) -> None:
        """Wipe what deleted posts left behind. If that fails, a later writer does it."""
        if self.address.path is None or time.monotonic() < self._next_sweep:
            return
        with suppress(StoreError):
            with self.reading() as connection:
                unswept = connection.scalar(select(state.c.unswept))
            if unswept:
                self.sweep()

    def sweep(self, rewrite: bool = False) -> None:
        """Wipe the search index and the log of deleted rows; with `rewrite`, every page too."""
        started = time.monotonic()
        if self.address.path is None:
            if rewrite:
                self._outside_transaction(f"VACUUM FULL words, {', '.join(metadata.tables)}")
            return
        with self._turn:
            try:
                with self.writing() as connection:
                    connection.exec_driver_sql("INSERT INTO words (words) VALUES ('optimize')")
                    connection.execute(update(state).values(unswept=False))
                if rewrite:
                    self._outside_transaction("VACUUM")
                if self._outside_transaction("PRAGMA wal_checkpoint(TRUNCATE)"):
                    with self.writing() as connection:
                        connection.execute(update(state).values(unswept=True))
                    raise StoreError(f"Another program is still reading {self.address.name}.")
            finally:
                now = time.monotonic()
                self._next_sweep = now + (now - started) * _REST_AFTER_SWEEP * (not rewrite)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error) as error:
            # SQLAlchemy's own message would quote the statement, and the posts in it.
            cause = error.orig if isinstance(error, DBAPIError) else None
            raise self.address.explain(cause or error) from None

    def _outside_transaction(self, statement: str) -> Any:
        with self._connected() as connection:
            if not is_sqlite(connection):
                connection.execution_options(isolation_level="AUTOCOMMIT")
            result = connection.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None

    def _bring_up_to_date(self, create: bool) -> None:
        with self.reading() as connection:
            revision = self._revision(connection)
        if revision is None:
            if not create:
                raise NotFoundError(f"The database {self.address.name} holds no collections yet.")
            revision = self._create()
        if revision != REVISION:
            self._migrate(revision)

    def _create(self) -> str:
        """The latest tables at once, which spares importing Alembic. Returns their revision."""
        if self.address.path is not None:
            self._use_log()
        with self.writing() as connection:
            if revision := self._revision(connection):  # Another program came first.
                return revision
            metadata.create_all(connection, checkfirst=False)
            words.create_index(connection)
            version.create(connection)
            connection.execute(insert(version).values(version_num=REVISION))
            connection.execute(insert(state).values(id=1, last_number=0, unswept=False))
        return REVISION

    def _migrate(self, revision: str) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        scripts = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", scripts.replace("%", "%%"))
        known = {one.revision for one in ScriptDirectory.from_config(config).walk_revisions()}
        if revision not in known:
            raise StoreError(
                f"The database {self.address.name} was written by a newer moodline. "
                "Upgrade to open it: pip install --upgrade moodline"
            )
        with _MIGRATING, self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def _use_log(self) -> None:
        """SQLite does not wait its turn for this, and two programs may start at once."""
        deadline = time.monotonic() + self._wait
        while True:
            try:
                self._outside_transaction("PRAGMA journal_mode = WAL")
                return
            except StoreError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if version.name in tables:
            return str(connection.scalar(select(version)))
        if tables:
            raise StoreError(
                f"{self.address.name} is not a moodline database: it holds another program's "
                "tables. Name another with --db."
            )
        return None
