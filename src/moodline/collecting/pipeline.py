"""The one way in which posts get from a feed, through an engine, into a collection."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from queue import Empty, Full, Queue
from threading import Event, Thread

from moodline.analyses import Analyses, Grid
from moodline.analysis import has_text
from moodline.api import analyze_batch
from moodline.engines.engine import BATCH_TEXTS, Engine
from moodline.post import Post
from moodline.sinks.journal import Start
from moodline.sources.feed import Bookmark, Deleted, Dropped, Edited, Feed, Item, Run, Withdrawn
from moodline.store import Collection, Filter

_POLL_SECONDS = 0.1
_SECONDS_TO_CLOSE = 2
# How far the feed may run ahead. A live feed's groups are mostly single posts.
_GROUPS_AHEAD, _LIVE_GROUPS_AHEAD = 2, 256


@dataclass
class Counts:
    """What became of the posts read. `deleted` and `edited` count changes to posts held."""

    read: int = 0
    stored: int = 0
    duplicates: int = 0
    reposts: int = 0
    other_language: int = 0
    empty: int = 0
    private: int = 0
    deleted: int = 0
    edited: int = 0

    def sentence(self) -> str:
        return ", ".join([f"{self.stored:,} stored", *self._others()])

    def left_out(self) -> list[str]:
        """A note of how many posts were not stored, and why, if there are any."""
        if not (missing := self.read - self.stored):
            return []
        return [f"Left out {missing:,} of {self.read:,} posts: {', '.join(self._others())}."]

    def _others(self) -> list[str]:
        counts = {
            "duplicate" if self.duplicates == 1 else "duplicates": self.duplicates,
            "repost" if self.reposts == 1 else "reposts": self.reposts,
            "in languages that the engine cannot read": self.other_language,
            "empty": self.empty,
            "private": self.private,
            "deleted": self.deleted,
            "edited": self.edited,
        }
        return [f"{count:,} {words}" for words, count in counts.items() if count]


def collect(
    feed: Feed,
    collection: Collection,
    engine: Engine,
    *,
    stop: Event | None = None,
    progress: Callable[[Counts], None] | None = None,
    on_stored: Callable[[list[Post], Analyses], None] | None = None,
    tell: Callable[[str], None] = lambda message: None,
    start: Start | None = None,
    ahead: int = 0,
) -> Counts:
    """Store a feed's posts until it ends or `stop` is set. Each batch is stored as it comes.

    `progress` and `on_stored` are called after each batch; `tell` gets news such as a wait for a
    rate limit. If the feed fails, what it gave before is stored, and then its error is raised.
    `start` runs the engine elsewhere, on up to `ahead` batches beyond the one being stored.
    """
    counts, run = Counts(), Run(Event(), collection.cursor, partial(_held, collection), tell)
    start = start or (lambda texts: partial(analyze_batch, engine, texts))
    waiting: deque[tuple[_Changes, list[Post], Callable[[], Analyses]]] = deque()

    def store_all_but(latest: int) -> None:
        while len(waiting) > latest:
            changes, unseen, finish = waiting.popleft()
            posts, analyses = _readable(unseen, finish())
            added = len(collection.add(posts, analyses, changes.bookmarks))
            counts.stored += added
            counts.other_language += len(unseen) - len(posts)
            counts.duplicates += len(changes.posts) - len(unseen) + len(posts) - added
            if on_stored and posts:
                on_stored(posts, analyses)
            if progress:
                progress(counts)

    with closing(_batches(feed, run, stop or Event())) as batches:
        for items in batches:
            if isinstance(items, BaseException):
                store_all_but(0)
                raise items
            changes = _Changes.of(items, counts)
            if changes.edited or changes.deleted or changes.withdrawn:
                store_all_but(0)
                changes.apply_to_held(collection, engine, counts)
            unseen = collection.unseen(changes.posts)
            waiting.append((changes, unseen, start([post.text for post in unseen])))
            store_all_but(ahead)
    store_all_but(0)
    return counts


@dataclass
class _Changes:
    """A batch's items by kind."""

    posts: list[Post] = field(default_factory=list)
    edited: dict[tuple[str, str], Post] = field(default_factory=dict)
    deleted: set[Deleted] = field(default_factory=set)
    withdrawn: set[Withdrawn] = field(default_factory=set)
    bookmarks: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, items: list[Item], counts: Counts) -> "_Changes":
        """Posts that a later item takes back or changes never reach the store as they were."""
        changes = cls()
        for item in reversed(items):
            match item:
                case Post():
                    counts.read += 1
                    changes._arrived(item, counts)
                case Dropped():
                    counts.read += 1
                    setattr(counts, item.value, getattr(counts, item.value) + 1)
                case Edited(post):
                    changes.edited.setdefault((post.source, post.id), post)
                case Deleted():
                    changes.deleted.add(item)
                case Withdrawn():
                    changes.withdrawn.add(item)
                case Bookmark(key, value):
                    changes.bookmarks.setdefault(key, value)
        changes.posts.reverse()
        return changes

    def _arrived(self, post: Post, counts: Counts) -> None:
        post = self.edited.get((post.source, post.id), post)
        if (post.source, post.id) in self.deleted or (post.source, post.author) in self.withdrawn:
            counts.deleted += 1
        elif has_text(post.text):
            self.posts.append(post)
        else:
            counts.empty += 1

    def apply_to_held(self, collection: Collection, engine: Engine, counts: Counts) -> None:
        if self.edited:
            unheld = {(p.source, p.id) for p in collection.unseen(list(self.edited.values()))}
            held = {key: post for key, post in self.edited.items() if key not in unheld}
            found = analyze_batch(engine, [post.text for post in held.values()])
            posts, analyses = _readable(list(held.values()), found)
            counts.edited += collection.replace(posts, analyses)
            unreadable = held.keys() - {(post.source, post.id) for post in posts}
            self.deleted.update(Deleted(*key) for key in unreadable)
        for source, gone in groupby(sorted(self.deleted), attrgetter("source")):
            counts.deleted += collection.remove(source, [one.id for one in gone])
        for source, author in self.withdrawn:
            counts.deleted += collection.remove_author(author, source)


