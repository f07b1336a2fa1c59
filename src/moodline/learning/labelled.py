"""Reading people's labels, as they spell them, from a table."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import Any

from moodline.errors import InputError
from moodline.labels import EMOTIONS, FINE_EMOTIONS, NEUTRAL, SENTIMENTS, SPELLINGS
from moodline.sources.columns import Wanted

LABEL = Wanted(
    "labels",
    "--label-column",
    (("label",), ("emotion", "emotions", "sentiment", "polarity"), ("labels", "class", "target")),
)


class Task(StrEnum):
    EMOTION = "emotion"
    SENTIMENT = "sentiment"
    FINE = "fine"


TASK_LABELS: dict[Task, tuple[str, ...]] = {
    Task.EMOTION: (*EMOTIONS, NEUTRAL),
    Task.SENTIMENT: SENTIMENTS,
    Task.FINE: (*FINE_EMOTIONS, NEUTRAL),
}
_BETWEEN_LABELS = re.compile(r"""[,;|\[\]'"]""")


def labels_in(cell: Any, column: str) -> list[str] | None:
    """A cell's labels, or None if it is unlabelled. An empty list of labels is neutral."""
    if cell is None or cell != cell:
        return None
    written = ",".join(map(str, cell)) if isinstance(cell, list) else str(cell)
    if not written.strip() and not isinstance(cell, list):
        holds_lists = column.strip().lower().endswith(("emotions", "labels"))
        return [NEUTRAL] if holds_lists else None
    return [*filter(None, map(str.strip, _BETWEEN_LABELS.split(written.lower())))] or [NEUTRAL]


def in_our_words(label: str, task: Task) -> str:
    return label if label in TASK_LABELS[task] else SPELLINGS.get(label, label)


def task_for(first_places: dict[str, str], tasks: Collection[Task]) -> Task:
    """The first of `tasks` that knows every label. `first_places` says where each was seen."""
    unknown = {
        task: [
            label for label in first_places if in_our_words(label, task) not in TASK_LABELS[task]
        ]
        for task in tasks
    }
    task = min(tasks, key=lambda task: len(unknown[task]))
    if strange := unknown[task]:
        raise InputError(
            f"{first_places[strange[0]]}: {strange[0][:60]!r} is not one of the {task} labels: "
            f"{', '.join(TASK_LABELS[task])}. Unknown labels in all: {len(strange)}."
        )
    return task
