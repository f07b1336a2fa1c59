"""The chart of a document's emotional arc."""

from collections.abc import Sequence

from moodline.charts.style import (
    INK,
    Spec,
    as_given,
    chart,
    colour,
    layer,
    number,
    pickable,
    signed,
)
from moodline.labels import NEUTRAL
from moodline.summaries.arc import Arc

_THINNEST_BAR = 0.02
_GAP = 0.002


def arc(document: Arc, emotions: Sequence[str]) -> Spec:
    """A bar a part, up for positive and down for negative, in its emotion's colour.

    With no valence, a bar shows its emotion's strength. A datum has the part's `start` and `end`.
    """
    parts = [part for part in document.parts if part.emotion or part.sentiment]
    two_sided = all(part.valence is not None for part in parts)
    length, rows = document.parts[-1].end, list[Spec]()
    for part in parts:
        label = part.emotion or part.sentiment
        height = (part.valence or 0) if two_sided else part.strength
        left, right = part.start / length, part.end / length
        gap = min(_GAP, (right - left) / 4)
        rows.append(
            {"title": f"{label}, valence {signed(height)}" if two_sided else label}
            | {"detail": part.excerpt, "start": part.start, "end": part.end, "label": label}
            | {"from": left + gap, "to": right - gap, "middle": (left + right) / 2}
            | {"low": min(height, -_THINNEST_BAR * two_sided), "high": max(height, _THINNEST_BAR)}
            | {"height": height, "opacity": 0.45 if label == NEUTRAL else 1}
        )
    labels = list(dict.fromkeys(row["label"] for row in rows))
    places = {"values": [0, 0.5, 1], "labelExpr": "['start', 'middle', 'end'][2 * datum.value]"}
    x = number("from", axis=places, scale={"domain": [0, 1]})
    ends = "['negative', '', 'positive']" if two_sided else "['', 'none', 'strong']"
    y = number(
        "low",
        scale={"domain": [-1 * two_sided, 1]},
        axis={"values": [-1, 0, 1], "grid": True, "labelExpr": f"{ends}[datum.value + 1]"},
    )
    across = {"x": x, "x2": {"field": "to"}}
    bars = {"y": y, "y2": {"field": "high"}, "color": colour(labels, among=emotions)}
    trend = layer(
        {"type": "line", "interpolate": "basis", "color": INK, "opacity": 0.6, "strokeWidth": 1.5},
        x=number("middle"),
        y=number("trend"),
    )
    trend["transform"] = [
        {"window": [{"op": "mean", "field": "height", "as": "trend"}], "frame": [-1, 1]}
    ]
    return chart(
        [
            pickable(layer({"type": "rect", "color": INK, "opacity": 0.03}, **across)),
            layer(
                {"type": "rect", "cornerRadius": 2}, **across, **bars, opacity=as_given("opacity")
            ),
            trend,
        ],
        height=200,
        labels=labels,
        description="Emotion from the start of the text to its end",
        data={"values": rows},
    )
