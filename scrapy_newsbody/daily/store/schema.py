"""The store's tables, for both databases. `StoryRow` and `ListRecord` describe their columns."""

from dataclasses import fields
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
    Table,
    Text,
    text,
)

from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.story import StoryRow

FORMAT_VERSION = 3

UNSETTLED = "state IN ('pending', 'filtered')"
"""A query must repeat the condition of a partial index to the letter in order to use it."""

_TYPES = {str: Text, int: BigInteger, float: Double, bool: Boolean, bytes: LargeBinary}


def _columns(record: Any, *key: str) -> list[Column[Any]]:
    """Return a column for each field of a dataclass."""
    types: dict[str, Any] = {
        one.name: (get_args(one.type) or [one.type])[0] for one in fields(record)
    }
    return [Column(name, _TYPES[kind], primary_key=name in key) for name, kind in types.items()]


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
    _index("stories_unsettled", "site", "state", where=UNSETTLED),
    _index("stories_to_recheck", "site", "recheck", where="recheck IS NOT NULL"),
    *(
        _index(f"stories_by_{name}", name, where=f"{name} IS NOT NULL")
        for name in ("digest", "feed_id", "canonical")
    ),
)
lists = Table("lists", metadata, *_columns(ListRecord, "site", "url"), Index("lists_of", "site"))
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
