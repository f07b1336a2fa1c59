"""The posts that a report carries, so that its marks can be clicked with no server."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np

from moodline.charts.style import Spec
from moodline.sources.times import zone_named
from moodline.store import Collection, Filter, Order, Page, StoredPost
from moodline.store.clock import ticks
from moodline.store.marking import FIELD
from moodline.summaries.series import Selector, narrowed

MOST_POSTS = 5_000
MOST_A_MARK, FEWEST_A_MARK = 50, 2
LONGEST_POST = 600


@dataclass
class Samples:
    """Marks ask for a sample as the page is built, and share the room when it is done."""

    collection: Collection
    where: Filter
    _wanted: dict[str, int] = field(default_factory=dict)
    _sizes: list[int] = field(default_factory=list)

    def key(self, selector: Selector, posts: int) -> int:
        """The place of this selector's sample among those that `gathered` gives."""
        key = self._wanted.setdefault(json.dumps(selector, sort_keys=True), len(self._wanted))
        if key == len(self._sizes):
            self._sizes.append(posts)
        return key

    def linked(self, spec: Spec) -> Spec:
        """The spec, in whose data a sample's key now stands for each filter."""
        for holder in (spec, *spec["layer"]):
            for datum in holder.get("data", {}).get("values", ()):
                if "filter" in datum:
                    datum["sample"] = self.key(datum.pop("filter"), datum["posts"])
        return spec

    def gathered(self) -> dict[str, Any]:
        posts: dict[int, StoredPost] = {}
        samples = []
        for written, size, room in zip(self._wanted, self._sizes, self._room(), strict=True):
            page = self._page(json.loads(written), size, room)
            posts |= {post.number: post for post in page.posts}
            samples.append({"total": page.total, "posts": [post.number for post in page.posts]})
        quoted = {number: shown(post, self.where.zone) for number, post in posts.items()}
        return {"posts": quoted, "samples": samples}

    def _page(self, selector: Selector, size: int, room: int) -> Page:
        where = narrowed(self.where, selector)
        # No index finds an hour of the week, so even a few from the pool beat a query.
        enough = FEWEST_A_MARK if "hour" in selector else room
        if len(pooled := self._pool.picked(selector, where, room)) >= min(size, enough):
            return Page(size, pooled)
        return self.collection.posts(where, Order.SAMPLE, room)

    @cached_property
    def _pool(self) -> "_Pool":
        posts = self.collection.posts(self.where, Order.SAMPLE, MOST_POSTS).posts
        return _Pool(posts, zone_named(self.where.zone))

    def _room(self) -> list[int]:
        """Marks that stand for more posts get more, at the highest rate that fits."""
        rate = float(MOST_A_MARK)
        while True:
            room = [min(MOST_A_MARK, max(FEWEST_A_MARK, int(rate * n**0.5))) for n in self._sizes]
            held = sum(map(min, room, self._sizes))
            if held <= MOST_POSTS or max(room) == FEWEST_A_MARK:
                return room
            rate *= 0.8


class _Pool:
    """One query's sample of all the posts, which spares most marks a query of their own."""

    def __init__(self, posts: list[StoredPost], zone: tzinfo) -> None:
        self._posts, self._zone = posts, zone
        self._facts = list(map(self._facts_of, posts))
        self._ticks = np.array([post.time and ticks(post.time, zone) for post in posts], float)
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    def picked(self, selector: Selector, where: Filter, most: int) -> list[StoredPost]:
        """No posts for a selector that needs the store, such as a search."""
        wanted = _flat(selector)
        names = tuple(wanted.keys() - {"since", "until"})
        if names not in self._indexes:
            self._indexes[names] = defaultdict(list)
            for at, facts in enumerate(self._facts):
                self._indexes[names][tuple(map(facts.get, names))].append(at)
        found = np.array(self._indexes[names][tuple(map(wanted.get, names))], int)
        if where.since:
            found = found[self._ticks[found] >= ticks(where.since, self._zone)]
        if where.until:
            found = found[self._ticks[found] < ticks(where.until, self._zone)]
        return [self._posts[at] for at in found[:most]]

    def _facts_of(self, post: StoredPost) -> Selector:
        names = "emotion", "sentiment", "author", "place", "language", "fields"
        facts = _flat({name: getattr(post, name) for name in names})
        if time := post.time and post.time.astimezone(self._zone):
            facts |= {"weekday": time.weekday(), "hour": time.hour}
        return facts


def _flat(selector: Selector) -> Selector:
    flat = dict(selector)
    fields = flat.pop("fields", {})
    return flat | {FIELD + name: value for name, value in fields.items()}


def shown(post: StoredPost, zone: str) -> dict[str, Any]:
    time = post.time and post.time.astimezone(zone_named(zone))
    about = (post.author, time and f"{time.day} {time:%b %Y, %H:%M}", post.place)
    return {
        "text": post.text[:LONGEST_POST] + "…" * (len(post.text) > LONGEST_POST),
        "label": post.emotion or post.sentiment,
        "about": " · ".join(part[:60] for part in about if part),
    }
