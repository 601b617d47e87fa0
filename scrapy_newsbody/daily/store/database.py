"""Open, check and create the store's database. This module has all that differs between the two."""

import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import gettempdir
from typing import Any, TypeVar

from sqlalchemy import (
    Connection,
    Double,
    Table,
    cast,
    create_engine,
    false,
    func,
    inspect,
    literal,
    select,
    text,
)
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.pool import NullPool

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store import schema

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"NWSB")
LOCK_TIMEOUT = 600
"""The seconds to wait while another crawl writes to an SQLite file."""
LARGEST_CHECKED_FILE = 32 * 1024 * 1024
"""A larger file is not read through at the start. SQLite reports damage where it meets it."""
RESTART_SECONDS = 30
"""A PostgreSQL server that goes away gets this long to come back."""

# A mistyped URL must not pass for a file's name, which would put its password into messages.
_NAMES_A_SERVER = re.compile(r"://|^postgres(ql)?:|:[^/\\]*@|password\s*=", re.IGNORECASE)


class StoreError(ValueError):
    """The store cannot be used. The message holds no password."""


class Database:
    """One connection, which one thread at a time may use."""

    name: str
    """What to call the store in messages."""
    lock_prefix: Path
    """Where the runs of this machine keep the lock files that show that they are alive."""
    insert: Callable[[Table], Any]
    """The dialect's INSERT, which has ``on_conflict_do_update``."""
    _dialect: str

    @staticmethod
    def open(location: str | None, *, must_exist: bool = False) -> "Database":
        """Open, create or migrate a store. With no *location*, it lasts until it is closed.

        With *must_exist*, a store is neither created nor migrated, and need not be writable.
        """
        is_url = _NAMES_A_SERVER.search(location or "")
        database = Postgres(str(location)) if is_url else Sqlite(location)
        try:
            database._prepare(must_exist=must_exist)
        except (OSError, ValueError, sqlite3.Error, DBAPIError) as error:
            database.close()
            cause = database._explain(error)
            message = f"cannot use {database.name}, which was left untouched: {cause}"
            raise StoreError(message) from None
        return database

    def __init__(self) -> None:
        self._engine = create_engine(self._dialect, creator=self._connect, poolclass=NullPool)
        self._connection: Connection | None = None
        self._patience = 0
        self._failure: str | None = None

    def transact(self, work: Callable[[Connection], T], *, writes: bool = True) -> T:
        """Call *work* in a transaction. After a lost connection it is called again."""
        deadline = None
        while not self._failure:
            try:
                return self._transact(work, writes=writes)
            except DBAPIError as error:
                if not isinstance(error, OperationalError) and not error.connection_invalidated:
                    raise StoreError(self._explain(error)) from None
                deadline = deadline or time.monotonic() + self._patience
                if time.monotonic() < deadline:
                    time.sleep(0.2)
                else:  # The queries that are waiting fail at once, and not after a timeout each.
                    self._failure = self._explain(error)
        raise StoreError(self._failure)

    def now(self) -> Any:
        """Return an SQL expression for the time by which all runs on this store go."""
        return literal(clock.now(), Double)

    def lock(self, connection: Connection, keys: Iterable[int]) -> None:
        """Keep other transactions that lock any of the *keys* waiting until this one ends."""

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _transact(self, work: Callable[[Connection], T], *, writes: bool = True) -> T:
        self._connection = self._connection or self._engine.connect()
        with self._connection.begin():
            self._begin(self._connection, writes=writes)
            return work(self._connection)

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        pass

    def _connect(self) -> Any:
        raise NotImplementedError

    def _prepare(self, *, must_exist: bool) -> None:
        raise NotImplementedError

    def _explain(self, error: Exception) -> str:
        return " ".join(str(getattr(error, "orig", error)).split())


