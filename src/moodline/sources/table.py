"""A table of posts, whatever kind of file it came from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from moodline.engines.engine import BATCH_TEXTS, LONGEST_TEXT
from moodline.errors import InputError

if TYPE_CHECKING:
    import pyarrow

Record = dict[str, Any]
Row = tuple[int, Record]
"""A record, after the number of its line or row in the file."""

MOST_COLUMNS = 16_384
_BATCH_CHARACTERS = 2_000_000
_LARGEST_EXACT_FLOAT = 2**53


@dataclass
class Batch:
    """Rows that are analysed together. Parquet's also stay in Arrow, to keep their types."""

    numbers: Sequence[int]
    records: list[Record]
    arrow: "pyarrow.RecordBatch | None" = None


@dataclass
class Table:
    """Batches that are read as they are needed. `length` is None for a stream."""

    name: str
    columns: list[str]
    batches: Iterator[Batch]
    length: int | None = None
    row_word: str = "line"
    value_types: dict[str, set[type]] = field(default_factory=dict)
    arrow_schema: "pyarrow.Schema | None" = None
    reread: Callable[[], Iterator[Batch]] | None = None
    """Gives the batches again from the start. None for a stream."""

    def place(self, number: int) -> str:
        return f"{self.name}, {self.row_word} {number}"

    def texts(self, batch: Batch, column: str) -> list[str | None]:
        """A column as texts. A number or a date is read as it is written."""
        texts = [record.get(column) for record in batch.records]
        for at, value in enumerate(texts):
            if isinstance(value, str) and len(value) > LONGEST_TEXT:
                place = self.place(batch.numbers[at])
                raise InputError(f"{place}: a text's limit is {LONGEST_TEXT:,} characters.")
            if value is None or isinstance(value, str):
                continue
            if isinstance(value, list | dict | bytes):
                kind = {list: "a list", dict: "an object", bytes: "bytes"}[type(value)]
                raise InputError(
                    f"{self.place(batch.numbers[at])}: {column!r} is {kind}, not text."
                )
            texts[at] = str(value) if value == value else None
        return texts


class LongInteger:
    """Stands in `value_types` for an integer with more digits than a float keeps."""


def surveyed(
    name: str, rows: Callable[[], Iterable[Row]], header: Sequence[str] = (), row_word: str = "line"
) -> Table:
    """A table whose rows have been read through once already.

    That costs little beside analysis. It finds a bad row before any work is spent, counts the
    rows for the progress bar, and finds the columns that only later records have.
    """
    types: dict[str, set[type]] = defaultdict(set, {column: set() for column in header})
    length = 0
    for number, record in rows():
        length += 1
        for column, value in record.items():
            kind = type(value)
            is_long = kind is int and abs(value) > _LARGEST_EXACT_FLOAT
            types[column].add(LongInteger if is_long else kind)
        if len(types) > MOST_COLUMNS:
            check_width(len(types), f"{name}, {row_word} {number}")
    return Table(
        name,
        list(types),
        batched(rows()),
        length,
        row_word,
        dict(types),
        reread=lambda: batched(rows()),
    )


def check_width(columns: int, place: str) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"{place}: the limit is {MOST_COLUMNS:,} columns.")


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    """Batches of bounded size, in rows and in characters."""
    numbers: list[int] = []
    records: list[Record] = []
    characters = 0
    for number, record in rows:
        numbers.append(number)
        records.append(record)
        for value in record.values():
            if type(value) is str:
                characters += len(value)
        if len(records) == BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield Batch(numbers, records)
            numbers, records, characters = [], [], 0
    if records:
        yield Batch(numbers, records)
