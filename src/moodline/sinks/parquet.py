"""Parquet output. Columns that came from Parquet keep their types."""

from datetime import date, datetime
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from moodline.sinks.results import Results, as_text
from moodline.sources.table import Batch, Table

_TYPES: dict[frozenset[type], pa.DataType] = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({date}): pa.date32(),
    frozenset({datetime}): pa.timestamp("us"),
}


def write_parquet(results: Results, file: IO[bytes]) -> None:
    theirs, ours = _input_schema(results.table), results.blank.to_arrow().schema
    names = results.table.columns + results.our_names(ours.names)
    fields = [field.with_name(name) for field, name in zip([*theirs, *ours], names, strict=True)]
    schema = pa.schema(fields, theirs.metadata)
    with pq.ParquetWriter(file, schema) as writer:
        for batch, analyses in results.batches:
            columns = [*_input_columns(batch, theirs), *analyses.to_arrow().columns]
            writer.write_table(pa.table(columns, schema=schema))


def _input_schema(table: Table) -> pa.Schema:
    """A column of mixed or nested values becomes text, which loses none of them."""
    if table.arrow_schema is not None:
        return table.arrow_schema
    return pa.schema(
        (name, _TYPES.get(frozenset(table.value_types[name] - {type(None)}), pa.string()))
        for name in table.columns
    )


def _input_columns(batch: Batch, schema: pa.Schema) -> list[pa.Array]:
    if batch.arrow is not None:
        return list(batch.arrow.columns)
    columns = []
    for field in schema:
        values = [record.get(field.name) for record in batch.records]
        is_text = field.type == pa.string()
        columns.append(pa.array(list(map(as_text, values)) if is_text else values, field.type))
    return columns
