"""Read and write the store's rows. Every query here runs on both databases."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, fields
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Table, bindparam, exists, func, select, text, union_all

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store import schema
from scrapy_newsbody.daily.store.database import Database, StoreError
from scrapy_newsbody.daily.store.leases import LOST_LEASE, Leases
from scrapy_newsbody.daily.store.records import Day, ListRecord, SiteRecord
from scrapy_newsbody.daily.store.schema import lists, sites, stories
from scrapy_newsbody.daily.store.texts import Texts
from scrapy_newsbody.daily.story import State, StoryRow

P = ParamSpec("P")
T = TypeVar("T")

CHUNK = 500
"""A query takes no more values than this, since old versions of SQLite allow only 999."""
MOST_RELATIVES = 20
MOST_FORGOTTEN = 7 * clock.DAY
"""No run forgets more than this, whatever its clock says."""

_STORIES = select(*(column for column in stories.c if column.name != "key"))
_BY_KEY = _STORIES.where(stories.c.key.in_(bindparam("keys", expanding=True)))
_OF_SITE = stories.c.site == bindparam("site")
_UNSETTLED = _STORIES.where(_OF_SITE, text(schema.UNSETTLED))
_PENDING = _UNSETTLED.where(stories.c.state == State.PENDING.value)
_TO_RECHECK = _STORIES.where(_OF_SITE, stories.c.recheck <= bindparam("now"))
_SITE = select(sites.c.record, sites.c.behind).where(sites.c.name == bindparam("site"))
_LISTS = select(*(column for column in lists.c if column.name != "key")).where(
    lists.c.site == bindparam("site")
)
_UPDATE_HELD_SITE = sites.update().where(
    sites.c.name == bindparam("site"), sites.c.run == bindparam("holder")
)
_KEYS = {"digest": "digest", "sketch": "digest", "feed_id": "feed_id", "canonical": "canonical"}
_with_key = (
    _STORIES.where(stories.c[column] == bindparam(name)).limit(MOST_RELATIVES).subquery()
    for name, column in _KEYS.items()
)
_RELATIVES = union_all(*map(select, _with_key))


@dataclass
class SiteState:
    """All that a visit needs of the store before it starts."""

    record: SiteRecord = field(default_factory=SiteRecord)
    lists: dict[str, ListRecord] = field(default_factory=dict)
    rows: list[StoryRow] = field(default_factory=list)
    """The stories that are pending, or due to be checked again."""
    behind: int = 0


@dataclass
class Changes:
    """What a visit has to save. It is saved whole or not at all."""

    site: str
    is_leased: bool
    rows: list[StoryRow]
    lists: Sequence[ListRecord] = ()
    columns: dict[str, Any] = field(default_factory=dict)
    """New values for the site's own row."""


