"""`moodline evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from moodline.cli import common
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import EngineError, InputError
from moodline.learning.evaluation import answers_from, score
from moodline.learning.labelled import Task, as_one_of, read_labelled, task_for, task_labels
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table


def evaluate(
    path: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A table of texts and their true labels.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="The same as FILE.")] = None,
    column: common.Column = None,
    label_column: common.LabelColumns = None,
    task: Annotated[
        Task | None, typer.Option(help="What the labels are.  [default: found from the labels]")
    ] = None,
    engine: common.EngineName = DEFAULT_ENGINE,
    report_format: Annotated[
        common.ReportFormat, typer.Option("--format")
    ] = common.ReportFormat.TABLE,
    weights: common.Weights = None,
    lexicon: common.Lexicons = None,
    translate: common.Translate = None,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
    threads: common.Threads = None,
    device: common.Device = "cpu",
) -> None:
    """Score an engine against a labelled file."""
    chosen = path or file
    if chosen is None or (path and file):
        raise typer.BadParameter("Give one labelled file.")
    loaded = load(
        engine,
        threads=threads,
        device=device,
        weights=weights,
        lexicon=lexicon or (),
        translate=translate,
    )
    with common.source_of(chosen, encoding) as source:
        table = read_table(source, TEXT.named(column), input_format, sheet)
        labelled = read_labelled(table, TEXT.named(column), label_column or ())
    tasks = task_labels(loaded.labels)
    if task and task not in tasks:
        raise EngineError(f"{loaded.name} can be scored on {' or '.join(tasks)}, not on {task}.")
    task = task_for(labelled.first_places, {task: tasks[task]} if task else tasks)
    texts, labels = labelled.texts, tasks[task]
    truths = labelled.respelled({name: as_one_of(labels, name) for name in labelled.first_places})

    with common.progress_bar(len(texts)) as bar:
        answers = answers_from(loaded, texts, task, bar.update)
    truths = [truth for truth, answer in zip(truths, answers, strict=True) if answer]
    if not truths:
        raise InputError(
            f"{loaded.name} gave no {task} label to any row of {table.name}: "
            "no labelled row has a text that it reads, or it has no such labels."
        )
    evaluation = score(task, truths, [answer for answer in answers if answer], labels=labels)
    left_out = {
        "unlabelled": (table.length or 0) - len(texts),
        "empty_or_not_english": len(texts) - len(truths),
    }

    if report_format is common.ReportFormat.JSON:
        about = {"engine": loaded.name, "model": loaded.model, "left_out": left_out}
        typer.echo(msgspec.json.format(msgspec.json.encode(about | asdict(evaluation))))
    else:
        from moodline.cli.evaluation_report import print_evaluation

        print_evaluation(evaluation, loaded, left_out)
