"""A collection's posts: adding, finding, correcting and following them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Self
from uuid import uuid4

from fastapi import Path, Query, Response
from fastapi.sse import KEEPALIVE_COMMENT
from pydantic import Field, model_validator
from starlette.concurrency import run_in_threadpool

from moodline.collecting.pipeline import Counts, collect
from moodline.engines.engine import Engine
from moodline.errors import InputError, StoreError
from moodline.post import Post
from moodline.sources.feed import given_posts
from moodline.sources.posts.places import town_named
from moodline.store import Collection, Order, Page, StoredPost
from moodline.store.entries import LONGEST_ID
from moodline.web import events, limits
from moodline.web.bodies import Body, Reply
from moodline.web.palette import choices_of
from moodline.web.routes.analyze import check_lengths
from moodline.web.selection import Fields, Name, Selection
from moodline.web.services import Named, Shared, router_for

router = router_for("Posts", "/collections/{name}")
Number = Annotated[int, Path(ge=0, le=events.LARGEST_NUMBER)]
_SOURCE = "api"
_LARGEST_PAGE = 1000


class Paging(Selection):
    limit: int = Field(50, ge=1, le=_LARGEST_PAGE)
    offset: int = Field(0, ge=0, lt=2**31)


class Ordering(Paging):
    order: Order = Order.NEWEST


@router.get("/posts", response_model=Page)
def list_posts(collection: Named, query: Annotated[Ordering, Query()]) -> Reply:
    """A page of the matching posts, and how many match."""
    return Reply(collection.posts(query.filter(collection), query.order, query.limit, query.offset))


@router.get("/review", response_model=Page)
def review_queue(collection: Named, query: Annotated[Paging, Query()]) -> Reply:
    """The posts that nobody has corrected, the least sure first."""
    where = query.filter(collection)
    return Reply(collection.posts(where, Order.LEAST_SURE, query.limit, query.offset))


class NewPost(Body):
    text: str | None
    id: str | None = Field(
        None, max_length=LONGEST_ID, description="With one, sending the post again adds nothing."
    )
    author: Name | None = None
    time: datetime | None = Field(None, description="Now if absent; UTC if it has no offset.")
    place: Name | None = None
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)
    fields: Fields = Field({})
    emotion: Name | None = Field(None, description="The writer's own tag, kept as a correction.")

    @model_validator(mode="after")
    def _whole_coordinates(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("Give both latitude and longitude, or neither")
        if self.time and not 1000 <= self.time.year < 3000:
            raise ValueError("The time must be from the year 1000 to 2999")
        return self

    def post(self) -> Post:
        time = self.time if "time" in self.model_fields_set else datetime.now(UTC)
        time = time and (time if time.tzinfo else time.replace(tzinfo=UTC))
        place, point = self.place or None, (self.latitude, self.longitude)
        if place and self.latitude is None:
            place, point = town_named(place) or (place, point)
        renamed = {"place_as_written": self.place} if self.place and self.place != place else {}
        own = (self.id or uuid4().hex, self.text or "", self.author or None, time)
        return Post(_SOURCE, *own, place, *point, fields=self.fields | renamed)


class NewPosts(Body):
    posts: list[NewPost] = Field(max_length=limits.MOST_TEXTS, fail_fast=True)
    engine: Name | None = Field(None, description="That of the collection's posts, by default.")


@dataclass
class Added:
    """`counts` and `message` say what became of those that were not added."""

    added: int
    posts: list[StoredPost]
    counts: Counts
    message: str


@router.post("/posts", response_model=Added)
async def add_posts(name: str, new: NewPosts, services: Shared) -> Reply:
    """Analyse posts and store them, making the collection if need be."""
    check_lengths([one.text for one in new.posts])

    def add() -> Added:
        engine = services.engine_for(name, new.engine)
        posts = [one.post() for one in new.posts]
        given = reversed(list(zip(posts, new.posts, strict=True)))
        tags = {post.id: _tag(one.emotion, engine) for post, one in given}
        collection = services.store.create(name)
        before = collection.latest()
        counts = collect(given_posts(posts), collection, engine)
        stored = [
            collection.correct(post.number, **tags[post.id]) if tags[post.id] else post
            for post in _since(collection, before)
            if post.source == _SOURCE and post.id in tags
        ]
        return Added(counts.stored, stored, counts, f"{counts.sentence()}.")

    is_small = len(new.posts) == 1 and len(new.posts[0].text or "") <= limits.LONGEST_DRAFT
    return Reply(await (run_in_threadpool if is_small else services.large_work.run)(add))


def _tag(label: str | None, engine: Engine) -> dict[str, str]:
    """Checked before anything is stored, so that a refused request adds nothing."""
    choices = choices_of(engine.labels)
    if label is not None and label not in choices:
        raise InputError(f"{label[:60]!r} is not a label here. Choose {', '.join(choices)}.")
    return {"emotion" if engine.labels else "sentiment": label} if label else {}


def _since(collection: Collection, number: int) -> list[StoredPost]:
    posts, latest = list[StoredPost](), collection.latest()
    while number < latest and (more := collection.after(number)):
        posts += more
        number = more[-1].number
    return posts


@router.get("/posts/{number}", response_model=StoredPost)
def read_post(collection: Named, number: Number) -> Reply:
    return Reply(collection.post(number))


@router.delete("/posts/{number}", status_code=204)
def delete_post(collection: Named, number: Number) -> None:
    collection.remove_post(number)


class NewCorrection(Body):
    """With neither label, the correction is withdrawn."""

    emotion: Name | None = None
    sentiment: Name | None = None


@router.put("/posts/{number}/correction", response_model=StoredPost)
def correct_post(collection: Named, number: Number, correction: NewCorrection) -> Reply:
    """A person's label. Every summary then counts it, and no re-analysis overwrites it."""
    return Reply(collection.correct(number, correction.emotion, correction.sentiment))


@router.get("/events", response_class=Response, responses=events.STREAM)
def follow_posts(collection: Named, services: Shared, last: events.LastEvent = None) -> Response:
    """Server-sent `posts` events, `{"posts": [...]}`, as any process adds to the collection."""
    start = collection.latest() if last is None else last

    async def news(number: int) -> AsyncIterator[bytes]:
        quiet = 0
        with suppress(StoreError):  # The stream ends, and a client that resumes is told why.
            while not services.closing:
                if posts := await asyncio.to_thread(collection.after, number):
                    number = posts[-1].number
                    yield events.event("posts", {"posts": posts}, number)
                elif (quiet := quiet + 1) % events.QUIET_TICKS == 0:
                    yield KEEPALIVE_COMMENT
                await asyncio.sleep(events.TICK_SECONDS)

    return events.stream(news(start), start)
