"""A table's rows as posts."""

import json
from collections.abc import Iterator
from datetime import time
from hashlib import blake2b
from pathlib import PurePath
from typing import Any

from moodline.analysis import has_text
from moodline.errors import InputError
from moodline.post import Post
from moodline.sources.columns import TEXT
from moodline.sources.feed import Dropped, Feed, Item
from moodline.sources.files import read_table
from moodline.sources.posts.columns import FileOptions, candidates, chosen, is_missing
from moodline.sources.posts.places import Point, degrees, point_written, town_named
from moodline.sources.posts.time_column import TimeColumn
from moodline.sources.posts.x_posts import is_retweet
from moodline.sources.source import Source
from moodline.sources.table import Record, Table

FILE = "file"
_LIMITS = {"latitude": 90, "longitude": 180}


class ContentIds:
    """Ids for posts that have none. They stay the same when rows are added around them."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def of(self, *parts: str | None, may_repeat: bool = True) -> str:
        digest = blake2b(repr(parts).encode(), digest_size=10).hexdigest()
        if not may_repeat:
            return digest
        count = self._repeats[digest] = self._repeats.get(digest, 0) + 1
        return digest if count == 1 else f"{digest}-{count}"


def table_feed(source: Source, options: FileOptions) -> Feed:
    wanted = TEXT.named(options.text)
    table = read_table(source, wanted, options.input_format, options.sheet)
    if not (table.columns or table.length):
        raise InputError(f"{source.name} is empty.")
    layout = _Layout(table, wanted.find(table.columns, table.name), options)
    layout.survey(table)
    return Feed(source.name, lambda _: layout.posts(table), table.length, notes=layout.notes)


class _Layout:
    """The roles of a table's columns."""

    def __init__(self, table: Table, text: str, options: FileOptions) -> None:
        named = {options.author, options.time, options.place} | {text}
        free = [column for column in table.columns if column not in named]

        def found(role: str) -> list[str]:
            is_named = getattr(options, role, None) is not None
            return chosen(role, options, table.columns if is_named else free, table.name)

        roles = ("author", "place", "latitude", "longitude", "point", "id")
        self._text, self._column = text, {role: next(iter(found(role)), None) for role in roles}
        if None in (self._column["latitude"], self._column["longitude"]):
            if options.latitude or options.longitude:
                raise InputError(f"{table.name} needs a latitude and a longitude column.")
            self._column |= {"latitude": None, "longitude": None}
        self._wider = [name for role in ("region", "country") for name in found(role)[:1]]
        clock = next(iter(found("clock")), None)
        self._times = [TimeColumn(name, clock, options) for name in found("time")]
        self._time: TimeColumn | None = None
        self._keep_reposts = options.keep_reposts
        self.notes: list[str] = []

    def survey(self, table: Table) -> None:
        """Find any bad time or coordinate before a post is stored. A row of totals is no post."""
        has_reposts = False
        for batch in table.batches:
            texts = table.texts(batch, self._text)
            for number, record, text in zip(batch.numbers, batch.records, texts, strict=True):
                dropped = self._dropped(text)
                has_reposts |= dropped is Dropped.REPOST
                if self._column["latitude"] and not dropped:
                    self._coordinates(table, number, record)
                for column in self._times:
                    column.survey(number, record, not dropped)
        if has_reposts:
            self.notes.append(
                'Rows that begin "RT @name:" repeat someone else\'s words, and are left out as '
                "reposts. --keep-reposts counts them."
            )
        self._time = next((column for column in self._times if column.settle(table)), None)
        if not self._time and (filled := [one.name for one in self._times if not one.is_empty]):
            self.notes.append(f"{filled[0]!r} holds no dates, so these posts have no time.")

    def posts(self, table: Table) -> Iterator[list[Item]]:
        column, times, ids = self._column, self._time, ContentIds()
        used = {self._text, *(column[role] for role in ("author", "place", *_LIMITS))}
        if times:
            used |= {times.name, times.clock if times.uses_clock else None}
        others = [name for name in table.columns if name not in used]
        file, opening = PurePath(table.name).name, None
        for batch in table.reread() if table.reread else table.batches:
            items: list[Item] = []
            texts = table.texts(batch, self._text)
            for number, record, text in zip(batch.numbers, batch.records, texts, strict=True):
                if dropped := self._dropped(text := text or ""):
                    items.append(dropped)
                    continue
                if opening is None and not is_retweet(text):  # Keeping reposts changes no id.
                    opening = ids.of(text, may_repeat=False)
                author, own_id = self._name(record, "author"), self._name(record, "id")
                written = times.written(record) if times else None
                moment = times.read(written) if times and written else None
                # An author and a time of day tell a post in any file. Other rows belong to theirs.
                scope = None if author and moment and moment.time() != time() else file
                anchor = None if own_id or written else opening
                key = ids.of(scope, anchor, own_id, author, written, text, may_repeat=not own_id)
                as_written = self._name(record, "place")
                place, point = self._place(record, as_written, self._point(table, number, record))
                fields = {name: cell for name in others if (cell := _as_text(record.get(name)))}
                if place and as_written and place != as_written:
                    fields["place_as_written"] = as_written
                latitude, longitude = point or (None, None)
                items.append(
                    Post(FILE, key, text, author, moment, place, latitude, longitude, None, fields)
                )
            yield items

    def _dropped(self, text: str | None) -> Dropped | None:
        if not has_text(text):
            return Dropped.EMPTY
        return Dropped.REPOST if is_retweet(text) and not self._keep_reposts else None

    def _name(self, record: Record, role: str) -> str | None:
        """An export's author or place can be an object, with the name inside."""
        if (column := self._column[role]) is None:
            return None
        if type(cell := record.get(column)) is str:
            return cell.strip() or None
        if isinstance(cell, dict):
            inner = candidates("author", list(cell)) or ["id"]
            cell = cell.get(inner[0])
        return _as_text(cell).strip() or None

    def _place(
        self, record: Record, place: str | None, point: Point | None
    ) -> tuple[str | None, Point | None]:
        if place is None or is_missing(place):
            return None, point
        if point:
            return place, point
        wider = [str(record[name]) for name in self._wider if not is_missing(record.get(name))]
        return town_named(", ".join([place, *wider])) or (place, None)

    def _point(self, table: Table, number: int, record: Record) -> Point | None:
        if self._column["latitude"]:
            return self._coordinates(table, number, record)
        return point_written(pair) if (pair := self._name(record, "point")) else None

    def _coordinates(self, table: Table, number: int, record: Record) -> Point | None:
        found = []
        for role, limit in _LIMITS.items():
            if is_missing(cell := record.get(column := str(self._column[role]))):
                return None
            if (value := degrees(cell, limit)) is None:
                raise InputError(
                    f"{table.place(number)}: {str(cell)[:60]!r} in {column!r} is not a {role}, "
                    f"from -{limit} to {limit}. Mend it, or give another --{role}-column."
                )
            found.append(value)
        # Exports write 0, 0 for no location.
        return (found[0], found[1]) if any(found) else None


def _as_text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if isinstance(cell, dict | list | bool):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None or cell != cell else str(cell)
