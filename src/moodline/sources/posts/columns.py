"""Which of a table's columns hold the author, time and place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from moodline.sources.columns import Wanted
from moodline.sources.files import InputFormat

_NO_VALUE = frozenset(
    ("", "-", "--", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "unknown",
     "0000-00-00", "0000-00-00 00:00:00", "#div/0!", "#value!", "#ref!", "#name?", "#num!")
)  # fmt: skip
_OF_A_POST = "(post|tweet|status|message|msg|comment|review|response|feedback|ticket)"
_PERSON = "(author|user|sender|speaker|reviewer|customer|participant|respondent|account|from)"
_MADE = "(created|creation|create|posted|published|publish|pub|sent|submitted|submission|written)"
# Whole names, without case or punctuation, best first. "Product name" is no author.
_USUAL_NAMES = {
    "author": (
        "author",
        f"{_PERSON}?(username|screenname|handle|nick|nickname)",
        f"{_PERSON}(name|displayname)?|(posted|created|written)by",
        "name|fullname|displayname|profilename|person|who",
        f"{_PERSON}id",
    ),
    "time": (
        f"{_OF_A_POST}?{_MADE}(at|on|time|date|datetime)?(utc)?|date{_MADE}",
        f"({_OF_A_POST}|unix|epoch)?(timestamp|datetime|dateandtime)(utc|gmt|ms|s)?|ts|epoch",
        f"{_OF_A_POST}?(date|day)(utc|gmt)?|datum|fecha",
        f"({_OF_A_POST}|unix|unixreview|epoch|start|completion)?time(utc|gmt|ms|s)?|when|at",
    ),
    "clock": (f"({_OF_A_POST}|{_MADE})?time(ofday|utc|gmt)?|hour|uhrzeit|hora",),
    "place": (
        f"({_OF_A_POST}|{_PERSON})?(place|city|town)(name)?",
        f"({_OF_A_POST}|{_PERSON})?location(name)?|where",
    ),
    "region": ("state|province",),
    "country": ("country(name|code)?",),
    "latitude": (f"({_OF_A_POST}|geo|gps|location)?(lat|latitude)(deg)?",),
    "longitude": (f"({_OF_A_POST}|geo|gps|location)?(lon|lng|long|longitude)(deg)?",),
    "point": ("latlon|latlng|latlong|coordinates|coords|tweetcoord",),
    "id": (f"{_OF_A_POST}id", "id|idstr"),
    "area": ("area(km[2²]?|sqkm)?",),
    "radius": ("radius(km)?",),
}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


@dataclass(frozen=True)
class FileOptions:
    """How to read a file. A column left as None is found by its usual names; "" means none.

    `date_order` is "day-first" or "month-first". `time_zone` is that of times which name none.
    `keep_reposts` counts a table's rows that begin "RT @name:" as posts.
    """

    text: str | None = None
    author: str | None = None
    time: str | None = None
    place: str | None = None
    latitude: str | None = None
    longitude: str | None = None
    id: str | None = None
    date_order: str | None = None
    time_zone: str | None = None
    input_format: InputFormat | None = None
    sheet: str | None = None
    keep_reposts: bool = False


def candidates(role: str, columns: Sequence[str]) -> list[str]:
    """The columns with a usual name for a role, best first."""
    plain = {column: re.sub(r"[\W_]", "", column.casefold()) for column in columns}
    names = _USUAL_NAMES[role]
    return [column for usual in names for column in columns if re.fullmatch(usual, plain[column])]


def chosen(role: str, options: FileOptions, columns: Sequence[str], table: str) -> list[str]:
    """The column that was named for a role, or else its candidates."""
    name = getattr(options, role, None)
    if name is None:
        return candidates(role, columns)
    return [Wanted(role, f"--{role}-column", (), name).find(columns, table)] if name else []


def is_missing(cell: Any) -> bool:
    """Whether a time, place or coordinate is blank, or a word for blank."""
    return cell is None or str(cell).strip().lower() in _NO_VALUE
