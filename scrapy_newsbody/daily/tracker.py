"""Follow each story from the pipeline until it is delivered, and save the run at its end."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response

from scrapy_newsbody import internals
from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.archive import Archive
from scrapy_newsbody.daily.decision import Decision, Fetch
from scrapy_newsbody.daily.events import Removed
from scrapy_newsbody.daily.outcomes import apply_decision, apply_no_story
from scrapy_newsbody.daily.outputs import NO_OUTPUT, Outputs
from scrapy_newsbody.daily.redirects import first_url
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.review import Reviewer
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.skipping import Skipper, may_be_section
from scrapy_newsbody.daily.spider.news import NewsSpider
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.pipeline import Dropped, Pipeline
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import blaming
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.urls import Address


class Tracker:
    """The pipeline's listener in a crawl that has a store, looks for copies or keeps an archive."""

    def __init__(self, service: Service, pipeline: Pipeline) -> None:
        self._service, self._pipeline = service, pipeline
        crawler, config = service.crawler, service.config
        self._spider = spider = crawler.spider if isinstance(crawler.spider, NewsSpider) else None
        with blaming("NEWSBODY_ARCHIVE"):
            self._archive = Archive(config.archive) if config.archive else None
        with blaming("NEWSBODY_STORE"):
            self._run = Run(service, spider.arguments if spider else None)
        self._reviewer = Reviewer(self._run)
        self._originals = self._reviewer.versions.originals
        self._skipper = Skipper(self._run) if config.store else None
        self._report = Report(self._run)
        self._outputs: Outputs | None = None
        self._uncounted = SiteHealth()
        self._archive_fault: str | None = None
        self._items: dict[internals.ItemSource, tuple[Visit, Request, Decision]] = {}
        if spider:
            spider.connect(self._run, self._report)
        service.require("title", "published", "canonical_url")
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._note_scraped, signals.item_scraped)
        crawler.signals.connect(self._note_dropped, signals.item_dropped)
        crawler.signals.connect(self._note_error, signals.item_error)
        crawler.signals.connect(self._close, signals.engine_stopped)

    def open(self, pairing: internals.Pairing) -> None:
        self._pairing = pairing
        self._run.begin()
        if self._run.tracks_deliveries:
            internals.check(self._service.crawler.engine, "daily crawl")
            self._outputs = Outputs(self._service.crawler, self._pipeline)
        if self._spider:
            internals.after_scrape(self._service.crawler, self._spider.dispatcher.note_scraped)

    async def review(
        self, response: Response, story: Story, result: Callable[[str], Any]
    ) -> dict[str, object]:
        """Return the item's further results, or raise `Dropped` if it is not to come out."""
        request = response.request or Request(response.url)
        try:
            name = request.meta.get(keys.SITE) or Address.exact(first_url(request)).host
            visit = await self._run.visit(name)
            row = await visit.row_of(request)
            decision = await self._decision(Fetch(visit, row.address, response, story, result))
        except StoreError as error:
            self._run.fail(error)
            self._service.count(Stat.DROPPED_PENDING)
            raise Dropped(f"The store failed at {response.url}", log_level="DEBUG") from None
        if decision.drop:
            stat, message = decision.drop
            self._service.count(stat)
            self._service.log(logging.INFO, "Dropped: %s", message)
            raise Dropped(message, log_level="DEBUG")  # Scrapy's line has the whole item.
        return self._results(visit, request, decision)

    def review_status(self, response: Response) -> Mapping[str, object]:
        """Return the results of the item by which `NewsSpider` says that a story was removed."""
        visit, listing = self._visit_of(response), response.meta.get(keys.STORY)
        if not (visit and listing and response.request):
            return {}
        row = visit.rows[listing["address"]]
        decision = Decision(row.address, Removed(), change="removed", published=row.published)
        decision.story_id, decision.version = row.story_id, row.version + 1
        return self._results(visit, response.request, decision) | {"title": row.title}

    def labels(self, response: Response) -> Mapping[str, str]:
        visit = self._visit_of(response)
        return visit.scope.start(response.meta.get(keys.START)).labels if visit else {}

    def health(self, response: Response) -> SiteHealth | None:
        """A site's health is that of its listed stories, and not of the pages that were tried."""
        if (visit := self._visit_of(response)) is None:
            return None
        is_listed = keys.STORY in response.meta or not visit.scope.site.is_listed
        return visit.health if is_listed else self._uncounted

    def note_no_story(self, response: Response, reason: str) -> None:
        self._originals.note_arrival(response)
        visit = self._visit_of(response)
        if visit and response.request and keys.STORY in response.meta:
            response.meta[keys.HAS_OUTCOME] = True
            row = visit.rows[response.meta[keys.STORY]["address"]]
            apply_no_story(visit, row, response.request, reason)

    def _visit_of(self, response: Response) -> Visit | None:
        """Return the visit for which `NewsSpider` asked for a page."""
        return self._run.visits.get(response.meta.get(keys.SITE, "")) if response.request else None

    def _results(self, visit: Visit, request: Request, decision: Decision) -> dict[str, object]:
        self._items[self._pairing.current()] = visit, request, decision
        return {
            "published": decision.published,
            "duplicate_of": decision.original,
            "fetched": clock.iso(decision.fetched),
            "change": decision.change,
            "site": self._report.key_of(visit.name),
            "story_id": decision.story_id,
            "version": decision.version,
        }

    async def _decision(self, fetch: Fetch) -> Decision:
        """Decide once for each response, however many items it gives."""
        job = self._service.job(fetch.response)
        if job.review is None:
            job.review, decision = shared_future(), Decision(fetch.address)
            try:
                await self._reviewer.decide(fetch, decision)
                if self._skipper and not fetch.visit.has_scope and may_be_section(fetch):
                    decision.doubt = Reason.LISTING  # A pending URL is not skipped.
                if decision.drop:
                    self._apply(fetch.visit, fetch.request, decision)
                else:
                    self._write_archive(fetch, decision)
            except Exception as error:
                self._originals.leave(decision.delivery)  # Its copies would wait for it for ever.
                job.review.set_exception(RuntimeError(f"The review of the story failed: {error}"))
                raise
            finally:
                self._originals.note_arrival(fetch.response)
            job.review.set_result(decision)
        decided: Decision = await result_of(job.review)
        return decided

    def _write_archive(self, fetch: Fetch, decision: Decision) -> None:
        if self._archive and not self._archive_fault:
            try:
                self._archive.write([fetch.response, *fetch.story.responses], decision.fetched)
            except OSError as error:
                self._archive_fault = f"the archive could not be written ({error})"

    def _note_scraped(self) -> None:
        if item := self._items.pop(self._pairing.current(), None):
            self._apply(*item)

    def _note_dropped(self) -> None:
        item = self._items.pop(self._pairing.current(), None)
        if item and not item[2].has_outcome:
            self._withdraw(*item, Reason.DROPPED_BY_PIPELINE)

    def _note_error(self) -> None:
        """A later pipeline failed. The page must come again, even if other items got through."""
        if item := self._items.pop(self._pairing.current(), None):
            item[2].has_outcome = True
            self._withdraw(*item, Reason.PIPELINE_ERROR)

    def _withdraw(self, visit: Visit, request: Request, decision: Decision, reason: str) -> None:
        request.meta[keys.HAS_OUTCOME] = True
        visit.fail(decision.address, reason)
        if (delivery := decision.delivery) and delivery.text:
            store = self._run.store
            self._run.watch(store.write(store.texts.remove, delivery.text))
        self._originals.leave(delivery)

    def _apply(self, visit: Visit, request: Request, decision: Decision) -> None:
        try:
            if not decision.has_outcome and request.method == "GET":
                decision.has_outcome = request.meta[keys.HAS_OUTCOME] = True
                apply_decision(visit, decision)
        finally:
            self._originals.leave(decision.delivery)

    def _start(self) -> None:
        self._report.start()
        if self._service.config.store and self._outputs and not self._outputs.exist():
            self._service.log(logging.WARNING, "No story will count as delivered: %s", NO_OUTPUT)

    async def _close(self) -> None:
        run, name = self._run, self._run.store.database.name
        try:
            if self._archive:
                self._archive.close()
        except OSError as error:
            self._archive_fault = f"the archive could not be written ({error})"
        try:
            if self._spider:
                await self._spider.dispatcher.stop()
            fault = self._archive_fault or (self._outputs.fault() if self._outputs else None)
            count = await run.close(fault)
            await self._report.finish()
        finally:
            run.store.close()
        if self._service.config.store and run.error:
            message = "Marked nothing as delivered in %s, since %s. Its stories will come again."
            self._service.log(logging.ERROR, message, name, run.error)
        elif self._service.config.store:
            self._service.log(logging.INFO, "Marked %d stories as delivered in %s", count, name)
        elif self._archive_fault:
            self._service.log(logging.ERROR, "Pages are missing, since %s", run.error)
