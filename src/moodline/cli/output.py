"""Where a command's results go, and in which format."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Annotated

import typer

from moodline.cli import common
from moodline.errors import OutputError
from moodline.sinks.files import OutputFormat, output_file
from moodline.sources.files import format_suffix

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to this file, in the format of its name."),
]
ResultsFormat = Annotated[
    OutputFormat | None,
    typer.Option("--format", help="[default: table in a terminal, jsonl in a pipe]"),
]


def choose_format(
    asked: OutputFormat | None, output: Path | None, printed: OutputFormat | None = None
) -> OutputFormat:
    """`printed` is a command's own default for standard output."""
    if output is None:
        asked = asked or printed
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


def refuse_to_overwrite(file: Path | None, output: Path | None) -> None:
    """Links and shell redirections can also make the output the input."""
    try:
        read = os.stat(sys.stdin.fileno() if file in (None, common.DASH) else str(file))
        written = os.stat(output or sys.stdout.fileno())
    except OSError:
        return
    if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
        raise OutputError(f"{output or 'Standard output'} is the input. Choose another output.")


@contextmanager
def writing_to(output: Path | None, database: Path | None = None) -> Iterator[IO[bytes]]:
    """A file, or standard output. Never the `database` that is being read."""
    for ending in ("", "-wal", "-shm") if database else ():
        refuse_to_overwrite(Path(f"{database}{ending}"), output)
    try:
        with output_file(output) if output else nullcontext(sys.stdout.buffer) as file:
            yield file
            file.flush()
    except BrokenPipeError:
        common.discard_output()
        raise typer.Exit from None
