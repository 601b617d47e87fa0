"""The store's file: its format, and the checks before it is used."""

import sqlite3
from pathlib import Path

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"NWSB")
LOCK_TIMEOUT = 600  # seconds to wait while another crawl saves

# Times are Unix times. "main" is the file, and "run" holds what this run may come to add to it.
_TABLES = (
    """CREATE TABLE {schema}.pages (
        url TEXT PRIMARY KEY,
        fetched REAL NOT NULL,
        seen REAL NOT NULL,  -- when a crawl last fetched or skipped it
        changed REAL,        -- the latest date that a sitemap or feed had given it by then
        too_old TEXT,        -- its date, if `since` left it out
        part_of TEXT,        -- for a later page, the URL of its story
        is_cut INTEGER       -- whether a further page failed, so that it is to be fetched again
    ) WITHOUT ROWID""",
    """CREATE TABLE {schema}.stories (
        id INTEGER PRIMARY KEY,
        url TEXT NOT NULL,
        fetched REAL NOT NULL,
        sketch BLOB NOT NULL
    )""",
    """CREATE TABLE {schema}.fingerprints (
        part INTEGER,
        story INTEGER,
        PRIMARY KEY (part, story)
    ) WITHOUT ROWID""",
)
_RUN_TABLES = (
    "CREATE TABLE run.listed (url TEXT PRIMARY KEY, changed REAL) WITHOUT ROWID",
    "CREATE TABLE run.redirects (url TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID",
)


def connect(path: Path | None) -> sqlite3.Connection:
    """Open or create a store. With no *path*, it lasts as long as the connection.

    Raise :exc:`ValueError`, without having written to it, if the file cannot be used.
    """
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        # For an empty name, SQLite keeps a small cache in memory and the rest in a temporary file.
        database = sqlite3.connect(path or "", timeout=LOCK_TIMEOUT, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise ValueError(f"cannot open {path}: {error}") from error
    try:
        _prepare(database, path)
    except (ValueError, sqlite3.Error) as error:
        database.close()
        raise ValueError(f"cannot use {path}, which was left untouched: {error}") from error
    return database


def _prepare(database: sqlite3.Connection, path: Path | None) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")  # Two crawls may find the file new at once.
        if not path or not path.stat().st_size:
            for table in _TABLES:
                database.execute(table.format(schema="main"))
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        _check_format(database)
    _check_content(database)
    database.execute("ATTACH '' AS run")
    for table in *_TABLES, *_RUN_TABLES:
        database.execute(table.format(schema="run"))


def _check_format(database: sqlite3.Connection) -> None:
    if _pragma(database, "application_id") != APPLICATION_ID:
        raise ValueError("it is no store of scrapy-newsbody")
    if (version := _pragma(database, "user_version")) != FORMAT_VERSION:
        raise ValueError(
            f"its format is version {version}, and this scrapy-newsbody reads version"
            f" {FORMAT_VERSION}. Upgrade, or name another file"
        )


def _check_content(database: sqlite3.Connection) -> None:
    if (fault := _pragma(database, "quick_check(1)")) != "ok":
        raise ValueError(f"it is damaged ({' '.join(str(fault).split())})")
    database.execute("SELECT 1 FROM pages, stories, fingerprints LIMIT 0")


def _pragma(database: sqlite3.Connection, name: str) -> object:
    return database.execute(f"PRAGMA {name}").fetchall()[0][0]
