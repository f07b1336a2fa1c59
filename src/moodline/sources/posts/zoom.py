"""A Zoom meeting's saved chat."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from moodline.engines.engine import LONGEST_TEXT
from moodline.errors import InputError
from moodline.post import Post
from moodline.sources.feed import Dropped, Feed, Item, in_groups
from moodline.sources.posts.table import ContentIds
from moodline.sources.source import Source
from moodline.sources.times import stated_time

ZOOM = "zoom"
_TO = r"\s(?:to|an|à|a|para|aan|naar)\s"
_STAMP = r"(?:(?P<day>\d{4}-\d\d-\d\d) )?(?P<clock>\d\d?:\d\d:\d\d)"
# A name can hold a colon, so the endings that take in the most of the names come first.
_SAVED = [
    re.compile(
        rf"{_STAMP}\s{{1,3}}(?:From|Von|De|Da|Van)\s(?P<people>.{{1,300}}?){end}(?P<text>.*)", re.S
    )
    for end in (r"\s:(?:\s|$)", r":\s*$", r":\s")
]
_ANY_HEADER = re.compile(rf"{_STAMP}\s.*[:：]\s*$")
_RECORDED = re.compile(rf"{_STAMP}\t(?P<people>[^\t]{{1,300}}):\t(?P<text>.*)", re.S)
_TO_ALL = re.compile(
    rf"(.*){_TO}\s?(?:Everyone|All panelists and attendees|Alle|Tout le monde|Todos|Tutti|Iedereen)"
    r"(?: \(in (?:the )?meeting\))?",
    re.IGNORECASE,
)
_TO_SOME = re.compile(rf"{_TO}|\((?:direct message|privately)\)", re.IGNORECASE)
_REACTION = re.compile(r'Reacted to .* with [^ -~]+|Removed a \S+ reaction from ["“].*', re.S)
_QUOTATION = re.compile(r'Replying to ["“].*?["”]:?[ \t]*(?:\n|$)', re.S)
_MEETING_FOLDER = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d)\.(\d\d)\.(\d\d)")
_RECORDING_NAME = re.compile(r"GMT(\d{8}-\d{6})")
_HALF_A_DAY = timedelta(hours=12)


class _Message(NamedTuple):
    header: re.Match[str]
    lines: list[str]


def zoom_feed(source: Source, zone: tzinfo) -> Feed | None:
    """None unless the file begins as a chat does."""
    lines = (line.rstrip() for line in source.lines() if line.strip())
    first, second = next(lines, ""), next(lines, "")
    # A chat in a language that we lack is refused below, not read as lines with its secrets.
    header = _header(first) or (_ANY_HEADER.match(first) if second.startswith("\t") else None)
    if not header:
        return None
    start, notes = _start(source, zone), []
    if start is None:
        start = datetime.fromtimestamp(source.path.stat().st_mtime, zone)
        start = start.replace(hour=0, minute=0, second=0, microsecond=0)
        if not header["day"]:
            notes.append(f"{source.name} has no date: the day it was saved is used, {start:%F}.")

    def items() -> Iterator[Item]:
        ids, previous = ContentIds(), start
        for header, lines in _messages(source):
            previous = _time(header, start, previous, zone)
            people = " ".join(header["people"].split())
            text = "\n".join(lines).strip()
            if to_all := _TO_ALL.fullmatch(people):
                people = to_all[1]
            elif _TO_SOME.search(people):
                yield Dropped.PRIVATE
                continue
            if _REACTION.fullmatch(text):
                yield Dropped.REPOST
                continue
            if quotation := _QUOTATION.match(text):
                text = text[quotation.end() :].strip()
            key = ids.of(header["day"], header["clock"], people, text)
            yield Post(ZOOM, key, text, people, previous)

    return Feed(source.name, lambda _: in_groups(items()), sum(1 for _ in items()), notes=notes)


def _header(line: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(line) for form in (_RECORDED, *_SAVED))), None)


def _messages(source: Source) -> Iterator[_Message]:
    message, length = None, 0
    for number, line in enumerate(source.lines(), 1):
        line = line.rstrip("\r\n")
        if header := _header(line):
            if message:
                yield message
            message, length = _Message(header, [header["text"]]), 0
        elif _ANY_HEADER.match(line):
            # Joined to the message above, a direct message would be taken for a public one.
            raise InputError(f"{source.name}, line {number}: cannot tell who this message is for.")
        elif message:
            message.lines.append(line.removeprefix("\t"))
        if (length := length + len(line) + 1) > LONGEST_TEXT:
            limit = f"a message's limit is {LONGEST_TEXT:,} characters"
            raise InputError(f"{source.name}, line {number}: {limit}.")
    if message:
        yield message


def _start(source: Source, zone: tzinfo) -> datetime | None:
    """Zoom names a meeting's folder, or a recording's files, after its start."""
    if recording := _RECORDING_NAME.search(source.name):
        return stated_time(recording[1])
    folder = _MEETING_FOLDER.search(f"{source.path.resolve().parent.name} {source.name}")
    start = folder and stated_time("{} {}:{}:{}".format(*folder.groups()))
    return start.replace(tzinfo=zone) if start else None


def _time(header: re.Match[str], start: datetime, previous: datetime, zone: tzinfo) -> datetime:
    hours, minutes, seconds = map(int, header["clock"].split(":"))
    clock = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    if header["day"] and (day := stated_time(header["day"])):
        return day.replace(tzinfo=zone) + clock
    if header.re is _RECORDED:
        return start + clock
    moment = previous.astimezone(zone).replace(hour=0, minute=0, second=0) + clock
    return moment + timedelta(days=moment < previous - _HALF_A_DAY)
