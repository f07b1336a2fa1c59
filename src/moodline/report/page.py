"""A collection's views as one page, which asks for nothing from anywhere."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

import moodline
from moodline.charts import ASSETS
from moodline.charts.style import FEW_POSTS, Spec, counted, signed
from moodline.charts.times import period
from moodline.engines.engine import Engine
from moodline.errors import InputError
from moodline.labels import NEUTRAL
from moodline.palette import colours_of, icon_of
from moodline.report import views
from moodline.report.samples import Samples, shown
from moodline.sources.times import zone_named
from moodline.store import Collection, Filter, Order
from moodline.store.marking import FIELD
from moodline.summaries.series import (
    during,
    in_words,
    label_counts,
    narrowed,
    whole_selector,
    with_label,
)
from moodline.summaries.topics import top_posts

_TEMPLATE = Path(__file__).parent / "template"
_FIELDS_TRIED, _FIELDS_SHOWN, _MOST_GROUPS = 20, 4, 12
_RATINGS = frozenset(map(str, range(11)))
_SHORTEST_DOCUMENT = 600
_ABOUT_PLACES = ("place_as_written", *views.SIZE_FIELDS)


def report_html(
    collection: Collection,
    where: Filter | None = None,
    *,
    title: str | None = None,
    engine: Engine | None = None,
    notes: Sequence[str] = (),
) -> str:
    """With an `engine`, a lone long text also gets its emotional arc. `notes` head the page."""
    where = where or Filter()
    info, distribution = collection.info(), views.distribution(collection, where)
    if not (tally := distribution.data).posts:
        matching = " that match" if info.posts else ""
        raise InputError(f"{info.name} has no posts{matching} to report on.")
    in_time, charts = _in_time(collection, where)
    groups = _groups(collection, where, info.fields)
    charts |= distribution.charts | groups | views.places(collection, where).charts
    document = collection.posts(where).posts[0].text if tally.posts == 1 else ""
    if engine and len(document) >= _SHORTEST_DOCUMENT:
        charts = views.document(moodline.analyze(document, engine=engine), engine).charts
    # The parser takes seconds to load, and a few posts share no opinion worth listing.
    felt = [posts for label, posts in label_counts(tally).items() if label != NEUTRAL]
    opinions = max(felt, default=0) >= FEW_POSTS
    topics = [] if "arc" in charts else views.topics(collection, where, opinions).data.topics

    samples, labels = Samples(collection, where), [*tally.emotions, *tally.sentiments]
    colours = colours_of(labels)
    for_script = {
        "charts": {name: samples.linked(spec) for name, spec in charts.items()},
        "looks": {label: [icon_of(label), colours[label]] for label in labels},
        "land": json.loads(_read(ASSETS / "land.json")) if "map" in charts else None,
        "document": document if "arc" in charts else None,
    }
    return _template().render(
        in_time,
        title=title or info.name,
        info=info,
        notes=notes,
        chosen=in_words(whole_selector(where)),
        tally=tally,
        counts=label_counts(tally),
        colours=colours,
        charts=charts,
        groups=list(groups),
        topics=topics,
        strongest=lambda label: top_posts(collection, narrowed(where, with_label(tally, label))),
        shown=partial(shown, zone=where.zone),
        samples=samples,
        data=for_script,
    )


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(
        counted=counted, icon=icon_of, signed=signed, percent="{:.0%}".format
    )
    script = _read(ASSETS / "vega.js", ASSETS / "chart.js", _TEMPLATE / "report.js")
    constants = {
        "style": _read(_TEMPLATE / "report.css", ASSETS / "chart.css"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "period": period,
        "few": FEW_POSTS,
        "version": moodline.__version__,
    }
    return environment.from_string(_read(_TEMPLATE / "report.html"), constants)


def _in_time(collection: Collection, where: Filter) -> tuple[dict[str, Any], dict[str, Spec]]:
    """The page's facts and charts that need times, where the posts have them."""
    counts = views.timeline(collection, where).data
    if len(counts.buckets) < 2:
        return {"span": None}, {}
    dated = narrowed(where, during(counts.buckets[0].since, counts.buckets[-1].until, where))
    ends = [
        collection.posts(dated, order, 1).posts[0].time for order in (Order.OLDEST, Order.NEWEST)
    ]
    since, last = (time.astimezone(zone_named(where.zone)) for time in ends if time)
    until = last.replace(second=0, microsecond=0) + timedelta(minutes=1)
    middle = counts.buckets[len(counts.buckets) // 2].since
    halves = replace(where, until=middle), replace(where, since=middle)
    names = period(since, middle), period(middle, until)
    moments, changes = views.moments(collection, where), views.changes(collection, where)
    charts = moments.charts | changes.charts | views.compare(collection, *halves, names).charts
    if until - since > timedelta(days=2):
        charts |= views.rhythm(collection, where).charts
    facts = {
        "span": period(since, until),
        "undated": counts.undated,
        "moments": moments.data.moments,
        "changes": changes.data.changes,
    }
    return facts, charts


def _groups(collection: Collection, where: Filter, fields: list[str]) -> dict[str, Spec]:
    """Charts of the columns that sort posts into a few kinds, and of the busiest authors."""
    charts: dict[str, Spec] = {}
    columns = [FIELD + name for name in fields if name not in _ABOUT_PLACES]
    for by in ("author", "language", *columns[:_FIELDS_TRIED]):
        view = views.groups(collection, by, where, limit=_MOST_GROUPS)
        solid = [group for group in view.data.groups if group.posts >= FEW_POSTS]
        is_number = all(group.value.replace(".", "").isdigit() for group in solid)
        is_rating = all(group.value in _RATINGS for group in solid)
        most = _MOST_GROUPS // 2 if is_number and not is_rating else _MOST_GROUPS
        if (
            len(solid) > 1
            and (view.data.total <= most or by == "author")
            and len(charts) < _FIELDS_SHOWN
        ):
            charts[f"By {by.removeprefix(FIELD)}"] = view.charts["groups"]
    return charts


def _read(*paths: Path) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths)
