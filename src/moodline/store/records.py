"""What the store gives back."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class CollectionInfo:
    """`labels` are its emotions besides neutral. `latest` is its highest post number."""

    name: str
    kind: str
    description: str
    invented: bool
    created: datetime
    posts: int
    first: datetime | None
    last: datetime | None
    labels: list[str]
    engines: list[str]
    fields: list[str]
    has_authors: bool
    has_places: bool
    corrections: int
    latest: int


@dataclass(frozen=True, slots=True)
class Correction:
    """What a person said of a post, and when, beside what the engine says."""

    emotion: str | None
    sentiment: str | None
    time: datetime
    engine_emotion: str | None
    engine_sentiment: str | None


@dataclass(frozen=True, slots=True)
class StoredPost:
    """A post with its analysis. `emotion`, `emotions`, `shares`, `sentiment` and `valence`
    follow a correction; the other fields are the engine's."""

    number: int
    source: str
    id: str
    text: str
    author: str | None
    time: datetime | None
    place: str | None
    latitude: float | None
    longitude: float | None
    language: str | None
    fields: dict[str, str]
    emotion: str | None
    emotions: list[str] | None
    scores: dict[str, float] | None
    shares: dict[str, float] | None
    intensity: dict[str, float] | None
    sentiment: str | None
    sentiment_scores: dict[str, float] | None
    valence: float | None
    surety: float | None
    engine: str | None
    model: str | None
    correction: Correction | None


@dataclass(frozen=True, slots=True)
class Page:
    """Some posts, and how many match in all."""

    total: int
    posts: list[StoredPost]
