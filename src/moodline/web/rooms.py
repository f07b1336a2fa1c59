"""The open rooms. Their settings lie in their collections, so they outlast a restart."""

import secrets
from contextlib import suppress
from itertools import count
from threading import Lock

import msgspec
from starlette.exceptions import HTTPException

from moodline.errors import InputError, NotFoundError
from moodline.store import Store
from moodline.web import limits
from moodline.web.engines import Engines
from moodline.web.room import Room, Settings

ROOM = "room"
"""The kind of a room's collection, the source of its posts and the key of its settings."""
_LONGEST_STEM = 80


class Rooms:
    def __init__(self, store: Store, engines: Engines) -> None:
        self._store, self._engines = store, engines
        self._rooms: dict[str, Room] = {}
        self._opening = Lock()
        for info in store.collections():
            if info.kind == ROOM and (kept := store.collection(info.name).cursor(ROOM)):
                settings = msgspec.json.decode(kept, type=Settings)
                self._rooms[settings.id] = Room(settings, store.collection(info.name), engines)

    def all(self) -> list[Room]:
        return [room for room in list(self._rooms.values()) if not room.ended]

    def get(self, room_id: str) -> Room:
        if (room := self._rooms.get(room_id)) is None or room.ended:
            raise HTTPException(404, "This room is closed. Ask the presenter for a new link.")
        return room

    def open(self, title: str, seconds: int, engine: str | None) -> Room:
        engine = self._engines.offered(engine)
        labels = self._engines.get(engine).labels
        settings = Settings(secrets.token_hex(6), title, seconds, engine, labels)
        with self._opening:
            if len(self.all()) >= limits.MOST_ROOMS:
                raise InputError(f"The limit is {limits.MOST_ROOMS} open rooms. Close one first.")
            collection = self._store.create(self._free_name(title), kind=ROOM, exist_ok=False)
            collection.set_cursors({ROOM: msgspec.json.encode(settings).decode()})
            room = self._rooms[settings.id] = Room(settings, collection, self._engines)
        return room

    def close(self, room: Room) -> None:
        """Its messages stay, as an ordinary collection."""
        with suppress(NotFoundError):
            room.collection.set_cursors({ROOM: None})
        room.ended = True
        self._rooms.pop(room.settings.id, None)

    def _free_name(self, title: str) -> str:
        plain = "".join(one if one.isprintable() and one != "/" else " " for one in title)
        stem = " ".join(plain[:_LONGEST_STEM].split()).strip(". ") or "Room"
        name, numbers = stem, count(2)
        with suppress(NotFoundError):
            while self._store.collection(name):
                name = f"{stem} ({next(numbers)})"
        return name
