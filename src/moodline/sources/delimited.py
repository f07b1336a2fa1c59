"""CSV and TSV, with any usual separator. Every cell stays the text that it was."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from moodline.errors import InputError
from moodline.sources.columns import (
    HEADER_SEARCH_ROWS,
    Wanted,
    distinct_names,
    header_position,
)
from moodline.sources.source import LONGEST_LINE, Source
from moodline.sources.table import MOST_COLUMNS, Batch, Table, batched, check_width

_SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 1_000_000
_QUOTING_ADVICE = (
    "Put a cell that holds a separator, quote or line break in quotes, and double its own quotes."
)
_Cells = tuple[int, list[str]]


class _Layout(NamedTuple):
    fit: tuple[bool, bool, float, int]
    separator: str
    header_at: int
    header: list[str]


def read_delimited(source: Source, text: Wanted, usual_separator: str = ",") -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    separators = dict.fromkeys(usual_separator + _SEPARATORS)
    layouts = [layout for mark in separators if (layout := _layout(source, mark, text))]
    best = max(layouts, key=lambda layout: layout.fit, default=None)
    if best is None:
        deque(_cells(source, usual_separator), 0)  # Raises what kept a header from being read.
        raise InputError(f"{source.name} is empty.")
    check_width(len(best.header), source.name)
    columns = distinct_names(best.header)
    length = sum(1 for _ in _body(source, best))  # This also finds a bad row, before any work.

    def batches() -> Iterator[Batch]:
        return batched(
            (n, dict(zip(columns, cells, strict=True))) for n, cells in _body(source, best)
        )

    types: dict[str, set[type]] = {column: {str} for column in columns}
    return Table(source.name, columns, batches(), length, value_types=types, reread=batches)


def _layout(source: Source, separator: str, text: Wanted) -> _Layout | None:
    """The header that a separator gives, and how well the first rows fit it."""
    rows: list[list[str]] = []
    size = 0
    with suppress(InputError):  # Under the wrong separator, good quoting looks broken.
        for _, cells in islice(_cells(source, separator), HEADER_SEARCH_ROWS):
            rows.append(cells[: MOST_COLUMNS + 1])
            if (size := size + len(cells) + sum(map(len, cells))) > _SAMPLE_CHARACTERS:
                break
    at = header_position(rows, text)
    if at is None:
        return None
    header, body = rows[at], [row for row in rows[at + 1 :] if row]
    even = sum(len(row) == len(header) for row in body) / len(body) if body else 1
    # "id;text" ends in a usual name under any separator, but is no name.
    whole = not any(mark in cell for cell in text.candidates(header) for mark in _SEPARATORS)
    named = whole and bool(text.candidates(header))
    return _Layout((named, len(header) > 1, even, len(header)), separator, at, header)


def _body(source: Source, layout: _Layout) -> Iterator[_Cells]:
    """The rows under the header, each as wide as it."""
    body = islice(_cells(source, layout.separator), layout.header_at + 1, None)
    if (width := len(layout.header)) == 1:
        yield from _lone_column(body, layout.separator)
        return
    for number, cells in body:
        if not any(map(str.strip, cells)):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{source.name}, line {number}: {len(cells)} cells under a header of "
                    f"{width}. {_QUOTING_ADVICE}"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        yield number, cells


def _lone_column(body: Iterable[_Cells], separator: str) -> Iterator[_Cells]:
    """Here a separator is part of the text, and a blank line between rows is an empty cell."""
    blanks = 0
    for number, cells in body:
        if not cells:
            blanks += 1
            continue
        yield from ((blank, [""]) for blank in range(number - blanks, number))
        blanks = 0
        yield number, [separator.join(cells)]


def _cells(source: Source, separator: str) -> Iterator[_Cells]:
    """Each record's cells, after the number of its first line."""
    lines = source.lines()
    taken: list[str] = []
    number = 1

    def fed(again: list[str]) -> Iterator[str]:
        length = 0
        for line in chain(again, lines):
            length = len(line) + (length if taken else 0)
            taken.append(line)
            if length > LONGEST_LINE:
                raise csv.Error(f"a row's limit is {LONGEST_LINE:,} characters")
            yield line

    again: list[str] = []
    while True:
        try:
            for cells in csv.reader(fed(again), delimiter=separator, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"{source.name}, line {number}: broken quoting ({error}). {_QUOTING_ADVICE}"
                ) from None
        # Many TSV files quote nothing, so a quote that opens a post is just a character.
        # Any quote left open in these lines would break at the same place, so each is read alone.
        again = [taken.pop()] if len(taken) > 1 else []
        yield from enumerate(map(_tabbed, taken), number)
        number += len(taken)
        taken.clear()


def _tabbed(line: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        return line.rstrip("\r\n").split("\t")
