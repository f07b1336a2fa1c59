"""Many rows at once, by each driver's quickest way."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from sqlalchemy import ARRAY, ColumnElement, Connection, TableClause, any_, cast, func, select


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def among(
    connection: Connection, key: ColumnElement[Any], values: Iterable[Any]
) -> ColumnElement[bool]:
    """`key IN values`, with one parameter however many they are."""
    if is_sqlite(connection):
        listed = func.json_each(as_json(list(values))).table_valued("value")
        return key.in_(select(listed.c.value))
    return key == any_(cast(list(values), ARRAY(key.type)))


def insert_rows(
    connection: Connection, table: TableClause, rows: Sequence[tuple[Any, ...]]
) -> None:
    """Whole rows, without the cost of `insert()` for each."""
    if not rows:
        return
    into = f"{table.name} ({', '.join(table.columns.keys())})"
    if is_sqlite(connection):
        places = ", ".join("?" * len(table.columns))
        connection.exec_driver_sql(f"INSERT INTO {into} VALUES ({places})", list(rows))
        return
    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
