"""Copy a store from an SQLite file into an empty PostgreSQL database."""

from contextlib import closing
from typing import Any

from sqlalchemy import Connection, func, select

from scrapy_newsbody.daily.store import schema
from scrapy_newsbody.daily.store.database import Postgres, StoreError
from scrapy_newsbody.daily.store.store import Store


def copy_store(source: Store, url: str) -> None:
    """Copy all of *source* or nothing. No crawl can write to either store in the meantime."""

    def copy(reader: Connection) -> None:
        if source.leases.end_dead_runs(reader):
            raise StoreError("a crawl is using it. Copy it once that has ended")
        with closing(Postgres.open(url)) as target:
            target.transact(lambda writer: _fill(writer, reader, target.name))

    source.write(copy).result()


def _fill(writer: Connection, reader: Connection, name: str) -> None:
    import psycopg

    tables = schema.metadata.tables
    writer.exec_driver_sql(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
    writer.execute(schema.about.delete())
    if any(writer.execute(select(table).limit(1)).first() for table in tables.values()):
        raise StoreError(f"{name} already holds a store's data, and was left untouched")
    driver: Any = writer.connection.driver_connection
    try:
        for table in tables.values():
            with driver.cursor().copy(f"COPY {table.name} FROM STDIN") as stream:
                for row in reader.execute(select(table)):
                    stream.write_row([schema.storable(value) for value in row])
            writer.exec_driver_sql(f"ANALYZE {table.name}")
    except psycopg.Error as error:
        raise StoreError(f"{name} failed, and is still empty ({error})") from None
    last_text = select(func.max(schema.texts.c.id)).scalar_subquery()
    writer.execute(select(func.setval(func.pg_get_serial_sequence("texts", "id"), last_text)))
