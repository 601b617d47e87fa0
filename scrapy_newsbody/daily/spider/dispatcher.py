"""Claim the sites that are due, a few at a time, and see each visit through to its end."""

import logging
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.exceptions import DontCloseSpider
from scrapy.http import HtmlResponse, Response
from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import deferred_from_coro

from scrapy_newsbody import internals
from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.schedule import is_due
from scrapy_newsbody.daily.scope import rule_of
from scrapy_newsbody.daily.spider.discovery import Discovery
from scrapy_newsbody.daily.spider.requester import Requester
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.leases import Timing
from scrapy_newsbody.daily.store.store import chunks
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.futures import result_of, shared_future, sleep
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.sitefile.sites import Site

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider

logger = logging.getLogger("scrapy_newsbody")

SITES_PER_CLAIM = 10
MOST_OPEN_VISITS = 1000
"""Visits to slow sites mostly wait, and each holds its rows in memory."""


class Dispatcher:
    """Runs each visit as a task beside Scrapy's engine, which stays open until they have ended."""

    def __init__(self, spider: "NewsSpider", run: Run) -> None:
        self._spider, self._crawler, self.run = spider, spider.crawler, run
        self._arguments = spider.arguments
        self.requester = Requester(spider, run)
        self._discoveries: dict[str, Discovery] = {}
        self._tasks: set[Future[None]] = set()
        self._crawler.signals.connect(self._keep_open, signals.spider_idle)
        self._crawler.signals.connect(self._note_dropped, signals.request_dropped)

    def start(self) -> None:
        if self._arguments.time_limit is not None:
            call_later(max(self.run.seconds_left, 0), self._wake)
        self._spawn(self._claim_sites())

    async def discovery(self, name: str) -> Discovery:
        """Return the discovery of a site. On a shared queue, another process may have begun it."""
        visit = await self.run.visit(name)
        if name not in self._discoveries:
            self._discoveries[name] = Discovery(visit, self.requester)
        return self._discoveries[name]

    def note_scraped(self, request: Request, result: object) -> None:
        """Note that the spider and the pipelines are done with a request."""
        if (visit := self.run.visits.get(request.meta.get(keys.SITE, ""))) is None:
            return
        listing = request.meta.get(keys.STORY)
        row = listing and visit.rows.get(listing["address"])
        if row and isinstance(result, Response):
            is_html = isinstance(result, HtmlResponse)
            if not visit.was_tried(row) and not request.meta.get(keys.HAS_OUTCOME):
                visit.fail(row.address, Reason.NO_ITEM if is_html else Reason.NOT_HTML)
            # A link that looked like a story's has led to a section.
            is_section = row.reason == Reason.LISTING or request.meta.get(keys.MAY_BE_SECTION)
            if is_html and is_section and not row.is_in_list and visit.scope.site.is_listed:
                self._spawn(self._read_section(visit, result), visit)
        visit.done(request.meta.get(keys.TICKET))

    async def stop(self) -> None:
        """Let the visits end that a stop of the engine has cut short."""
        while self._tasks:
            self._release_requests()
            self.requester.note_room()
            await sleep(0.01)

    async def _claim_sites(self) -> None:
        run, store = self.run, self.run.store
        timings = await result_of(run.timings)
        due = self._due_sites(timings)
        size = min(SITES_PER_CLAIM, self._crawler.settings.getint("CONCURRENT_REQUESTS") // 4 or 1)
        for number, names in enumerate(chunks(due, size)):
            await self.requester.wait_for_room()
            while len(self._tasks) > MOST_OPEN_VISITS and not run.is_over:
                await sleep(0.1)
            if run.is_over:
                await self._note_behind(due[number * size :])
                return
            visited = {name: timings[name].visited for name in names}
            for name, state in (await result_of(store.write(store.claim, visited))).items():
                self._spawn(self._visit(run.open(name, state, is_leased=True)))
            await sleep(0)

    def _due_sites(self, timings: dict[str, Timing]) -> list[str]:
        """Return the names of the sites to visit, the most overdue first."""
        due = {}
        for name, timing in timings.items():
            interval = self._interval(self._arguments.sites[name], timing)
            is_asked_for = name == self._arguments.redo or self._arguments.period.until
            if is_asked_for or is_due(clock.age(timing.visited), interval):
                due[name] = timing.visited + interval if timing.visited else 0
        logger.info("%d of %d sites are due", len(due), len(timings))
        return sorted(due, key=due.__getitem__)

    def _interval(self, site: Site, timing: Timing) -> float:
        """Return the shortest interval of a site's rows. One that was cut short is due at once."""
        config = self.run.service.config
        wishes = (rule_of(start, config).every or self._arguments.every for start in site.starts)
        shortest = min(timing.interval if every == "auto" else every or 0 for every in wishes)
        return shortest if timing.interval else 0

    async def _note_behind(self, names: list[str]) -> None:
        store = self.run.store
        if self.run.seconds_left <= 0:
            logger.warning("The time limit left %d sites for a later run", len(names))
            for some in chunks(names):
                await result_of(store.write(store.leases.note_behind, some, self.run.started))

    async def _visit(self, visit: Visit) -> None:
        discovery, site = await self.discovery(visit.name), visit.scope.site
        try:
            await discovery.intake.resume()
            if site.is_listed:
                await discovery.read_site()
            else:
                # This goes through the duplicate filter, so that a resumed job or a second
                # process on one queue does not begin again.
                self.requester.request_start(visit, self._spider.parse)
        except StoreError:
            raise
        except Exception:  # A subclass's code may raise anything.
            logger.exception("Error in the visit to %s", visit.name)
            visit.add_problem(
                Problem.DROPPED, "Its visit met an error, which the log has", site.url
            )
        await visit.wait_until_idle()
        del self._discoveries[visit.name]
        visit.is_interrupted = internals.is_stopping(self._crawler)
        await self.run.finish(visit)

    async def _read_section(self, visit: Visit, response: Any) -> None:
        await (await self.discovery(visit.name)).sections.read(response)

    def _spawn(self, work: Coroutine[Any, Any, None], visit: Visit | None = None) -> None:
        """Run *work* as a task. With a *visit*, that lasts until the task has ended."""
        self._tasks.add(task := shared_future())
        if visit:
            visit.in_flight.add(task)

        async def run() -> None:
            try:
                await work
            except StoreError as error:
                self.run.fail(error)
            except Exception:
                logger.exception("Error in the visit to a site")
            self._tasks.remove(task)
            if visit:
                visit.done(task)
            if not self._tasks:
                self._wake()

        deferred_from_coro(run())

    def _wake(self) -> None:
        self.requester.note_room()
        internals.wake_engine(self._crawler)

    def _keep_open(self) -> None:
        """An idle engine has no requests, so another process has taken any that are missing."""
        if self._tasks:
            self._release_requests()
            raise DontCloseSpider

    def _release_requests(self) -> None:
        for visit in list(self.run.visits.values()):
            visit.done(*visit.in_flight - self._tasks)

    def _note_dropped(self, request: Request) -> None:
        if visit := self.run.visits.get(request.meta.get(keys.SITE, "")):
            visit.done(request.meta.get(keys.TICKET))
