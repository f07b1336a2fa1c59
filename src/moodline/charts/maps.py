"""The map: a circle a city, on coastlines with no borders."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from moodline.charts.style import (
    INK,
    Spec,
    all_posts,
    as_given,
    chart,
    colour,
    layer,
    number,
    opacity,
    pickable,
)
from moodline.summaries.places import Place
from moodline.summaries.series import label_counts

_EARTH_KM = 6371
_FURTHEST_LATITUDE = 80
_NARROWEST_VIEW = math.radians(8)
_MARGIN = 1.5
_FRAMED_SHARE = 0.85
_SMALLEST, _LARGEST, _PIXELS_A_KM2 = 150, 2400, 1.1
_ALWAYS_FRAMED, _NAMED = 12, 40


def places(cities: Sequence[Place], areas: Mapping[str, float]) -> Spec:
    """Each circle has its leading emotion's colour. `areas` are in km², by name.

    From afar, a circle's size is in proportion to its city's area. Close up it is the area itself.
    """
    rows = [_circle(city, areas.get(city.name)) for city in cities]
    xs, ys = zip(*((row["x"], row["y"]) for row in _framed(rows)), strict=True)
    left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
    wide, high = (_MARGIN * max(span, _NARROWEST_VIEW) for span in (right - left, top - bottom))
    centre = [(left + right) / 2, math.atan(math.sinh((bottom + top) / 2))]
    frame = {"centre": list(map(math.degrees, centre)), "wide": wide, "high": high}
    scale = "zoom * min(width / frame.wide, height / frame.high)"
    projection = {
        "type": "mercator",
        "center": {"expr": "frame.centre"},
        "scale": {"expr": scale},
        "translate": {"expr": "[width / 2 + pan[0], height / 2 + pan[1]]"},
        "clipExtent": {"expr": "[[-4, -4], [width + 4, height + 4]]"},
    }
    land = layer(
        {"type": "geoshape", "clip": True, "fill": INK, "fillOpacity": 0.07}
        | {"stroke": INK, "strokeOpacity": 0.3, "strokeWidth": 0.6}
    )
    land["data"] = {"name": "land", "format": {"type": "topojson", "feature": "land"}}
    labels = [name for name in label_counts(cities[0]) if any(c.leading == name for c in cities)]
    where = {"longitude": number("longitude"), "latitude": number("latitude")}
    size = f"max(datum.size * clamp({scale} / 900, 0.35, 1), datum.area * pow({scale}, 2))"
    circle = {"type": "circle", "clip": True, "size": {"expr": size}}
    name = {"type": "text", "clip": True, "fontSize": 11, "align": "left"}
    name |= {"dx": {"expr": f"sqrt({size}) / 2 + 3"}}
    name |= {"opacity": {"expr": f"datum.room * {scale} > 45 ? 0.8 : 0"}}
    # Faint circles lie beneath the rest, and large ones beneath small ones.
    circles = sorted(rows, key=lambda row: (row["opacity"], -row["size"], row["posts"]))
    tinted = {
        "color": colour(labels, among=label_counts(cities[0])),
        "opacity": as_given("opacity"),
    }
    signals = {"frame": frame, "zoom": 1, "pan": [0, 0]}
    return chart(
        [
            land,
            pickable(layer(circle, circles, **where, **tinted)),
            layer(name, _with_room(rows[:_NAMED]), **where, text={"field": "title"}),
        ],
        height=440,
        labels=labels,
        description="A map of the leading emotion in each city",
        projection=projection,
        params=[{"name": name, "value": value} for name, value in signals.items()],
    )


def _circle(city: Place, area: float | None) -> Spec:
    latitude = max(-_FURTHEST_LATITUDE, min(city.latitude or 0, _FURTHEST_LATITUDE))
    notes = [f"{city.leading} leads", f"{area:,.0f} km²" if area else "area unknown"]
    stretch = 1 / math.cos(math.radians(latitude))
    return all_posts(city.name, city.posts, {"place": city.name}, *notes) | {
        "label": city.leading,
        "counts": label_counts(city),
        "latitude": latitude,
        "longitude": city.longitude,
        "x": math.radians(city.longitude or 0),
        "y": math.asinh(math.tan(math.radians(latitude))),
        "size": max(_SMALLEST, min((area or 0) * _PIXELS_A_KM2, _LARGEST)),
        # Vega's size is that of the square round a circle.
        "area": 4 / math.pi * (area or 0) * (stretch / _EARTH_KM) ** 2,
        "opacity": 0.85 * opacity(city.posts),
    }


def _framed(rows: list[Spec]) -> list[Spec]:
    """The map opens on where most posts are, so a few far-off ones do not shrink that to a dot."""
    remaining, framed = _FRAMED_SHARE * sum(row["posts"] for row in rows), []
    busiest = rows[0]["x"], rows[0]["y"]
    for row in sorted(rows, key=lambda row: math.dist((row["x"], row["y"]), busiest)):
        if remaining > 0 or len(rows) <= _ALWAYS_FRAMED:
            framed.append(row)
            remaining -= row["posts"]
    return framed


def _with_room(rows: list[Spec]) -> list[Spec]:
    """A name shows once it is clear of busier cities' names, which are wide and low."""
    return [
        row | {"room": min(map(partial(_apart, row), rows[:at]), default=math.tau)}
        for at, row in enumerate(rows)
    ]


def _apart(one: Spec, other: Spec) -> float:
    return math.hypot(0.75 * (one["x"] - other["x"]), 3 * (one["y"] - other["y"]))
