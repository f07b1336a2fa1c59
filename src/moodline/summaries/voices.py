"""Shares and valence with their intervals, where a voice is a post, or else an author."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, Text, cast, column, func

from moodline.labels import SENTIMENTS
from moodline.store.schema import SCALE, marks
from moodline.store.selection import Mood, Selection
from moodline.summaries.tally import Estimate, Mean, Tally, proportion

_VALENCES = 2 * SCALE + 1


class Voices(NamedTuple):
    voices: int
    emotion_shares: dict[str, Estimate]
    sentiment_shares: dict[str, Estimate]
    valence: Estimate | None


def of_posts(tally: Tally) -> Voices:
    return Voices(tally.posts, _shares(tally.emotions), _shares(tally.sentiments), tally.valence)


def of_authors(
    selection: Selection, query: Select[Any], key: Any, mood: Any = marks.c.mood
) -> dict[Any, Voices]:
    """Each author's posts in a group are averaged, and then the authors are.

    A post with no author is a voice of its own. NumPy sorts posts by voice several times as
    quickly as a database, so each comes as one number that holds its voice and its valence.
    """
    voice = func.coalesce(marks.c.author, -marks.c.post)
    packed = func.aggregate_strings(cast(voice * _VALENCES + marks.c.valence + SCALE, Text), ",")
    runs = query.add_columns(key.label("bucket"), mood.label("feeling"), packed)
    rows = selection.connection.execute(
        runs.group_by(column("bucket"), column("feeling")).order_by(column("bucket"))
    )
    return {
        group: _averaged(
            [
                (selection.moods[at], np.fromstring(posts, np.int64, sep=","))
                for _, at, posts in own
            ],
            selection.labels,
        )
        for group, own in groupby(rows, itemgetter(0))
    }


def _averaged(runs: list[tuple[Mood, NDArray[np.int64]]], labels: list[str]) -> Voices:
    moods, packed = zip(*runs, strict=True)
    voices, valences = np.divmod(np.concatenate(packed), _VALENCES)
    heard, voice = np.unique(voices, return_inverse=True)
    run = np.repeat(range(len(runs)), list(map(len, packed)))

    def weights(field: str) -> NDArray[np.float64]:
        """Those of a voice's posts that have this field weigh 1 together."""
        has = np.array([bool(getattr(mood, field)) for mood in moods])[run]
        return np.asarray(has / np.bincount(voice, has).clip(1)[voice])

    def shares(field: str, names: Sequence[str]) -> dict[str, Estimate]:
        parts = dict.fromkeys(names, 0.0)
        for mood, part in zip(moods, np.bincount(run, weights(field)).tolist(), strict=True):
            if part:
                parts[getattr(mood, field)] += part
        return _shares(parts)

    valued = weights("has_valence")
    means = np.bincount(voice, valued * (valences - SCALE))
    valence = Mean(round(valued.sum()), float(means.sum()), float(means @ means)).estimate()
    return Voices(len(heard), shares("emotion", labels), shares("sentiment", SENTIMENTS), valence)


def _shares(parts: dict[str, Any]) -> dict[str, Estimate]:
    whole = sum(parts.values())
    return {label: proportion(part, whole) for label, part in parts.items() if whole}
