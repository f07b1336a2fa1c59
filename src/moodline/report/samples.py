"""The posts that a report carries, so that its marks can be clicked with no server."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from moodline.charts.style import Spec
from moodline.store import Collection, Filter, Order, Page, StoredPost
from moodline.store.clock import zone_named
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
        posts: dict[int, dict[str, Any]] = {}
        samples = []
        for written, size, room in zip(self._wanted, self._sizes, self._room(), strict=True):
            page = self._page(json.loads(written), size, room)
            posts |= {post.number: shown(post, self.where.zone) for post in page.posts}
            samples.append({"total": page.total, "posts": [post.number for post in page.posts]})
        return {"posts": posts, "samples": samples}

    def _page(self, selector: Selector, size: int, room: int) -> Page:
        if selector.keys() == {"weekday", "hour"}:
            pooled = self._by_hour_of_week[selector["weekday"], selector["hour"]]
            if len(pooled) >= min(size, FEWEST_A_MARK):
                return Page(size, pooled[:room])
        return self.collection.posts(narrowed(self.where, selector), Order.SAMPLE, room)

    @cached_property
    def _by_hour_of_week(self) -> dict[tuple[int, int], list[StoredPost]]:
        """No index finds these posts, so one pass over the collection serves all 168 hours."""
        pools = defaultdict(list)
        for post in self.collection.posts(self.where, Order.SAMPLE, MOST_POSTS).posts:
            if time := post.time and post.time.astimezone(zone_named(self.where.zone)):
                pools[time.weekday(), time.hour].append(post)
        return pools

    def _room(self) -> list[int]:
        """Marks that stand for more posts get more, at the highest rate that fits."""
        rate = float(MOST_A_MARK)
        while True:
            room = [min(MOST_A_MARK, max(FEWEST_A_MARK, int(rate * n**0.5))) for n in self._sizes]
            held = sum(map(min, room, self._sizes))
            if held <= MOST_POSTS or max(room) == FEWEST_A_MARK:
                return room
            rate *= 0.8


def shown(post: StoredPost, zone: str) -> dict[str, Any]:
    time = post.time and post.time.astimezone(zone_named(zone))
    about = (post.author, time and f"{time.day} {time:%b %Y, %H:%M}", post.place)
    return {
        "text": post.text[:LONGEST_POST] + "…" * (len(post.text) > LONGEST_POST),
        "label": post.emotion or post.sentiment,
        "about": " · ".join(part[:60] for part in about if part),
    }
