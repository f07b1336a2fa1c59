"""One colour and one icon a label, the same wherever moodline shows it."""

from collections.abc import Iterable
from itertools import cycle

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {
    "happiness": "#e69f00",
    "sadness": "#0072b2",
    "fear": "#cc79a7",
    "anger": "#d55e00",
    "surprise": "#56b4e9",
    "disgust": "#009e73",
    "neutral": "#8a8a8a",
    "negative": "#d55e00",
    "positive": "#009e73",
}
ICONS = {
    "happiness": "😊",
    "sadness": "😢",
    "fear": "😨",
    "anger": "😠",
    "surprise": "😮",
    "disgust": "🤢",
    "neutral": "😐",
}
ICONS |= {"negative": "👎", "positive": "👍"}
OTHER_ICON = "🔹"
# Paul Tol's muted colours, for a user's own labels.
_OTHER_COLOURS = (
    "#332288", "#44aa99", "#ddcc77", "#cc6677", "#117733", "#88ccee", "#aa4499", "#999933",
    "#882255",
)  # fmt: skip


def colours_of(labels: Iterable[str]) -> dict[str, str]:
    """`COLOURS`, and a colour for each of a model's `labels` that is not among ours."""
    return COLOURS | dict(zip(sorted(set(labels) - COLOURS.keys()), cycle(_OTHER_COLOURS)))


def icon_of(label: str) -> str:
    return ICONS.get(label, OTHER_ICON)
