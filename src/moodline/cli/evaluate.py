"""`moodline evaluate`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from moodline.cli import common
from moodline.engines.engine import BATCH_TEXTS
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import InputError
from moodline.learning.evaluation import Answer, answers_of, read_labelled, score
from moodline.learning.labelled import LABEL, Task
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


def evaluate(
    path: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A table of texts and their true labels.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="The same as FILE.")] = None,
    column: common.Column = None,
    label_column: Annotated[
        str | None, typer.Option(help="The label column, if its name is unusual.")
    ] = None,
    task: Annotated[
        Task | None, typer.Option(help="What the labels are.  [default: found from the labels]")
    ] = None,
    engine: common.EngineName = DEFAULT_ENGINE,
    report_format: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.TABLE,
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
        text_column = TEXT.named(column).find(table.columns, table.name)
        label_column = LABEL.named(label_column).find(table.columns, table.name)
        if label_column == text_column:
            raise InputError(f"{table.name} needs a column of labels beside {text_column!r}.")
        task, texts, truths = read_labelled(table, text_column, label_column, task)

    answers: list[Answer | None] = []
    with common.progress_bar(len(texts)) as bar:
        for start in range(0, len(texts), BATCH_TEXTS):
            analyses = loaded.analyze(texts[start : start + BATCH_TEXTS], fine=task is Task.FINE)
            answers += answers_of(analyses, task)
            bar.update(len(analyses))
    truths = [truth for truth, answer in zip(truths, answers, strict=True) if answer]
    if not truths:
        raise InputError(f"No labelled row of {table.name} has an English text.")
    evaluation = score(task, truths, [answer for answer in answers if answer])
    left_out = {
        "unlabelled": (table.length or 0) - len(texts),
        "empty_or_not_english": len(texts) - len(truths),
    }

    if report_format is ReportFormat.JSON:
        about = {"engine": loaded.name, "model": loaded.model, "left_out": left_out}
        typer.echo(msgspec.json.format(msgspec.json.encode(about | asdict(evaluation))))
    else:
        from moodline.cli.evaluation_report import print_evaluation

        print_evaluation(evaluation, loaded, left_out)
