"""From a model's outputs to probabilities, labels and surety."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column, Grid
from moodline.engines import heads
from moodline.engines.model_folder import Calibration
from moodline.labels import NEUTRAL, SENTIMENTS

Numbers = NDArray[np.float64]

NO_EMOTION = -1
TOP_SURETY = 6
_FEELING_POWER = 3


def sigmoid(log_odds: Numbers) -> Numbers:
    chances: Numbers = np.tanh(log_odds * 0.5)
    chances += 1
    chances *= 0.5
    return chances


def softmax(log_odds: Numbers) -> Numbers:
    odds: Numbers = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def to_scores(outputs: Numbers, calibration: Calibration) -> Numbers:
    """Each head's outputs on the scale that users see, in the same layout."""
    outputs = outputs * calibration.scale + calibration.shift
    scores = sigmoid(outputs)
    scores[:, heads.SENTIMENT] = softmax(outputs[:, heads.SENTIMENT])
    negative, neutral, positive = scores[:, heads.SENTIMENT].T
    valence = (np.tanh(outputs[:, heads.VALENCE]) + positive - negative) / 2
    # Two heads give valence and sentiment; their signs must not disagree.
    lowest = np.where(positive > np.maximum(negative, neutral), 0, -1)
    highest = np.where(negative > np.maximum(positive, neutral), 0, 1)
    scores[:, heads.VALENCE] = valence.clip(lowest, highest)
    return scores


def combine(scores: Numbers, counts: Sequence[int]) -> Numbers:
    """A row a text, from `counts` rows of passages each.

    It is a mean in which a passage counts by how much feeling it holds. Plain passages then do
    not drown a feeling, and length alone adds none.
    """
    if len(scores) == len(counts):
        return scores
    weights = np.empty_like(scores)
    weights[:, heads.EMOTION] = scores[:, heads.EMOTION].max(axis=1, keepdims=True)
    weights[:, heads.INTENSITY] = scores[:, heads.EMOTION]
    weights[:, heads.FINE] = scores[:, heads.FINE].max(axis=1, keepdims=True)
    polar = 1 - scores[:, heads.SENTIMENT][:, 1]
    weights[:, heads.SENTIMENT], weights[:, heads.VALENCE] = polar[:, None], polar
    weights = weights**_FEELING_POWER + 1e-12
    starts = np.cumsum(counts) - counts
    return np.add.reduceat(scores * weights, starts) / np.add.reduceat(weights, starts)


def leading_emotion(emotion_scores: Numbers, present: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The column of each row's highest score among those present, or `NO_EMOTION`."""
    return np.where(present.any(axis=1), (emotion_scores * present).argmax(axis=1), NO_EMOTION)


def emotion_columns(
    labels: tuple[str, ...], scores: Numbers, present: NDArray[np.bool_]
) -> dict[str, Column]:
    """The fields that follow from each label's score, for engines of every kind."""
    names, counted = np.array([*labels, NEUTRAL], object), scores * present
    counts = present.sum(axis=1)
    ranks = np.argsort(-counted, axis=1, kind="stable")
    ranked = names[ranks[np.arange(len(labels)) < counts[:, None]]].tolist()
    shares = 100 * counted / counted.sum(axis=1, keepdims=True).clip(min=1e-9)
    return {
        "emotion": names[leading_emotion(scores, present)].tolist(),
        "emotions": [ranked[start:end] for start, end in pairwise([0, *counts.cumsum().tolist()])],
        "scores": Grid(labels, scores.copy()),
        "shares": Grid(labels, shares.round(2)),
    }


def sentiment_columns(chances: Numbers, valence: Numbers) -> dict[str, Column]:
    return {
        "sentiment": np.array(SENTIMENTS, object)[chances.argmax(axis=1)].tolist(),
        "sentiment_scores": Grid(SENTIMENTS, chances.copy()),
        "valence": (valence + 0.0).tolist(),  # Adding 0 turns -0.0 into 0.0.
    }


def surety_features(emotion_scores: Numbers, leading: NDArray[np.intp]) -> Numbers:
    """What the chance of being right is fitted on: the label, its score and its rivals'."""
    is_leading = np.arange(emotion_scores.shape[1]) == leading[:, None]
    own = (emotion_scores * is_leading).sum(axis=1).clip(1e-4, 1 - 1e-4)
    rivals = (emotion_scores * ~is_leading).clip(1e-4, 1 - 1e-4)
    any_rival = 1 - (1 - rivals).prod(axis=1)
    neutral = leading == NO_EMOTION
    return np.column_stack(
        [
            is_leading,
            neutral,
            neutral * np.log(any_rival / (1 - any_rival + 1e-9)),
            ~neutral * np.log(own / (1 - own)),
            ~neutral * any_rival,
        ]
    )


def surety(emotion_scores: Numbers, leading: NDArray[np.intp], calibration: Calibration) -> Numbers:
    features = surety_features(emotion_scores, leading)
    return TOP_SURETY * sigmoid((features * calibration.surety).sum(axis=1))
