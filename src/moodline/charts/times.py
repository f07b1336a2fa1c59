"""Charts of mood over time."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from moodline.charts.style import (
    FEW_POSTS,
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
    signed,
    some_posts,
    stacked,
)
from moodline.palette import COLOURS
from moodline.store import Filter
from moodline.summaries.changes import Change
from moodline.summaries.groups import WEEKDAYS
from moodline.summaries.moments import Moment
from moodline.summaries.series import during, felt_counts, label_counts, with_label
from moodline.summaries.timeline import Bucket, Rhythm, Timeline

_DAY = timedelta(hours=23)  # The shortest that one can be.
_GAP = 0.07
_LANE_PIXELS, _LANE_FILLED = 66, 0.64
_TICK_LABEL = (
    "utcFormat(datum.value, utchours(datum.value) + utcminutes(datum.value) ? '%H:%M'"
    " : utcdate(datum.value) > 1 ? '%-d %b' : utcmonth(datum.value) ? '%-d %b' : '%Y')"
)


def period(start: datetime, end: datetime) -> str:
    """In words: "3 May 2026, 14:00–15:00", or "3 May – 9 May 2026"."""
    if end - start < _DAY:
        return f"{start.day} {start:%b %Y, %H:%M}–{end:%H:%M}"
    last = end - timedelta(microseconds=1)
    closing = f"{last.day} {last:%b %Y}"
    if last.date() == start.date():
        return closing
    return f"{start.day} {start:%b}{f' {start.year}' * (start.year != last.year)} – {closing}"


class _Clock:
    """The time axis. Vega knows only UTC and the browser's zone, so times are shifted to ours."""

    def __init__(self, timeline: Timeline) -> None:
        first, last = timeline.buckets[0], timeline.buckets[-1]
        self._shift = (last.since.utcoffset() or timedelta()).total_seconds()
        shifts = (
            first.since.utcoffset() != last.since.utcoffset() and last.until - last.since < _DAY
        )
        zone = f"{last.since:UTC%z}" if shifts else timeline.zone
        self.x = {
            "field": "from",
            "type": "temporal",
            "scale": {"type": "utc", "nice": False},
            "axis": {
                "title": f"{period(first.since, last.until)} · {zone}",
                "titlePadding": 8,
                "labelExpr": _TICK_LABEL,
                "labelSeparation": 8,
                "tickCount": {"expr": "max(3, width / 100)"},
            },
        }

    def at(self, time: datetime) -> int:
        return round(1000 * (time.timestamp() + self._shift))

    def span(self, start: datetime, end: datetime, gap: float = 0) -> Spec:
        left, right = self.at(start), self.at(end)
        margin = round(gap * (right - left))
        return {"from": left + margin, "to": right - margin}

    def bar(self, bucket: Bucket, label: str, where: Filter) -> Spec:
        selector = during(bucket.since, bucket.until, where) | with_label(bucket, label)
        posts, when = label_counts(bucket)[label], period(bucket.since, bucket.until)
        datum = some_posts(label, posts, bucket.posts, selector, when)
        return datum | self.span(bucket.since, bucket.until, _GAP)

    def layer(self, mark: Spec, rows: list[Spec], **encoding: Spec) -> Spec:
        return layer(mark, rows, x=self.x, x2={"field": "to"}, **encoding)


def timeline(counts: Timeline, where: Filter, moments: Sequence[Moment] = ()) -> Spec:
    """A stack of posts a bucket. Moments are shaded, and numbered from 1."""
    clock, labels = _Clock(counts), list(label_counts(counts.buckets[0]))
    rows = [
        clock.bar(bucket, label, where) | {"low": low, "high": high}
        for bucket in counts.buckets
        for label, low, high in stacked(label_counts(bucket))
    ]
    axis = {"grid": True, "tickCount": 4, "tickMinStep": 1, "format": "~s", "title": "posts"}
    bars = clock.layer(
        {"type": "rect"},
        rows,
        y=number("low", axis=axis, scale={"zero": True}),
        y2={"field": "high"},
        color=colour(labels),
        opacity=as_given("opacity"),
    )
    marks = [_moment(moment, place, clock) for place, moment in enumerate(moments, 1)]
    above = {"x": clock.x | {"field": "middle"}, "y": {"value": -13}}
    badge = {"type": "circle", "size": 380, "opacity": 1}
    figure = {"type": "text", "color": "black", "fontSize": 11, "fontWeight": 700}
    marked = [
        clock.layer({"type": "rect", "opacity": 0.16}, marks, color=colour(labels)),
        pickable(layer(badge, marks, **above, color=colour(labels)), "picks_moments"),
        layer(figure, marks, **above, text={"field": "place"}),
    ]
    return chart(
        [*marked * bool(marks), pickable(bars)],
        height=240,
        labels=labels,
        description="Posts over time, by emotion",
    )


