"""Reading listings newest first, over several runs, with no post fetched twice and none missed."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from moodline.sources.feed import Bookmark, Item, Run
from moodline.sources.networks.services import Groups, RefusedError, patiently

NOTHING_READ = "[null, []]"


class Fetched(NamedTuple):
    """One page. `newest` marks its first post; `onward` leads to the next page, if there is one."""

    items: list[Item]
    size: int
    newest: str | None
    onward: str | None


class Listing(NamedTuple):
    """`fetch(onward, floor, size)` gives up to `size` posts that are newer than the mark `floor`.

    `key` names its bookmark. A listing that is `optional` may be refused without ending the run.
    """

    key: str
    fetch: Callable[[str | None, str | None, int], Fetched]
    sizes: range
    optional: bool = False


def read_listings(listings: Sequence[Listing], cap: int, run: Run) -> Groups:
    """The listings share the cap evenly. What one leaves unused goes to those after it."""
    unfinished = 0
    for at, listing in enumerate(listings):
        share = min(cap, max(cap // (len(listings) - at), listing.sizes.start))
        progress = _Progress(listing, run)
        try:
            while progress.stretches and (size := _page_size(share, listing.sizes)):
                page = progress.next_page(size)
                share, cap = share - page.size, cap - page.size
                yield [*page.items, progress.bookmark()]
        except RefusedError as error:
            if not listing.optional:
                raise
            run.tell(f"Left out {listing.key}: {error}")
        else:
            unfinished += bool(progress.stretches)
    if unfinished:
        run.tell("Stopped at the cap. Run it again, or raise --cap, for older posts.")


def _page_size(share: int, sizes: range) -> int:
    """A page that stays within the share, and leaves enough of it for another."""
    if share < sizes.start:
        return 0
    return share if share in sizes else min(sizes[-1], share - sizes.start)


class _Progress:
    """The newest post seen, and the stretches still unread: each a page to start at and a floor."""

    def __init__(self, listing: Listing, run: Run) -> None:
        self._listing, self._run = listing, run
        self._newest, earlier = json.loads(run.bookmark(listing.key) or NOTHING_READ)
        self.stretches: list[list[str | None]] = [[None, self._newest], *earlier]
        self._is_at_top, self._followed = True, set[str | None]()

    def next_page(self, size: int) -> Fetched:
        onward, floor = self.stretches[0]
        try:
            page = patiently(partial(self._listing.fetch, onward, floor, size), self._run)
        except RefusedError as error:
            if error.status != 400 or onward is None or self._followed:
                raise
            self._run.tell(f"Older posts can no longer be reached: {error}")
            page = Fetched([], 0, None, None)
        if self._is_at_top and page.newest:
            self._newest, self._is_at_top = page.newest, False
        self._followed.add(onward)
        if page.onward is None or page.onward in self._followed:
            del self.stretches[0]
            self._is_at_top, self._followed = False, set()
        else:
            self.stretches[0] = [page.onward, floor]
        return page

    def bookmark(self) -> Bookmark:
        # Until a post is found at the top, the next run's own start covers that stretch.
        unread = self.stretches[self._is_at_top :]
        return Bookmark(self._listing.key, json.dumps([self._newest, unread]))
