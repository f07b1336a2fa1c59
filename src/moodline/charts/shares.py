"""Charts of how posts and scores divide among the labels."""

from collections.abc import Mapping, Sequence

from moodline.charts.style import (
    INK,
    Spec,
    as_given,
    chart,
    colour,
    counted,
    layer,
    leading_to,
    number,
    opacity,
    pickable,
    rows_of,
    signed,
    some_posts,
    stacked,
)
from moodline.summaries.groups import Comparison, Group
from moodline.summaries.series import Selector, label_counts, with_label
from moodline.summaries.tally import Estimate, Tally

_ROW = 32
_PERCENT_AXIS = {"format": ".0%", "tickCount": 4, "grid": True}
_SMALLEST_LABELLED_SLICE = 0.04


def distribution(counts: Mapping[str, int], field: str = "emotion") -> Spec:
    """A bar a label. `field` is the filter's name for such a label."""
    total = sum(counts.values())
    rows = [
        some_posts(label, posts, total, {field: label})
        | {"figure": f"{posts / total:.0%} · {posts:,}"}
        for label, posts in counts.items()
    ]
    y = rows_of("label", list(counts))
    x = number("posts", axis=None, scale={"domain": [0, max(counts.values())], "nice": False})
    track = {"type": "bar", "cornerRadius": 4, "color": INK, "opacity": 0.05}
    figure = {"type": "text", "align": "left", "dx": 8, "opacity": 0.75}
    return chart(
        [
            pickable(layer(track, y=y, x={"value": 0}, x2={"value": "width"})),
            layer(
                {"type": "bar", "cornerRadius": 4},
                y=y,
                x=x,
                color=colour(counts, legend=False),
                opacity=as_given("opacity"),
            ),
            layer(figure, y=y, x={"value": "width"}, text={"field": "figure"}),
        ],
        height=_ROW * len(counts),
        labels=counts,
        description=f"Posts by {field}",
        data={"values": rows},
    )


def pie(scores: Mapping[str, float], *, relative: bool, tally: Tally | None = None) -> Spec:
    """Relative scores are percentages. With a `tally`, a slice leads to its emotion's posts."""
    total, rows = sum(scores.values()), []
    for place, (label, score) in enumerate(scores.items()):
        figure = f"{score:.0f}%" if relative else f"{score:,.{0 if score >= 10 else 2}f}"
        row: Spec = {"label": label, "score": score, "place": place, "title": label}
        row["figure"] = figure if score >= _SMALLEST_LABELLED_SLICE * total else ""
        row["detail"] = figure if relative else f"a score of {figure}"
        if tally:
            row |= leading_to(tally.emotions.get(label, 0), {"emotion": label})
            row["detail"] += f" · leads in {counted(row['posts'])}"
        if score > 0:
            rows.append(row)
    labels = [row["label"] for row in rows]
    angle = {"theta": number("score", stack=True), "order": number("place")}
    ring = {"type": "arc", "innerRadius": 48, "outerRadius": 80, "cornerRadius": 3}
    return chart(
        [
            pickable(layer(ring | {"padAngle": 0.02}, **angle, color=colour(labels, among=scores))),
            layer({"type": "text", "radius": 100}, **angle, text={"field": "figure"}),
        ],
        height=215,
        labels=labels,
        description=f"{'Relative' if relative else 'Absolute'} scores of each emotion",
        data={"values": rows},
    )


def groups(found: Sequence[Group], selectors: Sequence[Selector]) -> Spec:
    """A divided bar a group. `selectors` has the filter of each."""
    rows, sizes = [], []
    for group, selector in zip(found, selectors, strict=True):
        shares, below = _shares(group), 0.0
        for label, start, end in stacked(label_counts(group)):
            picked = selector | with_label(group, label)
            row = some_posts(label, end - start, group.posts, picked, group.value)
            row["detail"] += _interval(shares[label], group)
            above = below + shares[label].value
            rows.append(row | {"group": group.value, "from": below, "to": above})
            below = above
        sizes.append({"group": group.value, "figure": f"{group.posts:,}"})
    labels = list(label_counts(found[0]))
    y = rows_of("group", [group.value for group in found], labelExpr="datum.label")
    x = number("from", axis=_PERCENT_AXIS, scale={"domain": [0, 1]})
    bars = layer(
        {"type": "bar"},
        rows,
        y=y,
        x=x,
        x2={"field": "to"},
        color=colour(labels),
        opacity=as_given("opacity"),
    )
    size = {"type": "text", "align": "left", "dx": 8, "opacity": 0.75}
    return chart(
        [pickable(bars), layer(size, sizes, y=y, x={"value": "width"}, text={"field": "figure"})],
        height=_ROW * len(found),
        labels=labels,
        description="Each group's posts by emotion",
    )


def comparison(compared: Comparison, names: Sequence[str], selectors: Sequence[Selector]) -> Spec:
    """Each label's share on both sides, with its 95% interval, and the difference if clear."""
    sides = compared.first, compared.second
    names = names if names[0] != names[1] else (f"{names[0]} (1)", f"{names[1]} (2)")
    differences = compared.emotions or compared.sentiments
    rows = [
        (row := some_posts(label, label_counts(side)[label], side.posts, picked, name))
        | {"side": name, "share": share.value, "low": share.low, "high": share.high}
        | {"detail": row["detail"] + _interval(share, side), "opacity": opacity(side.posts)}
        for side, name, selector in zip(sides, names, selectors, strict=True)
        for label, share in _shares(side).items()
        for picked in [selector | with_label(side, label)]
    ]
    verdicts = [
        {"label": label, "figure": f"{signed(100 * change.value, 0)} pts" if clear else "unclear"}
        | {"opacity": 1 if clear else 0.6}
        for label, change in differences.items()
        for clear in [change.low > 0 or change.high < 0]
    ]
    labels = list(differences)
    y = rows_of("label", labels)
    shared = {
        "y": y,
        "yOffset": {"field": "side", "scale": {"domain": list(names)}},
        "color": colour(labels, legend=False),
        "opacity": as_given("opacity"),
    }
    shape = {
        "field": "side",
        "scale": {"domain": list(names), "range": ["diamond", "circle"]},
        "legend": {"symbolFillColor": INK, "labelLimit": 200, "direction": "vertical"},
    }
    interval = {"type": "rule", "strokeWidth": 2, "strokeCap": "round"}
    point = {"type": "point", "filled": True, "size": 120}
    verdict = {"type": "text", "align": "left", "dx": 10}
    return chart(
        [
            layer(interval, **shared, x=number("low", axis=_PERCENT_AXIS), x2={"field": "high"}),
            pickable(layer(point, **shared, x=number("share"), shape=shape)),
            layer(
                verdict,
                verdicts,
                y=y,
                x={"value": "width"},
                text={"field": "figure"},
                opacity=as_given("opacity"),
            ),
        ],
        height=(_ROW + 10) * len(labels),
        labels=labels,
        description=f"{names[0]} and {names[1]} compared",
        data={"values": rows},
    )


def _shares(group: Group) -> dict[str, Estimate]:
    return group.emotion_shares or group.sentiment_shares


def _interval(share: Estimate, group: Group) -> str:
    by_author = f" · {share.value:.0%} by author" if group.voices != group.posts else ""
    return f"{by_author} · likely {share.low:.0%} to {share.high:.0%}"
