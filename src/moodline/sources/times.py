"""Dates and times, however a table writes them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from moodline.errors import InputError


class UnknownZoneError(ValueError):
    """A time whose zone is an abbreviation with several meanings, such as IST, or with none."""


Readings = tuple[datetime | None, datetime | None]
"""A cell's time if days come first, and if months do. None where it would be no date."""

# A time outside these is a mistake or a placeholder, and would stretch every timeline.
REAL_YEARS = range(1000, 3000)
_NO_READING: Readings = (None, None)
_LONGEST_CELL = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = (25_569, 73_051)  # 1970 to 2100
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\d\.\d{7,}e\+?\d\d", re.IGNORECASE)
_COMPACT = re.compile(r"((?:19|20)\d{6})(?:[T_ -]?(\d{4}(?:\d\d)?)(Z|[+-]\d{4})?)?")
_CLOCK = re.compile(
    r"""(?:(?<=\d)[T_:](?=\d\d:\d\d:)|(?<=\d)T|\bat\s+|(?<![\w:.+/]))
    (?P<hour>\d\d?)
    (?:(?:[:h]|(?:(?<=\d\s\d)|(?<=\d\s\d\d)|(?<=\d,\s\d\d))\.)(?P<minute>\d\d)
       (?:[:.](?P<second>\d\d)(?:[.,:](?P<fraction>\d+))?)?(?![\d.]\d|\d)
      |(?=\s*[ap]\.?\s?m\b))
    (?:\s*(?P<half>[ap])\.?\s?m\b\.?|\s*(?:uhr|hrs?)\b)?
    (?:\s*(?:UTC|GMT)?\s*(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/.-])
       (?:\s*(?-i:[A-Z]{3,5})\b)?(?:\s*[(\[].*[)\]])?
      |\s*[(\[]?(?!JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)
       (?P<zone>\w+(?:/[a-z][\w-]+)+|(?:z|utc|gmt|(?-i:[A-Z]{1,4}T|MSK))\b)[)\]]?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMERIC_DAY = re.compile(r"(?:[a-z]+\.?,? )?(\d{1,4})\W{1,3}(\d\d?)\W{1,3}(\d{1,4})", re.I)
_IDEOGRAPHIC_DAY = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_NAMED_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^\d{4}[-/]\d\d$", re.I)
_ZONE_HOURS = {"Z": 0, "UTC": 0, "UT": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def zone_named(name: str | None) -> tzinfo:
    if not name or name.upper() == "UTC":
        return UTC
    if known := _zone_names().get(name.strip().lower()):
        return ZoneInfo(known)
    raise InputError(f"No time zone is named {name[:60]!r}. Give one like Asia/Kolkata or UTC.")


def readings(cell: Any, zone: tzinfo = UTC) -> Readings:
    """What a cell can mean. `zone` is that of times which name none."""
    text = str(cell).strip().removeprefix("'")
    if len(text) > _LONGEST_CELL:
        return _NO_READING
    try:
        if (moment := _unmistakable(text)) is not None:
            moment = _placed(moment, zone)
            return moment, moment
        return _written_out(text, zone)
    except UnknownZoneError:
        raise
    except (ValueError, OverflowError):
        return _NO_READING


def stated_time(text: Any) -> datetime | None:
    """A time that a service gave, or None if it is not one."""
    with suppress(UnknownZoneError):
        return readings(text)[0]
    return None


def is_clock(cell: Any) -> bool:
    """Whether a cell is a time of day, with no date."""
    return _CLOCK.fullmatch(f" {cell}"[:_LONGEST_CELL].rstrip(), 1) is not None


def _placed(moment: datetime, zone: tzinfo) -> datetime | None:
    if moment.year not in REAL_YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _unmistakable(text: str) -> datetime | None:
    """ISO 8601, and counts since an epoch, whose size tells their unit."""
    if text[4:5] == "-" and (len(text) == 10 or text[13:14] == ":"):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return None
    if compact := _COMPACT.fullmatch(text):
        with suppress(ValueError):
            day, clock, offset = compact.groups("")
            return datetime.fromisoformat(f"{day}T{clock or '00'}{offset}")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 5e9:
            return _EPOCH + timedelta(seconds=number / per_second)
    raise ValueError(text)


def _written_out(text: str, zone: tzinfo) -> Readings:
    """The day is read apart from the clock, since days repeat and so can be cached."""
    clock = _CLOCK.search(text)
    days = _days(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text)
    if not any(days):
        return _NO_READING
    time_of_day = _time_of_day(clock, zone) if clock else time()
    first, second = (
        _placed(datetime.combine(day, time_of_day), zone) if day else None for day in days
    )
    return first, second


def _time_of_day(clock: re.Match[str], zone: tzinfo) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] in "pP")
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    elif clock["zone"]:
        zone = _zone_written(clock["zone"], zone)
    microseconds = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microseconds, zone)


@lru_cache(maxsize=256)
def _zone_written(name: str, given: tzinfo) -> tzinfo:
    """The zone that the user gave settles what an abbreviation means."""
    if "/" in name:
        return zone_named(name)
    for season in (datetime(2025, 1, 1), datetime(2025, 7, 1)):
        if given.tzname(season) == name:
            return timezone(given.utcoffset(season) or timedelta())
    if name.upper() not in _ZONE_HOURS:
        raise UnknownZoneError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name.upper()]))


@lru_cache(maxsize=1 << 15)
def _days(text: str) -> tuple[date | None, date | None]:
    text = " ".join(text.split()).strip(" ,.-·@")
    if _NAMED_MONTH.search(text):
        from dateutil import parser

        # Two defaults show whether the text has a year. One with no day is its month's first.
        day, again = (parser.parse(text, default=datetime(y, 1, 1), ignoretz=True) for y in (4, 8))
        return (day.date(), day.date()) if day == again else (None, None)
    if not (found := _NUMERIC_DAY.fullmatch(text) or _IDEOGRAPHIC_DAY.fullmatch(text)):
        return None, None
    first, second, last = map(int, found.groups())
    if len(found[1]) == 4:
        return (_day(first, second, last),) * 2
    year = last if len(found[3]) != 2 else last + (2000 if last < 69 else 1900)
    return _day(year, second, first), _day(year, first, second)


def _day(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None
