"""Parquet files."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from moodline.engines.engine import BATCH_TEXTS
from moodline.errors import InputError
from moodline.sources.columns import Wanted, distinct_names
from moodline.sources.source import Source
from moodline.sources.table import Batch, Table, check_width

_BUFFER_BYTES = 1 << 20
_BATCH_BYTES = 1 << 23


def read_parquet(source: Source, text: Wanted) -> Table:
    unreadable = f"{source.name} cannot be read as Parquet"
    try:
        with source.open() as file:
            metadata = pq.read_metadata(file)
        schema = metadata.schema.to_arrow_schema()
    except pa.ArrowException as error:
        raise InputError(f"{unreadable}: {error}") from None
    check_width(len(schema), source.name)
    columns = distinct_names(schema.names)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    row_bytes = max([1, *(group.total_byte_size // max(group.num_rows, 1) for group in groups)])
    batch_rows = min(BATCH_TEXTS, _BATCH_BYTES // row_bytes + 1)

    def batches() -> Iterator[Batch]:
        done = 0
        try:
            with source.open() as file:
                parquet = pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
                for read in parquet.iter_batches(batch_rows, use_threads=False):
                    records = pa.record_batch(list(map(_for_python, read.columns)), columns)
                    numbers = range(done + 1, done + len(read) + 1)
                    yield Batch(numbers, records.to_pylist(), read)
                    done += len(read)
        except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
            raise InputError(f"{unreadable} after row {done}: {error}") from None

    return Table(
        source.name,
        columns,
        batches(),
        metadata.num_rows,
        "row",
        arrow_schema=schema,
        reread=batches,
    )


def _for_python(column: pa.Array) -> pa.Array:
    """Python's times stop at microseconds. Finer ones keep their digits as text."""
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        try:
            return column.cast(pa.timestamp("us", column.type.tz))
        except pa.ArrowInvalid:
            return column.cast(pa.string())
    return column
