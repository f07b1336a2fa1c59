"""A network's feed, from plain values. Its client library is imported only then."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from moodline.errors import InputError, ServiceError
from moodline.extras import needs_extra
from moodline.post import Post
from moodline.sources.feed import Edited, Feed, Item, Run
from moodline.sources.networks.services import StoppedError, without_secrets

if TYPE_CHECKING:
    from moodline.sources.posts.cities import City

KINDS = {
    "x": ("user", "search", "seeds", "near", "cities", "live"),
    "bluesky": ("user", "search", "following", "live"),
    "mastodon": ("user", "hashtag", "following", "live"),
    "twitch": ("live",),
    "irc": ("live",),
}
DEFAULT_CAP = 1000
LONGEST_VALUE = 1024
# These go into paths and commands, so each has a strict form. Profile links are accepted too.
_NAMES = {
    "x": (r"(?:https://(?:x|twitter)\.com/|@)?(\w{1,15})/?", "a user name"),
    "bluesky": (
        r"(?:https://bsky\.app/profile/|@)?([\w-]+[.:][\w.:%-]+)/?",
        "a handle: ann.bsky.social",
    ),
    "mastodon": (r"@?(\w[\w.-]*(?:@\w[\w.:-]*)?)", "an account: ann@mastodon.social"),
    "twitch": (r"(?:https://(?:www\.)?twitch\.tv/|#)?(\w{1,25})/?", "a channel"),
    "irc": (r"([^\s,:]{1,100})", "a channel"),
    "hashtag": (r"#?([^\s#/\\?%&.,]{1,100})", "a hashtag"),
}
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def missing_secrets(network: str, kind: str) -> list[str]:
    """The environment variables that a feed needs and that are not set."""
    needed = {
        ("bluesky", "search"): ["BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"],
        ("mastodon", "live"): ["MOODLINE_MASTODON_URL", "MASTODON_ACCESS_TOKEN"],
        ("irc", "live"): ["MOODLINE_IRC_URL"],
    }.get((network, kind), ["X_BEARER_TOKEN"] * (network == "x"))
    return [name for name in needed if not os.environ.get(name, "").strip()]


def network_feed(
    network: str,
    kind: str,
    value: str = "",
    cap: int | None = None,
    *,
    server: str | None = None,
    words: str = "",
    since: datetime | None = None,
    cities: "Sequence[City] | None" = None,
) -> Feed:
    """Values are checked here; nothing connects until the feed is read. No value picks a host.

    `server` is a Mastodon or IRC server. On X, `words` narrow a search by place, `since` searches
    the archive, and `cities` stand in for ours.
    """
    if kind not in KINDS.get(network, ()):
        choices = ", ".join(KINDS.get(network, KINDS))
        raise InputError(f"Cannot collect {kind!r} from {network!r}. Choose from {choices}.")
    if cap is not None and cap < 1:
        raise InputError(f"The cap must be at least 1, not {cap}.")
    value = _checked(network, kind, " ".join(value.split()))
    if (missing := missing_secrets(network, kind)) and not (network == "irc" and server):
        other_way = ", or --server" * (network == "irc")
        raise ServiceError(f"This needs {' and '.join(missing)} in the environment{other_way}.")
    with needs_extra("collect", f"Collecting from {network}"):
        if network == "x":
            feed = _x_feed(kind, value, cap, words, since, cities)
        else:
            feed = _free_feed(network, kind, value, cap, server)

    def read(run: Run) -> Iterator[list[Item]]:
        try:
            for group in feed.read(replace(run, tell=lambda news: run.tell(without_secrets(news)))):
                yield list(map(_mended, group))
        except StoppedError:
            return
        except ServiceError as error:
            raise ServiceError(without_secrets(str(error))) from None

    return replace(feed, read=read)


def _checked(network: str, kind: str, value: str) -> str:
    if len(value) > LONGEST_VALUE:
        raise InputError(f"The {kind}'s limit is {LONGEST_VALUE:,} characters.")
    if re.search("[\0-\x1f\ud800-\udfff]", value):
        raise InputError(f"{value[:60]!r} holds a character that is not text.")
    if kind in ("user", "following", "hashtag") or network in ("twitch", "irc"):
        form, what = _NAMES.get(kind) or _NAMES[network]
        if not (found := re.fullmatch(form, value, re.ASCII)):
            raise InputError(f"{value[:60]!r} is not {what}.")
        return found[1]
    if not value and (kind == "search" or (network, kind) == ("x", "live")):
        raise InputError("Give the words to look for.")
    return value


def _free_feed(network: str, kind: str, value: str, cap: int | None, server: str | None) -> Feed:
    if network == "bluesky":
        from moodline.sources.networks import bluesky, jetstream

        if kind == "live":
            return jetstream.live_feed(value, cap)
        return bluesky.listed_feed(kind, value, cap or DEFAULT_CAP)
    if network == "mastodon":
        from moodline.sources.networks import mastodon

        if kind == "live":
            return mastodon.live_feed(value, cap, server)
        return mastodon.listed_feed(kind, value, cap or DEFAULT_CAP, server)
    from moodline.sources.networks import chat

    return chat.irc_feed(value, cap, server) if network == "irc" else chat.twitch_feed(value, cap)


def _x_feed(
    kind: str,
    value: str,
    cap: int | None,
    words: str,
    since: datetime | None,
    cities: "Sequence[City] | None",
) -> Feed:
    from moodline.sources.networks import x, x_queries
    from moodline.sources.posts.cities import chosen_cities

    match kind:
        case "user":
            return x.user_feed(value, cap)
        case "live":
            return x.live_feed(value, cap)
        case "seeds":
            return x.search_feed("The seed words", x_queries.seed_queries(), cap, since)
        case "near":
            return x.search_feed(f"Near {value}", [x_queries.near_query(value, words)], cap, since)
        case "cities":
            queries = [x_queries.city_query(city, words) for city in cities or chosen_cities(value)]
            return x.search_feed("The cities", queries, cap, since)
    return x.search_feed(value, [x_queries.Query(x_queries.search_query(value))], cap, since)


def _mended(item: Item) -> Item:
    """JSON can carry half an emoji, which neither an engine nor a database can take."""
    if isinstance(item, Edited):
        return Edited(_whole(item.post))
    return _whole(item) if isinstance(item, Post) else item


def _whole(post: Post) -> Post:
    return replace(post, text=_HALF_CHARACTER.sub("\ufffd", post.text))
