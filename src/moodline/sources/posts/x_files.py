"""Posts from X in files: an account's archive, and twarc's JSON Lines."""

import json
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path, PurePath
from typing import IO, Any, TypeVar

from msgspec import Struct, ValidationError, convert, field

from moodline.errors import InputError
from moodline.post import Post
from moodline.sources.columns import Wanted
from moodline.sources.feed import Dropped, Feed, Item, in_groups
from moodline.sources.files import InputFormat, read_table
from moodline.sources.posts.x_posts import X, is_retweet, page_of, unescaped
from moodline.sources.source import Source
from moodline.sources.table import Record
from moodline.sources.times import stated_time

LARGEST_ARCHIVE_BYTES = 1 << 30
_WHOLE_RECORDS = Wanted("record", "", ())
_PART = re.compile(r"(tweets?|account|note-tweet)(?:-part\d+)?\.js")
_ASSIGNMENT = b"window.YTD."
_MARKUP = re.compile(r"https?://\S+|@\w+|\W")
_COMPARED_CHARACTERS = 40
_Shape = TypeVar("_Shape")


class _Tweet(Struct):
    id_str: str
    full_text: str
    created_at: str | None = None
    lang: str | None = None


class _Account(Struct):
    username: str


class _Core(Struct):
    text: str


class _Note(Struct):
    core: _Core
    created_at: str = field(name="createdAt")


@dataclass
class _Script(Source):
    """The JSON that one of an archive's scripts assigns. `member` names it inside a zip."""

    member: str | None = None

    def open(self) -> IO[bytes]:
        if self.member is None:
            file = super().open()
        else:
            with zipfile.ZipFile(self.path) as archive:
                file = archive.open(self.member)
        file.seek(file.read(256).find(b"=") + 1)
        return file


def archive_feed(source: Source, start: bytes) -> Feed | None:
    """None unless the source is an archive: its zip, its folder, or its `tweets.js`."""
    scripts = _scripts(source, start)
    if not scripts.get("tweet"):
        return None
    author = next((one.username for one in _read(scripts, "account", _Account)), None)
    notes: dict[datetime, list[str]] = {}
    for note in _read(scripts, "note-tweet", _Note):
        if made := stated_time(note.created_at):
            notes.setdefault(made.replace(microsecond=0), []).append(note.core.text)

    def items() -> Iterator[Item]:
        for tweet in _read(scripts, "tweet", _Tweet):
            if is_retweet(text := unescaped(tweet.full_text)):
                yield Dropped.REPOST
                continue
            made = stated_time(tweet.created_at)
            whole = _whole_text(text, made, notes) if made and notes else text
            yield Post(X, tweet.id_str, whole, author, made, language=tweet.lang)

    return Feed(source.name, lambda _: in_groups(items()), sum(1 for _ in items()))


def _whole_text(text: str, made: datetime, notes: dict[datetime, list[str]]) -> str:
    """Nothing links a long post to its note but their time and their first words."""
    opening = _MARKUP.sub("", text)[:_COMPARED_CHARACTERS]
    near = (notes.get(made + timedelta(seconds=late), []) for late in (0, -1, 1, -2, 2))
    matches = (
        note for group in near for note in group if _MARKUP.sub("", note).startswith(opening)
    )
    return next(matches, text) if opening else text


def _scripts(source: Source, start: bytes) -> dict[str, list[_Script]]:
    path = source.path
    if path.is_dir():
        folder = path / "data" if (path / "data").is_dir() else path
        found = {file.name: _on_disk(file) for file in sorted(folder.glob("*.js"))}
    elif start.startswith(_ASSIGNMENT):
        # An upload has no neighbours, but a script in its archive's folder has.
        found = {file.name: _on_disk(file) for file in sorted(path.parent.glob("*.js"))}
        found = found if _PART.fullmatch(path.name) else {}
        found = {name: one for name, one in found.items() if not name.startswith("tweet")}
        if not start.startswith(_ASSIGNMENT + b"tweet"):
            raise InputError(f"{source.name} is part of an X archive, but its posts are tweets.js.")
        found["tweets.js"] = _Script(path, source.name, "utf-8")
    else:
        found = _zipped(source) if start.startswith(b"PK") else {}
    scripts: dict[str, list[_Script]] = {}
    for name, script in found.items():
        if part := _PART.fullmatch(name):
            scripts.setdefault(part[1].removesuffix("s"), []).append(script)
    return scripts


def _on_disk(file: Path) -> _Script:
    return _Script(file, str(file), "utf-8")


def _zipped(source: Source) -> dict[str, _Script]:
    try:
        with zipfile.ZipFile(source.path) as archive:
            members = [m for m in archive.infolist() if _PART.fullmatch(PurePath(m.filename).name)]
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{source.name} is damaged or incomplete: {error}.") from None
    if sum(member.file_size for member in members) > LARGEST_ARCHIVE_BYTES:
        raise InputError(f"{source.name}: the limit is {LARGEST_ARCHIVE_BYTES:,} bytes of posts.")
    names = [member.filename for member in members]
    return {
        PurePath(n).name: _Script(source.path, f"{source.name}, {n}", "utf-8", n) for n in names
    }


def _read(scripts: dict[str, list[_Script]], part: str, shape: type[_Shape]) -> Iterator[_Shape]:
    for script in scripts.get(part, []):
        try:
            for where, record in _records(script):
                # Newer archives wrap each record: {"tweet": {...}}.
                try:
                    yield convert(
                        next(iter(record.values())) if len(record) == 1 else record, shape
                    )
                except ValidationError as error:
                    raise InputError(f"{where}: not what an X archive holds ({error}).") from None
        except (zipfile.BadZipFile, lzma.LZMAError, RuntimeError) as error:
            raise InputError(f"{script.name} cannot be unpacked: {error}.") from None


def _records(source: Source) -> Iterator[tuple[str, Record]]:
    table = read_table(source, _WHOLE_RECORDS, InputFormat.JSON)
    for batch in table.batches:
        yield from zip(map(table.place, batch.numbers), batch.records, strict=True)


def twarc_feed(source: Source, first_line: bytes) -> Feed | None:
    """None unless the first line is a page of X's API, or a post that twarc has flattened."""
    first: Any = None
    with suppress(ValueError, RecursionError):
        first = json.loads(first_line)
    match first:
        case (
            {"__twarc": _}
            | {"meta": {"result_count": _}}
            | {"data": _, "includes": {"users": _}}
            | {"data": _, "matching_rules": _}
            | {"id": str(), "text": _, "author_id": _, "author": {"username": _}}
        ):
            pass
        case _:
            return None

    def items() -> Iterator[Item]:
        for where, record in _records(source):
            try:
                yield from page_of(record).items()
            except ValidationError as error:
                raise InputError(f"{where}: not what twarc saves ({error}).") from None

    length = sum(isinstance(item, Post | Dropped) for item in items())
    return Feed(source.name, lambda _: in_groups(items()), length)
