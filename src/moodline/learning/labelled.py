"""Reading people's labels, as they spell them, from a table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import Any

from moodline.analysis import has_text
from moodline.api import as_text
from moodline.engines.classes import are_sentiments
from moodline.errors import InputError
from moodline.labels import EMOTIONS, FINE_EMOTIONS, NEUTRAL, SENTIMENTS, SPELLINGS, usual_spelling
from moodline.sources.columns import TEXT, Wanted
from moodline.sources.files import read_table
from moodline.sources.source import Source
from moodline.sources.table import Table

FilePath = str | PathLike[str]

LABEL = Wanted(
    "labels",
    "--label-column",
    (
        ("label",),
        ("emotion", "emotions", "sentiment", "polarity"),
        ("labels", "class", "target"),
        ("gold", "truth"),
    ),
)


class Task(StrEnum):
    EMOTION = "emotion"
    SENTIMENT = "sentiment"
    FINE = "fine"
    OWN = "own"


TASK_LABELS: dict[Task, tuple[str, ...]] = {
    Task.EMOTION: (*EMOTIONS, NEUTRAL),
    Task.SENTIMENT: SENTIMENTS,
    Task.FINE: (*FINE_EMOTIONS, NEUTRAL),
}
_AROUND_LABELS = " \t\r\n\xa0[]'\""
_YES, _NO = ("1", "true", "yes", "y", "x"), ("", "0", "false", "no", "n")
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0$")
_BETWEEN_LABELS = re.compile("[,;|]")


def labels_in(cell: Any, column: str) -> list[str] | None:
    """A cell's labels, or None if it is unlabelled. An empty list of labels is neutral."""
    if cell is None or cell != cell:
        return None
    written = ",".join(map(str, cell)) if isinstance(cell, list) else str(cell)
    if not written.strip() and not isinstance(cell, list):
        holds_lists = column.strip().lower().endswith(("emotions", "labels"))
        return [NEUTRAL] if holds_lists else None
    parts = cell if isinstance(cell, list) else _BETWEEN_LABELS.split(written)
    labels = (" ".join(str(part).strip(_AROUND_LABELS).split()) for part in parts)
    # Spreadsheets and pandas turn the label 1 into 1.0.
    return [_WHOLE_NUMBER.sub(r"\1", label) for label in labels if label] or [NEUTRAL]


def task_labels(model_labels: Sequence[str]) -> dict[Task, tuple[str, ...]]:
    """The tasks that an engine with these `labels` can be scored on, its likeliest first."""
    if tuple(model_labels) == EMOTIONS:
        return TASK_LABELS
    own = {Task.OWN: (*model_labels, NEUTRAL)} if model_labels else {}
    sentiment = {Task.SENTIMENT: SENTIMENTS}
    if are_sentiments(model_labels):
        return sentiment | own
    if (felt := set(map(usual_spelling, model_labels)) - {NEUTRAL}) and felt <= set(EMOTIONS):
        return {Task.EMOTION: TASK_LABELS[Task.EMOTION]} | own | sentiment
    return own | sentiment


def as_one_of(labels: Sequence[str], written: str) -> str | None:
    """The one of `labels` that is meant, whatever its letter case or usual spelling."""
    known = {SPELLINGS.get(label.casefold(), ""): label for label in labels}
    known |= {label.casefold(): label for label in labels}
    return known.get(written.casefold()) or known.get(usual_spelling(written))


def task_for(first_places: dict[str, str], tasks: Mapping[Task, Sequence[str]]) -> Task:
    """The first of `tasks` that knows every label. `first_places` says where each was seen."""
    unknown = {
        task: [label for label in first_places if not as_one_of(labels, label)]
        for task, labels in tasks.items()
    }
    task = min(tasks, key=lambda task: len(unknown[task]))
    if strange := unknown[task]:
        whose = "model's" if task is Task.OWN else task
        raise InputError(
            f"{first_places[strange[0]]}: {strange[0][:60].lower()!r} is not one of the {whose} "
            f"labels: {', '.join(tasks[task])}. Unknown labels in all: {len(strange)}."
        )
    return task


