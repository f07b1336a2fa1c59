"""How well an engine's answers match true labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from moodline.analyses import Analyses
from moodline.api import analyze_batch
from moodline.engines.engine import BATCH_TEXTS, Engine
from moodline.engines.scoring import TOP_SURETY
from moodline.labels import NEUTRAL
from moodline.learning import metrics
from moodline.learning.labelled import TASK_LABELS, Task
from moodline.learning.metrics import Estimate


@dataclass(frozen=True, slots=True)
class Answer:
    """The labels given to a text, the leading one first, and the chance that it is right."""

    labels: Sequence[str]
    confidence: float | None = None


@dataclass(frozen=True)
class LabelScore:
    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]
    support: int


@dataclass(frozen=True)
class Evaluation:
    """docs/evaluate.md defines each score. `confusion` is true label → answer → texts."""

    task: Task
    texts: int
    multi_label: bool
    accuracy: Estimate
    macro_f1: Estimate
    macro_recall: Estimate
    averaged_over: list[str]
    false_alarms: Estimate | None
    calibration_error: float | None
    labels: dict[str, LabelScore]
    confusion: dict[str, dict[str, int]]


def answers_of(analyses: Analyses, task: Task) -> list[Answer | None]:
    """What the analyses say on a task; None for a text that was not analysed."""
    if task in (Task.EMOTION, Task.OWN):
        found = zip(analyses.values("emotions"), analyses.values("surety"), strict=True)
        return [
            None if labels is None else Answer(labels or [NEUTRAL], surety and surety / TOP_SURETY)
            for labels, surety in found
        ]
    if task is Task.FINE:
        return [
            None if fine is None else Answer(sorted(fine, key=fine.get, reverse=True) or [NEUTRAL])
            for fine in analyses.values("fine")
        ]
    found = zip(analyses.values("sentiment"), analyses.values("sentiment_scores"), strict=True)
    return [label and Answer([label], scores and scores[label]) for label, scores in found]


def score(
    task: Task,
    truths: Sequence[Sequence[str]],
    answers: Sequence[Answer],
    every_answer: bool = False,
    labels: Sequence[str] = (),
) -> Evaluation:
    """Where no text has two true labels, only the leading answer counts, unless `every_answer`."""
    labels = labels or TASK_LABELS[task]
    true = metrics.marks(truths, labels)
    multi_label = every_answer or bool(true.sum(axis=1).max() > 1)
    leading = metrics.marks([answer.labels[:1] for answer in answers], labels)
    given = metrics.marks([answer.labels for answer in answers], labels) if multi_label else leading
    right = (true & leading).sum(axis=1) > 0
    confusion = true.T.astype(int) @ leading

    averaged = true.sum(axis=0) > 0
    neutral = labels.index(NEUTRAL)
    if task is Task.EMOTION and averaged.sum() > 1:
        averaged[neutral] = False
    plain = true[:, neutral] & (true.sum(axis=1) == 1)
    outcomes = np.column_stack([right, plain, plain & ~leading[:, neutral]])
    (kinds_true, kinds_given, kinds_outcomes), counts = metrics.resampled(true, given, outcomes)
    precision, recall, f1 = metrics.label_scores(kinds_true, kinds_given, counts)
    rights, plains, alarms = (counts @ kinds_outcomes).T

    def label_score(at: int) -> LabelScore:
        own = metrics.estimate(f1[:, at])
        rates = (round(float(rate[0, at]), 4) for rate in (precision, recall))
        return LabelScore(
            next(rates), next(rates), own.value, (own.low, own.high), int(true[:, at].sum())
        )

    confidence = np.array([answer.confidence for answer in answers], float)
    calibrated = not np.isnan(confidence).any()
    return Evaluation(
        task=task,
        texts=len(truths),
        multi_label=multi_label,
        accuracy=metrics.estimate(rights / len(truths)),
        macro_f1=metrics.estimate(f1[:, averaged].mean(axis=1)),
        macro_recall=metrics.estimate(recall[:, averaged].mean(axis=1)),
        averaged_over=[label for label, counted in zip(labels, averaged, strict=True) if counted],
        false_alarms=metrics.estimate(alarms / plains.clip(min=1)) if plain.any() else None,
        calibration_error=round(metrics.calibration_error(confidence, right), 4)
        if calibrated
        else None,
        labels={label: label_score(at) for at, label in enumerate(labels)},
        confusion={
            label: dict(zip(labels, row, strict=True))
            for label, row in zip(labels, confusion.tolist(), strict=True)
        },
    )


def answers_from(
    engine: Engine, texts: Sequence[str | None], task: Task, on_progress: Callable[[int], object]
) -> list[Answer | None]:
    answers: list[Answer | None] = []
    for start in range(0, len(texts), BATCH_TEXTS):
        analyses = analyze_batch(engine, texts[start : start + BATCH_TEXTS], fine=task is Task.FINE)
        answers += answers_of(analyses, task)
        on_progress(len(analyses))
    return answers
