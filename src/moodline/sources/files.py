"""Opening a file of posts as a table, by its format."""

import gzip
import zlib
from enum import StrEnum
from pathlib import Path

from moodline.errors import InputError
from moodline.sources.columns import TEXT, Wanted
from moodline.sources.delimited import read_delimited
from moodline.sources.json_files import read_json
from moodline.sources.plain_text import read_document, read_lines
from moodline.sources.source import Source
from moodline.sources.table import Table


class InputFormat(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"
    XLSX = "xlsx"
    TXT = "txt"
    DOCUMENT = "document"


_OTHER_SUFFIXES = {"tab": "tsv", "ndjson": "jsonl", "pq": "parquet", "text": "txt", "log": "txt"}
_OTHER_SUFFIXES |= {"xlsm": "xlsx", "xls": "xlsx", "ods": "xlsx"}
_OTHER_SUFFIXES |= dict.fromkeys(("md", "markdown", "docx", "pdf"), "document")
_FIRST_BYTES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"{": "json", b"[": "json"}


def format_suffix(path: Path) -> str:
    """The ending that names a file's format: "csv" for `Posts.CSV.gz`."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    return _OTHER_SUFFIXES.get(suffix, suffix)


def read_table(
    source: Source,
    text: Wanted = TEXT,
    input_format: InputFormat | None = None,
    sheet: str | None = None,
) -> Table:
    """`text` is the column that tells the header from a title, and the sheet from the others."""
    try:
        match input_format or _format_of(source):
            case InputFormat.CSV:
                return read_delimited(source, text)
            case InputFormat.TSV:
                return read_delimited(source, text, "\t")
            case InputFormat.JSON | InputFormat.JSONL:
                return read_json(source, text)
            case InputFormat.TXT:
                return read_lines(source, text)
            case InputFormat.DOCUMENT:
                return read_document(source, text)
            case InputFormat.PARQUET:
                from moodline.sources.parquet import read_parquet

                return read_parquet(source, text)
            case InputFormat.XLSX:
                from moodline.sources.workbook import read_workbook

                return read_workbook(source, text, sheet)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{source.name} is a damaged gzip file: {error}") from None
    except UnicodeError as error:
        raise InputError(f"{source.name} is not {source.encoding} text: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {source.name}: {error.strerror or error}") from None


def _format_of(source: Source) -> InputFormat:
    suffix = format_suffix(source.path)
    with source.open() as file:
        start = file.read(64).lstrip()
    if suffix in tuple(InputFormat):
        return InputFormat(suffix)
    if suffix:
        raise InputError(
            f"{source.name} does not end in a known format. "
            f"Name one with --input-format: {', '.join(InputFormat)}."
        )
    marked = (name for mark, name in _FIRST_BYTES.items() if start.startswith(mark))
    return InputFormat(next(marked, "csv"))
