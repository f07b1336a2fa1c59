"""How quickly the store takes posts, and summarises a million of them.

The first run fills `--db`, which takes a few minutes. Later runs reuse it.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import moodline
from benchmarks.page import PAGE, publish
from benchmarks.speed import distinct_tweets
from moodline.analyses import Analyses
from moodline.engines.engine import BATCH_TEXTS
from moodline.post import Post
from moodline.sources.posts.cities import INDIAN_CITIES
from moodline.store import Collection, Filter, Order, Store
from moodline.summaries.authors import authors
from moodline.summaries.groups import compare, groups
from moodline.summaries.overview import overview
from moodline.summaries.places import places
from moodline.summaries.timeline import rhythm, timeline
from recipes.corpora import Corpora

_START, _YEAR = datetime(2025, 1, 1, tzinfo=UTC), timedelta(365)
_AUTHORS, _TOPICS, _ROUNDS, _TIMED_POSTS = 50_000, 6, 3, 40_000
_ALL = Filter(zone="Asia/Kolkata")
_FILTERS = {
    "all posts": _ALL,
    "a month": replace(_ALL, since=datetime(2025, 3, 1), until=datetime(2025, 4, 1)),
    "an emotion": replace(_ALL, emotion="anger"),
    "a place": replace(_ALL, place=INDIAN_CITIES[0].name),
    "an author": replace(_ALL, author="user1"),
    "a field": replace(_ALL, fields={"topic": "topic 0"}),
    "an hour": replace(_ALL, weekday=0, hour=9),
    "a word": replace(_ALL, search="luggage"),
    "a common word": replace(_ALL, search="flight"),
}
_SUMMARIES: dict[str, Callable[[Collection, Filter], object]] = {
    "overview": overview,
    "timeline": timeline,
    "rhythm": rhythm,
    "places": places,
    "authors": authors,
    "groups": lambda posts, where: groups(posts, "topic", where),
    "compare": lambda posts, where: compare(posts, _ALL, where),
    "newest": Collection.posts,
    "strongest": lambda posts, where: posts.posts(where, Order.STRONGEST),
    "once an author": lambda posts, where: groups(posts, "topic", where, once_per_author=True),
}


def invented(analyses: Analyses, count: int) -> Iterator[tuple[list[Post], Analyses]]:
    """The analysed texts over and over, through a year, with invented authors and places."""
    random, made = np.random.default_rng(0), 0
    while made < count:
        start = made % len(analyses)
        part = analyses[start : start + min(BATCH_TEXTS, count - made)]
        # A few authors write much, and most write little.
        writers = (_AUTHORS ** random.random(len(part))).astype(int).tolist()
        topics = random.integers(_TOPICS, size=len(part)).tolist()
        posts = []
        for at, (text, writer, topic) in enumerate(zip(part.texts, writers, topics, strict=True)):
            city = INDIAN_CITIES[writer % len(INDIAN_CITIES)]
            when = _START + _YEAR * ((made + at) / count)
            spot = (city.name, city.latitude, city.longitude)
            about = {"fields": {"topic": f"topic {topic}"}}
            posts.append(Post("x", f"{made + at:019}", text, f"user{writer}", when, *spot, **about))
        made += len(part)
        yield posts, part


def fill(store: Store, analyses: Analyses, count: int, clock: Callable[[], float]) -> float:
    """Returns the seconds that the store took."""
    collection, seconds = store.create("million", invented=True), 0.0
    for posts, part in invented(analyses, count):
        started = clock()
        if collection.unseen(posts):
            collection.add(posts, part)
        seconds += clock() - started
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--db", default="million.db", help="a file or a URL to keep the posts in")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=_ROUNDS)
    parser.add_argument("--page", type=Path, default=PAGE.with_name("summaries.md"))
    parser.add_argument("--cpu", action="store_true", help="time this process's processor use")
    given = parser.parse_args()
    clock = time.process_time if given.cpu else time.perf_counter
    texts, engine = distinct_tweets(Corpora(given.data)), moodline.load("fast", threads=1)
    started = clock()
    analyses = moodline.analyze(texts, engine=engine)
    analysing = len(texts) / (clock() - started)

    def milliseconds(summary: Callable[..., object], *arguments: object) -> str:
        times: list[float] = []
        while len(times) < given.rounds and sum(times) < 1:
            started = clock()
            summary(*arguments)
            times.append(clock() - started)
        return f"{median(times) * 1000:,.0f}"

    with Store(given.db, create=True) as store:
        collection = store.create("million", invented=True)
        if collection.info().posts < given.posts:
            print(f"Filled in {fill(store, analyses, given.posts, clock):.0f} s.")
        for summary in _SUMMARIES.values():  # A first call may import a library.
            summary(collection, _FILTERS["an author"])
        rows = [
            [name, f"{collection.posts(where, limit=0).total:,}"]
            + [milliseconds(summary, collection, where) for summary in _SUMMARIES.values()]
            for name, where in _FILTERS.items()
        ]
    publish("summaries", ["milliseconds", "posts", *_SUMMARIES], rows, given.page)
    with TemporaryDirectory() as folder, Store(Path(folder, "new.db"), create=True) as store:
        storing = _TIMED_POSTS / fill(store, analyses, _TIMED_POSTS, clock)
    rates = [["`fast` analyses", f"{analysing:,.0f}"], ["SQLite stores", f"{storing:,.0f}"]]
    publish("writing", ["one core", "posts a second"], rates, given.page)


if __name__ == "__main__":
    main()
