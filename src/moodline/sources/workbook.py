"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from moodline.errors import InputError
from moodline.sources.columns import (
    HEADER_SEARCH_ROWS,
    Wanted,
    distinct_names,
    filled,
    header_position,
)
from moodline.sources.source import Source
from moodline.sources.table import Row, Table, surveyed

LARGEST_UNPACKED = 2_000_000_000


def read_workbook(source: Source, text: Wanted, sheet_name: str | None = None) -> Table:
    """The named sheet, or else the only one with a text column."""
    try:
        with source.open() as file:
            _check_unpacked_size(file, source.name)
            workbook = CalamineWorkbook.from_filelike(file)
        names = workbook.sheet_names
        if sheet_name is not None and sheet_name not in names:
            raise InputError(f"{source.name} has no sheet {sheet_name!r}. Its sheets are: {names}.")
        sheets = [
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([sheet_name] if sheet_name else names)
        ]
    except CalamineError as error:
        raise InputError(f"{source.name} cannot be read as a workbook: {error}") from None
    tables = {sheet.name: table for sheet in sheets if (table := _table(source, sheet, text))}
    with_text = [name for name, table in tables.items() if text.candidates(table.columns)]
    if not tables:
        raise InputError(f"{source.name} is empty.")
    choices = with_text or list(tables)
    if len(choices) > 1:
        raise InputError(f"{source.name} has several sheets: {choices}. Choose one with --sheet.")
    return tables[choices[0]]


def _check_unpacked_size(file: IO[bytes], name: str) -> None:
    # The older .xls is no zip, and a damaged one is for calamine to describe.
    with suppress(BadZipFile), ZipFile(file) as archive:
        if (size := sum(part.file_size for part in archive.infolist())) > LARGEST_UNPACKED:
            raise InputError(
                f"{name} unpacks to {size:,} bytes; the limit is {LARGEST_UNPACKED:,}. "
                "Save it as CSV."
            )
    file.seek(0)


def _table(source: Source, sheet: CalamineSheet, text: Wanted) -> Table | None:
    if not sheet.height:
        return None
    first_rows = [list(map(_value, row)) for row in islice(sheet.iter_rows(), HEADER_SEARCH_ROWS)]
    at = header_position(first_rows, text)
    if at is None:
        return None
    columns = distinct_names(first_rows[at])

    def rows() -> Iterator[Row]:
        for number, cells in islice(enumerate(sheet.iter_rows(), 1), at + 1, None):
            if len(columns) == 1 or filled(cells):
                yield number, dict(zip(columns, map(_value, cells), strict=True))

    return surveyed(source.name, rows, columns, row_word="row")


def _value(cell: Any) -> Any:
    """A workbook keeps every number as a float, but an id must not gain a ".0"."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return None if cell == "" else cell
