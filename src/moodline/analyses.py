"""The analyses of many texts, held as columns."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from importlib import import_module
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np
from numpy.typing import NDArray

from moodline.analysis import Analysis, Opinion

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_FLAT_PREFIXES = {"scores": "score", "shares": "share", "sentiment_scores": "sentiment_score"}
RECORD_LISTS = ("evidence", "opinions")
_LISTS = ("emotions", *RECORD_LISTS)
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Grid:
    """A column of mappings from `names` to numbers. NaN leaves a name out of its row.

    A row with no number is null, unless the grid is `sparse`: then nothing was present.
    """

    names: tuple[str, ...]
    values: NDArray[np.float64]
    sparse: bool = False

    @classmethod
    def empty(cls, names: tuple[str, ...], length: int) -> "Grid":
        return cls(names, np.full((length, len(names)), np.nan))

    def __getitem__(self, rows: slice) -> "Grid":
        return replace(self, values=self.values[rows])

    def mappings(self) -> list[dict[str, float]]:
        rows = list(map(dict, map(zip, repeat(self.names), self.values.tolist())))
        for at in np.flatnonzero(np.isnan(self.values).any(axis=1)):
            rows[at] = {name: value for name, value in rows[at].items() if value == value}
        return rows


Column = list[Any] | Grid
Columns = dict[str, Column]


def merge(parts: Sequence[tuple[Sequence[int], Columns]], length: int) -> Columns:
    """Columns of `length` rows, from parts that each hold some of the rows. The rest are null."""
    if len(parts) == 1 and len(parts[0][0]) == length:
        return parts[0][1]
    # Where each row stands among the parts' rows end to end. A null follows those.
    given = list(chain.from_iterable(rows for rows, _ in parts))
    places = np.full(length, len(given))
    places[given] = range(len(given))
    order = places.tolist()
    merged: Columns = {}
    for name, first in parts[0][1].items():
        pieces = [part[name] for _, part in parts]
        null = Grid.empty(first.names, 1) if isinstance(first, Grid) else [None]
        whole = _end_to_end([*pieces, null])
        if isinstance(whole, Grid):
            merged[name] = replace(whole, values=whole.values[places])
        else:
            merged[name] = list(map(whole.__getitem__, order))
    return merged


def _end_to_end(pieces: Sequence[Any]) -> Column:
    if isinstance(pieces[0], Grid):
        values = np.vstack([grid.values for grid in pieces])
        return Grid(pieces[0].names, values, any(grid.sparse for grid in pieces))
    return list(chain.from_iterable(pieces))


class Analyses(Sequence[Analysis]):
    """One `Analysis` a text, in the texts' order. `columns` has a column for each field."""

    def __init__(
        self, texts: list[str | None], columns: dict[str, Column], index: Any = None
    ) -> None:
        self.texts = texts
        self.columns = columns
        self.pandas_index = index

    @classmethod
    def join(cls, parts: Sequence["Analyses"], index: Any = None) -> "Analyses":
        """Batches with the same fields, end to end."""
        columns = {
            name: _end_to_end([part.columns[name] for part in parts]) for name in parts[0].columns
        }
        return cls([text for part in parts for text in part.texts], columns, index)

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, at: int) -> Analysis: ...
    @overload
    def __getitem__(self, at: slice) -> "Analyses": ...
    def __getitem__(self, at: int | slice) -> "Analysis | Analyses":
        if isinstance(at, slice):
            index = None if self.pandas_index is None else self.pandas_index[at]
            columns = {name: column[at] for name, column in self.columns.items()}
            return Analyses(self.texts[at], columns, index)
        at = range(len(self))[at]
        return next(iter(self[at : at + 1]))

    def __iter__(self) -> Iterator[Analysis]:
        names = tuple(self.columns)
        for start in range(0, len(self), _ROWS_AT_ONCE):
            part = self[start : start + _ROWS_AT_ONCE]
            for text, *values in zip(part.texts, *map(part.values, names), strict=True):
                given = dict(zip(names, values, strict=True))
                yield Analysis(**given, text=text, _answered=names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analyses) and list(self) == list(other)

    def __repr__(self) -> str:
        first = ", ".join(str(one.emotion or one.sentiment) for one in self[:5])
        return f"<Analyses of {len(self):,} texts: {first}{', ...' * (len(self) > 5)}>"

    def values(self, field: str) -> list[Any]:
        """One field of every text, as an `Analysis` would give it."""
        column = self.columns[field]
        if not isinstance(column, Grid):
            is_nested = field in _LISTS
            return [None if one is None else [*one] for one in column] if is_nested else [*column]
        answered = zip(column.mappings(), self.values("engine"), strict=True)
        return [
            mapping if mapping or (engine and column.sparse) else None
            for mapping, engine in answered
        ]

    def flat_columns(self) -> dict[str, list[Any]]:
        """The columns of a table: one for each key of a mapping, such as `score_fear`."""
        return self._flat(_with_nulls)

    def _flat(self, cells: Callable[[NDArray[np.float64]], Any]) -> dict[str, Any]:
        """`cells` makes a column out of one key's numbers."""
        flat: dict[str, Any] = {}
        for field, column in self.columns.items():
            if isinstance(column, Grid):
                names = [f"{_FLAT_PREFIXES.get(field, field)}_{name}" for name in column.names]
                flat.update(zip(names, map(cells, column.values.T), strict=True))
            elif field in RECORD_LISTS:
                flat[field] = [found and list(map(asdict, found)) for found in column]
            else:
                flat[field] = column
        return flat

    def to_arrow(self) -> "pyarrow.Table":
        """The flat columns as an Arrow table, whose types never depend on the texts."""
        import pyarrow as pa

        text, number, offset = pa.string(), pa.float64(), pa.int64()
        types = dict.fromkeys(("emotion", "sentiment", "engine", "model", "language"), text)
        types["emotions"] = pa.list_(text)
        evidence = {"text": text, "start": offset, "end": offset, "emotion": text, "weight": number}
        types["evidence"] = pa.list_(pa.struct({**evidence, "detail": text}))
        span = pa.list_(offset)
        opinion = {f.name: span if f.name.endswith("_span") else text for f in fields(Opinion)}
        types["opinions"] = pa.list_(pa.struct(opinion))
        flat = self._flat(lambda numbers: pa.array(numbers, from_pandas=True))
        for found in chain.from_iterable(filter(None, flat.get("evidence", []))):
            found["detail"] = found["detail"] and json.dumps(found["detail"], ensure_ascii=False)
        return pa.table({name: pa.array(flat[name], types.get(name, number)) for name in flat})

    def to_pandas(self) -> "pandas.DataFrame":
        """The flat columns as a pandas frame, with the index of the Series that was analysed."""
        _require("pandas")
        frame = self.to_arrow().to_pandas()
        for field in set(_LISTS) & set(self.columns):
            frame[field] = frame[field].map(list, na_action="ignore")
        return frame if self.pandas_index is None else frame.set_axis(self.pandas_index)

    def to_polars(self) -> "polars.DataFrame":
        """The flat columns as a Polars frame."""
        frame: polars.DataFrame = _require("polars").from_arrow(self.to_arrow())
        return frame

    def _repr_html_(self) -> str:
        from moodline.notebook import analyses_html

        return analyses_html(self)


def _with_nulls(numbers: NDArray[np.float64]) -> list[float | None]:
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = None
    return cast(list[float | None], cells.tolist())


def _require(package: str) -> Any:
    try:
        return import_module(package)
    except ImportError as error:
        raise ImportError(f"This needs {package}. Install it: pip install {package}") from error
