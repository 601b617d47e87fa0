"""The store's tables, for both databases. `StoryRow` and `ListRecord` describe their columns."""

from dataclasses import fields
from hashlib import blake2b
from typing import Any, get_args

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    TypeDecorator,
    text,
    types,
)

from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.story import StoryRow

FORMAT_VERSION = 3

UNSETTLED = "state IN ('pending', 'filtered')"
"""A query must repeat the condition of a partial index to the letter in order to use it."""


def storable(value: Any) -> Any:
    """Return a text without NUL and lone surrogates, which a database refuses, or else *value*."""
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    return value


def key_of(text: str) -> bytes:
    """Return the key for an address or a URL, which may be too long for PostgreSQL's indexes."""
    return blake2b(storable(text).encode(), digest_size=16).digest()


class Text(TypeDecorator[str]):
    """A column that accepts any text that a page may have."""

    impl, cache_ok = types.Text, True

    def process_bind_param(self, value: str | None, dialect: object) -> Any:
        return storable(value)


_TYPES = {str: Text, int: BigInteger, float: Double, bool: Boolean, bytes: LargeBinary}


def _columns(record: Any, keyed_by: str) -> list[Column[Any]]:
    """Return a column for each field of a dataclass, and then one for the key."""

    def key(context: Any) -> bytes:
        return key_of(context.get_current_parameters()[keyed_by])

    kinds: Any = {one.name: (get_args(one.type) or [one.type])[0] for one in fields(record)}
    columns: list[Column[Any]] = [Column(name, _TYPES[kind]) for name, kind in kinds.items()]
    return [*columns, Column("key", LargeBinary, default=key)]


def _index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


metadata = MetaData()

about = Table(
    "newsbody",
    metadata,
    Column("version", Integer),
    # The store forgets by this time, which follows the runs' clocks but cannot jump.
    Column("clock", Double),
)
stories = Table(
    "stories",
    metadata,
    *_columns(StoryRow, "address"),
    PrimaryKeyConstraint("key"),
    _index("stories_unsettled", "site", "state", where=UNSETTLED),
    _index("stories_to_recheck", "site", "recheck", where="recheck IS NOT NULL"),
    *(
        _index(f"stories_by_{name}", name, where=f"{name} IS NOT NULL")
        for name in ("digest", "feed_id", "canonical")
    ),
)
lists = Table("lists", metadata, *_columns(ListRecord, "url"), PrimaryKeyConstraint("site", "key"))
sites = Table(
    "sites",
    metadata,
    Column("name", Text, primary_key=True),
    Column("run", Text),  # This run holds the site's lease.
    Column("seen", Double, nullable=False),
    Column("visited", Double, nullable=False, default=0),
    Column("interval", Double, nullable=False, default=0),  # This is for `--every auto`.
    Column("behind", Integer, nullable=False, default=0),  # So many runs in a row ran out of time.
    Column("behind_at", Double, nullable=False, default=0),
    Column("record", Text),  # This is a SiteRecord as JSON.
    Column("report", Text),  # This is the site's entry in the report, as JSON.
    _index("sites_by_run", "run", where="run IS NOT NULL"),
)
runs = Table("runs", metadata, Column("id", Text, primary_key=True), Column("expires", Double))
hosts = Table("hosts", metadata, Column("name", Text, primary_key=True), Column("ready", Double))
texts = Table(
    "texts",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("url", Text),
    Column("fetched", Double),
    Column("sketch", LargeBinary),
    Column("title", Text),
    Column("published", Text),
    Column("run", Text),  # This run has yet to confirm the story's delivery.
    _index("texts_by_run", "run", where="run IS NOT NULL"),
)
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("part", BigInteger, primary_key=True),
    Column("story", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)
