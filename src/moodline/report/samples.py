"""The posts that a report carries, so that its marks can be clicked with no server."""

import json
from dataclasses import dataclass, field
from typing import Any

from moodline.charts.style import Spec
from moodline.store import Collection, Filter, Order, StoredPost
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
        for selector, room in zip(self._wanted, self._room(), strict=True):
            inside = narrowed(self.where, json.loads(selector))
            page = self.collection.posts(inside, Order.SAMPLE, room)
            posts |= {post.number: shown(post, self.where.zone) for post in page.posts}
            samples.append({"total": page.total, "posts": [post.number for post in page.posts]})
        return {"posts": posts, "samples": samples}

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
