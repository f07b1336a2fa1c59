"""Analyses as values for `JSON.encode`. Structs cost a fraction of what dicts do."""

import re
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from moodline.analyses import Analyses, Grid

_NOT_IN_A_STRUCTS_KEY = re.compile(r'["\\\x00-\x1f]')


def json_objects(analyses: Analyses) -> list[Any]:
    """Each text's object, as `Analysis.to_dict` gives it."""
    fields = tuple(analyses.columns)
    return list(map(_struct(fields), *(json_column(analyses, field) for field in fields)))


def json_column(analyses: Analyses, field: str) -> list[Any]:
    """It encodes as `analyses.values(field)` does."""
    column = analyses.columns[field]
    if not isinstance(column, Grid):
        return column
    missing = np.isnan(column.values)
    is_null = missing.all(axis=1)
    is_ragged = column.sparse or (missing.any(axis=1) != is_null).any()
    if is_ragged or not column.names or _NOT_IN_A_STRUCTS_KEY.search("".join(column.names)):
        return analyses.values(field)
    rows: list[Any] = list(map(_struct(column.names), *column.values.T.tolist()))
    for at in np.flatnonzero(is_null).tolist():
        rows[at] = None
    return rows


@lru_cache(maxsize=64)
def _struct(keys: tuple[str, ...]) -> type[msgspec.Struct]:
    names = {f"key_{at}": key for at, key in enumerate(keys)}
    return msgspec.defstruct("Object", list(names), rename=names, gc=False)