def _moment(moment: Moment, place: int, clock: _Clock) -> Spec:
    when = period(moment.since, moment.until)
    row = some_posts(moment.label, moment.posts, moment.total, moment.filter, when)
    row["detail"] += f" · usually {moment.usual:.0%}"
    row |= clock.span(moment.since, moment.until)
    return row | {"place": place, "middle": (row["from"] + row["to"]) // 2}


def swings(counts: Timeline, where: Filter, changes: Sequence[Change] = ()) -> Spec:
    """A lane an emotion, all on one scale. A dashed line is its usual share of the posts."""
    clock, (totals, felt) = _Clock(counts), felt_counts(counts)
    floors = {label: len(felt) - 1 - lane for lane, label in enumerate(felt)}
    rows = [
        clock.bar(bucket, label, where)
        for label in felt
        for bucket in counts.buckets
        if label_counts(bucket)[label]
    ]
    # One post of one is 100%, and must not flatten the rest.
    solid = [row for row in rows if row["opacity"] == opacity(FEW_POSTS)]
    top = max((row["share"] for row in (solid if 2 * len(solid) > len(rows) else rows)), default=1)

    def height(label: str, share: float) -> float:
        return round(floors[label] + _LANE_FILLED * min(1, share / top), 4)

    for row in rows:
        row |= {"low": floors[row["label"]], "high": height(row["label"], row["share"])}
    start, end = counts.buckets[0].since, counts.buckets[-1].until
    lanes, levels = [], []
    for label, posts in felt.items():
        own = [change for change in changes if change.label == label]
        usual = own[0].before if own else posts.sum() / totals.sum()
        shares = [usual, *(change.after for change in own)]
        edges = [start, *(change.since for change in own), end]
        for share, left, right in zip(shares, edges, edges[1:], strict=False):
            levels.append(clock.span(left, right) | {"low": height(label, share)})
        figure = " → ".join(f"{share:.0%}" for share in shares)
        lanes.append(
            clock.span(start, end) | {"label": label, "low": floors[label], "figure": figure}
        )
    marks = [_change(change, clock) | {"low": floors[change.label] + 0.58} for change in changes]

    y = number("low", axis=None, scale={"domain": [0, len(felt)], "nice": False})
    tint = colour(felt, legend=False)
    heading = {"type": "text", "dy": -0.8 * _LANE_PIXELS}
    name = {"align": "left", "text": {"expr": "(icons[datum.label] || '') + datum.label"}}
    figures = {"align": "right", "opacity": 0.75, "text": {"expr": "datum.figure"}}
    bars = {"y": y, "y2": {"field": "high"}, "color": tint, "opacity": as_given("opacity")}
    flag = {"type": "point", "filled": True, "size": 170, "opacity": 1, "color": INK}
    flag |= {"shape": {"expr": "datum.rose ? 'triangle-up' : 'triangle-down'"}}
    return chart(
        [
            clock.layer({"type": "rule", "opacity": 0.15}, lanes, y=y),
            pickable(clock.layer({"type": "rect"}, rows, **bars)),
            clock.layer({"type": "rule", "opacity": 0.7, "strokeDash": [3, 3]}, levels, y=y),
            layer(heading | name, lanes, x={"value": 0}, y=y),
            layer(heading | figures, lanes, x={"value": "width"}, y=y),
            *[pickable(layer(flag, marks, x=clock.x, y=y), "picks_changes")] * bool(marks),
        ],
        height=_LANE_PIXELS * len(felt),
        labels=felt,
        description="Each emotion's share of the posts over time",
    )


def _change(change: Change, clock: _Clock) -> Spec:
    when = period(change.since, change.until)
    row = some_posts(change.label, change.posts, change.total, change.filter, when)
    row["detail"] += f" · a lasting change from {change.before:.0%}"
    return row | {"from": clock.at(change.since), "rose": change.after > change.before}


def rhythm(week: Rhythm) -> Spec:
    """A circle for each hour of the week: its size is the posts, its colour their valence."""
    cells = [cell for cell in week.cells if cell.posts]
    most = max(cell.posts for cell in cells)
    rows: list[Spec] = []
    for cell in cells:
        day = WEEKDAYS[cell.weekday]
        notes = [f"{cell.leading} leads"] * bool(cell.leading)
        notes += [f"valence {signed(cell.valence.value)}"] if cell.valence else []
        selector = {"weekday": cell.weekday, "hour": cell.hour}
        rows.append(
            all_posts(
                f"{day}s, {cell.hour:02}:00–{cell.hour + 1:02}:00", cell.posts, selector, *notes
            )
            | {"day": day[:3], "hour": cell.hour, "label": cell.leading}
            | {"valence": cell.valence and cell.valence.value, "size": cell.posts / most}
            | {"opacity": max(0.55, opacity(cell.posts))}
        )
    labels = list(label_counts(cells[0]))
    if all(cell.valence for cell in cells):
        valences = sorted(abs(row["valence"]) for row in rows)
        reach = max(0.25, round(valences[len(valences) * 4 // 5], 1))
        shades = [COLOURS["negative"], "#b4b4b4", COLOURS["positive"]]
        scale = {"domain": [-reach, 0, reach], "range": shades, "clamp": True, "interpolate": "lab"}
        key: Spec = {
            "labelExpr": "datum.value < 0 ? 'negative' : 'positive'",
            "values": [-reach, reach],
        }
        key |= {"gradientThickness": 8, "gradientLength": 160}
        tint = number("valence", scale=scale, legend=key)
    else:
        tint = colour(labels)
    hours = {"values": list(range(0, 24, 3)), "labelAngle": 0, "title": f"hour · {week.zone}"}
    circles = layer(
        {"type": "circle", "size": {"expr": "pow(min(width / 24, 28), 2) * max(datum.size, 0.1)"}},
        rows,
        x={"field": "hour", "type": "ordinal", "scale": {"domain": list(range(24))}, "axis": hours},
        y={"field": "day", "scale": {"domain": [day[:3] for day in WEEKDAYS]}},
        color=tint,
        opacity=as_given("opacity"),
    )
    return chart(
        [pickable(circles)], height=230, labels=labels, description="Mood by hour and weekday"
    )
