"""Each view of posts once: its numbers and its charts, for the pages, the report and notebooks."""

import math
import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from moodline.analysis import Analysis
from moodline.charts import documents, maps, shares, times
from moodline.charts.style import Spec
from moodline.engines.engine import Engine
from moodline.report import buckets
from moodline.sources.posts.cities import INDIAN_CITIES, City
from moodline.sources.posts.places import degrees
from moodline.store import Collection, Filter
from moodline.summaries import groups as grouping
from moodline.summaries import places as placing
from moodline.summaries import timeline as timing
from moodline.summaries import topics as wording
from moodline.summaries.arc import Arc, arc
from moodline.summaries.changes import Change
from moodline.summaries.changes import changes as find_changes
from moodline.summaries.moments import Moment
from moodline.summaries.moments import moments as find_moments
from moodline.summaries.overview import Overview, overview
from moodline.summaries.series import in_group, whole_selector
from moodline.summaries.timeline import Step, Timeline

Data = TypeVar("Data")

_CITIES_LOOKED_UP = 100
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
SIZE_FIELDS = ("area_km2", "radius_km")
_SAME_POINT_DEGREES, _SAME_NAME_DEGREES = 0.02, 1


@dataclass(frozen=True)
class View(Generic[Data]):
    """A chart with nothing to draw is left out of `charts`."""

    data: Data
    charts: dict[str, Spec]


@dataclass(frozen=True)
class Moments:
    step: Step
    moments: list[Moment]


@dataclass(frozen=True)
class Changes:
    step: Step
    changes: list[Change]


def distribution(collection: Collection, where: Filter) -> View[Overview]:
    found, charts = overview(collection, where), {}
    if any(found.emotions.values()):
        charts["distribution"] = shares.distribution(found.emotions)
    if any(found.sentiments.values()):
        charts["sentiment"] = shares.distribution(found.sentiments, "sentiment")
    if any(found.relative.values()):
        charts["relative"] = shares.pie(found.relative, relative=True, tally=found)
        charts["absolute"] = shares.pie(found.absolute, relative=False, tally=found)
    return View(found, charts)


def timeline(collection: Collection, where: Filter, step: Step | None = None) -> View[Timeline]:
    where, counts = buckets.counted(collection, where, step)
    if not counts.buckets:
        return View(counts, {})
    drawn = buckets.drawable(collection, where, counts, step)
    charts = {"timeline": times.timeline(drawn, where), "swings": times.swings(drawn, where)}
    return View(counts if step else drawn, charts)


def moments(collection: Collection, where: Filter, step: Step | None = None) -> View[Moments]:
    """They are looked for in the finest buckets, even where those are too thin to draw."""
    where, counts = buckets.counted(collection, where, step)
    if not counts.buckets:
        return View(Moments(counts.step, []), {})
    found = find_moments(collection, where, counts)
    chart = times.timeline(buckets.drawable(collection, where, counts, step), where, found)
    return View(Moments(counts.step, found), {"timeline": chart})


def changes(collection: Collection, where: Filter, step: Step | None = None) -> View[Changes]:
    where, counts = buckets.counted(collection, where, step)
    if not counts.buckets:
        return View(Changes(counts.step, []), {})
    found = find_changes(buckets.daily(collection, where, counts), where)
    drawn = buckets.drawable(collection, where, counts, step)
    return View(Changes(drawn.step, found), {"swings": times.swings(drawn, where, found)})


def rhythm(collection: Collection, where: Filter) -> View[timing.Rhythm]:
    week = timing.rhythm(collection, where)
    return View(week, {"rhythm": times.rhythm(week)} if any(c.posts for c in week.cells) else {})


def places(collection: Collection, where: Filter) -> View[placing.Places]:
    found = placing.places(collection, where)
    cities = [place for place in found.places if None not in (place.latitude, place.longitude)]
    return View(found, {"map": maps.places(cities, _areas(collection, cities))} if cities else {})


def groups(
    collection: Collection, by: str, where: Filter, once_per_author: bool = False, limit: int = 12
) -> View[grouping.Groups]:
    found = grouping.groups(collection, by, where, once_per_author, limit)
    drawn = found.groups
    if len(drawn) == found.total:
        drawn = sorted(drawn, key=_place_on_a_scale)
    selectors = [in_group(by, group.value, where) for group in drawn]
    return View(found, {"groups": shares.groups(drawn, selectors)} if selectors else {})


def _place_on_a_scale(group: grouping.Group) -> float:
    """Ratings read best from low to high. Other groups keep their order, after any numbers."""
    return float(group.value) if _NUMBER.fullmatch(group.value) else math.inf


def compare(
    collection: Collection,
    first: Filter,
    second: Filter,
    names: tuple[str, str] = ("First", "Second"),
    once_per_author: bool = False,
) -> View[grouping.Comparison]:
    found = grouping.compare(collection, first, second, once_per_author)
    if not (found.first.posts and found.second.posts):
        return View(found, {})
    selectors = [whole_selector(first), whole_selector(second)]
    return View(found, {"comparison": shares.comparison(found, names, selectors)})


def topics(collection: Collection, where: Filter, opinions: bool = False) -> View[wording.Topics]:
    return View(wording.topics(collection, where, opinions), {})


def document(analysis: Analysis, engine: Engine) -> View[Arc]:
    found, charts = arc(analysis.text or "", engine), {}
    if analysis.shares and analysis.scores and any(analysis.shares.values()):
        charts["relative"] = shares.pie(analysis.shares, relative=True)
        charts["absolute"] = shares.pie(analysis.scores, relative=False)
    if sum(bool(part.emotion or part.sentiment) for part in found.parts) > 1:
        charts["arc"] = documents.arc(found, engine.labels)
    return View(found, charts)


def _is(city: placing.Place, known: City) -> bool:
    """Delhi is New Delhi, but Howrah, as near to Kolkata, is not that."""
    apart = math.dist((city.latitude or 0, city.longitude or 0), (known.latitude, known.longitude))
    return apart < (_SAME_NAME_DEGREES if known.name.endswith(city.name) else _SAME_POINT_DEGREES)


def _areas(collection: Collection, cities: list[placing.Place]) -> dict[str, float]:
    """From the posts' own area_km2 or radius_km, or else from our table of cities."""
    areas = {
        city.name: known.area_km2 for city in cities for known in INDIAN_CITIES if _is(city, known)
    }
    if set(SIZE_FIELDS) & set(collection.info().fields):
        for city in cities[:_CITIES_LOOKED_UP]:
            for post in collection.posts(Filter(place=city.name), limit=1).posts:
                area, radius = (degrees(post.fields.get(n), 10**6) or 0 for n in SIZE_FIELDS)
                if (stated := area or math.pi * radius**2) > 0:
                    areas[city.name] = stated
    return areas
