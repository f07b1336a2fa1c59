"""Bluesky's accounts and search, through the atproto SDK."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import httpx
from atproto_client import Client, exceptions
from atproto_client.models.base import ParamsModelBase
from atproto_client.request import Request
from msgspec import Struct, ValidationError, convert

from moodline.errors import ServiceError
from moodline.post import Post
from moodline.sources.feed import Dropped, Feed, Item, Run, Withdrawn
from moodline.sources.networks import services
from moodline.sources.networks.paging import Fetched, Listing, read_listings
from moodline.sources.networks.services import Groups, PassingError, RefusedError, patiently
from moodline.sources.times import stated_time

BLUESKY = "bluesky"
HIDING_LABEL = "!no-unauthenticated"
_SIZES = range(1, 101)
_PROFILES_AT_ONCE = 25
_Result = TypeVar("_Result")


class Label(Struct):
    val: str = ""
    neg: bool = False


def hides(labels: list[Label]) -> bool:
    return any(label.val == HIDING_LABEL and not label.neg for label in labels)


class Profile(Struct):
    did: str
    handle: str = "handle.invalid"
    labels: list[Label] = []

    @property
    def name(self) -> str:
        return self.did if self.handle == "handle.invalid" else self.handle


class SelfLabels(Struct):
    values: list[Label] = []


class Record(Struct, rename="camel"):
    text: str = ""
    created_at: str | None = None
    langs: list[str] = []
    labels: SelfLabels | None = None

    @property
    def is_hidden(self) -> bool:
        return self.labels is not None and hides(self.labels.values)

    def post(self, uri: str, author: str, seen_at: object) -> Post:
        """A client may claim any time, but no post was written after Bluesky saw it."""
        time = min(filter(None, map(stated_time, (self.created_at, seen_at))), default=None)
        language = self.langs[0].partition("-")[0] if self.langs else None
        return Post(BLUESKY, uri, self.text, author, time, language=language)


class _PostView(Struct, rename="camel"):
    uri: str
    author: Profile
    record: Any
    indexed_at: str | None = None
    labels: list[Label] = []


class _Entry(Struct):
    post: _PostView
    reason: dict[str, Any] = {}


class _Reply(Struct):
    cursor: str | None = None
    feed: list[_Entry] = []
    posts: list[_PostView] = []
    follows: list[Profile] = []
    profiles: list[Profile] = []


class _Parameters(ParamsModelBase, extra="allow"):  # type: ignore[misc, call-arg]
    pass


class Api:
    """Replies are read by our own few fields, so that one odd post cannot spoil its page."""

    def __init__(self, run: Run, log_in: bool = False) -> None:
        url = services.address("MOODLINE_BLUESKY_URL", "https://public.api.bsky.app")
        if log_in:
            url = services.address("MOODLINE_BLUESKY_LOGIN_URL", "https://bsky.social")
        self._run, self._client = run, Client(url, Request(timeout=services.TIMEOUT_SECONDS))
        if log_in:
            patiently(self._log_in, run)

    def _log_in(self) -> None:
        login = os.environ["BLUESKY_HANDLE"].strip(" @"), services.secret("BLUESKY_APP_PASSWORD")
        try:
            _in_our_terms(partial(self._client.login, *login, fetch_bsky_profile=False))
        except RefusedError as error:
            raise ServiceError(f"{error} Check BLUESKY_HANDLE and BLUESKY_APP_PASSWORD.") from None

    def get(self, method: str, **parameters: Any) -> _Reply:
        ask = partial(self._client.invoke_query, f"app.bsky.{method}", _Parameters(**parameters))
        try:
            response = _in_our_terms(ask)
        except RefusedError as error:
            if "ExpiredToken" not in str(error):
                raise
            # The SDK renews a session by our clock, which may be behind.
            _in_our_terms(self._client._refresh_and_set_session)
            response = _in_our_terms(ask)
        try:
            return convert(response.content, _Reply)
        except ValidationError as error:
            raise ServiceError(f"Bluesky's reply has an unknown shape: {error}.") from None

    def profiles(self, dids: Sequence[str]) -> Iterator[Profile]:
        for at in range(0, len(dids), _PROFILES_AT_ONCE):
            ask = partial(self.get, "actor.getProfiles", actors=dids[at : at + _PROFILES_AT_ONCE])
            yield from patiently(ask, self._run).profiles

    def follows(self, actor: str) -> Iterator[Profile]:
        cursor, followed = None, set[str | None]()
        while cursor not in followed:
            followed.add(cursor)
            ask = partial(self.get, "graph.getFollows", actor=actor, limit=100, cursor=cursor)
            reply = patiently(ask, self._run)
            yield from reply.follows
            cursor = reply.cursor or None

    def listing(self, method: str, key: str, optional: bool = False, **asked: str) -> Listing:
        def fetch(onward: str | None, floor: str | None, size: int) -> Fetched:
            return _fetched(self.get(method, cursor=onward, limit=size, **asked), floor)

        return Listing(f"bluesky {key}", fetch, _SIZES, optional)

    def posts_of(self, actor: str, optional: bool = False) -> Listing:
        return self.listing("feed.getAuthorFeed", f"user {actor.lower()}", optional, actor=actor)


def _in_our_terms(call: Callable[[], _Result]) -> _Result:
    try:
        return call()
    except exceptions.RequestErrorBase as error:
        if error.response is None:
            raise PassingError(f"Cannot reach Bluesky ({type(error).__name__}).") from None
        reset, body = error.response.headers.get("ratelimit-reset", ""), error.response.content
        detail = ": ".join(filter(None, (getattr(body, part, "") for part in ("error", "message"))))
        status, reset = error.response.status_code, int(reset) if reset.isdecimal() else None
        raise services.failure("Bluesky", status, detail, reset) from None
    except httpx.HTTPError as error:
        raise PassingError(f"Cannot reach Bluesky ({type(error).__name__}).") from None
    except (exceptions.AtProtocolError, ValueError) as error:
        raise ServiceError(f"Bluesky's reply cannot be read ({type(error).__name__}).") from None


def _fetched(reply: _Reply, floor: str | None) -> Fetched:
    """Bluesky has no "newer than", so a page is cut where it meets the floor: a time and a URI."""
    entries = reply.feed or [_Entry(view) for view in reply.posts]
    hidden = {entry.post.author.name for entry in entries if hides(entry.post.author.labels)}
    items: list[Item] = []
    newest, onward = None, reply.cursor or None
    for entry in entries:
        view, reason = entry.post, str(entry.reason.get("$type"))
        try:
            record = convert(view.record, Record)
        except ValidationError:
            record = Record()
        post = record.post(view.uri, view.author.name, view.indexed_at)
        is_repost = reason.endswith("#reasonRepost")
        time = stated_time(entry.reason.get("indexedAt")) if is_repost else post.time
        if time and not reason.endswith("#reasonPin"):
            mark = f"{time.timestamp():017.6f} {view.uri}"
            if floor and (mark == floor or mark.split()[0] < floor.split()[0]):
                onward = None
                break
            newest = newest or mark
        is_hidden = post.author in hidden or hides(view.labels) or record.is_hidden
        items.append(Dropped.REPOST if is_repost else Dropped.PRIVATE if is_hidden else post)
    return Fetched([*items, *(Withdrawn(BLUESKY, n) for n in hidden)], len(items), newest, onward)


def listed_feed(kind: str, value: str, cap: int) -> Feed:
    """A user's posts, a search's, or those of the accounts that a user is following."""

    def read(run: Run) -> Groups:
        api = Api(run, log_in=kind == "search")
        if kind == "search":
            listings = [api.listing("feed.searchPosts", f"search {value}", q=value, sort="latest")]
        elif kind == "user":
            listings = [api.posts_of(value)]
        else:
            listings = [api.posts_of(one.did, optional=True) for one in api.follows(value)]
        return read_listings(listings, cap, run)

    return Feed(f"{value} on Bluesky", read)