class Sqlite(Database):
    _dialect = "sqlite://"

    def __init__(self, location: str | None) -> None:
        from sqlalchemy.dialects.sqlite import insert

        super().__init__()
        self.insert, self.name = insert, location or "the temporary store"
        self._path = Path(os.path.realpath(location)) if location else None
        self.lock_prefix = self._path or Path(gettempdir(), "newsbody")

    def _connect(self) -> sqlite3.Connection:
        # For an empty name, SQLite keeps a small cache in memory and the rest in a temporary file.
        return sqlite3.connect(
            self._path or "", timeout=LOCK_TIMEOUT, isolation_level=None, check_same_thread=False
        )

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        # A writer takes its lock at once, and then needs no other against any writer.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    def _prepare(self, *, must_exist: bool) -> None:
        if self._path and must_exist:
            self._path.stat()
        elif self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        version = self._transact(self._check, writes=False)
        if not must_exist:
            self._transact(self._update)
            self._use_write_ahead_log()
        elif not version:
            raise ValueError(_NO_STORE)
        elif version < schema.FORMAT_VERSION:
            raise ValueError(f"its format is version {version}, which the next crawl will migrate")

    def _use_write_ahead_log(self) -> None:
        """With this log, no reader of the file holds up a crawl."""
        deadline = time.monotonic() + LOCK_TIMEOUT
        while True:
            try:
                _pragma(self._connection, "journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # SQLite does not wait by itself here for another first run that is writing.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        _pragma(self._connection, "synchronous = NORMAL")

    def _check(self, connection: Connection) -> int:
        """Return the format of the file, or 0 if it is new."""
        version = int(_pragma(connection, "user_version"))
        if not (size := self._path and self._path.stat().st_size):
            return 0
        if _pragma(connection, "application_id") != APPLICATION_ID:
            raise ValueError(_NO_STORE)
        _check_version(version)
        if (
            size <= LARGEST_CHECKED_FILE
            and (fault := _pragma(connection, "quick_check(1)")) != "ok"
        ):
            raise ValueError(f"it is damaged ({fault})")
        return version

    def _update(self, connection: Connection) -> None:
        """Create or migrate the tables, unless another run has just done so."""
        if 0 < (version := _pragma(connection, "user_version")) < schema.FORMAT_VERSION:
            from scrapy_newsbody.daily.store.migrations import migrate

            migrate(connection, version)
        if version < schema.FORMAT_VERSION:
            _create_tables(connection)
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.exec_driver_sql(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
        _check_tables(connection)


class Postgres(Database):
    _dialect = "postgresql+psycopg://"

    def __init__(self, url: str) -> None:
        from sqlalchemy.dialects.postgresql import insert

        if not url.startswith(("postgresql://", "postgres://")):
            raise StoreError("a store is a file, or a URL that starts with postgresql://")
        try:
            from psycopg import Error
            from psycopg.conninfo import conninfo_to_dict
        except ImportError as error:
            extra = "the `postgres` extra, scrapy-newsbody[postgres]"
            raise StoreError(f"a store in PostgreSQL needs {extra}: {error}") from None
        try:
            self._options: dict[str, Any] = conninfo_to_dict(url)
        except (Error, ValueError):  # The message quotes the URL.
            self._options = {"host": "@"}
        host, port, name = (str(self._options.get(key, "")) for key in ("host", "port", "dbname"))
        if "@" in host + name or not re.fullmatch(r"[\d,]*", port):
            raise StoreError("the URL is malformed. Percent-encode any @, / or % in the password")
        super().__init__()
        self.insert, self.name = insert, f"postgresql://{host}/{name}"
        self.lock_prefix = Path(gettempdir(), "newsbody")

    def now(self) -> Any:
        return cast(func.date_part("epoch", func.clock_timestamp()), Double)

    def lock(self, connection: Connection, keys: Iterable[int]) -> None:
        connection.execute(_LOCK, {"keys": sorted(keys)})

    def _connect(self) -> Any:
        import psycopg

        # Without these, a server that has vanished would be waited for for hours.
        limits: dict[str, Any] = {"keepalives_idle": 10, "tcp_user_timeout": 30_000}
        limits["connect_timeout"] = int(os.environ.get("PGCONNECT_TIMEOUT", 10))
        options: Any = limits | self._options | {"client_encoding": "UTF8"}
        connection = psycopg.connect(autocommit=True, **options)
        # A run that is paused inside a transaction must not keep its locks.
        connection.execute("SET idle_in_transaction_session_timeout = '60s'")
        connection.autocommit = False
        # After a wait for a lock, a query must see what the lock's holder wrote.
        connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        return connection

    def _prepare(self, *, must_exist: bool) -> None:
        def check_or_create(connection: Connection) -> None:
            self.lock(connection, [APPLICATION_ID])  # Several first runs may start at once.
            if (encoding := connection.scalar(text("SHOW server_encoding"))) not in _ENCODINGS:
                raise ValueError(f"its encoding is {encoding}, and a store needs UTF8")
            present = schema.metadata.tables.keys() & inspect(connection).get_table_names()
            if not present and not must_exist:
                _create_tables(connection)
            elif schema.about.name not in present:
                raise ValueError(_NO_STORE)
            _check_version(connection.scalar(select(schema.about.c.version)) or 0)
            if not must_exist:
                _check_tables(connection)

        self._transact(check_or_create)
        self._patience = RESTART_SECONDS


_NO_STORE = "it is no store of scrapy-newsbody"
_ENCODINGS = ("UTF8", "SQL_ASCII")
_LOCK = text("SELECT pg_advisory_xact_lock(key) FROM unnest(CAST(:keys AS bigint[])) AS key")


def _create_tables(connection: Connection) -> None:
    schema.metadata.create_all(connection)
    connection.execute(schema.about.insert().values(version=schema.FORMAT_VERSION, clock=0))


def _check_version(version: int) -> None:
    if not 0 < version <= schema.FORMAT_VERSION:
        raise ValueError(
            f"its format is version {version}, and this scrapy-newsbody reads up to version"
            f" {schema.FORMAT_VERSION}. Upgrade, or name another store"
        )


def _check_tables(connection: Connection) -> None:
    """Raise an error if a table lacks a column or cannot be written to. This changes no row."""
    for table in schema.metadata.tables.values():
        same = {column.name: column for column in table.columns}
        connection.execute(table.update().where(false()).values(same))


def _pragma(connection: Any, name: str) -> Any:
    rows = connection.connection.driver_connection.execute(f"PRAGMA {name}").fetchall()
    return rows[0][0] if rows else None
