"""How well an engine's answers match true labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from moodline.analyses import Analyses
from moodline.engines.scoring import TOP_SURETY
from moodline.errors import InputError
from moodline.labels import NEUTRAL
from moodline.learning import metrics
from moodline.learning.labelled import TASK_LABELS, Task, in_our_words, labels_in, task_for
from moodline.learning.metrics import Estimate
from moodline.sources.table import Table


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
    if task is Task.EMOTION:
        return [
            None if labels is None else Answer(labels or [NEUTRAL], surety / TOP_SURETY)
            for labels, surety in zip(
                analyses.values("emotions"), analyses.values("surety"), strict=True
            )
        ]
    answers: list[Answer | None] = []
    for scores in analyses.values("fine" if task is Task.FINE else "sentiment_scores"):
        ranked = sorted(scores or {}, key=lambda label: -scores[label])
        if scores is None:
            answers.append(None)
        elif task is Task.FINE:
            answers.append(Answer(ranked or [NEUTRAL]))
        else:
            answers.append(Answer(ranked[:1], scores[ranked[0]]))
    return answers


def score(
    task: Task,
    truths: Sequence[Sequence[str]],
    answers: Sequence[Answer],
    every_answer: bool = False,
) -> Evaluation:
    """Where no text has two true labels, only the leading answer counts, unless `every_answer`."""
    labels = TASK_LABELS[task]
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


def read_labelled(
    table: Table, text_column: str, label_column: str, task: Task | None
) -> tuple[Task, list[str | None], list[list[str]]]:
    """A table's task, and the texts and true labels of its labelled rows."""
    texts, truths, first_places = [], [], dict[str, str]()
    for batch in table.batches:
        rows = zip(batch.numbers, batch.records, table.texts(batch, text_column), strict=True)
        for number, record, text in rows:
            if labels := labels_in(record.get(label_column), label_column):
                texts.append(text)
                truths.append(labels)
                for label in set(labels) - first_places.keys():
                    first_places[label] = table.place(number)
    if not texts:
        raise InputError(f"{table.name} has no labels in its column {label_column!r}.")
    task = task_for(first_places, [task] if task else list(Task))
    return task, texts, [[in_our_words(label, task) for label in labels] for labels in truths]
