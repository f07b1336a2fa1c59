"""A database of collections."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from sqlalchemy import Connection, insert, select

from moodline.errors import InputError, NotFoundError, StoreError
from moodline.store import writing
from moodline.store.clock import ticks
from moodline.store.collection import Collection, find
from moodline.store.database import LOCK_SECONDS, Database
from moodline.store.entries import storable
from moodline.store.marking import AUTHOR, next_id, shortened
from moodline.store.records import CollectionInfo
from moodline.store.schema import collections, facet_values, facets, marks, state

LONGEST_NAME = 100


class Store:
    """A SQLite file or a PostgreSQL database. Safe across threads, and beside other processes.

    Args:
        db: A path or a `postgresql://` URL. `moodline.db` by default.
        create: Make the database if there is none. Only its owner can read a new file.
        wait: How many seconds a write waits for another to finish.
        durable: False lets a power cut lose the last writes, for a store that is thrown away.
    """

    def __init__(
        self,
        db: str | PathLike[str] | None = None,
        create: bool = False,
        *,
        wait: float = LOCK_SECONDS,
        durable: bool = True,
    ) -> None:
        self._database = Database(db, create, wait, durable)
        self.name, self.path = self._database.address.name, self._database.address.path

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A private store, which is removed afterwards."""
        with (
            TemporaryDirectory(prefix="moodline-") as folder,
            cls(Path(folder, "posts.db"), create=True, durable=False) as store,
        ):
            yield store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self.name}>"

    def close(self) -> None:
        self._database.close()

    def check(self) -> None:
        """Raises `StoreError` unless the database answers."""
        with self._database.reading() as connection:
            connection.execute(select(state)).one()

    def collections(self) -> list[CollectionInfo]:
        with self._database.reading() as connection:
            names = connection.scalars(select(collections.c.name)).all()
        found = []
        for name in sorted(names, key=str.casefold):
            with suppress(NotFoundError):
                found.append(Collection(self._database, name).info())
        return found

    def collection(self, name: str) -> Collection:
        with self._database.reading() as connection:
            return Collection(self._database, find(connection, name, self.name).name)

    def create(
        self,
        name: str,
        kind: str = "posts",
        description: str = "",
        invented: bool = False,
        exist_ok: bool = True,
    ) -> Collection:
        """A new collection, or the one that has this name, as it is."""
        is_plain = name.isprintable() and name == name.strip() and "/" not in name
        if not (is_plain and name.strip(".") and len(name) <= LONGEST_NAME):
            raise InputError(
                f"{name[:LONGEST_NAME]!r} cannot name a collection. Use 1 to {LONGEST_NAME} "
                "printable characters, with no / and no space at either end."
            )
        with self._database.writing() as connection:
            if not connection.scalar(select(collections.c.id).filter_by(name=name)):
                row = {"id": next_id(connection, collections), "name": name, "invented": invented}
                row |= {"kind": storable(kind), "description": storable(description)}
                row |= {"created": ticks(datetime.now(UTC)), "labels": [], "engines": []}
                connection.execute(insert(collections), row)
            elif not exist_ok:
                raise InputError(f"There is already a collection named {name!r}.")
        return Collection(self._database, name)

    def delete(self, name: str) -> int:
        """Delete a collection for good. Returns how many posts it had."""
        with self._database.writing() as connection:
            removed = writing.drop(connection, find(connection, name, self.name).id)
        self._wipe()
        return removed

    def written_by(self, author: str) -> int:
        """How many posts `forget` would remove."""
        with self._database.reading() as connection:
            return sum(map(len, _posts_of(connection, author).values()))

    def forget(self, author: str) -> int:
        """Remove an author's posts from every collection, for good. Case and @ are ignored."""
        with self._database.writing() as connection:
            theirs = _posts_of(connection, author).items()
            removed = sum(writing.remove(connection, *one) for one in theirs)
        if removed:
            self._wipe()
        return removed

    def _wipe(self) -> None:
        try:
            self._database.sweep(rewrite=True)
        except StoreError as error:
            raise StoreError(
                "The posts are deleted, but traces of them may stay on disk until a collection "
                f"is next deleted or an author forgotten. {error}"
            ) from None


def _posts_of(connection: Connection, author: str) -> dict[int, list[int]]:
    """The numbers of an author's posts, by collection."""

    def plain(name: str) -> str:
        return name.strip().removeprefix("@").casefold()

    wanted, numbers = plain(shortened(storable(author))), defaultdict[int, list[int]](list)
    everyone = select(facets.c.collection, facet_values.c.id, facet_values.c.text).where(
        facets.c.name == AUTHOR, facet_values.c.facet == facets.c.id
    )
    for collection, value, name in connection.execute(everyone).all():
        if plain(name) == wanted:
            numbers[collection] += connection.scalars(select(marks.c.post).filter_by(value=value))
    return numbers
