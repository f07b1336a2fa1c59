"""Posts as version 2 of X's API writes them, which is also how twarc saves them."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert, field

from moodline.post import Post
from moodline.sources.feed import Deleted, Dropped, Item
from moodline.sources.times import stated_time

X = "x"
_RETWEET = re.compile(r"RT @\w+:")


class _User(Struct):
    id: str = ""
    username: str | None = None


class _Shape(Struct):
    coordinates: tuple[float, float] | None = None
    bbox: tuple[float, float, float, float] | None = None


class _Place(Struct):
    """A place, or a post's `geo`, into which `twarc2 flatten` merges its place."""

    id: str = ""
    place_id: str | None = None
    full_name: str | None = None
    coordinates: _Shape | None = None
    geo: _Shape | None = None


class _Note(Struct):
    text: str = ""


class _Reference(Struct):
    type: str = ""


class Tweet(Struct):
    """X's guides and its OpenAPI file differ on some names, so both are read."""

    id: str
    text: str = ""
    author_id: str | None = None
    author: _User | None = None
    created_at: str | None = None
    lang: str | None = None
    geo: _Place | None = None
    note_tweet: _Note | None = None
    note_post: _Note | None = None
    referenced_tweets: list[_Reference] = []
    referenced_posts: list[_Reference] = []
    edit_history_tweet_ids: list[str] = []


class _Includes(Struct):
    users: list[_User] = []
    places: list[_Place] = []


class _Meta(Struct):
    next_token: str | None = None


class Page(Struct):
    """A page of results, or one message of the stream."""

    data: list[Tweet] | Tweet = []
    includes: _Includes = field(default_factory=_Includes)
    meta: _Meta = field(default_factory=_Meta)

    @property
    def tweets(self) -> list[Tweet]:
        return self.data if isinstance(self.data, list) else [self.data]

    def items(self, author: str | None = None) -> Iterator[Item]:
        """`author` is for a page of one person's posts, which need not name them."""
        users = {user.id: user.username for user in self.includes.users}
        places = {place.id: place for place in self.includes.places}
        for tweet in self.tweets:
            references = tweet.referenced_tweets + tweet.referenced_posts
            if is_retweet(tweet.text) or any(one.type == "retweeted" for one in references):
                yield Dropped.REPOST
                continue
            versions = tweet.edit_history_tweet_ids
            if tweet.id in versions:
                earlier = versions[: versions.index(tweet.id)]
                yield from (Deleted(X, version) for version in earlier)
            note, geo = tweet.note_tweet or tweet.note_post, tweet.geo or _Place()
            place = places.get(geo.place_id or "", geo)
            latitude, longitude = _point(geo, place)
            name = tweet.author.username if tweet.author else users.get(tweet.author_id or "")
            yield Post(
                X,
                tweet.id,
                unescaped(note.text if note and note.text else tweet.text),
                name or author or tweet.author_id,
                stated_time(tweet.created_at),
                place.full_name,
                latitude,
                longitude,
                tweet.lang,
            )


def page_of(value: Any) -> Page:
    """Raises `msgspec.ValidationError` for a value of another shape."""
    is_one_post = isinstance(value, dict) and "id" in value and "data" not in value
    return convert({"data": value} if is_one_post else value, Page)


def is_retweet(text: str) -> bool:
    return _RETWEET.match(text) is not None


def unescaped(text: str) -> str:
    """X escapes only these three, so `html.unescape` would change what people wrote."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _point(geo: _Place, place: _Place) -> tuple[float, float] | tuple[None, None]:
    """The exact point, or else the middle of the place. X writes longitude first."""
    if geo.coordinates and geo.coordinates.coordinates:
        longitude, latitude = geo.coordinates.coordinates
    elif place.geo and place.geo.bbox:
        west, south, east, north = place.geo.bbox
        longitude, latitude = (
            (west + (east - west) % 360 / 2 + 180) % 360 - 180,
            (south + north) / 2,
        )
    else:
        return None, None
    if abs(latitude) <= 90 and abs(longitude) <= 180:
        return round(latitude, 6), round(longitude, 6)
    return None, None
