"""Summaries of a collection, each with its charts as Vega-Lite specifications."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from moodline.report import views
from moodline.report.views import Changes, Moments, View
from moodline.summaries.authors import Authors, authors
from moodline.summaries.groups import Comparison, Groups
from moodline.summaries.overview import Overview
from moodline.summaries.places import Places
from moodline.summaries.timeline import Rhythm, Step, Timeline
from moodline.summaries.topics import Topics
from moodline.web.bodies import Body, Reply
from moodline.web.selection import Name, Selection, Side
from moodline.web.services import Named, router_for

router = router_for("Summaries", "/collections/{name}")
Selected = Annotated[Selection, Query()]
_MOST_GROUPS = 1000


class Stepping(Selection):
    step: Step | None = Field(None, description="Chosen to suit the posts, by default.")


Stepped = Annotated[Stepping, Query()]


@router.get("/distribution", response_model=View[Overview])
def distribution(collection: Named, query: Selected) -> Reply:
    """How many posts each emotion leads, with the relative and absolute scores."""
    return Reply(views.distribution(collection, query.filter(collection)))


@router.get("/timeline", response_model=View[Timeline])
def timeline(collection: Named, query: Stepped) -> Reply:
    """The distribution in each step of time."""
    return Reply(views.timeline(collection, query.filter(collection), query.step))


@router.get("/moments", response_model=View[Moments])
def moments(collection: Named, query: Stepped) -> Reply:
    """When an emotion jumped by more than chance, with the words and posts behind it."""
    return Reply(views.moments(collection, query.filter(collection), query.step))


@router.get("/changes", response_model=View[Changes])
def changes(collection: Named, query: Stepped) -> Reply:
    """Lasting changes from the usual mood."""
    return Reply(views.changes(collection, query.filter(collection), query.step))


@router.get("/rhythm", response_model=View[Rhythm])
def rhythm(collection: Named, query: Selected) -> Reply:
    """Mood by weekday and hour, in `zone`."""
    return Reply(views.rhythm(collection, query.filter(collection)))


@router.get("/places", response_model=View[Places])
def places(collection: Named, query: Selected) -> Reply:
    """The distribution in each place, and the map."""
    return Reply(views.places(collection, query.filter(collection)))


class Subjects(Selection):
    opinions: bool = Field(False, description="Also find entities and aspects, which is slower.")


@router.get("/topics", response_model=View[Topics])
def topics(collection: Named, query: Annotated[Subjects, Query()]) -> Reply:
    """What each emotion is about."""
    return Reply(views.topics(collection, query.filter(collection), query.opinions))


class Grouping(Selection):
    by: Name = Field(description="author, place, hour, weekday, day, month, a field's name…")
    once_per_author: bool = False
    limit: int = Field(12, ge=1, le=_MOST_GROUPS)


@router.get("/groups", response_model=View[Groups])
def groups(collection: Named, query: Annotated[Grouping, Query()]) -> Reply:
    """Each group's shares, with 95% intervals."""
    where = query.filter(collection)
    return Reply(views.groups(collection, query.by, where, query.once_per_author, query.limit))


class Recency(Selection):
    days: int = Field(7, ge=1, le=3660, description="How long counts as recent.")
    limit: int = Field(100, ge=1, le=_MOST_GROUPS)
    offset: int = Field(0, ge=0, lt=2**31)


@router.get("/friends", response_model=View[Authors])
def friends(collection: Named, query: Annotated[Recency, Query()]) -> Reply:
    """Each author's recent mood, against their own usual."""
    where = query.filter(collection)
    return Reply(View(authors(collection, where, query.days, query.limit, query.offset), {}))


class Sides(Body):
    first: Side
    second: Side
    names: tuple[Name, Name] = ("First", "Second")
    once_per_author: bool = False


@router.post("/compare", response_model=View[Comparison])
def compare(collection: Named, sides: Sides) -> Reply:
    """Two periods or groups, and the second less the first, with 95% intervals."""
    first, second = sides.first.filter(), sides.second.filter()
    return Reply(views.compare(collection, first, second, sides.names, sides.once_per_author))
