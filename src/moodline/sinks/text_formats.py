"""JSON Lines, JSON, CSV and TSV. Each batch is flushed as soon as it is written."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from moodline.sinks.json_objects import json_column
from moodline.sinks.results import JSON, Results, as_text

# A spreadsheet computes a cell that starts with =, + or -, and one like @SUM(...). A signed
# number runs nothing, nor does a post that only opens with a handle: those stay as they are.
_FORMULA = re.compile(
    r"""\s*+(?:
        =
      | [+-] (?! [\d\s.,-]*+ (?:[eE][+-]?\d+)? $ )
      | @ [\w.]*+ \(
      | @ [^|]*+ \| .* ['\w]![a-zA-Z]\d
      | @ .* (?i: hyperlink | webservice | import[a-z]{3,5} | image ) \(
    )""",
    re.VERBOSE | re.DOTALL,
)


def write_json_lines(results: Results, file: IO[bytes]) -> None:
    for records in _records(results):
        file.write(JSON.encode_lines(records))
        file.flush()


def write_json(results: Results, file: IO[bytes]) -> None:
    file.write(b"[")
    for number, records in enumerate(_records(results)):
        file.write((b",\n" if number else b"\n") + b",\n".join(map(JSON.encode, records)))
    file.write(b"\n]\n")


def _records(results: Results) -> Iterator[list[dict[str, Any]]]:
    names = results.our_names(results.blank.columns)
    for batch, analyses in results.batches:
        for name, field in zip(names, analyses.columns, strict=True):
            for record, value in zip(batch.records, json_column(analyses, field), strict=True):
                record[name] = value
        yield batch.records


def write_delimited(results: Results, file: IO[bytes], separator: str = ",") -> None:
    def write(rows: Iterable[Iterable[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        file.write(text.getvalue().encode())
        file.flush()

    write([map(_inert, results.flat_header())])
    for _, theirs, ours in results.flat_batches():
        # A user's own labels and model name are text too.
        ours = [
            _inert_labels(one) if isinstance(next(filter(None, one), 0), str) else one
            for one in ours
        ]
        write(zip(*(map(_inert, column) for column in theirs), *ours, strict=True))


def _inert_labels(column: list[Any]) -> list[Any]:
    return list(map({value: _inert(value) for value in set(column)}.get, column))


def _inert(value: Any) -> str | None:
    """The cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    if not isinstance(value, str):
        return as_text(value)
    return f"'{value}" if _FORMULA.match(value) else value
