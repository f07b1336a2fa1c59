"""Options and plumbing that several commands share."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tqdm import tqdm

from moodline.errors import InputError
from moodline.sources.files import InputFormat, format_suffix
from moodline.sources.plain_text import STANDARD_INPUT
from moodline.sources.source import Source, check_encoding

DASH = Path("-")
_SHORT_WORK = 500


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


def _known_encoding(name: str | None) -> str | None:
    try:
        check_encoding("utf-8" if name is None else name)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    return name


Column = Annotated[
    str | None, typer.Option("--column", "-c", help="The text column, if its name is unusual.")
]
EngineName = Annotated[
    str, typer.Option("--engine", "-e", help="An engine, a model folder or hf:OWNER/MODEL.")
]
LabelColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--label-column",
        help="The label column, if its name is unusual. Give several if each is a label's 1 or 0.",
    ),
]
Weights = Annotated[
    str | None, typer.Option(help="published: rules and hybrid follow their paper to the letter.")
]
Lexicons = Annotated[
    list[Path] | None,
    typer.Option("--lexicon", help="A lexicon to lay over ours. May be given more than once."),
]
Translate = Annotated[
    str | None,
    typer.Option(
        metavar="apertium|URL",
        help="Put other languages into English first. Texts are sent to a LibreTranslate URL.",
    ),
]
Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="MOODLINE_DB",
        help="A SQLite file or a PostgreSQL URL.  [default: moodline.db]",
    ),
]
Format = Annotated[
    InputFormat | None,
    typer.Option(
        "--input-format",
        help="The file's format, if its name does not say. txt is a text a line; "
        "a document is one text.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(help="The input's encoding, if it is not recognised.", callback=_known_encoding),
]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Cores to use.  [default: all]")]
Device = Annotated[str, typer.Option(help="cpu, or cuda with onnxruntime-gpu installed.")]


@contextmanager
def source_of(path: Path, encoding: str | None) -> Iterator[Source]:
    """Tables are read twice, so one that comes through a pipe is kept in a temporary file."""
    if path != DASH and (path.is_file() or path.is_dir() or not path.exists()):
        yield Source(path, str(path), encoding)
        return
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, f"input.{format_suffix(path)}".rstrip("."))
        with copy.open("wb") as kept, sys.stdin.buffer if path == DASH else path.open("rb") as pipe:
            shutil.copyfileobj(pipe, kept)
        yield Source(copy, STANDARD_INPUT if path == DASH else str(path), encoding)


def progress_bar(total: int | None, wanted: bool = True) -> tqdm:
    """A bar with rate and time left, on standard error if that is a terminal and work is long."""
    shown = wanted and sys.stderr.isatty() and (total is None or total > _SHORT_WORK)
    return tqdm(total=total, unit=" texts", leave=False, dynamic_ncols=True, disable=not shown)


def discard_output() -> None:
    """After a failed write, Python's last flush would fail again and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
