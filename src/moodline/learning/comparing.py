"""`moodline.evaluate`: engines scored on the same labelled texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from moodline.engines.engine import Engine
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import EngineError, InputError
from moodline.labels import usual_spelling
from moodline.learning.evaluation import Answer, Evaluation, answers_from, score
from moodline.learning.labelled import (
    FilePath,
    Labelled,
    Task,
    as_one_of,
    labelled_from,
    task_for,
    task_labels,
)


def evaluate(
    texts: FilePath | Iterable[Any],
    labels: Iterable[Any] | None = None,
    *,
    engine: FilePath | Engine = DEFAULT_ENGINE,
    task: str | None = None,
    column: str | None = None,
    label_column: str | Sequence[str] = (),
) -> Evaluation:
    """Score an engine against true labels.

    Args:
        texts: A labelled file, a data frame, or texts.
        labels: For texts: a label, or a list of labels, for each. None is unlabelled.
        task: "emotion", "sentiment", "fine" or "own". By default the labels decide.
        column, label_column: The columns of a file or frame, if their names are unusual.
    """
    labelled = labelled_from(texts, labels, column, label_column)
    return compare(labelled, [engine if isinstance(engine, Engine) else load(engine)], task)[0]


def compare(
    labelled: Labelled,
    engines: Sequence[Engine],
    task: str | None,
    on_progress: Callable[[int], object] = lambda texts: None,
) -> list[Evaluation]:
    """Each engine's scores, on one task and on the texts that all of them read."""
    task, labels = _shared_task(labelled, engines, task)
    truths = labelled.respelled({name: as_one_of(labels, name) for name in labelled.first_places})
    read, answers = [True] * len(truths), []
    for engine in engines:
        answers.append(answers_from(engine, labelled.texts, task, on_progress))
        read = [so_far and bool(one) for so_far, one in zip(read, answers[-1], strict=True)]
        if not any(read):
            raise InputError(
                f"{engine.name} gave no {task} label to any row: "
                "no labelled row has a text that it reads, or it has no such labels."
            )
    truths = list(compress(truths, read))
    return [
        score(
            task, truths, [_among(labels, one) for one in compress(own, read) if one], labels=labels
        )
        for own in answers
    ]


def _shared_task(
    labelled: Labelled, engines: Sequence[Engine], wanted: str | None
) -> tuple[Task, list[str]]:
    offers = [task_labels(engine.labels) for engine in engines]
    for engine, tasks in zip(engines, offers, strict=True):
        if wanted and wanted not in tasks:
            raise EngineError(
                f"{engine.name} can be scored on {' or '.join(tasks)}, not on {wanted}."
            )
    shared = {
        task: list(dict.fromkeys(label for tasks in offers for label in tasks[task]))
        for task in offers[0]
        if wanted in (None, task) and all(task in tasks for tasks in offers)
    }
    task = task_for(labelled.first_places, shared)
    return task, shared[task]


def _among(labels: Sequence[str], answer: Answer) -> Answer:
    """A trained model answers as its examples were spelled: "joy" for happiness."""
    spelled = [name if name in labels else usual_spelling(name) for name in answer.labels]
    return replace(answer, labels=spelled)
