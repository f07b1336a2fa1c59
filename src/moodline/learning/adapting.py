"""Fitting a linear head for a user's labels on a frozen encoder, by ridge regression."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from moodline.engines import heads, scoring
from moodline.engines.learned import LearnedEngine
from moodline.engines.model_folder import Calibration
from moodline.labels import EMOTIONS, FINE_EMOTIONS, NEUTRAL, SENTIMENTS
from moodline.learning.deciding import Calibrated, calibrate
from moodline.learning.evaluation import Answer
from moodline.learning.features import Stems, encoded
from moodline.learning.labelled import as_one_of
from moodline.learning.metrics import Marks, Numbers, label_scores, marks
from moodline.learning.ridge import Rows, left_out, ridge

FOLDS = 5
_TUNING_ROWS = 1000
_PENALTIES, _STOCK_PENALTIES = (0.25, 0.5, 1, 2, 4), (256, 32, 8, 2)
# How much the encoder's outputs, its lower layers, its upper layers and the words themselves
# count: for labels that are about feeling, about both, or about topic.
_MIXES = ((1, 0.7, 1.5, 0.5), (0.7, 1.2, 1, 1.2), (0.2, 1, 0.3, 1.5))
_FREE_BIAS = 10  # The scale of the constant column: so large that its weight is hardly penalised.
_CONVINCING_TEXTS = 20
# Regression corrects a probability. This many log-odds do as much, away from 0 and 1.
_LOG_ODDS_A_CHANCE = 5
_GUESS_WEIGHT, _GUESSED_SHARE = 0.3, 0.4


class Head(NamedTuple):
    """`weights` and `bias` give scores for `calibrated`. The last weights are those of `tokens`."""

    tokens: list[int]
    weights: Numbers
    bias: Numbers
    probe: Numbers
    calibrated: Calibrated


class Fit(NamedTuple):
    """A head, and the answers for some of the texts from heads that had not seen them."""

    head: Head
    checked: Sequence[int]
    answers: list[Answer]
    self_trained: bool = False


class _Start(NamedTuple):
    """The log-odds that regression corrects, as a head on the encoder's outputs."""

    weights: Numbers
    bias: Numbers

    def log_odds(self, rows: Rows) -> Numbers:
        return np.asarray(rows[:, : heads.WIDTH] @ self.weights + self.bias)


class _Plan(NamedTuple):
    start: _Start
    scales: Rows
    penalty: float


def folds_of(true: Marks, folds: int = FOLDS) -> NDArray[np.intp]:
    """Each text's fold. Every label, the rarest above all, is spread evenly over them."""
    rarest = (true / true.sum(axis=0).clip(min=1)).argmax(axis=1)
    order = np.lexsort((np.random.default_rng(0).random(len(true)), rarest))
    return np.argsort(order) % folds


