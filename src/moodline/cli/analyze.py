"""`moodline analyze`."""

import io
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, cast

import typer

from moodline.analyses import Analyses
from moodline.api import analyze_batch
from moodline.cli import common
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import OutputError
from moodline.sinks.files import OutputFormat, output_file, write_results
from moodline.sinks.results import Results
from moodline.sources.columns import TEXT
from moodline.sources.files import format_suffix, read_table
from moodline.sources.plain_text import from_arguments, from_stream
from moodline.sources.table import Batch
from moodline.summaries.distribution import Distribution

_FEWEST_ROWS_FOR_A_SUMMARY = 5


def analyze(
    texts: Annotated[list[str] | None, typer.Argument(help="Texts to analyse.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            "-f",
            help="CSV, TSV, JSON, JSON Lines, Parquet, xlsx or text, gzipped or not. "
            "- is standard input.",
        ),
    ] = None,
    column: common.Column = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write to this file, in the format of its name."),
    ] = None,
    output_format: Annotated[
        OutputFormat | None,
        typer.Option("--format", help="[default: table in a terminal, jsonl in a pipe]"),
    ] = None,
    engine: common.EngineName = DEFAULT_ENGINE,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words that drove each emotion.")
    ] = False,
    fine: Annotated[bool, typer.Option("--fine", help="Add 27 finer emotions.")] = False,
    opinions: Annotated[
        bool, typer.Option("--opinions", help="Add who feels what about what, and when.")
    ] = False,
    weights: common.Weights = None,
    lexicon: common.Lexicons = None,
    translate: common.Translate = None,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
    threads: common.Threads = None,
    device: common.Device = "cpu",
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Show no progress bar and no summary.")
    ] = False,
) -> None:
    """Find emotions and sentiment in texts, a file or standard input.

    With no TEXTS and no --file, each line of standard input is a text.
    """
    if texts and (file or column or input_format or sheet):
        raise typer.BadParameter("Give either texts or --file and its options, not both.")
    if file is None and (column or input_format or sheet):
        file = common.DASH
    if not texts and file is None and sys.stdin.isatty():
        raise typer.BadParameter('Give a text ("I love it"), --file, or lines on standard input.')
    output = None if output == common.DASH else output
    output_format = _choose_format(output_format, output)
    if not texts:
        _refuse_to_overwrite(file, output)

    started, distribution = time.perf_counter(), Distribution()
    loaded = load(
        engine,
        threads=threads,
        device=device,
        weights=weights,
        lexicon=lexicon or (),
        translate=translate,
    )
    run = partial(analyze_batch, loaded, explain=explain, fine=fine, opinions=opinions)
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

        def analysed() -> Iterator[tuple[Batch, Analyses]]:
            for batch in table.batches:
                analyses = run(table.texts(batch, text_column))
                distribution.add(analyses)
                bar.clear()  # The results may print to the same terminal.
                yield batch, analyses
                bar.update(len(analyses))
                bar.refresh()

        results = Results(table, run([]), analysed())
        written = stack.enter_context(output_file(output)) if output else sys.stdout.buffer
        try:
            write_results(results, written, output_format)
            written.flush()
        except BrokenPipeError:
            common.discard_output()
            raise typer.Exit from None
    worth_a_summary = output or distribution.rows >= _FEWEST_ROWS_FOR_A_SUMMARY
    if worth_a_summary and not quiet and sys.stderr.isatty():
        _summarise(distribution, time.perf_counter() - started, output)


def _choose_format(asked: OutputFormat | None, output: Path | None) -> OutputFormat:
    if output is None:
        if asked in (OutputFormat.PARQUET, OutputFormat.XLSX) and sys.stdout.isatty():
            raise typer.BadParameter(f"A terminal cannot show {asked}. Add --output FILE.")
        return asked or (OutputFormat.TABLE if sys.stdout.isatty() else OutputFormat.JSONL)
    suffix = format_suffix(output)
    if asked is None and suffix not in tuple(OutputFormat):
        raise typer.BadParameter(
            f"{output} does not end in a known format. "
            f"Name one with --format: {', '.join(OutputFormat)}."
        )
    return asked or OutputFormat(suffix)


def _refuse_to_overwrite(file: Path | None, output: Path | None) -> None:
    """Links and shell redirections can also make the output the input."""
    try:
        read = os.stat(sys.stdin.fileno() if file in (None, common.DASH) else str(file))
        written = os.stat(output or sys.stdout.fileno())
    except OSError:
        return
    if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
        raise OutputError(f"{output or 'Standard output'} is the input. Choose another output.")


def _summarise(distribution: Distribution, seconds: float, output: Path | None) -> None:
    from rich.console import Console

    from moodline.sinks.terminal import distribution_table, printable

    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    closing = [f"{distribution.analysed:,} analysed in {seconds:.1f} s"]
    if distribution.empty:
        closing.append(f"{distribution.empty:,} empty")
    if distribution.other_language:
        closing.append(f"{distribution.other_language:,} in languages that it cannot read")
    if distribution.analysed:
        console.print(distribution_table(distribution), "")
    saved = f" Saved to {printable(str(output))}." if output else ""
    console.print(f"Texts: {', '.join(closing)}.{saved}")
