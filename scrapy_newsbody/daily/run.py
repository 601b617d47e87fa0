"""One run on the store: its leases, its visits, and the confirmation of what it delivered."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import deferred_from_coro

from scrapy_newsbody import internals
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.report.alarms import conclude
from scrapy_newsbody.daily.report.entries import entry_of
from scrapy_newsbody.daily.report.history import interval_of
from scrapy_newsbody.daily.scope import Arguments, Scope
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.leases import LOST_LEASE, RENEW_SECONDS
from scrapy_newsbody.daily.store.store import SiteState, Store
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.futures import result_of
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.urls import host_of

T = TypeVar("T")


class Run:
    """A visit that delivered nothing is saved as it ends. Any other waits for `close`."""

    def __init__(self, service: Service, arguments: Arguments | None) -> None:
        self.service, self.arguments = service, arguments
        self.started = clock.now()
        self.store = Store(service.config.store)
        self.id = self.store.leases.run
        self.tracks_deliveries = bool(service.config.store or arguments)
        """False in a crawl that only marks copies or keeps an archive."""
        self.error: str | None = None
        """Why the run could not deliver."""
        self.visits: dict[str, Visit] = {}
        self.entries: dict[str, str] = {}
        """The report's entry for each site that this run visited, as JSON."""
        self._columns: dict[str, dict[str, Any]] = {}

    def begin(self) -> None:
        names = list(self.arguments.sites) if self.arguments else []
        self.timings = self.store.write(self.store.leases.begin, names)
        self.watch(self.timings)
        self._renewal = call_later(RENEW_SECONDS, self._renew)

    @property
    def seconds_left(self) -> float:
        limit = self.arguments.time_limit if self.arguments else None
        return float("inf") if limit is None else self.started + limit - clock.now()

    @property
    def is_over(self) -> bool:
        """Whether the run is to send no more requests."""
        is_stopping = internals.is_stopping(self.service.crawler)
        return is_stopping or bool(self.error) or self.seconds_left <= 0

    def open(self, name: str, state: SiteState, *, is_leased: bool) -> Visit:
        arguments, scope = self.arguments, None
        if arguments and name in arguments.sites:
            scope = Scope(arguments.sites[name], arguments, self.service.config)
        if self.service.memory:
            for host, memory in state.record.memory.items():
                self.service.memory.restore(host, memory)
        self.visits[name] = Visit(self.store, name, state, scope, is_leased=is_leased)
        return self.visits[name]

    async def visit(self, name: str) -> Visit:
        """Return the visit to a site. One that this run has not claimed gets one with no lease."""
        if name not in self.visits:
            state = await result_of(self.store.read(self.store.state_of, name))
            if name not in self.visits:
                self.open(name, state, is_leased=False)
        return self.visits[name]

    async def finish(self, visit: Visit) -> None:
        """Judge a visit that has ended, and save all of it that needs no confirmation."""
        columns = self._conclude(visit)
        if not visit.unconfirmed:
            del self.visits[visit.name]
            await visit.save(**columns)
            return
        self._columns[visit.name] = columns
        await visit.save(seen=clock.now())
        visit.rows = {address: visit.rows[address] for address in visit.unsaved}
        for held in visit.lists, visit.read_lists, visit.counted, visit.requested, visit.by_key:
            held.clear()

    def fail(self, error: StoreError) -> None:
        """Stop the crawl, since nothing more that it does could be saved."""
        if self.error is None:
            name = self.store.database.name
            self.error = LOST_LEASE if str(error) == LOST_LEASE else f"{name} failed ({error})"
            if not internals.is_stopping(crawler := self.service.crawler):
                deferred_from_coro(crawler.engine.close_spider_async(reason="store_failed"))

    def watch(self, future: Future[T], then: Callable[[T], None] = lambda result: None) -> None:
        """Let a query run in the background, and stop the crawl if it fails."""

        async def wait() -> None:
            try:
                then(await result_of(future))
            except StoreError as error:
                self.fail(error)

        deferred_from_coro(wait())

    async def close(self, fault: str | None) -> int:
        """Mark the stories as delivered, unless the outputs had a *fault*. Return their number."""
        self._renewal.cancel()
        self.error, store, has_ended = self.error or fault, self.store, False
        changes = [
            visit.changes(visit.unsaved, self._columns.get(name) or self._conclude(visit))
            for name, visit in self.visits.items()
        ]
        try:
            if not self.error:
                await result_of(store.write(store.confirm, changes))
        except StoreError as error:
            self.fail(error)
        with suppress(StoreError):  # The leases expire, and a later run forgets.
            await result_of(store.write(store.leases.end))
            has_ended = True
            await result_of(store.write(store.forget, self.service.config.store_days))
        store.leases.close(has_ended=has_ended)
        return sum(len(visit.delivered) for visit in self.visits.values())

    def _conclude(self, visit: Visit) -> dict[str, Any]:
        """Return the new values of the site's row."""
        if memory := self.service.memory:
            hosts = {host_of(visit.rows[address].url) for address in visit.unconfirmed}
            states = {host: memory.take(host) for host in hosts.union(visit.record.memory)}
            visit.record.memory |= {host: state for host, state in states.items() if state}
        columns: dict[str, Any] = {"run": None}
        if visit.has_scope:
            conclude(visit)
            self.entries[visit.name] = columns["report"] = json.dumps(entry_of(visit))
            is_unfinished = visit.is_out_of_time or visit.is_interrupted
            columns["interval"] = 0 if is_unfinished else interval_of(visit.record.history)
            columns["behind"] = visit.behind + 1 if visit.is_out_of_time else 0
            columns["visited"] = self.started
            self._tell(visit)
        return columns | {"record": json.dumps(vars(visit.record))}

    def _tell(self, visit: Visit) -> None:
        self.service.count(Stat.LISTED_OLD, visit.counts["old_entries"])
        self.service.count(Stat.SITES_CUT_SHORT, Problem.CUT_SHORT in visit.problems)
        if sentences := [f"{text}, e.g. {url}" for text, url in visit.problems.values()]:
            self.service.count(Stat.UNHEALTHY_HOSTS)
            message = "%s has problems: %s"
            self.service.log(logging.WARNING, message, visit.name, " ; ".join(sentences))

    def _renew(self) -> None:
        def check(is_held: bool) -> None:
            if not is_held:
                raise StoreError(LOST_LEASE)

        self._renewal = call_later(RENEW_SECONDS, self._renew)
        self.watch(self.store.write(self.store.leases.renew), check)
