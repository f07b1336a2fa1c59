"""Fitting a linear head for a user's labels on a frozen encoder, by ridge regression."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge, RidgeCV

from moodline.engines import heads
from moodline.engines.adapted import described, passage_means, token_ids
from moodline.engines.engine import BATCH_TEXTS
from moodline.engines.learned import LearnedEngine
from moodline.learning.deciding import Calibrated, calibrate
from moodline.learning.evaluation import Answer
from moodline.learning.metrics import Marks, Numbers, label_scores, marks
from moodline.text.passages import passages
from moodline.text.tokens import Codes

Rows = NDArray[np.float32]

FOLDS = 5
_MOST_TOKENS = 1500
_TUNING_ROWS = 1000
_PENALTIES = (0.25, 0.5, 1, 2, 4)
# How much the encoder's outputs, its lower layers, its upper layers and the words themselves
# count: for labels that are about feeling, about both, or about topic.
_MIXES = ((1, 0.7, 1.5, 0.5), (0.7, 1.4, 1, 1), (0.2, 1.4, 0.4, 1.4))
_GUESS_WEIGHT, _GUESSED_SHARE = 0.3, 0.4


class Head(NamedTuple):
    """`described` rows times `weights`, plus `bias`, are scores for `calibrated`."""

    tokens: list[int]
    weights: Numbers
    bias: Numbers
    calibrated: Calibrated


class Fit(NamedTuple):
    """A head, and the answers for some of the texts from heads that had not seen them."""

    head: Head
    checked: Sequence[int]
    answers: list[Answer]
    self_trained: bool = False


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
    used = Counter(chain.from_iterable(token_ids(encoder.coder.codes(text)) for text in texts))
    tokens = [token for token, _ in used.most_common(_MOST_TOKENS)]
    rows = _rows(encoder, tokens, [*texts, *unlabelled], on_progress)
    # Halfway to equal classes: rare labels count more, without swamping the others.
    weights = np.ones(len(true)) if several else true @ true.sum(axis=0) ** -0.5
    weights /= weights.mean()
    scales, penalty = _tuned(rows[: len(texts)], len(tokens), true, weights)
    rows *= scales
    known, unknown = rows[: len(texts)], rows[len(texts) :]

    def learned(train: NDArray[np.bool_], self_train: bool) -> Ridge:
        model = Ridge(penalty).fit(known[train], true[train], weights[train])
        if self_train:
            sure, guesses = _sure_guesses(model.predict(unknown), true[train], several)
            share = min(_GUESS_WEIGHT, train.sum() / max(len(guesses), 1))
            model.fit(
                np.vstack([known[train], unknown[sure]]),
                np.vstack([true[train], guesses]),
                np.concatenate([weights[train], np.full(len(guesses), share)]),
            )
        return model

    def validated(self_train: bool) -> tuple[float, Calibrated, list[Answer], bool]:
        scores, folds = np.zeros(true.shape), folds_of(true)
        for fold in np.unique(folds):
            found = learned(folds != fold, self_train).predict(known[folds == fold])
            scores[folds == fold] = found.reshape(-1, len(classes))
        calibrated = calibrate(scores, true, classes, several)
        answers = calibrated.answers(scores)
        given = marks([answer.labels for answer in answers], classes)
        return float(label_scores(true, given)[2].mean()), calibrated, answers, self_train

    tried = [validated(self_train) for self_train in (False, True)[: 1 + bool(unlabelled)]]
    _, calibrated, answers, self_trained = max(tried, key=lambda one: one[0])
    model = learned(np.ones(len(texts), bool), self_trained)
    head = Head(tokens, (np.atleast_2d(model.coef_) * scales).T, model.intercept_, calibrated)
    return Fit(head, range(len(texts)), answers, self_trained)


def salience_probe(encoder: LearnedEngine, head: Head, texts: Sequence[str]) -> Numbers:
    """States × classes: a guess at each token's pull, by which evidence is shortlisted."""
    codes = [passages(text, encoder.coder)[0] for text in texts[:_TUNING_ROWS]]
    means = encoder.network.rows(codes, ["states"], lambda states: states.mean(axis=1))
    scores = described(encoder, head.tokens, codes) @ head.weights
    return np.atleast_2d(Ridge(1).fit(means, scores).coef_).T


def _rows(
    encoder: LearnedEngine,
    tokens: list[int],
    texts: Sequence[str],
    on_progress: Callable[[int], object],
) -> Rows:
    parts = []
    for start in range(0, len(texts), BATCH_TEXTS):
        cut: list[list[Codes]] = [
            passages(t, encoder.coder) for t in texts[start : start + BATCH_TEXTS]
        ]
        rows = described(encoder, tokens, list(chain.from_iterable(cut)))
        parts.append(passage_means(rows, list(map(len, cut))))
        on_progress(len(cut))
    return np.vstack(parts)


def _tuned(rows: Rows, tokens: int, true: Marks, weights: Numbers) -> tuple[Numbers, float]:
    """The scale of each column, and the penalty, with the least leave-one-out error."""
    sample = folds_of(true, -(-len(true) // _TUNING_ROWS)) == 0
    rows, features = rows[sample], rows.shape[1] - heads.WIDTH - tokens
    widths = (heads.WIDTH, features // 2, features - features // 2, tokens)
    spreads = [part.sum() ** 0.5 for part in np.split(rows.var(axis=0), np.cumsum(widths)[:-1])]
    best = []
    for mix in _MIXES:
        scales = np.repeat(np.array(mix) / np.linalg.norm(mix) / np.maximum(spreads, 1e-6), widths)
        model = RidgeCV(_PENALTIES).fit(rows * scales, true[sample], weights[sample])
        best.append((model.best_score_, scales, float(model.alpha_)))
    return max(best, key=lambda tried: tried[0])[1:]


def _sure_guesses(scores: Numbers, true: Marks, several: bool) -> tuple[NDArray[np.intp], Marks]:
    """The unlabelled texts that each class fits best, in the classes' known proportions."""
    scores = scores.reshape(-1, true.shape[1])
    margins = scores if several else scores - np.sort(scores, axis=1)[:, [-2]]
    counts = np.ceil(true.mean(axis=0) * len(scores) * _GUESSED_SHARE)
    picked = ((-margins).argsort(axis=0).argsort(axis=0) < counts) & (margins > 0.5 * several)
    sure = np.flatnonzero(picked.any(axis=1))
    return sure, (scores > 0.5 if several else picked)[sure]
