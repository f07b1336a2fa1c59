"""`moodline train`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from moodline.cli import common
from moodline.cli.labelled_file import LabelledFile, with_labelled_file
from moodline.engines.model_folder import check_replaceable
from moodline.engines.registry import DEFAULT_ENGINE
from moodline.extras import needs_extra
from moodline.learning.examples import ENOUGH_EXAMPLES
from moodline.learning.labelled import Labelled
from moodline.learning.training import Kind, Training, texts_of, train_on


@with_labelled_file
def train(
    given: LabelledFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    collection: Annotated[
        str | None, typer.Option(help="Learn from this collection's corrections instead.")
    ] = None,
    engine: Annotated[
        str, typer.Option("--engine", "-e", help="What to build on: neural, fast or multilingual.")
    ] = DEFAULT_ENGINE,
    unlabelled: Annotated[
        Path | None, typer.Option(help="Texts to self-train on, if that proves to help.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Fine-tune the whole encoder, with PyTorch.")
    ] = False,
    kind: Annotated[Kind | None, typer.Option(help="Train one of the papers' learners.")] = None,
    report_format: Annotated[
        common.ReportFormat, typer.Option("--format")
    ] = common.ReportFormat.TABLE,
    db: common.Database = None,
    threads: common.Threads = None,
) -> None:
    """Train a model on your own labels. Use it anywhere with --engine FOLDER."""
    if len(given.paths) + bool(collection) != 1:
        raise typer.BadParameter("Give one labelled file, or --collection.")
    check_replaceable(output)
    labelled = _corrections(collection, db) if collection else given.read()
    others = []
    if unlabelled:
        with common.source_of(unlabelled, given.encoding) as source:
            others = texts_of(source, given.column)
    with common.progress_bar(len(labelled.texts) + len(others)) as bar:
        done = train_on(labelled, output, engine, kind, full, others, threads, bar.update)
    if report_format is common.ReportFormat.JSON:
        typer.echo(msgspec.json.format(msgspec.json.encode(asdict(done), enc_hook=str)))
    else:
        _print(done, full, bool(others))


def _corrections(name: str, db: str | None) -> Labelled:
    with needs_extra("store", "Training on a collection"):
        from moodline.learning.corrections import corrected_posts
    return corrected_posts(name, db)


def _print(done: Training, full: bool, had_unlabelled: bool) -> None:
    from rich.console import Console

    from moodline.cli.evaluation_report import by_label, side_by_side

    console = Console(highlight=False, markup=False, emoji=False)
    console.print(f"Learned from {done.texts:,} texts.")
    if done.left_out:
        console.print(f"Left out, empty, repeated or in another language: {done.left_out:,}")
    if had_unlabelled:
        console.print(f"Self-training {'helped' if done.self_trained else 'did not help'}.")
    stock = [(done.base, done.stock_scores)] if done.stock_scores else []
    heading = "held out" if full else "cross-validated"
    overall = side_by_side(heading, [("your model", done.scores), *stock])
    console.print("", overall, "", by_label(done.scores), "")
    if done.stock_scores is None:
        console.print(f"{done.base} has none of these labels, so it has no score.")
    if done.rare_labels:
        rare = ", ".join(f"{label} ({count})" for label, count in done.rare_labels.items())
        console.print(f"Too rare to learn well, with under {ENOUGH_EXAMPLES} texts: {rare}.")
    console.print(f"Saved. Use it with --engine {done.folder}", soft_wrap=True)
