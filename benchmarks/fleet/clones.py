"""Fill a store by copying the rows of one crawled site, since real crawls would take hours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    MetaData,
    Table,
    Text,
    cast,
    create_engine,
    func,
    literal,
    select,
    true,
)

from scrapy_newsbody.daily.store.schema import key_of

TEMPLATE = "template"
"""The name of the crawled site. Its copies are named ``site1``, ``site2`` and so on."""
HASHES = ("digest", "feed_id", "canonical")
TEXT_IDS = ("id", "story")
IDS_PER_COPY = 1000


@contextmanager
def connect(store: str) -> Iterator[Connection]:
    """Open a transaction on a store, which is a file or a PostgreSQL URL."""
    url = store.replace("://", "+psycopg://") if "://" in store else f"sqlite:///{store}"
    engine = create_engine(url)
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def table_of(connection: Connection, name: str) -> Table:
    return Table(name, MetaData(), autoload_with=connection)


def clone(connection: Connection, name: str, copies: int) -> int:
    """Add so many *copies* of a table's rows, and return how many rows it then has."""
    table, numbers = table_of(connection, name), _numbers(connection, copies)
    number = cast(numbers.c.number, BigInteger)
    values = {column.name: _copied(column, number) for column in table.columns}
    if "key" in values:
        values["key"] = _key(connection, values.get("address", values["url"]))
    rows = select(*values.values()).select_from(numbers.join(table, true()))
    connection.execute(table.insert().from_select(table.columns.keys(), rows))
    return connection.scalar(select(func.count()).select_from(table))


def _key(connection: Connection, text: Any) -> Any:
    """PostgreSQL lacks the store's hash, so there a crawl cannot find a copied row by its key."""
    if connection.dialect.name == "postgresql":
        return func.decode(func.md5(text), "hex")
    sqlite: Any = connection.connection.driver_connection
    sqlite.create_function("key_of", 1, key_of)
    return func.key_of(text)


def _numbers(connection: Connection, last: int) -> Any:
    if connection.dialect.name == "postgresql":
        return select(func.generate_series(1, last).label("number")).subquery()
    numbers = select(literal(1).label("number")).cte(recursive=True)
    return numbers.union_all(select(numbers.c.number + 1).where(numbers.c.number < last))


def _copied(column: Column[Any], number: Any) -> Any:
    """Return a column's value in the copy with this *number*."""
    if isinstance(column.type, Text):
        return func.replace(column, TEMPLATE, literal("site") + cast(number, Text))
    if column.name in HASHES:
        return column - number
    if column.name in TEXT_IDS:
        return column + number * IDS_PER_COPY
    if column.name == "part":  # This spreads a fingerprint's parts over all 32-bit values.
        return (column % 2**32 + number * 2654435761) % 2**32
    return column
