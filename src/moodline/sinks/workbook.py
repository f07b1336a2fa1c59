"""Excel output. Text is always written as text, so no post becomes a formula or a link."""

from contextlib import suppress
from datetime import date, datetime
from math import isfinite
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import IO, Any
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from moodline.errors import OutputError
from moodline.sinks.results import Results, as_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767
_LARGEST_EXACT_INTEGER = 10**15
_FIRST_YEAR = 1900
_ADVICE = "Write CSV, JSON Lines or Parquet instead."


def write_workbook(results: Results, file: IO[bytes]) -> None:
    header = results.flat_header()
    _check_size(results.table.length or 0, len(header))
    with TemporaryDirectory() as scratch:
        workbook = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(workbook, header)
        for batch, theirs, ours in results.flat_batches():
            _check_size(sheet.rows + len(batch.records), len(header))
            for number, cells in zip(batch.numbers, zip(*theirs, *ours, strict=True), strict=True):
                if not sheet.append(cells):
                    raise OutputError(
                        f"{results.table.place(number)}: an Excel cell holds at most "
                        f"{_LONGEST_CELL:,} characters. {_ADVICE}"
                    )
        try:
            workbook.close()
        except FileCreateError as error:
            _close_archive(error.args[0])
            raise error.args[0] from None


def _close_archive(error: OSError) -> None:
    """XlsxWriter leaves its zip open on a full disk, which prints a traceback when collected."""
    for frame, _ in walk_tb(error.__traceback__):
        for value in frame.f_locals.values():
            if isinstance(value, ZipFile):
                with suppress(OSError):
                    value.close()


def _check_size(rows: int, columns: int) -> None:
    if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        limit = f"{_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
        raise OutputError(f"An Excel sheet holds at most {limit}. {_ADVICE}")


class _Sheet:
    def __init__(self, workbook: Workbook, header: list[str]) -> None:
        self._sheet = workbook.add_worksheet("moodline")
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, len(header) - 1, 20)
        bold = workbook.add_format({"bold": True})
        for column, name in enumerate(header):
            self._write_text(0, column, name, bold)
        self.rows = 0

    def append(self, cells: tuple[Any, ...]) -> bool:
        """False if a cell is too long for Excel."""
        self.rows += 1
        sheet, row = self._sheet, self.rows
        for column, value in enumerate(cells):
            kind = type(value)
            if (kind is float and isfinite(value)) or (
                kind is int and abs(value) < _LARGEST_EXACT_INTEGER
            ):
                sheet.write_number(row, column, value)
            elif kind is bool:
                sheet.write_boolean(row, column, value)
            elif _is_excel_date(value):
                sheet.write_datetime(
                    row, column, value, self._day if kind is date else self._moment
                )
            elif text := as_text(value):
                if len(text) > _LONGEST_CELL:
                    return False
                self._write_text(row, column, text)
        return True

    def _write_text(self, row: int, column: int, text: str, *style: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would put such a string into the sheet as raw XML.
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
        else:
            self._sheet.write_string(row, column, text, *style)


def _is_excel_date(value: Any) -> bool:
    """Excel has no time zones and no early years. Such times are written as text."""
    zoned = isinstance(value, datetime) and value.tzinfo is not None
    return isinstance(value, date) and value.year >= _FIRST_YEAR and not zoned
