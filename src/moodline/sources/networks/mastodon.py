"""Mastodon, through Mastodon.py."""

import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from html.parser import HTMLParser
from typing import Any

import requests
from mastodon import Mastodon, MastodonError, StreamListener
from mastodon.errors import MastodonWarning

from moodline.errors import ServiceError
from moodline.post import Post
from moodline.sources.feed import Bookmark, Deleted, Dropped, Edited, Feed, Item, Run
from moodline.sources.networks import services
from moodline.sources.networks.paging import NOTHING_READ, Fetched, Listing, read_listings
from moodline.sources.networks.services import Groups, PassingError, RefusedError, patiently
from moodline.sources.networks.sessions import Session
from moodline.sources.times import stated_time

MASTODON = "mastodon"
_URL, _DEFAULT_URL = "MOODLINE_MASTODON_URL", "https://mastodon.social"
_SIZES = range(1, 41)
_FOLLOWED_AT_ONCE = 80
# A deletion names a post only by its id on the server that we read it from.
_LOCAL_ID = "mastodon_id"
_SILENT_SECONDS = 90

warnings.filterwarnings("ignore", category=MastodonWarning)


class _Server:
    def __init__(self, given: str | None) -> None:
        url = services.address(_URL, _DEFAULT_URL, given)
        # A token belongs to one server, and any other could use it there.
        is_own = os.environ.get(_URL) and url == services.address(_URL, _DEFAULT_URL)
        self.token = services.secret("MASTODON_ACCESS_TOKEN") if is_own else None
        self.host = url.split("/")[2]
        self.client = Mastodon(
            api_base_url=url,
            access_token=self.token,
            session=Session(self.host, self._explain),
            request_timeout=services.TIMEOUT_SECONDS,
        )

    def _explain(self, response: requests.Response, body: dict[str, Any]) -> ServiceError:
        status, reset = response.status_code, stated_time(response.headers.get("X-RateLimit-Reset"))
        detail = str(body.get("error", ""))
        error = services.failure(self.host, status, detail, reset.timestamp() if reset else None)
        if status in (401, 403, 422):
            advice = f"It needs a valid MASTODON_ACCESS_TOKEN, with {_URL} naming this server."
            return RefusedError(f"{error} {advice}", status)
        return error

    @contextmanager
    def in_our_terms(self) -> Iterator[None]:
        try:
            yield
        except MastodonError as error:
            if isinstance(error.__context__, ServiceError):
                raise error.__context__ from None
            raise PassingError(f"Cannot read from {self.host} ({type(error).__name__}).") from None

    def ask(self, method: str, *arguments: Any, **options: Any) -> Any:
        with self.in_our_terms():
            return getattr(self.client, method)(*arguments, **options)

    def account_id(self, name: str, run: Run) -> str:
        try:
            return str(patiently(partial(self.ask, "account_lookup", name), run)["id"])
        except RefusedError as error:
            if error.status == 404:
                raise ServiceError(f"{self.host} knows no account {name}.") from None
            raise

    def followed_ids(self, account: str, run: Run) -> Iterator[str]:
        """The library takes only `max_id` from a Link header, so it never leaves the server."""
        ask = partial(self.ask, "account_following", account, limit=_FOLLOWED_AT_ONCE)
        seen: set[str] = set()
        while (page := patiently(ask, run)) and (new := [a for a in page if a["id"] not in seen]):
            seen.update(one["id"] for one in new)
            yield from (str(one["id"]) for one in new)
            ask = partial(self.ask, "fetch_next", page)

    def listing(self, method: str, subject: str, optional: bool = False) -> Listing:
        def fetch(onward: str | None, floor: str | None, size: int) -> Fetched:
            page = self.ask(method, subject, max_id=onward, since_id=floor, limit=size)
            ids: list[str | None] = [str(status["id"]) for status in page] or [None]
            return Fetched(list(map(self.item, page)), len(page), ids[0], ids[-1])

        return Listing(f"mastodon {self.host} {method} {subject}", fetch, _SIZES, optional)

    def item(self, status: Any) -> Post | Dropped:
        if status.get("reblog"):
            return Dropped.REPOST
        if status.get("visibility") not in ("public", "unlisted", None):
            return Dropped.PRIVATE
        parts = (status.get("spoiler_text"), plain_text(status.get("content") or ""))
        name, made = status["account"]["acct"], status.get("created_at")
        return Post(
            MASTODON,
            str(status["uri"]),
            "\n\n".join(filter(None, parts)),
            name if "@" in name else f"{name}@{self.host}",
            stated_time(made.isoformat() if isinstance(made, datetime) else made),
            language=status.get("language") and str(status["language"]),
            fields={_LOCAL_ID: f"{self.host}/{status['id']}"},
        )


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append("\n" * (tag == "br"))

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(
            "\n\n" if re.fullmatch(r"p|pre|blockquote|h\d", tag) else "\n" * (tag == "li")
        )

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def plain_text(html: str) -> str:
    """Inline tags are joined with no space, since they split links and hashtags."""
    parser = _Text()
    parser.feed(html.replace("<![", "&lt;!["))  # The parser asserts on a malformed section.
    parser.close()
    return "".join(parser.parts).strip()


