"""A site's visit, which holds all that a run knows of one site."""

import logging
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from scrapy import Request

from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.events import (
    Event,
    Failed,
    Fetched,
    Filtered,
    Listed,
    Postponed,
    Seen,
    advance,
)
from scrapy_newsbody.daily.failures import problems_of
from scrapy_newsbody.daily.redirects import first_url
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.store.records import ListKind, ListRecord
from scrapy_newsbody.daily.store.store import Changes, SiteState, Store
from scrapy_newsbody.daily.story import Reason, StoryRow
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.urls import Address

logger = logging.getLogger("scrapy_newsbody")


class Visit:
    """Keeps the rows that the visit has met in memory, and changes them by events.

    With any other spider than `NewsSpider`, each host has a visit with no *scope* and no lease.
    """

    def __init__(
        self, store: Store, name: str, state: SiteState, scope: Scope | None, *, is_leased: bool
    ) -> None:
        self.store, self.name, self.is_leased = store, name, is_leased
        self._scope = scope
        self.started = clock.now()
        self.record, self.lists, self.behind = state.record, state.lists, state.behind
        """These are as the earlier visits left them."""
        self.record.first_visit = min(self.record.first_visit or self.started, self.started)
        self.read_lists: dict[str, ListRecord] = {}

        self.rows = {row.address: row for row in state.rows}
        self.unsaved: set[str] = set()
        self.unconfirmed: set[str] = set()
        """The addresses whose changes hold only if the run's outputs close safely."""
        self.by_key: dict[int, set[str]] = {}
        """The addresses that this visit has fetched, by their digest, feed ID and canonical URL."""
        self.counted: set[str] = set()
        """The addresses that the report counts."""
        self.requested: set[str] = set()
        self.delivered: dict[str, str] = {}
        """The ``change`` of each item that came out."""
        self.of_other_sites: set[str] = set()
        self.doubted: set[str] = set()
        """The addresses whose body a later, doubtful page had too."""
        self.shown: list[str] = []
        """The addresses of the teasers on the start pages."""

        self.is_surveyed = False
        """Whether the search for the site's lists came to an end."""
        self.has_answered = not is_leased
        self.is_out_of_time = False
        """Whether the run's time limit kept a request from being sent."""
        self.is_interrupted = False
        self.problems: dict[Problem, tuple[str, str]] = {}
        """Each problem's sentence and sample URL."""
        self.counts: Counter[str] = Counter()
        self.discovered_by: set[str] = set()
        self.sizes: list[int] = []
        self.health = SiteHealth()

        self.in_flight: set[object] = set()
        """The requests, and the tasks, that the visit still waits for."""
        self._idle: Future[None] | None = None

    @property
    def has_scope(self) -> bool:
        return self._scope is not None

    @property
    def scope(self) -> Scope:
        assert self._scope
        return self._scope

    def unloaded(self, urls: Iterable[str]) -> set[str]:
        """Return the addresses of those *urls* whose rows are not in memory."""
        return {address for address in map(address_of, urls) if address not in self.rows}

    async def load(self, urls: Iterable[str]) -> None:
        """Bring the rows of *urls* into memory, as far as the store has them."""
        if wanted := self.unloaded(urls):
            for row in await result_of(self.store.read(self.store.stories, wanted)):
                self.rows.setdefault(row.address, row)

    def row(self, url: str, listed: float | None = None) -> StoryRow:
        """Return the row of a URL that has been loaded. An unknown one gets a new row."""
        if (address := address_of(url)) not in self.rows:
            now = clock.now()
            self.rows[address] = StoryRow(address, url, self.name, listed or now, now)
        return self.rows[address]

    async def row_of(self, request: Request) -> StoryRow:
        """Return the row of the URL that was asked for, before any redirect."""
        listing = request.meta.get(keys.STORY)
        await self.load([listing["url"] if listing else first_url(request), request.url])
        if not listing:
            return self.row(first_url(request))
        # Another process, or an earlier part of a paused job, may have made the request.
        self.counted.add(listing["address"])
        return self.rows.setdefault(listing["address"], StoryRow(**listing, seen=clock.now()))

    def apply(self, address: str, event: Event) -> StoryRow:
        before = self.rows[address]
        row = self.rows[address] = advance(before, event, clock.now())
        if row == before and (row.fetched or isinstance(event, Listed)):
            return row
        self.unsaved.add(address)
        if row.fetched != before.fetched and not isinstance(event, Failed | Filtered):
            self.unconfirmed.add(address)
        if isinstance(event, Fetched):
            for key in filter(None, (row.digest, row.feed_id, row.canonical)):
                self.by_key.setdefault(key, set()).add(address)
        if (row.state, row.reason) != (before.state, before.reason):
            logger.debug("%s is %s (%s)", row.url, row.state, row.reason or "the story")
        return row

    def fail(self, address: str, reason: str) -> None:
        """Leave a story pending. It counts as a try only if the site has answered at all."""
        if reason in (Reason.LIMIT, Reason.RATE_LIMITED) or not self.has_answered:
            self.apply(address, Postponed(reason))
        else:
            is_site_wide = any(name in self.record.last_problems for name in problems_of(reason))
            self.apply(address, Failed(reason, is_site_wide))

    def keep(self, row: StoryRow, days: float) -> None:
        """Keep a story from being forgotten after *days*, without writing it on every visit."""
        if clock.age(row.seen) > days * clock.DAY / 10:
            self.apply(row.address, Seen())

    def was_tried(self, row: StoryRow) -> bool:
        return self.started <= row.fetched <= clock.now()

    async def save(self, **columns: Any) -> None:
        """Save the rows that need no confirmation. With *columns*, save the lists and the site."""
        changes = self.changes(self.unsaved - self.unconfirmed, columns)
        if changes.rows or columns:
            refused = await result_of(self.store.write(self.store.save, changes))
            self.of_other_sites |= refused

    def changes(self, addresses: set[str], columns: dict[str, Any]) -> Changes:
        rows = [self.rows[address] for address in addresses - self.of_other_sites]
        self.unsaved = self.unsaved - addresses
        lists = list(self.read_lists.values()) if columns else []
        return Changes(self.name, self.is_leased, rows, lists, columns)

    def note_list(self, url: str, *, gave_stories: bool = False, **values: Any) -> ListRecord:
        """Remember that a list or a section was asked for, and what it held."""
        earlier = self.lists.get(url) or ListRecord(url, self.name, ListKind.UNREAD)
        now = clock.now()
        news = (
            {"gave_stories": now, "misses": 0} if gave_stories else {"misses": earlier.misses + 1}
        )
        self.read_lists[url] = replace(earlier, read=now, **news, **values)
        return self.read_lists[url]

    def add_problem(self, problem: Problem, sentence: str, url: str) -> None:
        self.problems.setdefault(problem, (sentence, url))

    def has_room(self, limit: str, used: float) -> bool:
        """Return False, and report it, once *used* has reached a limit such as ``max_stories``."""
        most = self.scope.arguments.limits[limit]
        if used < most or not (self.scope.site.is_listed or limit == "max_lists"):
            return True
        sentence = f"{self.name} was cut short at {limit}={most:g}"
        self.add_problem(Problem.CUT_SHORT, sentence, self.scope.site.url)
        return False

    def has_time(self) -> bool:
        return self.has_room("max_minutes", clock.age(self.started) / clock.MINUTE)

    def done(self, *work: object) -> None:
        self.in_flight.difference_update(work)
        if not self.in_flight and self._idle:
            idle, self._idle = self._idle, None
            idle.set_result(None)

    async def wait_until_idle(self) -> None:
        while self.in_flight:
            self._idle = shared_future()
            await result_of(self._idle)


def address_of(url: str) -> str:
    return str(Address.exact(url))
