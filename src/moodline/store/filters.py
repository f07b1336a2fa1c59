"""Which of a collection's posts are meant, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from moodline.errors import InputError
from moodline.labels import SENTIMENTS
from moodline.sources.times import zone_named

LONGEST_SEARCH = 1000
MOST_FIELD_FILTERS = 50


@dataclass(frozen=True, kw_only=True)
class Filter:
    """The posts that meet every condition given.

    `since` is included and `until` is not. `search` finds posts with all of its words or emoji,
    in any case; `word*` is a prefix. Monday is `weekday` 0. `zone` places hours, weekdays, times
    that have no zone of their own, and the buckets of every summary.
    """

    since: datetime | None = None
    until: datetime | None = None
    emotion: str | None = None
    sentiment: str | None = None
    author: str | None = None
    place: str | None = None
    source: str | None = None
    language: str | None = None
    search: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    hour: int | None = None
    weekday: int | None = None
    corrected: bool | None = None
    zone: str = "UTC"

    def __post_init__(self) -> None:
        zone_named(self.zone)
        check_label("sentiment", self.sentiment, SENTIMENTS)
        check_range("hour", self.hour, 0, 23)
        check_range("weekday", self.weekday, 0, 6)
        check_range("A search's length", len(self.search or ""), 0, LONGEST_SEARCH)
        check_range("The number of fields", len(self.fields), 0, MOST_FIELD_FILTERS)


class Order(StrEnum):
    """`least_sure` leaves out corrected posts. `sample` is a shuffle that never changes."""

    NEWEST = "newest"
    OLDEST = "oldest"
    STRONGEST = "strongest"
    LEAST_SURE = "least_sure"
    SAMPLE = "sample"


def check_range(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value:,}.")


def check_label(name: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        known = f"Choose {', '.join(choices)}." if choices else "These posts have none."
        raise InputError(f"No {name} is named {value[:60]!r}. {known}")


EVERY_POST = Filter()
