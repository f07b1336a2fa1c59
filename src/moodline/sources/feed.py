"""What every source of posts gives: posts, and news about them, in the order of their arrival."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain, islice
from threading import Event
from typing import NamedTuple

from moodline.engines.engine import BATCH_TEXTS
from moodline.post import Post


class Dropped(Enum):
    """Stands for a post that is left out. The value names its count."""

    REPOST = "reposts"
    PRIVATE = "private"
    EMPTY = "empty"


class Deleted(NamedTuple):
    source: str
    id: str


class Edited(NamedTuple):
    """A post's new text, which matters only if the old one is held."""

    post: Post


class Withdrawn(NamedTuple):
    """An author whose posts are all to go."""

    source: str
    author: str


class Bookmark(NamedTuple):
    """Where a later run can take up. It is kept only once all that came before it is."""

    key: str
    value: str | None


Item = Post | Dropped | Edited | Deleted | Withdrawn | Bookmark


@dataclass(frozen=True)
class Run:
    """What a feed gets from its reader: when to stop, what earlier runs left, the user's ear."""

    stop: Event = field(default_factory=Event)
    bookmark: Callable[[str], str | None] = lambda key: None
    held: Callable[[str], Iterable[Post]] = lambda source: ()
    tell: Callable[[str], None] = lambda message: None


@dataclass
class Feed:
    """`read` gives items in the groups in which they arrive. A live feed gives an empty group now
    and then, if it can, so that its reader may stop it. `notes` are for the user, before it runs.
    """

    name: str
    read: Callable[[Run], Iterator[list[Item]]]
    length: int | None = None
    live: bool = False
    notes: list[str] = field(default_factory=list)

    def posts(self) -> Iterator[Post]:
        return (item for item in chain.from_iterable(self.read(Run())) if isinstance(item, Post))


def in_groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, BATCH_TEXTS)), [])


def given_posts(posts: Iterable[Item], name: str = "posts") -> Feed:
    """A feed of posts that are already at hand."""
    return Feed(name, lambda _: in_groups(posts), len(posts) if isinstance(posts, list) else None)