def _held(collection: Collection, source: str) -> Iterator[Post]:
    for one in chain.from_iterable(collection.batches(Filter(source=source))):
        yield Post(source, one.id, one.text, one.author, fields=one.fields)


def _readable(posts: list[Post], analyses: Analyses) -> tuple[list[Post], Analyses]:
    """The posts that the engine could read, and their analyses."""
    rows = [row for row, name in enumerate(analyses.values("engine")) if name]
    if len(rows) == len(posts):
        return posts, analyses
    columns = {
        name: Grid(column.names, column.values[rows], column.sparse)
        if isinstance(column, Grid)
        else [column[row] for row in rows]
        for name, column in analyses.columns.items()
    }
    return [posts[row] for row in rows], Analyses([posts[row].text for row in rows], columns)


def _batches(feed: Feed, run: Run, stop: Event) -> Generator[list[Item] | BaseException]:
    """Whatever has arrived, as soon as it has, and then any error. A thread reads the feed."""
    arrived = Queue[list[Item]](_LIVE_GROUPS_AHEAD if feed.live else _GROUPS_AHEAD)
    abandoned, failures = Event(), list[BaseException]()

    def read() -> None:
        try:
            for group in feed.read(run):
                while group and not abandoned.is_set():
                    with suppress(Full):
                        arrived.put(group, timeout=_POLL_SECONDS)
                        break
                if run.stop.is_set():
                    break
        except BaseException as error:
            failures.append(error)

    reader, deadline = Thread(target=read, daemon=True, name=f"reading {feed.name}"), float("inf")
    reader.start()
    try:
        while (reader.is_alive() and time.monotonic() < deadline) or not arrived.empty():
            if stop.is_set() and not run.stop.is_set():
                if feed.length is not None:
                    return  # What a file has read ahead is still in the file.
                run.stop.set()
                deadline = time.monotonic() + _SECONDS_TO_CLOSE
            batch: list[Item] = []
            with suppress(Empty):
                batch += arrived.get(timeout=_POLL_SECONDS)
                while len(batch) < BATCH_TEXTS // 2:
                    batch += arrived.get_nowait()
            if batch:
                yield batch
    finally:
        abandoned.set()
        run.stop.set()
        reader.join(min(_SECONDS_TO_CLOSE, max(0, deadline - time.monotonic())))
    yield from failures
