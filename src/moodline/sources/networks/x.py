"""X, through Tweepy. X charges for each post, so nothing here runs without a cap."""

import json
import logging
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

import requests
import tweepy
from msgspec import ValidationError

from moodline.errors import InputError, ServiceError
from moodline.post import Post
from moodline.sources.feed import Feed, Item, Run
from moodline.sources.networks import services
from moodline.sources.networks.paging import Fetched, Listing, read_listings
from moodline.sources.networks.services import Groups, PassingError, RefusedError, patiently
from moodline.sources.networks.sessions import Session
from moodline.sources.networks.x_queries import Query, search_query
from moodline.sources.posts.x_posts import page_of

DEFAULT_CAP = 100
_DOLLARS_A_POST, _DOLLARS_A_USER = 0.005, 0.01
_TIMELINE_SIZES, _SEARCH_SIZES = range(5, 101), range(10, 101)
_LONGEST_QUERY, _LONGEST_RULE = 512, 1024
_RULE_TAG = "moodline"
_FIELDS = {
    "tweet_fields": "created_at,author_id,lang,geo,note_tweet,referenced_tweets",
    "place_fields": "full_name,country_code,geo",
    "expansions": "author_id,geo.place_id",
}
_ADVICE = {401: " Check X_BEARER_TOKEN.", 402: " The account may be out of credits."}
_ADVICE[403] = " The account's plan may not include this."

# Tweepy's debug log prints the token, and its stream logs errors that we report ourselves.
logging.getLogger("tweepy.client").setLevel(logging.WARNING)
logging.getLogger("tweepy.streaming").setLevel(logging.CRITICAL)


def user_feed(name: str, cap: int | None) -> Feed:
    client, cap = _client(tweepy.Client), _checked_cap(cap, _TIMELINE_SIZES.start)

    def read(run: Run) -> Groups:
        found = patiently(partial(_reply, client.get_user, username=name), run)
        if not isinstance(user := found.get("data"), dict) or "id" not in user:
            raise ServiceError(f"X has no user named {name}.")

        def fetch(onward: str | None, floor: str | None, size: int) -> Fetched:
            asked = _FIELDS | {"expansions": "geo.place_id", "exclude": "retweets"}
            paging = {"pagination_token": onward, "since_id": floor, "max_results": size}
            reply = _reply(client.get_users_tweets, id=user["id"], **asked, **paging)
            return _fetched(reply, user.get("username", name))

        yield from read_listings(
            [Listing(f"x user {user['id']}", fetch, _TIMELINE_SIZES)], cap, run
        )

    return Feed(f"@{name} on X", read, notes=[_price(cap, users=1)])


def search_feed(
    name: str, queries: Sequence[Query], cap: int | None, since: datetime | None
) -> Feed:
    """The last seven days, or with `since` the archive."""
    client, cap = _client(tweepy.Client), _checked_cap(cap, len(queries) * _SEARCH_SIZES.start)
    for query in queries:
        _check_length(query.text, _LONGEST_RULE if since else _LONGEST_QUERY)

    def fetch(run: Run, query: Query, onward: str | None, floor: str | None, size: int) -> Fetched:
        asked = {"query": query.text, "next_token": onward, "max_results": size, **_FIELDS}
        if since:
            run.stop.wait(4 * services.FIRST_WAIT["connection"])  # One request a second.
            start = None if floor else since
            reply = _reply(client.search_all_tweets, since_id=floor, start_time=start, **asked)
        else:
            try:
                reply = _reply(client.search_recent_tweets, since_id=floor, **asked)
            except RefusedError as error:
                if "since_id" not in str(error):
                    raise
                # X refuses a floor that is over seven days old. All that it has is newer.
                reply = _reply(client.search_recent_tweets, **asked)
        page = _fetched(reply)
        marked = [query.mark(item) if isinstance(item, Post) else item for item in page.items]
        return page._replace(items=marked)

    def read(run: Run) -> Groups:
        kind = f"x since {since:%F}" if since else "x search"
        listings = [
            Listing(f"{kind} {query.text}", partial(fetch, run, query), _SEARCH_SIZES)
            for query in queries
        ]
        return read_listings(listings, cap, run)

    return Feed(f"{name} on X", read, notes=[_price(cap, users=cap)])


def live_feed(words: str, cap: int | None) -> Feed:
    client, cap, rule = _client(tweepy.StreamingClient), _checked_cap(cap, 1), search_query(words)
    _check_length(rule, _LONGEST_RULE)

    def read(run: Run) -> Groups:
        return _Stream(client, rule, cap, run).groups()

    return Feed(f"{words} live on X", read, live=True, notes=[_price(cap, users=cap)])


class _CapReachedError(Exception):
    pass


