"""Bluesky's posts as they are made, from Jetstream."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct, convert
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from moodline.sources.feed import Bookmark, Deleted, Dropped, Edited, Feed, Item, Run, Withdrawn
from moodline.sources.networks import services
from moodline.sources.networks.bluesky import BLUESKY, Api, Profile, Record, hides
from moodline.sources.networks.services import Groups, PassingError

_POSTS, _PROFILES = "app.bsky.feed.post", "app.bsky.actor.profile"
_OVERLAP_MICROSECONDS = 5_000_000
_EVENTS_AT_ONCE = 500
_SECONDS_BETWEEN_BOOKMARKS = 5
_PROFILES_KEPT = 200_000

logging.getLogger("websockets.client").setLevel(logging.CRITICAL)  # We report lost connections.


class _Commit(Struct):
    operation: str
    collection: str
    rkey: str
    record: Record | None = None


class _Event(Struct):
    did: str
    time_us: int
    commit: _Commit | None = None
    account: dict[str, Any] = {}


def live_feed(words: str, cap: int | None) -> Feed:
    url = services.address("MOODLINE_JETSTREAM_URL", "wss://jetstream1.us-east.bsky.network")

    def read(run: Run) -> Groups:
        groups = services.reconnecting(_Stream(url, words, run).groups, "Jetstream", run)
        return services.capped(groups, cap, run.held(BLUESKY))

    return Feed(f"{words or 'everything'} live on Bluesky", read, live=True)


class _Stream:
    """Events name only a DID. Its handle, and its wish to be hidden, are looked up."""

    def __init__(self, url: str, words: str, run: Run) -> None:
        self._url = f"{url.removesuffix('/subscribe')}/subscribe"
        self._api, self._is_wanted = Api(run), services.any_of(words)
        self._key = f"bluesky live {words}"
        self._cursor = int(run.bookmark(self._key) or 0)
        self._profiles: dict[str, Profile] = {}
        self._names: dict[str, set[str]] = defaultdict(set)  # Under which each DID has posts held.
        for post in run.held(BLUESKY):
            self._names[post.id.removeprefix("at://").partition("/")[0]].add(post.author or "")

    def groups(self) -> Groups:
        url = f"{self._url}?wantedCollections={_POSTS}&wantedCollections={_PROFILES}"
        if self._cursor:
            url += f"&cursor={self._cursor - _OVERLAP_MICROSECONDS}"
        try:
            with connect(url, close_timeout=1, max_queue=_EVENTS_AT_ONCE) as socket:
                marked = time.monotonic()
                while True:
                    items = list(self._items(_waiting_events(socket)))
                    if self._cursor and time.monotonic() - marked > _SECONDS_BETWEEN_BOOKMARKS:
                        items.append(Bookmark(self._key, str(self._cursor)))
                        marked = time.monotonic()
                    yield items
        except InvalidStatus as error:
            raise services.failure("Jetstream", error.response.status_code, "") from None
        except (WebSocketException, OSError) as error:
            raise PassingError(f"Cannot reach Jetstream ({type(error).__name__}).") from None

    def _items(self, events: list[_Event]) -> Iterator[Item]:
        if len(self._profiles) > _PROFILES_KEPT:
            self._profiles.clear()
        writers = {event.did for event in events if self._is_wanted_post(event.commit)}
        unknown = [did for did in writers if did not in self._profiles]
        self._profiles.update((one.did, one) for one in self._api.profiles(unknown))
        for event in events:
            if changes := list(self._changes(event)):
                yield Bookmark(self._key, str(event.time_us))
                yield from changes
            self._cursor = event.time_us

    def _is_wanted_post(self, commit: _Commit | None) -> bool:
        if commit is None or commit.collection != _POSTS or commit.record is None:
            return False
        return commit.operation == "create" and bool(self._is_wanted(commit.record.text))

    def _changes(self, event: _Event) -> Iterator[Item]:
        did, commit = event.did, event.commit
        record = commit.record if commit else None
        if commit is None or commit.collection == _PROFILES:
            if record and (known := self._profiles.get(did)):
                known.labels = record.labels.values if record.labels else []
            if event.account.get("active") is False or (record and record.is_hidden):
                yield from (Withdrawn(BLUESKY, name) for name in self._names.pop(did, ()))
            return
        uri = f"at://{did}/{commit.collection}/{commit.rkey}"
        if record and self._is_wanted_post(commit):
            profile = self._profiles.get(did)
            if profile is None or hides(profile.labels) or record.is_hidden:
                yield Dropped.PRIVATE
            else:
                self._names[did].add(profile.name)
                yield record.post(uri, profile.name, event.time_us)
        elif self._names.get(did) and commit.collection == _POSTS:
            if commit.operation == "delete":
                yield Deleted(BLUESKY, uri)
            elif record and commit.operation == "update":
                yield Edited(record.post(uri, min(self._names[did]), event.time_us))


def _waiting_events(socket: ClientConnection) -> list[_Event]:
    """Those that have come, after a short wait for the first. Anyone can post a malformed one."""
    messages: list[str | bytes] = []
    try:
        while len(messages) < _EVENTS_AT_ONCE:
            messages.append(socket.recv(0 if messages else services.POLL_SECONDS))
    except TimeoutError:
        pass
    except WebSocketException:
        if not messages:
            raise
    events = []
    for message in messages:
        with suppress(ValueError, RecursionError):
            events.append(convert(json.loads(message), _Event))
    return events
