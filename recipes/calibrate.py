"""Fitting probabilities, thresholds and surety, on dev splits alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from moodline.engines import heads, scoring
from moodline.engines.model_folder import Calibration
from moodline.engines.scoring import Numbers
from moodline.learning.metrics import Marks, label_scores

EMOTION_SETS = ("posts", "goemotions", "emoevent", "crowd-envent")
_SINGLE_LABEL_SETS = ("emoevent", "crowd-envent")
SENTIMENT_SETS = ("posts", "tweeteval-sentiment", "semeval2013", "dynasent")
# Leaning this far to neutral saves false alarms, and costs no macro recall on dev data.
_SENTIMENT_ODDS = (1, 1.25, 1)
_THRESHOLDS = np.arange(0.1, 0.71, 0.01)


class DevSet(NamedTuple):
    """A model's outputs on a dev split, beside the targets and whether each is known."""

    outputs: Numbers
    target: Numbers
    known: Marks


def calibrate(dev: dict[str, DevSet]) -> Calibration:
    """Every set counts equally, whatever its size."""
    emotion_sets = [
        _unchosen_unknown(dev[name]) if name in _SINGLE_LABEL_SETS else dev[name]
        for name in EMOTION_SETS
    ]
    scale, shift = np.ones(heads.WIDTH), np.zeros(heads.WIDTH)
    for head, sets in ((heads.EMOTION, emotion_sets), (heads.FINE, [dev["goemotions"]])):
        for column in range(head.start, head.stop):
            scale[column], shift[column] = _platt(sets, column)
    scale[heads.SENTIMENT], shift[heads.SENTIMENT] = _sentiment([dev[n] for n in SENTIMENT_SETS])
    calibration = Calibration(scale.round(4).tolist(), shift.round(4).tolist(), [], [], [])

    def scored(one: DevSet) -> DevSet:
        return one._replace(outputs=scoring.to_scores(one.outputs, calibration))

    calibration.thresholds = _emotion_thresholds(list(map(scored, emotion_sets)))
    calibration.fine_thresholds = _fine_thresholds(scored(dev["goemotions"]))
    calibration.surety = _surety([scored(dev[n]) for n in EMOTION_SETS], calibration.thresholds)
    return calibration


def _unchosen_unknown(one: DevSet) -> DevSet:
    """Where labellers could choose only one emotion, a second one is not known to be absent."""
    chosen, known = one.target[:, heads.EMOTION] > 0, one.known.copy()
    known[:, heads.EMOTION] &= chosen | ~chosen.any(axis=1, keepdims=True)
    return one._replace(known=known)


def _logistic(sets: Sequence[tuple[Numbers, Marks]], intercept: bool) -> LogisticRegression:
    features, truths = (np.concatenate(part) for part in zip(*sets, strict=True))
    weights = np.concatenate([np.full(len(true), 1000 / len(true)) for _, true in sets])
    return LogisticRegression(C=10, fit_intercept=intercept).fit(features, truths, weights)


def _platt(sets: Sequence[DevSet], column: int) -> tuple[float, float]:
    known = [
        (
            one.outputs[one.known[:, column]][:, [column]],
            one.target[one.known[:, column], column] > 0,
        )
        for one in sets
    ]
    fitted = _logistic(known, intercept=True)
    return fitted.coef_[0, 0], fitted.intercept_[0]


def _sentiment(sets: Sequence[DevSet]) -> tuple[float, Numbers]:
    """One temperature and a shift a class, whatever each set's share of the classes."""

    def surprise(settings: Numbers) -> float:
        total = 0.0
        for one in sets:
            true = one.target[:, heads.SENTIMENT].argmax(axis=1)
            chances = log_softmax(one.outputs[:, heads.SENTIMENT] * settings[0] + settings[1:], 1)
            total -= np.dot(_SENTIMENT_ODDS, [chances[true == at, at].mean() for at in range(3)])
        return total

    best = minimize(surprise, np.array([1.0, 0, 0, 0])).x
    return best[0], best[1:]


def emotion_f1(one: DevSet, thresholds: Numbers) -> tuple[float, float]:
    """Macro-F1 of all the emotions present, and of the leading one alone."""
    scores, known = one.outputs[:, heads.EMOTION], one.known[:, heads.EMOTION]
    true, present = one.target[:, heads.EMOTION] > 0, scores >= thresholds
    leading = np.arange(len(thresholds)) == scoring.leading_emotion(scores, present)[:, None]
    of_all, of_leading = (
        label_scores(true, given & known)[2].mean() for given in (present, leading)
    )
    return of_all, of_leading


def _emotion_thresholds(sets: Sequence[DevSet]) -> list[float]:
    """Each emotion's F1 curve is smoothed first, since rare emotions make it jagged."""
    thresholds = np.full(heads.EMOTION.stop, 0.35)
    for column in [*range(len(thresholds))] * 2:
        curve = []
        for thresholds[column] in _THRESHOLDS:
            curve.append(np.mean([emotion_f1(one, thresholds) for one in sets]))
        thresholds[column] = _THRESHOLDS[gaussian_filter1d(curve, 4, mode="nearest").argmax()]
    return list(thresholds.round(2).tolist())


def _fine_thresholds(one: DevSet) -> list[float]:
    """For calibrated probabilities, the best threshold is half the best F1. That is steadier
    than the best threshold on dev data, where some labels have a dozen texts."""
    scores, true = one.outputs[:, heads.FINE], one.target[:, heads.FINE] > 0
    best = np.max([label_scores(true, scores >= threshold)[2] for threshold in _THRESHOLDS], axis=0)
    return list((best / 2).clip(min=0.15).round(2).tolist())


def surety_cases(one: DevSet, thresholds: Sequence[float]) -> tuple[Numbers, Marks]:
    """Surety's features, and whether the leading emotion was right, where that is known."""
    scores, true = one.outputs[:, heads.EMOTION], one.target[:, heads.EMOTION] > 0
    leading = scoring.leading_emotion(scores, scores >= thresholds)
    known, rows = one.known[:, heads.EMOTION], np.arange(len(scores))
    right = np.column_stack([true, ~true.any(axis=1)])[rows, leading]
    judged = np.column_stack([known, known.all(axis=1) | true.any(axis=1)])[rows, leading]
    return scoring.surety_features(scores, leading)[judged], right[judged]


def _surety(sets: Sequence[DevSet], thresholds: Sequence[float]) -> list[float]:
    fitted = _logistic([surety_cases(one, thresholds) for one in sets], intercept=False)
    return list(fitted.coef_[0].round(4).tolist())
