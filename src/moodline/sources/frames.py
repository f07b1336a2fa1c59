"""pandas, Polars and Arrow tables."""

from typing import Any

import pyarrow as pa

from moodline.errors import InputError
from moodline.sources.table import Table, surveyed


def read_frame(frame: Any) -> Table:
    try:
        table = pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputError(f"The data frame cannot be read: {error}") from None
    rows = list(enumerate(table.to_pylist(), 1))
    return surveyed("the data frame", lambda: rows, table.column_names, "row")
