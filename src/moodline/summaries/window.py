"""An audience's feeling over its last seconds, from texts and from other tools' EmotionML."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.emotionml.reader import Descriptor, Emotion
from moodline.emotionml.vocabularies import OUR_EMOTION, VALENCE_NAMES
from moodline.engines.scoring import TOP_SURETY
from moodline.labels import NEUTRAL
from moodline.store import StoredPost

MOST_READINGS = 200_000
MODALITIES = ("text", "face", "voice", "gesture", "posture", "gaze", "biosignal", "other")
_PLEASANTNESS = {"happiness": 1, "sadness": -1, "fear": -1, "anger": -1, "disgust": -1}
# A reading's row. Valence and shares are kept multiplied by their confidences.
_TIME, _VOICE, _MODALITY, _VALENCE_WEIGHT, _VALENCE, _SHARES = range(6)
_VOICE_NUMBERS = 2**48  # A float holds these exactly, with room for the modality.


class Weighted(NamedTuple):
    value: float = 0
    confidence: float = 0


@dataclass(frozen=True, slots=True)
class Reading:
    """How one voice felt at one time. `shares` add up to 1, and count by `confidence`."""

    voice: str
    time: float
    modality: str
    valence: Weighted
    shares: Mapping[str, float] = field(default_factory=dict)
    confidence: float = 0


@dataclass(frozen=True)
class Mood:
    """`modalities` counts the voices heard through each. `messages` counts the texts."""

    voices: int
    messages: int
    valence: float | None
    emotion: str | None
    shares: dict[str, float]
    modalities: dict[str, int]


class Window:
    """A rolling average in which each participant is one voice, however much they say.

    A voice's readings are averaged within each modality, then across its modalities, then with
    the other voices. Confidence weighs at every step, and the number of readings at none.
    """

    def __init__(self, labels: Sequence[str], seconds: float) -> None:
        self.labels, self.seconds = labels, seconds
        self._rows = np.empty((0, _SHARES + len(self.labels)))
        self._arrived: list[list[float]] = []

    def add(self, readings: Iterable[Reading]) -> None:
        for one in readings:
            voice, (valence, weight) = hash(one.voice) % _VOICE_NUMBERS, one.valence
            row = [one.time, voice, MODALITIES.index(one.modality), weight, valence * weight]
            shares = (one.shares.get(label, 0) * one.confidence for label in self.labels)
            self._arrived.append([*row, *shares])

    def mood(self, now: float) -> Mood:
        """The average of the readings since `now - seconds`. Older ones are forgotten."""
        arrived, self._arrived = self._arrived, []
        rows = np.vstack([self._rows, arrived]) if arrived else self._rows
        rows = self._rows = rows[rows[:, _TIME] > now - self.seconds][-MOST_READINGS:]
        voices, modalities = rows[:, _VOICE].astype(np.int64), rows[:, _MODALITY].astype(np.int64)
        channels, channel_of = np.unique(voices * len(MODALITIES) + modalities, return_inverse=True)
        heard, voice_of = np.unique(channels // len(MODALITIES), return_inverse=True)

        def totals(columns: NDArray[np.float64], weights: NDArray[np.float64]) -> list[float]:
            """Over the readings that say anything of these columns."""
            says = weights > 0
            readings = np.bincount(channel_of, says)
            senses = np.bincount(voice_of, readings > 0)[voice_of]
            return list(map(float, (says / (readings * senses).clip(min=1)[channel_of]) @ columns))

        weight, valence = totals(rows[:, _VALENCE_WEIGHT:_SHARES], rows[:, _VALENCE_WEIGHT])
        sums = totals(rows[:, _SHARES:], rows[:, _SHARES:].sum(axis=1))
        total = sum(sums) or 1
        shares = {name: round(own / total, 4) for name, own in zip(self.labels, sums, strict=True)}
        felt = {label: share for label, share in shares.items() if share and label != NEUTRAL}
        used = np.bincount(channels % len(MODALITIES)).tolist()
        return Mood(
            len(heard),
            int((modalities == 0).sum()),
            round(valence / weight, 4) + 0.0 if weight else None,
            max(felt, key=felt.__getitem__, default=NEUTRAL if any(sums) else None),
            shares,
            {name: count for name, count in zip(MODALITIES, used, strict=False) if count},
        )


def text_reading(post: StoredPost, time: float) -> Reading:
    sure = 1 if post.surety is None else post.surety / TOP_SURETY
    valence = Weighted()
    if post.valence is not None:
        chances = post.sentiment_scores or {}
        valence = Weighted(post.valence, chances.get(post.sentiment or "", sure))
    shares = {label: share / 100 for label, share in (post.shares or {}).items() if share}
    leading = {post.emotion or post.sentiment or NEUTRAL: 1.0}
    return Reading(post.author or post.id, time, "text", valence, shares or leading, sure)


def emotionml_reading(
    emotion: Emotion, voice: str, time: float, labels: Sequence[str]
) -> Reading | None:
    """None if it gives no valence, and no category that is among `labels` or like one."""
    stated = [emotion.dimensions[name] for name in VALENCE_NAMES if name in emotion.dimensions]
    named = [
        (name if name in labels else OUR_EMOTION.get(name.lower(), name.lower()), _weighted(found))
        for name, found in emotion.categories.items()
    ]
    valence = _valence_of([(name, found) for name, found in named if name in _PLEASANTNESS])
    if stated:
        value, confidence = _weighted(stated[0])
        valence = Weighted(2 * value - 1, confidence)
    counted = [(name, found) for name, found in named if name in labels]
    if not (counted or valence.confidence):
        return None
    through = emotion.modalities[0] if emotion.modalities else "other"
    modality = through if through in MODALITIES else "other"
    return Reading(voice, time, modality, valence, *_shares_of(counted))


def _weighted(descriptor: Descriptor) -> Weighted:
    """What is not stated counts in full."""
    return Weighted(*(1 if scale is None else scale for scale in descriptor))


def _shares_of(categories: list[tuple[str, Weighted]]) -> tuple[dict[str, float], float]:
    """The shares, and the confidence of the category with the largest."""
    if not categories:
        return {}, 0
    pulls: dict[str, float] = {}
    for name, (value, confidence) in categories:
        pulls[name] = pulls.get(name, 0) + value * confidence
    leading = max((found for _, found in categories), key=lambda one: one.value * one.confidence)
    # Six faint expressions are mostly a neutral face.
    calm = max(0, 1 - sum(found.value for _, found in categories)) * leading.confidence
    pulls[NEUTRAL] = pulls.get(NEUTRAL, 0) + calm
    total = sum(pulls.values()) or 1
    return {name: pull / total for name, pull in pulls.items()}, leading.confidence


def _valence_of(categories: list[tuple[str, Weighted]]) -> Weighted:
    """For a tool that gives only categories: the pleasant ones less the unpleasant."""
    shares, confidence = _shares_of(categories)
    balance = sum(_PLEASANTNESS.get(name, 0) * share for name, share in shares.items())
    return Weighted(balance, confidence)
