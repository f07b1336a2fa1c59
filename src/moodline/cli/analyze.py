"""`moodline analyze`."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, cast

import typer

import moodline
from moodline.analyses import Analyses
from moodline.api import analyze_batch
from moodline.cli import common
from moodline.cli.engine_options import EngineOptions, with_engine_options
from moodline.cli.output import (
    Output,
    ResultsFormat,
    choose_format,
    refuse_to_overwrite,
    writing_to,
)
from moodline.cli.workers import analysing, taken_ahead, worker_count
from moodline.engines.engine import BATCH_TEXTS
from moodline.engines.registry import fingerprint
from moodline.sinks.files import OutputFormat, write_results
from moodline.sinks.journal import resumable
from moodline.sinks.results import Results
from moodline.sources.columns import TEXT
from moodline.sources.files import InputFormat, format_suffix, read_table
from moodline.sources.plain_text import from_arguments, from_stream
from moodline.sources.table import Batch
from moodline.summaries.distribution import Distribution

_FEWEST_ROWS_FOR_A_SUMMARY = 5
_RANKED_OPINIONS = 12


@with_engine_options
def analyze(
    engine: EngineOptions,
    texts: Annotated[list[str] | None, typer.Argument(help="Texts to analyse.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            "-f",
            help="CSV, TSV, JSON, JSON Lines, Parquet, xlsx, text, docx or PDF, gzipped or not. "
            "- is standard input.",
        ),
    ] = None,
    column: common.Column = None,
    output: Output = None,
    output_format: ResultsFormat = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words that drove each emotion.")
    ] = False,
    fine: Annotated[bool, typer.Option("--fine", help="Add 27 finer emotions.")] = False,
    opinions: Annotated[
        bool, typer.Option("--opinions", help="Add who feels what about what, and when.")
    ] = False,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
    spark: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Run on this Spark cluster: Parquet folder to Parquet."),
    ] = None,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Show no progress bar and no summary.")
    ] = False,
) -> None:
    """Find emotions and sentiment in texts, a file or standard input.

    With no TEXTS and no --file, each line of standard input is a text.
    """
    if texts and (file or column or input_format or sheet):
        raise typer.BadParameter("Give either texts or --file and its options, not both.")
    for text in filter(_names_a_file, texts or ()):
        raise typer.BadParameter(f"{text!r} is a file. To analyse what it holds, use --file.")
    if file is None and (column or input_format or sheet):
        file = common.DASH
    if not texts and file is None and sys.stdin.isatty():
        raise typer.BadParameter('Give a text ("I love it"), --file, or lines on standard input.')
    output = None if output == common.DASH else output
    if spark and not (file and output and output_format in (None, OutputFormat.PARQUET)):
        raise typer.BadParameter("--spark reads Parquet from --file, and writes it to --output.")
    output_format = OutputFormat.PARQUET if spark else choose_format(output_format, output)
    if not texts:
        refuse_to_overwrite(file, output)

    started, distribution = time.perf_counter(), Distribution()
    loaded = engine.load()
    asked = {"explain": explain, "fine": fine, "opinions": opinions}
    blank = analyze_batch(loaded, [], **asked)
    if spark and file and output:
        from moodline.spark import analyze_folder

        rows = analyze_folder(spark, file, column, output, loaded, **asked)
        if not quiet:
            typer.echo(f"Texts: {rows:,} in {time.perf_counter() - started:.1f} s.", err=True)
        return
    with ExitStack() as stack:
        wanted = TEXT.named(column)
        if file:
            source = stack.enter_context(common.source_of(file, encoding))
            table = read_table(source, wanted, input_format, sheet)
        elif texts:
            table = from_arguments(texts)
        else:
            table = from_stream(cast(io.BufferedIOBase, sys.stdin.buffer), encoding or "utf-8")
        has_rows_or_header = table.columns or table.length
        text_column = wanted.find(table.columns, table.name) if has_rows_or_header else ""
        is_conversation = table.length is None and output is None
        bar = stack.enter_context(common.progress_bar(table.length, not (quiet or is_conversation)))

        workers = worker_count(loaded, table.length)
        start = stack.enter_context(analysing(loaded, asked, workers))
        is_long = (table.length or 0) > BATCH_TEXTS
        if output and is_long and (output.is_file() or not output.exists()):
            job = repr([moodline.__version__, fingerprint(loaded), asked])
            start = stack.enter_context(resumable(start, job, output))

        def analysed() -> Iterator[tuple[Batch, Analyses]]:
            begun = ((batch, start(table.texts(batch, text_column))) for batch in table.batches)
            for batch, finish in taken_ahead(begun, workers):
                analyses = finish()
                distribution.add(analyses)
                bar.clear()  # The results may print to the same terminal.
                yield batch, analyses
                bar.update(len(analyses))
                bar.refresh()

        with writing_to(output) as written:
            write_results(Results(table, blank, analysed()), written, output_format)
    worth_a_summary = output or distribution.rows >= _FEWEST_ROWS_FOR_A_SUMMARY
    if worth_a_summary and not quiet and sys.stderr.isatty():
        _summarise(distribution, time.perf_counter() - started, output)


def _names_a_file(text: str) -> bool:
    return os.path.isfile(text) and format_suffix(Path(text)) in tuple(InputFormat)


def _summarise(distribution: Distribution, seconds: float, output: Path | None) -> None:
    from rich.console import Console

    from moodline.sinks.terminal import distribution_table, printable, ranking_table

    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    closing = [f"{distribution.analysed:,} analysed in {seconds:.1f} s"]
    if distribution.empty:
        closing.append(f"{distribution.empty:,} empty")
    if distribution.other_language:
        closing.append(f"{distribution.other_language:,} in languages that it cannot read")
    if distribution.analysed:
        console.print(distribution_table(distribution), "")
    if top := distribution.opinions.top(_RANKED_OPINIONS):
        console.print(ranking_table(top), "")
    saved = f" Saved to {printable(str(output))}." if output else ""
    console.print(f"Texts: {', '.join(closing)}.{saved}")
