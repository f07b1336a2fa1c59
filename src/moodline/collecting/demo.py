"""Invented collections for `moodline serve --demo`. The engine analyses them like any others."""

import math
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from moodline.collecting.pipeline import collect
from moodline.engines.engine import Engine
from moodline.labels import EMOTIONS, NEUTRAL
from moodline.post import Post
from moodline.sources.feed import given_posts
from moodline.sources.posts.cities import INDIAN_CITIES, City
from moodline.store import Store

Mood = dict[str, float]
"""How often each feeling is written, against the others."""

_EVERYDAY: Mood = dict(zip((*EMOTIONS, NEUTRAL), (30, 8, 7, 10, 6, 4, 30), strict=True))
_CITIES = (
    *INDIAN_CITIES[:14],
    City("Singapore", 1.29, 103.85, 735),
    City("Dubai", 25.08, 55.31, 1500),
    City("Nairobi", -1.28, 36.82, 696),
    City("London", 51.51, -0.13, 1572),
)
_CITY_MOODS = {
    "Mumbai": "anger", "Kolkata": "sadness", "New Delhi": "fear", "Kanpur": "disgust",
    "Hyderabad": "surprise", "Pune": "anger", "London": "anger",
}  # fmt: skip
_LINE_MOODS = {"Blue line": "happiness", "Green line": NEUTRAL, "Airport express": "anger"}
_POSTS_BY_HOUR = (2, 1, 1, 1, 1, 2, 4, 8, 12, 10, 6, 5, 6, 6, 5, 5, 7, 10, 12, 10, 8, 6, 5, 3)
_NEWS: dict[int, Mood] = {28: {"happiness": 2, "surprise": 3}, 12: {"anger": 9}}
_RUSH_HOURS = (8, 9, 17, 18)
_MATCH_EVENTS = {18: "goal", 41: "penalty", 58: "injury", 74: "floodlights", 96: "trophy"}


class _Writer:
    """Invents the same posts every time, in the days up to now."""

    def __init__(self) -> None:
        self.random = Random(1)
        self.script = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
        self.names: list[str] = self.script["names"].split()
        self.today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)

    def time(self, days_ago: int) -> datetime:
        hour = self.random.choices(range(24), _POSTS_BY_HOUR)[0] + self.random.random()
        return self.today - timedelta(days=days_ago, seconds=-int(3600 * hour))

    def post(self, topic: str, time: datetime, *leanings: Mood, **known: Any) -> Post:
        """Each of `leanings` multiplies how often its feelings are written."""
        sentences, choose = self.script[topic], self.random.choice
        weights = [
            _EVERYDAY[feeling] * math.prod(leaning.get(feeling, 1) for leaning in leanings)
            for feeling in sentences
        ]
        sentence = choose(self.random.choices(list(sentences.values()), weights)[0])
        text = re.sub(r"\{(\w+)\}", lambda slot: choose(self.script["slots"][slot[1]]), sentence)
        known.setdefault("author", f"{choose(self.names)}{choose(('', '_k', '_m', '_s', '22'))}")
        return Post("demo", "", text, time=time, **known)


def _metro(writer: _Writer) -> Iterator[Post]:
    """Opening week is happy, one day the signals fail, and rush hours are cross."""
    sizes = [1 / (rank + 3) for rank in range(len(_CITIES))]
    for days_ago in range(28, 0, -1):
        news = _NEWS.get(days_ago, {})
        for _ in range(writer.random.randint(65, 90) + 80 * bool(news)):
            city, time = writer.random.choices(_CITIES, sizes)[0], writer.time(days_ago)
            line = writer.random.choice(list(_LINE_MOODS))
            local = _CITY_MOODS.get(city.name, "happiness")
            rush = time.hour in _RUSH_HOURS and time.weekday() < 5
            yield writer.post(
                "metro",
                time,
                news,
                {local: 45 / _EVERYDAY[local]},
                {_LINE_MOODS[line]: 1.6},
                {"anger": 2, "happiness": 0.5} if rush else {},
                place=city.name,
                latitude=city.latitude,
                longitude=city.longitude,
                fields={"line": line, "area_km2": f"{city.area_km2:.0f}"},
            )
    yield Post("demo", "", writer.script["markup"], "<i>mallory</i>", writer.time(6))


def _year(writer: _Writer) -> Iterator[Post]:
    """Asha moves to a new city in the year's last third, and misses home."""
    for days_ago in range(364, 0, -1):
        moved: Mood = {"sadness": 5, "happiness": 0.5} if days_ago <= 110 else {}
        for _ in range(writer.random.randint(1, 5)):
            time = writer.time(days_ago)
            weekend: Mood = {"happiness": 2.5} if time.weekday() >= 5 else {}
            yield writer.post("life", time, moved, weekend, author="asha")


def _friends(writer: _Writer) -> Iterator[Post]:
    lately: dict[str, Mood] = {"meera": {"happiness": 12}, "kabir": {"sadness": 30}}
    lately |= {"divya": {"fear": 25}, "rohan": {"anger": 15}}
    for name in writer.names[:9]:
        for days_ago in range(42, 0, -1):
            for _ in range(writer.random.randint(1, 3)):
                leaning = lately.get(name, {}) if days_ago <= 7 else {}
                yield writer.post("life", writer.time(days_ago), leaning, author=name)


def _final(writer: _Writer) -> Iterator[Post]:
    kick_off = writer.today - timedelta(hours=5)
    for minute in range(105):
        topics = ["final"] * writer.random.randint(12, 22)
        for start, event in _MATCH_EVENTS.items():
            if 0 <= minute - start < 4:
                topics += [event] * (48 >> (minute - start))
        for topic in topics:
            time = kick_off + timedelta(minutes=minute, seconds=writer.random.randrange(60))
            yield writer.post(topic, time, {NEUTRAL: 1.6, "happiness": 0.6})


def _forum(writer: _Writer) -> Iterator[Post]:
    for days_ago in range(20, 0, -1):
        for _ in range(3):
            yield writer.post("course", writer.time(days_ago), {"fear": 2, "happiness": 0.7})


_COLLECTIONS = (
    ("Metro launch", "posts", "Four weeks of invented posts about new metro lines.", _metro),
    ("Asha's year", "person", "A year of posts by an invented person.", _year),
    ("Asha's friends", "friends", "Nine invented accounts that Asha follows.", _friends),
    ("Cup final", "show", "Invented reactions to a match, minute by minute.", _final),
    ("Statistics course", "forum", "An invented learners' forum.", _forum),
)


def fill_demo(store: Store, engine: Engine) -> list[str]:
    """Add the demo's collections, and name them. A user's own of the same name is left alone."""
    taken = {info.name for info in store.collections() if not info.invented}
    writer, names = _Writer(), []
    for name, kind, description, invent in _COLLECTIONS:
        posts = sorted(invent(writer), key=lambda post: post.time or writer.today)
        if name not in taken:
            collection = store.create(name, kind, description, invented=True)
            numbered = [replace(post, id=str(number)) for number, post in enumerate(posts, 1)]
            collect(given_posts(numbered), collection, engine)
            names.append(name)
    return names