class Store:
    """Runs the queries one by one in a thread of its own, so that no wait blocks the reactor.

    A method that takes a connection is passed to `read` or `write`, with its other arguments::

        rows = await result_of(store.read(store.stories, addresses))
    """

    def __init__(self, location: str | None, *, must_exist: bool = False) -> None:
        self.database = database = Database.open(location, must_exist=must_exist)
        self.leases = Leases(database)
        self.texts = Texts(database, self.leases.run)
        self._thread = ThreadPoolExecutor(1, "newsbody-store")
        self._save_lists = self._upsert(lists)
        # A visit leaves a story alone that another is fetching, or has delivered in the meantime.
        is_in_use = exists().where(sites.c.name == text("stories.site"), sites.c.run.is_not(None))
        is_free = (
            (stories.c.site == bindparam("saver")) | (stories.c.state != "pending") | ~is_in_use
        )
        version = stories.c.version
        self._save_stories = self._upsert(
            stories, lambda new: (version < new.version) | ((version == new.version) & is_free)
        )

    def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._submit(lambda connection: query(connection, *args, **kwargs), writes=False)

    def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._submit(lambda connection: query(connection, *args, **kwargs), writes=True)

    def close(self) -> None:
        self._thread.shutdown()
        self.database.close()

    def stories(self, connection: Connection, addresses: Collection[str]) -> list[StoryRow]:
        batches = chunks(map(schema.key_of, addresses))
        found = (connection.execute(_BY_KEY, {"keys": keys}) for keys in batches)
        return [StoryRow(*row) for rows in found for row in rows]

    def relatives(self, connection: Connection, keys: dict[str, int | None]) -> list[StoryRow]:
        """Return the stories that have any of the *keys*, which are those of `_KEYS`."""
        return [StoryRow(*row) for row in connection.execute(_RELATIVES, keys)]

    def filtered(self, connection: Connection, site: str, reason: str | None) -> list[StoryRow]:
        query = _UNSETTLED.where(stories.c.state == State.FILTERED.value)
        query = query.where(stories.c.reason == reason) if reason else query
        return [StoryRow(*row) for row in connection.execute(query, {"site": site})]

    def stories_of(self, connection: Connection, site: str) -> list[StoryRow]:
        """Return every story of a site and its subdomains. This reads the whole table."""
        is_below = stories.c.site.endswith(f".{site}", autoescape=True)
        query = _STORIES.where((stories.c.site == site) | is_below)
        return [StoryRow(*row) for row in connection.execute(query)]

    def state_of(self, connection: Connection, site: str) -> SiteState:
        state, values = SiteState(), {"site": site, "now": clock.now()}
        for record, behind in connection.execute(_SITE, values):
            state.record, state.behind = read_record(record), behind
        for row in connection.execute(_LISTS, values):
            state.lists[row.url] = ListRecord(*row)
        for due in _PENDING, _TO_RECHECK:
            state.rows += [StoryRow(*row) for row in connection.execute(due, values)]
        return state

    def claim(self, connection: Connection, visited: dict[str, float]) -> dict[str, SiteState]:
        names = self.leases.claim(connection, visited)
        return {name: self.state_of(connection, name) for name in visited if name in names}

    def save(self, connection: Connection, changes: Changes) -> set[str]:
        """Save a visit's changes, and return the addresses that stay with other sites."""
        site = {"seen": clock.now()} | changes.columns
        if changes.is_leased:
            held = site | {"site": changes.site, "holder": self.leases.run}
            if not connection.execute(_UPDATE_HELD_SITE, held).rowcount:
                if not self.leases.renew(connection):
                    raise StoreError(LOST_LEASE)
                return set()  # This saved the visit once, but the connection broke before it knew.
        elif changes.columns:
            insert = self.database.insert(sites).values(name=changes.site, **site)
            is_free = sites.c.run.is_(None)
            upsert = insert.on_conflict_do_update(index_elements=["name"], set_=site, where=is_free)
            connection.execute(upsert)
        if changes.lists:
            connection.execute(self._save_lists, list(map(_values, changes.lists)))
        # Two transactions that lock their rows in the same order cannot deadlock.
        rows = {row.address: row for row in sorted(changes.rows, key=lambda row: row.address)}
        values = [_values(row) | {"saver": changes.site} for row in rows.values()]
        if not rows or connection.execute(self._save_stories, values).rowcount == len(rows):
            return set()
        saved = self.stories(connection, rows)
        return {row.address for row in saved if row.site != rows.get(row.address, row).site}

    def confirm(self, connection: Connection, visits: list[Changes]) -> None:
        """Save the visits that delivered stories, unless another run has taken their sites."""
        if not self.leases.renew(connection):
            raise StoreError(LOST_LEASE)
        for changes in visits:
            self.save(connection, changes)
        self.texts.confirm(connection)

    def reports(self, connection: Connection) -> Iterator[tuple[str, int, str | None]]:
        """Yield each site's name, how many runs it is behind, and its last entry in the report."""
        query = select(sites.c.name, sites.c.behind, sites.c.report)
        yield from connection.execute(query.execution_options(yield_per=CHUNK))

    def forget(self, connection: Connection, days: float) -> None:
        """Delete what no crawl has met for so many *days*. This does its work once a day."""
        about = schema.about
        last = connection.scalar(select(about.c.clock).with_for_update(skip_locked=True))
        if last is None or clock.age(last) < clock.DAILY:
            return
        now = clock.now()
        followed = max(last - MOST_FORGOTTEN, min(now, last + MOST_FORGOTTEN))
        connection.execute(about.update().values(clock=followed if last else now))
        oldest, texts = min(now, followed) - days * clock.DAY, schema.texts
        connection.execute(stories.delete().where(stories.c.seen < oldest))
        connection.execute(lists.delete().where(lists.c.read < oldest))
        connection.execute(sites.delete().where(sites.c.seen < oldest, sites.c.run.is_(None)))
        connection.execute(schema.hosts.delete().where(schema.hosts.c.ready < oldest))
        if connection.execute(texts.delete().where(texts.c.fetched < oldest)).rowcount:
            first = select(func.coalesce(func.min(texts.c.id), 2**62)).scalar_subquery()
            parts = schema.fingerprints
            connection.execute(parts.delete().where(parts.c.story < first))

    def _submit(self, work: Callable[[Connection], T], *, writes: bool) -> Future[T]:
        return self._thread.submit(self.database.transact, work, writes=writes)

    def _upsert(self, table: Table, where: Callable[[Any], Any] = lambda new: None) -> Any:
        insert = self.database.insert(table)
        key, new = table.primary_key.columns, insert.excluded
        values = {column.name: column for column in new if column.name not in key}
        upsert = insert.on_conflict_do_update(
            index_elements=list(key), set_=values, where=where(new)
        )
        return upsert.execution_options(preserve_rowcount=True)


def read_record(text: str | None) -> SiteRecord:
    record = SiteRecord(**json.loads(text or "{}"))
    record.history = [Day(*day) for day in record.history]
    return record


def chunks(values: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    values = list(values)
    return (values[start : start + size] for start in range(0, len(values), size))


def _values(record: StoryRow | ListRecord) -> dict[str, Any]:
    return {one.name: getattr(record, one.name) for one in fields(record)}