def adapt(
    encoder: LearnedEngine,
    texts: Sequence[str],
    true: Marks,
    classes: list[str],
    several: bool,
    unlabelled: Sequence[str],
    on_progress: Callable[[int], object],
) -> Fit:
    """Self-training on `unlabelled` is kept only if it raises the cross-validated macro-F1."""
    cut, described, states = encoded(encoder, [*texts, *unlabelled], on_progress)
    known, unknown = np.split(np.arange(len(cut)), [len(texts)])
    stems, width = Stems(encoder.coder.vocabulary, cut[: len(texts)]), described.shape[1]
    rows = np.hstack([described, stems.rows(cut), np.ones((len(cut), 1), np.float32)])
    centre = np.append(rows[: len(texts), :-1].mean(axis=0, dtype=float), 0)
    rows -= centre
    # Halfway to equal classes: rare labels count more, without swamping the others.
    weights = np.ones(len(true)) if several else true @ true.sum(axis=0) ** -0.5
    weights /= weights.mean()
    sample = np.flatnonzero(folds_of(true, -(-len(true) // _TUNING_ROWS)) == 0)
    stock = _stock_start(encoder.calibration, classes)
    plan = _planned(described[sample], rows[sample], true[sample], weights[sample], several, stock)
    rows *= plan.scales
    start = plan.start.log_odds(described)
    expected = _chances(start, several)

    def fitted(at: NDArray[np.intp], targets: Marks, counts: Numbers) -> Numbers:
        return _LOG_ODDS_A_CHANCE * ridge(rows[at], targets - expected[at], counts, plan.penalty)

    def scores(at: NDArray[np.intp], correction: Numbers) -> Numbers:
        return np.asarray(start[at] + rows[at] @ correction)

    def learned(at: NDArray[np.intp], self_train: bool) -> Numbers:
        correction = fitted(at, true[at], weights[at])
        if not self_train:
            return correction
        sure, guesses = _sure_guesses(scores(unknown, correction), true[at], several)
        shares = np.full(len(sure), min(_GUESS_WEIGHT, len(at) / max(len(sure), 1)))
        return fitted(
            np.r_[at, unknown[sure]], np.r_[true[at], guesses], np.r_[weights[at], shares]
        )

    def validated(self_train: bool) -> tuple[float, Calibrated, list[Answer], bool]:
        found, folds = np.zeros(true.shape), folds_of(true)
        for fold in np.unique(folds):
            unseen = known[folds == fold]
            found[unseen] = scores(unseen, learned(known[folds != fold], self_train))
        calibrated = calibrate(found, true, classes, several, plan.start is stock)
        answers = calibrated.answers(found)
        given = marks([answer.labels for answer in answers], classes)
        return float(label_scores(true, given)[2].mean()), calibrated, answers, self_train

    tried = [validated(self_train) for self_train in (False, True)[: 1 + bool(unlabelled)]]
    _, calibrated, answers, self_trained = max(tried, key=lambda one: one[0])
    correction = learned(known, self_trained)
    probe = salience_probe(states[sample], scores(sample, correction))

    correction *= np.c_[plan.scales]
    bias = plan.start.bias + correction[-1] - centre @ correction
    correction[: heads.WIDTH] += plan.start.weights
    tokens, by_token = stems.by_token(correction[width:-1])
    head = Head(tokens, np.vstack([correction[:width], by_token]), bias, probe, calibrated)
    return Fit(head, range(len(texts)), answers, self_trained)


def salience_probe(states: Rows, scores: Numbers) -> Numbers:
    """States × classes: a guess at each token's pull, by which evidence is shortlisted."""
    return ridge(states - states.mean(axis=0), scores, np.ones(len(scores)), penalty=1)


def _chances(log_odds: Numbers, several: bool) -> Numbers:
    return scoring.sigmoid(log_odds) if several else scoring.softmax(log_odds)


def _stock_start(calibration: Calibration, classes: list[str]) -> _Start | None:
    """The stock engine's answer, if it knows every class. An emotion is present above 0."""
    reads, thresholds = np.eye(heads.WIDTH), np.zeros(heads.WIDTH)
    thresholds[heads.EMOTION] = logit(calibration.thresholds)
    thresholds[heads.FINE] = logit(calibration.fine_thresholds)
    six = {NEUTRAL: np.zeros(heads.WIDTH)} | dict(zip(EMOTIONS, reads[heads.EMOTION], strict=True))
    finer = dict(zip(FINE_EMOTIONS, reads[heads.FINE], strict=True)) | six
    # Among the six, "joy" is happiness. Beside finer emotions, it is the finer one.
    for ours in (dict(zip(SENTIMENTS, reads[heads.SENTIMENT], strict=True)), six, finer):
        meant = [as_one_of(list(ours), name) for name in classes]
        if all(meant):
            picks = np.column_stack([ours[str(name)] for name in meant])
            return _Start(
                np.c_[calibration.scale] * picks, (calibration.shift - thresholds) @ picks
            )
    return None


def _planned(
    described: Rows, rows: Rows, true: Marks, weights: Numbers, several: bool, stock: _Start | None
) -> _Plan:
    """Of the plans whose leave-one-out error is near the best, the nearest to `stock`."""
    features = described.shape[1] - heads.WIDTH
    edges = np.cumsum([heads.WIDTH, features // 2, features - features // 2])
    parts = np.split(rows[:, :-1].var(axis=0), edges)
    spreads = np.sqrt([part.sum() for part in parts]).clip(min=1e-6)

    def scaled(mix: Sequence[float], bias: float) -> Rows:
        scales = np.repeat(np.array(mix) / np.linalg.norm(mix) / spreads, list(map(len, parts)))
        return np.append(scales, bias).astype(np.float32)

    def tried(
        start: _Start, scales: Rows, penalties: Sequence[float]
    ) -> list[tuple[_Plan, Numbers]]:
        wrong = true - _chances(start.log_odds(described), several)
        plans = [_Plan(start, scales, penalty) for penalty in penalties]
        return list(zip(plans, left_out(rows * scales, wrong, weights, penalties), strict=True))

    def chances(plan: _Plan, corrections: Numbers) -> Numbers:
        return _chances(plan.start.log_odds(described) + _LOG_ODDS_A_CHANCE * corrections, several)

    def macro_f1(found: Numbers) -> float:
        given = found >= (0.5 if several else found.max(axis=1, keepdims=True))
        return float(label_scores(true, given)[2].mean())

    blank = _Start(np.zeros((heads.WIDTH, true.shape[1])), np.zeros(true.shape[1]))
    wrong = true - _chances(blank.log_odds(described), several)
    afresh = min(
        (one for mix in _MIXES for one in tried(blank, scaled(mix, _FREE_BIAS), _PENALTIES)),
        key=lambda one: weights @ np.square(one[1] - wrong).sum(axis=1),
    )
    if stock is None:
        return afresh[0]
    # With no bias to learn, the examples' proportions, which are seldom typical, move nothing.
    cautious_first = [*tried(stock, scaled(_MIXES[0], 0), _STOCK_PENALTIES), afresh]
    found = np.array([chances(*one) for one in cautious_first])
    gains = np.array(list(map(macro_f1, found))) - macro_f1(found[0])
    # Being surer of the same answers is no reason to move: calibration sees to that.
    better = np.r_[0, np.flatnonzero(gains > 0)]
    losses = weights**2 * np.square(found[better] - true).sum(axis=2)  # Classes count equally.
    losses -= losses[losses.sum(axis=1).argmin()]
    chosen = better[(losses.mean(axis=1) <= losses.std(axis=1) / len(true) ** 0.5).argmax()]
    # Many examples do show the true proportions, and only a fresh start learns those.
    is_convincing = gains[-1] - gains[chosen] > _CONVINCING_TEXTS / len(true)
    return cautious_first[-1 if is_convincing else int(chosen)][0]


def _sure_guesses(scores: Numbers, true: Marks, several: bool) -> tuple[NDArray[np.intp], Marks]:
    """The unlabelled texts that each class fits best, in the classes' known proportions."""
    margins = scores if several else scores - np.sort(scores, axis=1)[:, [-2]]
    counts = np.ceil(true.mean(axis=0) * len(scores) * _GUESSED_SHARE)
    picked = ((-margins).argsort(axis=0).argsort(axis=0) < counts) & (margins > 0)
    sure = np.flatnonzero(picked.any(axis=1))
    return sure, (scores > 0 if several else picked)[sure]