class _Stream:
    """Rules stay on X, so those of a run that was killed are still there. Being let in shows
    that no other run is using them, since an app has one connection.
    """

    def __init__(self, client: Any, rule: str, cap: int, run: Run) -> None:
        self._client, self._rule, self._left, self._run = client, rule, cap, run

    def groups(self) -> Groups:
        rules = patiently(partial(_reply, self._client.get_rules), self._run).get("data") or []
        others = [one for one in rules if one["value"] != self._rule]
        if count := sum(one.get("tag") != _RULE_TAG for one in others):
            self._run.tell(f"Other rules set on X: {count}. Their posts count towards the cap.")
        found = next((one for one in rules if one not in others), None)
        own, is_in = found or self._added(), False
        connect = partial(services.pushed, partial(self._listen, own["id"]), self._run)
        try:
            for group in services.reconnecting(connect, "X", self._run):
                if not is_in:
                    is_in = True
                    self._delete_ours(others)
                yield group
        except _CapReachedError:
            return
        finally:
            self._delete_ours([own] if is_in or not found else [])

    def _added(self) -> dict[str, Any]:
        rule = tweepy.StreamRule(self._rule, _RULE_TAG)
        reply = patiently(partial(_reply, self._client.add_rules, add=rule), self._run)
        if not reply.get("data"):
            raise ServiceError(f"X refused the rule {self._rule!r}: {_detail(reply)}")
        return {"tag": _RULE_TAG, **reply["data"][0]}

    def _delete_ours(self, rules: list[dict[str, Any]]) -> None:
        if ids := [rule["id"] for rule in rules if rule.get("tag") == _RULE_TAG]:
            try:
                _reply(self._client.delete_rules, ids=ids)
            except ServiceError as error:
                self._run.tell(f"A rule stays on X until the next live run. {error}")

    def _listen(self, rule_id: str, put: Callable[[list[Item]], None]) -> None:
        def on_data(line: bytes) -> None:
            message = _reply(partial(json.loads, line))
            if "data" in message:
                matched = [one.get("id") for one in message.get("matching_rules", [])]
                put(_fetched(message).items if rule_id in matched or not matched else [])
                self._left -= 1  # A post that matches another rule is paid for too.
            if not self._left:
                raise _CapReachedError

        def on_exception(error: Exception) -> None:
            raise error

        stream = _client(tweepy.StreamingClient)
        stream.on_data, stream.on_exception = on_data, on_exception
        stream.on_connect = stream.on_keep_alive = lambda: put([])
        stream.on_closed = stream.on_connection_error = lambda *_: stream.disconnect()
        stream.filter(**_FIELDS)


def _client(kind: Any) -> Any:
    base = services.address("MOODLINE_X_URL", "https://api.x.com")
    client = kind(services.secret("X_BEARER_TOKEN"), return_type=dict)
    client.session = Session("X", _explain, lambda url: f"{base}/{url.split('/', 3)[3]}")
    return client


def _reply(call: Callable[..., Any], **asked: Any) -> dict[str, Any]:
    try:
        return dict(call(**asked))
    except (ValueError, TypeError):
        raise PassingError("X's reply is not JSON.", "server") from None


def _fetched(reply: dict[str, Any], author: str | None = None) -> Fetched:
    if "errors" in reply and "data" not in reply and "meta" not in reply:
        raise ServiceError(f"X gave no posts: {_detail(reply)}")
    try:
        page = page_of(reply)
    except ValidationError as error:
        raise ServiceError(f"X's reply has an unknown shape: {error}.") from None
    newest = max((tweet.id for tweet in page.tweets), key=lambda id: (len(id), id), default=None)
    return Fetched(list(page.items(author)), len(page.tweets), newest, page.meta.next_token)


def _explain(response: requests.Response, body: dict[str, Any]) -> ServiceError:
    if str(body.get("type")).endswith("usage-capped"):
        return ServiceError("X says that this account has used up its monthly cap of posts.")
    reset = response.headers.get("x-rate-limit-reset", "")
    status = response.status_code
    error = services.failure("X", status, _detail(body), int(reset) if reset.isdecimal() else None)
    return RefusedError(f"{error}{_ADVICE[status]}", status) if status in _ADVICE else error


def _detail(body: dict[str, Any]) -> str:
    first = (body.get("errors") or [body])[0]
    return str(next(filter(None, map(first.get, ("message", "detail", "details", "title"))), ""))


def _checked_cap(cap: int | None, least: int) -> int:
    if cap is not None and cap < least:
        raise InputError(f"X sends posts in pages, so this needs a cap of at least {least}.")
    return cap or max(DEFAULT_CAP, least)


def _check_length(query: str, most: int) -> None:
    if len(query) > most:
        raise InputError(f"The query comes to {len(query):,} characters; X's limit is {most:,}.")


def _price(cap: int, users: int) -> str:
    return (
        f"X charges by the post. The cap is {cap:,} posts: about ${cap * _DOLLARS_A_POST:,.2f}, "
        f"and up to ${users * _DOLLARS_A_USER:,.2f} for their authors' names."
    )
