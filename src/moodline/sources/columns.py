"""Finding a table's header, and a column by its usual names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from moodline.errors import InputError

HEADER_SEARCH_ROWS = 50
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_LISTED_COLUMNS = 40
_LONGEST_USUAL_NAME = 200


@dataclass(frozen=True)
class Wanted:
    """A column to find: the one that `option` named, or else by tiers of usual names."""

    role: str
    option: str
    usual: tuple[tuple[str, ...], ...]
    name: str | None = None

    def named(self, name: str | None) -> "Wanted":
        return replace(self, name=name)

    def candidates(self, columns: Sequence[str]) -> list[str]:
        """The columns that match best. "Review Text" and "reviewText" end in a usual name."""
        if self.name is not None:
            loose = self.name.strip().casefold()
            alike = [column for column in columns if column.strip().casefold() == loose]
            return [self.name] if self.name in columns else alike
        short = (column for column in columns if len(column) <= _LONGEST_USUAL_NAME)
        words = [(column, [w.lower() for w in _NAME_WORD.findall(column)]) for column in short]
        for names in self.usual:
            for most_words in (1, 3):
                if found := [c for c, w in words if 0 < len(w) <= most_words and w[-1] in names]:
                    return found
        return []

    def find(self, columns: Sequence[str], table: str) -> str:
        found = self.candidates(columns)
        if len(found) == 1:
            return found[0]
        # A lone column is the one, unless its name looks like a post from a file with no header.
        if self.name is None and len(columns) == 1 and columns[0].isidentifier():
            return columns[0]
        if not columns:
            raise InputError(f"{table} has no columns.")
        if found:
            problem = f"could have its {self.role} in {' or '.join(map(repr, found))}"
        elif self.name is None:
            problem = f"has no column with a usual name for the {self.role}"
        else:
            problem = f"has no column {self.name!r}"
        listed = ", ".join(f"{column[:60]!r}" for column in columns[:_LISTED_COLUMNS])
        more = ", ..." * (len(columns) > _LISTED_COLUMNS)
        advice = f"Choose one with {self.option}."
        if not found and self.name is None:
            advice += " If the file has no header row, add one."
        raise InputError(f"{table} {problem}. Its columns are: {listed}{more}. {advice}")


TEXT = Wanted(
    "text",
    "--column",
    (
        ("text",),
        ("tweet", "message", "content", "body", "comment", "review", "post", "sentence",
         "feedback", "tweets", "messages", "comments", "reviews", "posts", "texts", "utterance",
         "response", "answer", "caption", "headline"),
    ),
)  # fmt: skip


def filled(cells: Sequence[Any]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def header_position(rows: Sequence[Sequence[Any]], text: Wanted) -> int | None:
    """Which of a table's first rows is its header. Titles and notes may stand above it."""
    counts = [filled(row) for row in rows]
    # Whatever is above a header has fewer cells than it.
    widening = [at for at, count in enumerate(counts) if count > max(counts[:at], default=0)]
    if not widening:
        return None
    named = [at for at in widening if text.candidates([str(cell) for cell in rows[at]])]
    for at in named:
        if counts[at] > 1 or (len(rows[at]) > 1 and at == widening[-1]):
            return at
    widths = Counter(count for count in counts[widening[0] + 1 :] if count)
    usual_width = min(widths, key=lambda width: (-widths[width], width), default=1)
    if named and (usual_width == 1 or _is_index_header(rows[named[0]])):
        return named[0]
    wide_enough = (at for at in widening if counts[at] >= min(usual_width, 2))
    return next(wide_enough, widening[0])


def _is_index_header(row: Sequence[Any]) -> bool:
    """pandas leaves the cell above its index empty."""
    return len(row) == 2 and not filled(row[:1])


def distinct_names(header: Sequence[Any]) -> list[str]:
    """The header as column names. A repeated name is numbered, so that no column is lost."""
    names: dict[str, None] = {}
    written = ["" if cell is None else str(cell) for cell in header]
    taken, repeats = set(written), Counter[str]()
    for first in written:
        name = first
        while name in names or (name != first and name in taken):
            repeats[first] += 1
            name = f"{first}_{repeats[first] + 1}"
        names[name] = None
    return list(names)
