"""The look that all charts share, and the data behind a mark."""

from collections.abc import Iterable, Mapping
from typing import Any

from moodline.labels import NEUTRAL
from moodline.palette import colours_of, icon_of
from moodline.summaries.series import Selector

Spec = dict[str, Any]

FEW_POSTS = 10
# The page's own text colour, so that one spec serves light and dark.
INK = "currentColor"
_FAINT = 0.35
_SAID = {"expr": "datum.title + ': ' + datum.detail"}
_LABEL_WITH_ICON = "(icons[datum.label] || '') + datum.label"
_WORDS = {
    "labelColor": INK,
    "labelOpacity": 0.75,
    "labelFontSize": 12,
    "titleColor": INK,
    "titleOpacity": 0.7,
    "titleFontSize": 11,
    "titleFontWeight": 400,
}
_CONFIG = {
    "view": {"stroke": None},
    "axis": {
        **_WORDS,
        "title": None,
        "domain": False,
        "ticks": False,
        "grid": False,
        "gridColor": INK,
        "gridOpacity": 0.1,
        "labelPadding": 8,
    },
    "legend": {
        **_WORDS,
        "title": None,
        "orient": "bottom",
        "symbolType": "circle",
        "symbolOpacity": 1,
        "symbolStrokeWidth": 0,
        "columnPadding": 12,
        "rowPadding": 5,
        "labelLimit": 110,
        "offset": 14,
    },
    "text": {"color": INK, "fontSize": 12, "aria": False},
    "rule": {"color": INK, "aria": False},
}


def chart(
    layers: list[Spec], *, height: int, labels: Iterable[str], description: str, **more: Any
) -> Spec:
    icons = {label: f"{icon_of(label)} " for label in labels}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "description": description,
        "width": "container",
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "background": "transparent",
        "config": _CONFIG,
        "layer": layers,
        **more,
        "params": [
            {"name": "icons", "value": icons},
            {"name": "outerWidth", "value": 320},
            *more.get("params", ()),
        ],
    }


def layer(mark: Spec, rows: list[Spec] | None = None, /, **encoding: Any) -> Spec:
    """Without `rows`, a layer draws those of its chart."""
    data = {} if rows is None else {"data": {"values": rows}}
    return {"mark": {"aria": False, **mark}, "encoding": encoding, **data}


def pickable(drawn: Spec, name: str = "picks") -> Spec:
    """A layer whose marks have tooltips, and take clicks and keys. Its name starts "picks"."""
    answering = {"tooltip": _SAID, "description": _SAID, "aria": True}
    return drawn | {"name": name, "mark": drawn["mark"] | answering}


def number(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", **more}


def as_given(field: str) -> Spec:
    return number(field, scale=None)


def rows_of(field: str, order: list[str], **axis: Any) -> Spec:
    return {
        "field": field,
        "type": "nominal",
        "scale": {"domain": order, "paddingInner": 0.3, "paddingOuter": 0.1},
        "axis": {"labelLimit": 110, "labelOpacity": 1, "labelExpr": _LABEL_WITH_ICON, **axis},
    }


def colour(labels: Iterable[str], *, among: Iterable[str] = (), legend: bool = True) -> Spec:
    """A model's own labels get their colours by rank, so a chart of only some names the rest."""
    names = list(labels)
    colours = colours_of([*names, *among])
    # `width` shrinks once the axes are measured, too late for the legend's height to follow.
    one_row = 70 + sum(44 + 6 * len(name) for name in names)
    columns = f"outerWidth > {one_row} ? 0 : max(2, floor((outerWidth - 110) / 108))"
    key = {"labelExpr": _LABEL_WITH_ICON, "columns": {"expr": columns}}
    return {
        "field": "label",
        "type": "nominal",
        "scale": {"domain": names, "range": [colours[name] for name in names]},
        "legend": key if legend else None,
    }


def counted(posts: int) -> str:
    return f"{posts:,} post{'s' * (posts != 1)}"


def signed(value: float, places: int = 2) -> str:
    return f"{value:+z.{places}f}".replace("-", "−")


def opacity(total: int, label: str | None = None) -> float:
    """A mark that rests on few posts is faint. Neutral stands back from the emotions."""
    return round((_FAINT if total < FEW_POSTS else 1) * (0.45 if label == NEUTRAL else 1), 2)


def leading_to(posts: int, selector: Selector) -> Spec:
    """With no posts there is no filter, since it might undo a condition of the chart's own."""
    return {"posts": posts, "filter": selector} if posts else {"posts": 0}


def all_posts(title: str, posts: int, selector: Selector, *notes: str) -> Spec:
    """The datum of a mark that stands for all of a group's posts."""
    detail = " · ".join([counted(posts), *notes, *_caution(posts)])
    return {"title": title, "detail": detail, **leading_to(posts, selector)}


def some_posts(label: str, posts: int, total: int, selector: Selector, among: str = "") -> Spec:
    """The datum of a mark that stands for one label's part of a group's posts."""
    share = posts / (total or 1)
    return {
        "title": ", ".join(filter(None, (label, among))),
        "detail": " · ".join([f"{posts:,} of {counted(total)} ({share:.0%})", *_caution(total)]),
        **leading_to(posts, selector),
        "label": label,
        "share": round(share, 4),
        "opacity": opacity(total, label),
    }


def stacked(counts: Mapping[str, int]) -> Iterable[tuple[str, int, int]]:
    """Each label that has posts, with where its part of a stack starts and ends."""
    below = 0
    for label, posts in counts.items():
        if posts:
            yield label, below, (below := below + posts)


def _caution(total: int) -> list[str]:
    return ["too few to be sure"] * (total < FEW_POSTS)
