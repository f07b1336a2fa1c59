"""The record of one post, wherever it came from."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Post:
    """A post as it was written. `source` and `id` together say which one it is.

    `time` has a time zone. `language` is what the source claims. `fields` holds whatever else
    the source gave, such as a table's other columns, to group and filter by.
    """

    source: str
    id: str
    text: str
    author: str | None = None
    time: datetime | None = None
    place: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    language: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
