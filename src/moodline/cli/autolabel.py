"""`moodline autolabel`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from moodline.analyses import Analyses
from moodline.cli import common
from moodline.cli.output import (
    Output,
    ResultsFormat,
    choose_format,
    refuse_to_overwrite,
    writing_to,
)
from moodline.engines.registry import load
from moodline.errors import InputError
from moodline.learning.autolabel import LEAST_SHARE, Autolabeller
from moodline.sinks.files import write_results
from moodline.sinks.results import Results
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table
from moodline.sources.table import Batch, Table

_COLUMNS = ("text", "label")


def autolabel(
    path: Annotated[Path | None, typer.Argument(metavar="FILE", help="A table of posts.")] = None,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="The same as FILE.")] = None,
    column: common.Column = None,
    output: Output = None,
    output_format: ResultsFormat = None,
    share: Annotated[
        int,
        typer.Option(min=50, max=99, help="Keep posts where one emotion has over this percent."),
    ] = LEAST_SHARE,
    seeds: Annotated[bool, typer.Option(help="Keep only posts that have a seed word.")] = True,
    weights: common.Weights = None,
    lexicon: common.Lexicons = None,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Show no progress bar and no summary.")
    ] = False,
) -> None:
    """Make a training set from unlabelled posts, labelled by the rules."""
    chosen = path or file
    if chosen is None or (path and file):
        raise typer.BadParameter("Give one file of posts.")
    output = None if output == common.DASH else output
    output_format = choose_format(output_format, output)
    refuse_to_overwrite(chosen, output)
    labeller = Autolabeller(load("rules", weights=weights, lexicon=lexicon or ()), share, seeds)
    with ExitStack() as stack:
        source = stack.enter_context(common.source_of(chosen, encoding))
        posts = read_table(source, TEXT.named(column), input_format, sheet)
        text_column = TEXT.named(column).find(posts.columns, posts.name)
        bar = stack.enter_context(common.progress_bar(posts.length, not quiet))

        def labelled() -> Iterator[tuple[Batch, Analyses]]:
            for batch in posts.batches:
                rows, kept = labeller.label(posts.texts(batch, text_column))
                pairs = zip(kept.texts, kept.values("emotion"), strict=True)
                records = [dict(zip(_COLUMNS, pair, strict=True)) for pair in pairs]
                if rows:
                    yield Batch([batch.numbers[row] for row in rows], records), kept
                bar.update(len(batch.records))
            if not labeller.kept:
                reasons = _listed(labeller.left_out) or "it has none"
                raise InputError(f"No post of {posts.name} could be labelled: {reasons}.")

        types: dict[str, set[type]] = {name: {str} for name in _COLUMNS}
        table = Table(posts.name, list(_COLUMNS), iter(()), None, posts.row_word, types)
        written = stack.enter_context(writing_to(output))
        write_results(Results(table, labeller.label([])[1], labelled()), written, output_format)
    if not quiet and sys.stderr.isatty():
        for title, counts in (("Kept", labeller.kept), ("Left out", labeller.left_out)):
            typer.echo(f"{title}: {_listed(counts) or 'none'}.", err=True)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
