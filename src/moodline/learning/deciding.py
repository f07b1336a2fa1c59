"""Turning a learner's raw scores into calibrated probabilities and labels."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, logit

from moodline.engines.adapted import Decision
from moodline.labels import NEUTRAL
from moodline.learning.evaluation import Answer
from moodline.learning.metrics import Marks, Numbers, label_scores

_THRESHOLDS = np.arange(0.05, 0.96, 0.025)
_STOCK_EXAMPLES = 10


class Calibrated(NamedTuple):
    """Scores times `scale`, plus `shift`, are the log-odds that `decision` reads."""

    scale: float
    shift: Numbers
    decision: Decision

    def answers(self, scores: Numbers) -> list[Answer]:
        chances = self.decision.chances(scores * self.scale + self.shift)
        present, names = self.decision.present(chances), np.array(self.decision.classes, object)
        ranked = np.argsort(-chances, axis=1, kind="stable")
        sure = self.decision.confidence(chances).tolist()
        return [
            Answer(names[order[found[order]]].tolist() or [NEUTRAL], confidence)
            for order, found, confidence in zip(ranked, present, sure, strict=True)
        ]


def calibrate(
    scores: Numbers, true: Marks, classes: list[str], several: bool, from_stock: bool = False
) -> Calibrated:
    """From scores that were given to texts the learner had not seen.

    `from_stock` says that 0 is already a good threshold, which a rare label should keep close to.
    """
    # Platt's softened targets keep a handful of right answers from looking like certainty.
    doubt = 1 / (len(true) + 2)
    if not several:
        targets = true * (1 - doubt) + doubt / len(classes)
        best = minimize(lambda x: -(targets * log_softmax(scores * np.exp(x), 1)).sum(1).mean(), 0)
        return Calibrated(float(np.exp(best.x[0])), np.zeros(len(classes)), Decision(classes))

    def surprise(settings: Numbers) -> float:
        log_odds, targets = scores * np.exp(settings[0]) + settings[1:], true.clip(doubt, 1 - doubt)
        return -float((targets * log_expit(log_odds) + (1 - targets) * log_expit(-log_odds)).mean())

    best = minimize(surprise, np.zeros(1 + len(classes))).x
    scale, shift = float(np.exp(best[0])), best[1:]
    chances = expit(scores * scale + shift)
    # For calibrated probabilities, the threshold that gives the best F1 is half that F1.
    f1 = np.max([label_scores(true, chances >= threshold)[2] for threshold in _THRESHOLDS], axis=0)
    cuts = logit((f1 / 2).clip(0.1))
    if from_stock:
        cuts += (shift - cuts) * _STOCK_EXAMPLES / (_STOCK_EXAMPLES + true.sum(axis=0))
    return Calibrated(scale, shift, Decision(classes, expit(cuts).round(4).tolist()))