def listed_feed(kind: str, value: str, cap: int, given_server: str | None) -> Feed:
    """A hashtag's posts, a user's, or those of the accounts that a user is following."""
    server = _Server(given_server)

    def read(run: Run) -> Groups:
        if kind == "hashtag":
            listings = [server.listing("timeline_hashtag", value.lower())]
        elif kind == "user":
            listings = [server.listing("account_statuses", server.account_id(value, run))]
        else:
            followed = server.followed_ids(server.account_id(value, run), run)
            listings = [server.listing("account_statuses", one, True) for one in followed]
            if not listings:
                run.tell(f"{value} follows no one, or does not show whom.")
        for group in read_listings(listings, cap, run):
            if kind == "hashtag" and group == [Bookmark(listings[0].key, NOTHING_READ)]:
                run.tell(f"{server.host} has no post with #{value}, or has turned its feeds off.")
            yield group

    return Feed(f"{'#' * (kind == 'hashtag')}{value} on {server.host}", read)


def live_feed(words: str, cap: int | None, given_server: str | None) -> Feed:
    server = _Server(given_server)
    if not server.token:
        raise ServiceError(f"The token is sent only to the server that {_URL} names.")

    def read(run: Run) -> Groups:
        connect = partial(services.pushed, _Listener(server, words, run).listen, run)
        groups = services.reconnecting(connect, server.host, run)
        return services.capped(groups, cap, run.held(MASTODON))

    return Feed(f"{words or 'everything'} live on {server.host}", read, live=True)


class _Listener(StreamListener):  # type: ignore[misc]
    """One hashtag has a stream of its own. Other words are picked from the public stream."""

    def __init__(self, server: _Server, words: str, run: Run) -> None:
        self._server, self._run = server, run
        self._tag = words[1:] if re.fullmatch(r"#[^\s,#/?%.]+", words) else None
        self._is_wanted = services.any_of("" if self._tag else words)
        self._uris = {post.fields.get(_LOCAL_ID): post.id for post in run.held(MASTODON)}
        self._latest: str | None = None

    def listen(self, put: Callable[[list[Item]], None]) -> None:
        self._put = put
        stream = ("stream_hashtag", self._tag) if self._tag else ("stream_public",)
        self._server.ask(*stream, self, timeout=_SILENT_SECONDS)

    def handle_stream(self, response: requests.Response) -> None:
        """A stream cannot be resumed, so what a lost connection missed is fetched first."""
        self._put([])
        timeline = f"tag/{self._tag}" if self._tag else "public"
        while since := self._latest:
            missed = self._server.ask("timeline", timeline, min_id=since, limit=_SIZES[-1])
            for status in reversed(missed):
                self.on_update(status)
            if self._latest == since:
                break
        super().handle_stream(response)

    def handle_heartbeat(self) -> None:
        self._put([])

    def on_update(self, status: Any) -> None:
        item, self._latest = self._server.item(status), str(status["id"])
        if isinstance(item, Post):
            if not self._is_wanted(item.text):
                return
            self._uris[item.fields[_LOCAL_ID]] = item.id
        self._put([item])

    def on_status_update(self, status: Any) -> None:
        if isinstance(item := self._server.item(status), Post):
            self._put([Edited(item)])

    def on_delete(self, status_id: Any) -> None:
        if uri := self._uris.pop(f"{self._server.host}/{status_id}", None):
            self._put([Deleted(MASTODON, uri)])

    def on_unknown_event(self, name: str, unknown_event: Any = None) -> None:
        pass
