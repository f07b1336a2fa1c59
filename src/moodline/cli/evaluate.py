"""`moodline evaluate`."""

from dataclasses import asdict
from typing import Annotated

import msgspec
import typer

from moodline.cli import common
from moodline.cli.engine_options import EngineOptions, with_engine_options
from moodline.cli.labelled_file import LabelledFile, with_labelled_file
from moodline.errors import EngineError, InputError
from moodline.learning.evaluation import answers_from, score
from moodline.learning.labelled import Task, as_one_of, task_for, task_labels


@with_engine_options
@with_labelled_file
def evaluate(
    given: LabelledFile,
    engine: EngineOptions,
    task: Annotated[
        Task | None, typer.Option(help="What the labels are.  [default: found from the labels]")
    ] = None,
    report_format: Annotated[
        common.ReportFormat, typer.Option("--format")
    ] = common.ReportFormat.TABLE,
) -> None:
    """Score an engine against a labelled file."""
    labelled, loaded = given.read(), engine.load()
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
            f"{loaded.name} gave no {task} label to any row of {given.paths[0]}: "
            "no labelled row has a text that it reads, or it has no such labels."
        )
    evaluation = score(task, truths, [answer for answer in answers if answer], labels=labels)
    left_out = {
        "unlabelled": labelled.unlabelled,
        "empty_or_not_english": len(texts) - len(truths),
    }

    if report_format is common.ReportFormat.JSON:
        about = {"engine": loaded.name, "model": loaded.model, "left_out": left_out}
        typer.echo(msgspec.json.format(msgspec.json.encode(about | asdict(evaluation))))
    else:
        from moodline.cli.evaluation_report import print_evaluation

        print_evaluation(evaluation, loaded, left_out)
