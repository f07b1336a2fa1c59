"""Hits on emotion words, and the fields that follow from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from moodline.analyses import Column, Grid
from moodline.analysis import Evidence
from moodline.engines.scoring import Numbers, emotion_columns
from moodline.labels import EMOTIONS

# What a negated emotion becomes. The other three are just absent.
OPPOSITES = {"happiness": "sadness", "sadness": "happiness", "anger": "happiness"}
_COLUMNS = {emotion: column for column, emotion in enumerate(EMOTIONS)}


class Hit(Struct, gc=False):
    """A term's span and what it adds to an emotion's score. `strength` runs from 0 to 1."""

    start: int
    end: int
    emotion: str
    points: float
    strength: float
    detail: dict[str, Any]


def points_of(hits: Sequence[Sequence[Hit]]) -> Numbers:
    """Texts × emotions."""
    return _gathered(np.add, hits, [hit.points for own in hits for hit in own]).round(3)


def hit_columns(
    texts: Sequence[str], hits: Sequence[Sequence[Hit]], explain: bool
) -> dict[str, Column]:
    """An emotion's intensity is that of its strongest hit, so length alone adds none."""
    points = points_of(hits)
    strongest = _gathered(np.maximum, hits, [hit.strength for own in hits for hit in own])
    columns = emotion_columns(EMOTIONS, points, points > 0)
    columns["intensity"] = Grid(EMOTIONS, strongest.round(4))
    if explain:
        columns["evidence"] = list(map(_evidence, texts, hits))
    return columns


def _evidence(text: str, hits: Sequence[Hit]) -> list[Evidence]:
    return [
        Evidence(
            text[hit.start : hit.end],
            hit.start,
            hit.end,
            hit.emotion,
            float(hit.points),
            hit.detail,
        )
        for hit in sorted(hits, key=lambda hit: -hit.points)
    ]


def _gathered(join: np.ufunc, hits: Sequence[Sequence[Hit]], values: list[float]) -> Numbers:
    table = np.zeros((len(hits), len(EMOTIONS)))
    width = len(EMOTIONS)
    cells = [row * width + _COLUMNS[hit.emotion] for row, own in enumerate(hits) for hit in own]
    join.at(table.reshape(-1), np.array(cells, np.intp), values)
    return table