@dataclass
class Labelled:
    """Labelled texts, their labels as written, and where each label was first seen."""

    texts: list[str | None] = field(default_factory=list)
    truths: list[list[str]] = field(default_factory=list)
    first_places: dict[str, str] = field(default_factory=dict)
    unlabelled: int = 0

    def add(self, text: str | None, truth: list[str] | None, place: str) -> None:
        if not truth:
            self.unlabelled += 1
            return
        self.texts.append(text)
        self.truths.append(truth)
        for label in truth:
            self.first_places.setdefault(label, place)

    def respelled(self, spellings: Mapping[str, str | None]) -> list[list[str]]:
        return [[*dict.fromkeys(spellings[one] or one for one in own)] for own in self.truths]


def read_labelled(table: Table, text: Wanted, labels: Sequence[str] = ()) -> Labelled:
    """`labels` names the label column, or several columns that each say yes or no to a label."""
    text_column = text.find(table.columns, table.name)
    wanted = [*map(LABEL.named, labels)] or [LABEL]
    columns = [one.find(table.columns, table.name) for one in wanted]
    if text_column in columns:
        raise InputError(
            f"{table.name} needs a column of texts and a column of labels beside it. "
            f"It has only {text_column!r} for both."
        )
    found = Labelled()
    for batch in table.batches:
        rows = zip(batch.numbers, batch.records, table.texts(batch, text_column), strict=True)
        for number, record, written in rows:
            if len(columns) > 1:
                truth = _flagged({name: record.get(name) for name in columns}, table.place(number))
            else:
                truth = labels_in(record.get(columns[0]), columns[0])
            found.add(written, truth, table.place(number))
    if not found.texts:
        raise InputError(f"{table.name} has no labels in its column {columns[0]!r}.")
    return found


def labelled_from(
    texts: FilePath | Iterable[Any],
    labels: Iterable[Any] | None,
    column: str | None,
    label_column: str | Sequence[str],
) -> Labelled:
    """What the library was given: a labelled file, a data frame, or texts and their labels."""
    text = TEXT.named(column)
    if isinstance(texts, str | PathLike):
        if labels is not None:
            raise InputError("Give a labelled file, or texts and their labels: not a mix of both.")
        table = read_table(Source(Path(texts), str(texts)), text)
    elif labels is not None:
        return _paired(list(texts), list(labels))
    elif hasattr(texts, "columns"):
        from moodline.sources.frames import read_frame

        table = read_frame(texts)
    else:
        raise InputError("Texts need their labels, as the second argument.")
    return read_labelled(
        table, text, [label_column] if isinstance(label_column, str) else label_column
    )


def _paired(texts: list[Any], cells: list[Any]) -> Labelled:
    if len(texts) != len(cells):
        raise InputError(f"There are {len(texts):,} texts but {len(cells):,} labels.")
    found = Labelled()
    for number, (text, cell) in enumerate(zip(texts, cells, strict=True), 1):
        is_several = isinstance(cell, Iterable) and not isinstance(cell, str)
        # A label given from Python is whole, whatever commas it holds.
        parts = list(cell) if is_several else [cell] if has_text(as_text(cell)) else None
        found.add(as_text(text), labels_in(parts, "label"), f"label {number}")
    return found


def _flagged(cells: Mapping[str, Any], place: str) -> list[str] | None:
    answers = {name: (labels_in(cell, "") or [""])[0].lower() for name, cell in cells.items()}
    for name, answer in answers.items():
        if answer not in _YES + _NO:
            raise InputError(f"{place}: {name!r} is {answer[:60]!r}, not yes or no (1 or 0).")
    present = [name for name, answer in answers.items() if answer in _YES]
    return present or ([NEUTRAL] if any(answers.values()) else None)
