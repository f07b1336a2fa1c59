"""Input rows beside their analyses, as every output format takes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from moodline.analyses import RECORD_LISTS, Analyses
from moodline.sources.table import Batch, Table

JSON = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
_CLASH_PREFIX = "moodline_"


@dataclass
class Results:
    """`blank` holds no texts: it says which columns will come, even if no row does."""

    table: Table
    blank: Analyses
    batches: Iterator[tuple[Batch, Analyses]]

    def our_names(self, names: Iterable[str]) -> list[str]:
        return free_names(self.table.columns, names)

    def flat_header(self) -> list[str]:
        return self.table.columns + self.our_names(self.blank.flat_columns())

    def flat_batches(self) -> Iterator[tuple[Batch, list[list[Any]], list[list[Any]]]]:
        """Each batch with its own columns and ours, in the order of `flat_header`."""
        for batch, analyses in self.batches:
            theirs = [[record.get(name) for record in batch.records] for name in self.table.columns]
            ours = analyses.flat_columns()
            ours["emotions"] = [_joined(names) for names in ours["emotions"]]
            for name in ours.keys() & RECORD_LISTS:
                ours[name] = list(map(as_text, ours[name]))
            yield batch, theirs, list(ours.values())


def free_names(theirs: Iterable[str], ours: Iterable[str]) -> list[str]:
    """Our columns' names, prefixed where the input has taken one."""
    taken = set(theirs)

    def free(name: str) -> str:
        return free(_CLASH_PREFIX + name) if name in taken else name

    return list(map(free, ours))


def _joined(names: Sequence[str] | None) -> str | None:
    return None if names is None else ", ".join(names)


def as_text(value: Any) -> str | None:
    """A value for a cell that holds only text. Lists and objects become JSON."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | dict | bool):
        return JSON.encode(value).decode()
    return str(value) if value == value else None
