"""The store's file: its format, the checks before it is used, and the migration from version 1."""

import sqlite3
from pathlib import Path

from xxhash import xxh3_64_intdigest

from scrapy_newsbody.urls import Address

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"NWSB")
LOCK_TIMEOUT = 600
"""The seconds to wait while another crawl saves."""
LARGEST_CHECKED_FILE = 100 * 1024 * 1024
"""A larger file is not read through at the start. SQLite reports damage where it meets it."""

# The schema "main" is the file. The schema "run" is temporary, and holds the changes of this run.
# `records` describes the columns. Every statement in this package runs on SQLite 3.26.
_STORIES = """CREATE TABLE {schema}.stories (
    address TEXT PRIMARY KEY, url TEXT NOT NULL, site TEXT NOT NULL,
    listed REAL NOT NULL, seen REAL NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL,
    is_in_list INTEGER NOT NULL DEFAULT 0, title TEXT, published TEXT, modified TEXT,
    changed REAL, seems_new INTEGER NOT NULL DEFAULT 0,
    fetched REAL NOT NULL, tries INTEGER NOT NULL DEFAULT 0, failing_since REAL NOT NULL DEFAULT 0,
    digest INTEGER, part_of TEXT, keywords TEXT {more}
) WITHOUT ROWID"""
_LISTS = """CREATE TABLE {schema}.lists (
    url TEXT, site TEXT, kind TEXT, is_root INTEGER,
    read REAL, read_in_full REAL, gave_stories REAL,
    etag TEXT, last_modified TEXT, floor TEXT, newest TEXT, children TEXT,
    PRIMARY KEY (site, url)
)"""
_TEXTS = """CREATE TABLE {schema}.texts (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, fetched REAL NOT NULL, sketch BLOB NOT NULL,
    title TEXT, published TEXT
)"""
_FINGERPRINTS = """CREATE TABLE {schema}.fingerprints (
    part INTEGER, story INTEGER, PRIMARY KEY (part, story)
) WITHOUT ROWID"""
_DIGESTS = "CREATE INDEX {schema}.by_digest ON stories (digest) WHERE digest IS NOT NULL"

_NEW_IN_VERSION_2 = (
    _STORIES,
    _DIGESTS,
    "CREATE INDEX unsettled ON stories (site) WHERE state IN ('pending', 'filtered')",
    _LISTS,
    "CREATE TABLE sites (name TEXT PRIMARY KEY, seen REAL NOT NULL, record TEXT NOT NULL)",
)
_RUN_COLUMNS = ", outcome TEXT, cause TEXT, is_due INTEGER, is_changed INTEGER"
_RUN_ONLY = (
    "CREATE INDEX run.due ON stories (site) WHERE is_due",
    "CREATE TABLE run.unsaved (address TEXT PRIMARY KEY) WITHOUT ROWID",
)

_BEFORE_MIGRATION = (
    "ALTER TABLE stories RENAME TO texts",
    "ALTER TABLE texts ADD COLUMN title TEXT",
    "ALTER TABLE texts ADD COLUMN published TEXT",
    "CREATE TEMP TABLE digests (address TEXT PRIMARY KEY, digest INTEGER) WITHOUT ROWID",
    "REPLACE INTO digests SELECT address_of(url), digest_of(sketch) FROM texts ORDER BY id",
)
_AFTER_MIGRATION = (
    # Version 1 kept no body, so a story's digest is that of its sketch, or 0 if it had none.
    """REPLACE INTO stories (address, url, site, listed, seen, fetched, changed, part_of,
                             published, state, reason, digest)
       SELECT address_of(url), url, site_of(url), fetched, seen, fetched, changed, part_of, too_old,
           CASE WHEN too_old IS NOT NULL THEN 'filtered'
                WHEN is_cut THEN 'pending' ELSE 'delivered' END,
           CASE WHEN too_old IS NOT NULL THEN 'too_old' WHEN is_cut THEN 'incomplete' ELSE '' END,
           CASE WHEN too_old IS NULL
                THEN coalesce((SELECT digest FROM digests WHERE address = address_of(url)), 0) END
       FROM pages ORDER BY too_old IS NULL, fetched""",
    "DROP TABLE pages",
    "DROP TABLE digests",
)


def digest_of(content: bytes) -> int:
    """Return a hash that fits SQLite's signed integers."""
    return xxh3_64_intdigest(content) >> 1


def connect(path: Path | None) -> sqlite3.Connection:
    """Open, create or migrate a store. With no *path*, it lasts as long as the connection.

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
        if size := path and path.stat().st_size:
            _check(database, size)
            if _pragma(database, "user_version") == 1:
                _migrate(database)
        else:
            _create(database, "main", *_NEW_IN_VERSION_2, _TEXTS, _FINGERPRINTS)
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("SELECT 1 FROM stories, lists, sites, texts, fingerprints LIMIT 0")
    database.execute("ATTACH '' AS run")
    database.execute("PRAGMA run.journal_mode = MEMORY")
    _create(database, "run", _STORIES, _DIGESTS, _LISTS, _TEXTS, _FINGERPRINTS, *_RUN_ONLY)


def _create(database: sqlite3.Connection, schema: str, *statements: str) -> None:
    for statement in statements:
        more = _RUN_COLUMNS if schema == "run" else ""
        database.execute(statement.format(schema=schema, more=more))


def _check(database: sqlite3.Connection, size: int) -> None:
    if _pragma(database, "application_id") != APPLICATION_ID:
        raise ValueError("it is no store of scrapy-newsbody")
    if (version := _pragma(database, "user_version")) not in (1, FORMAT_VERSION):
        raise ValueError(
            f"its format is version {version}, and this scrapy-newsbody reads up to version"
            f" {FORMAT_VERSION}. Upgrade, or name another file"
        )
    if size <= LARGEST_CHECKED_FILE and (fault := _pragma(database, "quick_check(1)")) != "ok":
        raise ValueError(f"it is damaged ({' '.join(str(fault).split())})")


def _migrate(database: sqlite3.Connection) -> None:
    """Turn version 1 into version 2, within the caller's transaction."""
    database.create_function("address_of", 1, lambda url: str(Address.exact(url)))
    database.create_function("site_of", 1, lambda url: Address.exact(url).host)
    database.create_function("digest_of", 1, digest_of)
    _create(database, "main", *_BEFORE_MIGRATION, *_NEW_IN_VERSION_2, *_AFTER_MIGRATION)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _pragma(database: sqlite3.Connection, name: str) -> object:
    return database.execute(f"PRAGMA {name}").fetchall()[0][0]
