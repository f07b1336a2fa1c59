"""`moodline evaluate`."""

from dataclasses import asdict
from typing import Annotated

import msgspec
import typer

from moodline.cli import common
from moodline.cli.engine_options import SeveralEngines, with_several_engines
from moodline.cli.labelled_file import LabelledFile, with_labelled_file
from moodline.learning.comparing import compare
from moodline.learning.labelled import Task


@with_several_engines
@with_labelled_file
def evaluate(
    given: LabelledFile,
    engines: SeveralEngines,
    task: Annotated[
        Task | None, typer.Option(help="What the labels are.  [default: found from the labels]")
    ] = None,
    report_format: Annotated[
        common.ReportFormat, typer.Option("--format")
    ] = common.ReportFormat.TABLE,
) -> None:
    """Score an engine against a labelled file, or compare several."""
    labelled, loaded = given.read(), engines.load()
    with common.progress_bar(len(labelled.texts) * len(loaded)) as bar:
        scored = list(zip(loaded, compare(labelled, loaded, task, bar.update), strict=True))
    left_out = {
        "unlabelled": labelled.unlabelled,
        "empty_or_not_english": len(labelled.texts) - scored[0][1].texts,
    }

    if report_format is common.ReportFormat.JSON:
        reports = [
            {"engine": engine.name, "model": engine.model, "left_out": left_out} | asdict(scores)
            for engine, scores in scored
        ]
        written = msgspec.json.encode(reports if len(reports) > 1 else reports[0])
        typer.echo(msgspec.json.format(written))
    else:
        from moodline.cli.evaluation_report import print_evaluations

        print_evaluations(scored, left_out)
