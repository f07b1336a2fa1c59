"""CSV and TSV, with any usual separator. Every cell stays the text that it was."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from moodline.errors import InputError
from moodline.sources.columns import (
    HEADER_SEARCH_ROWS,
    Wanted,
    distinct_names,
    filled,
    header_position,
)
from moodline.sources.source import LONGEST_LINE, Source
from moodline.sources.table import Row, Table, surveyed

_SEPARATORS = ",\t;|"
_QUOTING_ADVICE = (
    "Put a cell that holds a separator, quote or line break in quotes, and double its own quotes."
)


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
    columns = distinct_names(best.header)
    return surveyed(source.name, lambda: _rows(source, best, columns), columns)


def _layout(source: Source, separator: str, text: Wanted) -> _Layout | None:
    """The header that a separator gives, and how well the first rows fit it."""
    rows: list[list[str]] = []
    with suppress(InputError):  # Under the wrong separator, good quoting looks broken.
        rows.extend(cells for _, cells in islice(_cells(source, separator), HEADER_SEARCH_ROWS))
    at = header_position(rows, text)
    if at is None:
        return None
    header, body = rows[at], [row for row in rows[at + 1 :] if row]
    even = sum(len(row) == len(header) for row in body) / len(body) if body else 1
    # "id;text" ends in a usual name under any separator, but is no name.
    whole = not any(mark in cell for cell in text.candidates(header) for mark in _SEPARATORS)
    named = whole and bool(text.candidates(header))
    return _Layout((named, len(header) > 1, even, len(header)), separator, at, header)


def _rows(source: Source, layout: _Layout, columns: list[str]) -> Iterator[Row]:
    body = islice(_cells(source, layout.separator), layout.header_at + 1, None)
    if len(columns) == 1:
        yield from _lone_column(body, columns[0], layout.separator)
        return
    for number, cells in body:
        if not any(map(str.strip, cells)):
            continue
        if len(cells) != len(columns):
            if filled(cells[len(columns) :]):
                raise InputError(
                    f"{source.name}, line {number}: {len(cells)} cells under a header of "
                    f"{len(columns)}. {_QUOTING_ADVICE}"
                )
            cells += [""] * (len(columns) - len(cells))
        yield number, dict(zip(columns, cells, strict=False))


def _lone_column(body: Iterable[tuple[int, list[str]]], name: str, separator: str) -> Iterator[Row]:
    """Here a separator is part of the text, and a blank line between rows is an empty cell."""
    blanks = 0
    for number, cells in body:
        if not cells:
            blanks += 1
            continue
        yield from ((blank, {name: ""}) for blank in range(number - blanks, number))
        blanks = 0
        yield number, {name: separator.join(cells)}


def _cells(source: Source, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's cells, after the number of its first line."""
    lines, again = source.lines(), deque[str]()
    taken: list[str] = []

    def next_line() -> str:
        taken.append(again.popleft() if again else next(lines, ""))
        return taken[-1]

    number = 1
    while True:
        try:
            for cells in csv.reader(iter(next_line, ""), delimiter=separator, strict=True):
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
        yield number, taken[0].rstrip("\r\n").split(separator)
        again.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()
