"""`moodline.train`: labelled texts in, a model folder and its scores out."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from moodline.analysis import has_text
from moodline.api import as_text
from moodline.engines import model_folder
from moodline.engines.adapted import ENCODER_FOLDER, HEAD_FILE, AdaptedSettings
from moodline.engines.engine import Engine
from moodline.engines.learned import LearnedEngine
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import EngineError, InputError
from moodline.extras import needs_extra
from moodline.labels import NEUTRAL
from moodline.learning.evaluation import Answer, Evaluation, answers_from, score
from moodline.learning.examples import ENOUGH_EXAMPLES, Examples
from moodline.learning.labelled import (
    TASK_LABELS,
    FilePath,
    Labelled,
    Task,
    as_one_of,
    labelled_from,
)
from moodline.learning.metrics import marks
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table
from moodline.sources.source import Source
from moodline.text.language import ENGLISH, language_of

Progress = Callable[[int], object]

MOST_UNLABELLED = 5000
_ENGLISH_SHARE = 0.95


class Kind(StrEnum):
    SVM = "svm"
    TREE = "tree"
    FOREST = "forest"


@dataclass(frozen=True)
class Training:
    """A new model. It can be given as `engine`. Its `scores` are on texts it had not learned."""

    folder: Path
    base: str
    texts: int
    left_out: int
    scores: Evaluation
    stock_scores: Evaluation | None
    rare_labels: dict[str, int]
    self_trained: bool

    def __fspath__(self) -> str:
        return str(self.folder)


def train(
    texts: FilePath | Iterable[Any],
    labels: Iterable[Any] | None = None,
    *,
    output: FilePath,
    engine: FilePath = DEFAULT_ENGINE,
    kind: str | None = None,
    full: bool = False,
    unlabelled: FilePath | Iterable[Any] = (),
    column: str | None = None,
    label_column: str | Sequence[str] = (),
    threads: int | None = None,
) -> Training:
    """Train a model on your own labels, and write it to the folder `output`.

    Args:
        texts: A labelled file, a data frame, or texts.
        labels: For texts: a label, or a list of labels, for each. None is unlabelled.
        engine: The encoder to build on. By default `neural`, or `multilingual` if texts need it.
        kind: "svm", "tree" or "forest", to train that learner instead.
        full: Fine-tune the whole encoder. Needs `moodline[train]`.
        unlabelled: A file or texts to self-train on, if cross-validation says that it helps.
        column, label_column: The columns of a file or frame, if their names are unusual.
    """
    if isinstance(unlabelled, str | PathLike):
        unlabelled = texts_of(Source(Path(unlabelled), str(unlabelled)), column)
    labelled = labelled_from(texts, labels, column, label_column)
    return train_on(labelled, Path(output), engine, kind, full, unlabelled, threads)


def texts_of(source: Source, column: str | None) -> list[str | None]:
    """The first texts of a file: as many as self-training uses."""
    table = read_table(source)
    wanted = TEXT.named(column if column in table.columns else None)
    name = wanted.find(table.columns, table.name)
    found = (text for batch in table.batches for text in table.texts(batch, name))
    return list(islice(filter(has_text, found), MOST_UNLABELLED))


def train_on(
    labelled: Labelled,
    output: Path,
    engine: FilePath,
    kind: str | None,
    full: bool,
    unlabelled: Iterable[Any],
    threads: int | None,
    on_progress: Progress = lambda texts: None,
) -> Training:
    others = list(islice(filter(has_text, map(as_text, unlabelled)), MOST_UNLABELLED))
    if sum(map(bool, (kind, full, others))) > 1:
        raise InputError("Choose only one of kind, full and unlabelled texts.")
    if kind is not None and kind not in tuple(Kind):
        raise InputError(f"No learner named {kind!r}. Choose {', '.join(Kind)}.")
    examples = Examples.of(labelled)
    base = _base(DEFAULT_ENGINE if kind else engine, examples, threads)
    examples = examples.only({ENGLISH} if kind else base.languages)
    examples.check()
    with model_folder.new_folder(output) as folder:
        name, self_trained = output.resolve().name, False
        checked: Sequence[int] = range(len(examples.texts))
        if kind:
            with needs_extra("rules", f"Training the {kind}"):
                from moodline.learning.classic import fit_classic

                answers = fit_classic(kind, examples.texts, examples.truths, folder, name=name)
        else:
            others = [text for text in others if language_of(text) in base.languages]
            checked, answers, self_trained = _fit(
                base, examples, full, others, folder, name, on_progress
            )
        labels = list(dict.fromkeys([*examples.classes, NEUTRAL]))
        truths, texts = [examples.truths[r] for r in checked], [examples.texts[r] for r in checked]
        scores = score(Task.OWN, truths, answers, examples.several, labels)
        stock = _stock_scores(base, texts, truths, labels, examples.several)
    rare = {label: count for label, count in examples.counts.items() if count < ENOUGH_EXAMPLES}
    left_out = len(labelled.texts) - len(examples.texts)
    return Training(
        output.resolve(),
        base.name,
        len(examples.texts),
        left_out,
        scores,
        stock,
        rare,
        self_trained,
    )


def _base(engine: FilePath, examples: Examples, threads: int | None) -> LearnedEngine:
    if engine == DEFAULT_ENGINE:
        english = examples.languages.count(ENGLISH) >= _ENGLISH_SHARE * len(examples.texts)
        engine = "neural" if english else "multilingual"
    base = load(engine, threads=threads)
    if not isinstance(base, LearnedEngine) or not base.network.gives("features"):
        raise EngineError(f"Training builds on neural, fast or multilingual, not on {engine}.")
    return base


def _fit(
    base: LearnedEngine,
    examples: Examples,
    full: bool,
    unlabelled: list[str],
    folder: Path,
    name: str,
    on_progress: Progress,
) -> tuple[Sequence[int], list[Answer], bool]:
    from moodline.learning.adapting import adapt

    texts, classes, several = examples.texts, examples.classes, examples.several
    true, encoder = marks(examples.truths, classes), folder / ENCODER_FOLDER
    if full:
        with needs_extra("train", "Fine-tuning in full"):
            from moodline.learning.fine_tuning import fine_tune
        fit = fine_tune(base, texts, true, classes, several, encoder, on_progress)
    else:
        fit = adapt(base, texts, true, classes, several, unlabelled, on_progress)
        shutil.copytree(base.folder, encoder, copy_function=shutil.copyfile)
    tokens, weights, bias, probe, (scale, shift, decision) = fit.head
    np.savez(folder / HEAD_FILE, weights=weights * scale, bias=bias * scale + shift, probe=probe)
    version = model_folder.version_of(name, base.model.encode(), weights.tobytes())
    settings = AdaptedSettings(model_folder.FORMAT, "adapted", name, version, decision, tokens)
    (folder / model_folder.SETTINGS_FILE).write_bytes(msgspec.json.encode(settings) + b"\n")
    return fit.checked, fit.answers, fit.self_trained


def _stock_scores(
    stock: Engine, texts: list[str], truths: list[list[str]], labels: list[str], several: bool
) -> Evaluation | None:
    """The untrained engine's scores on the same texts, if it has any of the labels."""
    used = sorted({label for truth in truths for label in truth})

    def own(name: str) -> str | None:
        """`labels` always has "neutral", but the texts' own word for it may be "neu" or "none"."""
        return as_one_of(used, name) or as_one_of(labels, name)

    theirs = {
        task: {name: label for name in names if (label := own(name))}
        for task, names in TASK_LABELS.items()
    }
    task = max(theirs, key=lambda task: len(set(theirs[task].values())))
    if len(theirs[task]) < 2:
        return None
    known = theirs[task]
    answers = [
        Answer([known[name] for name in one.labels if name in known] or [known[NEUTRAL]])
        for one in (found or Answer([]) for found in answers_from(stock, texts, task, int))
    ]
    return score(Task.OWN, truths, answers, several, labels)
