"""Writing results in a format, to a file that appears whole or not at all."""

import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import IO, cast

from moodline.errors import OutputError
from moodline.sinks.results import Results
from moodline.sinks.text_formats import write_delimited, write_json, write_json_lines


class OutputFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    PARQUET = "parquet"
    XLSX = "xlsx"
    EMOTIONML = "emotionml"


def write_results(results: Results, file: IO[bytes], output_format: OutputFormat) -> None:
    match output_format:
        case OutputFormat.JSONL:
            write_json_lines(results, file)
        case OutputFormat.JSON:
            write_json(results, file)
        case OutputFormat.CSV:
            write_delimited(results, file)
        case OutputFormat.TSV:
            write_delimited(results, file, "\t")
        case OutputFormat.PARQUET:
            from moodline.sinks.parquet import write_parquet

            write_parquet(results, file)
        case OutputFormat.XLSX:
            from moodline.sinks.workbook import write_workbook

            write_workbook(results, file)
        case OutputFormat.EMOTIONML:
            from moodline.sinks.emotionml import write_emotionml

            write_emotionml(results, file)
        case OutputFormat.TABLE:
            from moodline.sinks.terminal import write_table

            write_table(results, file)


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """A file to write, gzipped if its name says so."""
    try:
        # A device or a named pipe can be written to, but must never be replaced.
        is_special = path.exists() and not path.is_file()
        with path.open("wb") if is_special else _replacing(path.resolve()) as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile(path.name, "wb", 6, file) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}") from None


def hidden_beside(path: Path, ending: str) -> Path:
    """A file that belongs to the output `path`, however long that one's name is."""
    path = path.resolve()
    return path.with_name(f".moodline-{zlib.crc32(os.fsencode(path.name)):08x}.{ending}")


def remove_unfinished(path: Path) -> None:
    """Removes what killed jobs had written towards `path`."""
    pattern = hidden_beside(path, "*.part")
    for unfinished in pattern.parent.glob(pattern.name):
        unfinished.unlink(missing_ok=True)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    unfinished = hidden_beside(path, f"{secrets.token_hex(6)}.part")
    try:
        with unfinished.open("xb") as file:
            if path.exists():
                shutil.copymode(path, unfinished)
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
