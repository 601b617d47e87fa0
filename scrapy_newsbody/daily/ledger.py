"""Follow each story from the pipeline until it is delivered, and save the run at its end."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response

from scrapy_newsbody import internals
from scrapy_newsbody.daily.archive import Archive
from scrapy_newsbody.daily.decision import Decision, Fetch
from scrapy_newsbody.daily.filing import Filer
from scrapy_newsbody.daily.frontier import SITE_KEY, Frontier
from scrapy_newsbody.daily.outputs import NO_OUTPUT, Outputs
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.review import Reviewer
from scrapy_newsbody.daily.skipping import Skipper
from scrapy_newsbody.daily.spider.news import NewsSpider
from scrapy_newsbody.daily.store.records import Reason
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.pipeline import Dropped, Pipeline
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import blaming
from scrapy_newsbody.plugin.story import Story


class Ledger:
    """The pipeline's listener in a crawl that has a store, looks for copies or keeps an archive."""

    def __init__(self, service: Service, pipeline: Pipeline) -> None:
        self._service = service
        self._pipeline = pipeline
        crawler, config = service.crawler, service.config
        spider = crawler.spider if isinstance(crawler.spider, NewsSpider) else None
        with blaming("NEWSBODY_ARCHIVE"):
            self._archive = Archive(config.archive) if config.archive else None
        with blaming("NEWSBODY_STORE"):
            self._frontier = Frontier(Store(config.store, config.store_days))
        self._scope = spider.scope if spider else None
        self._reviewer = Reviewer(service, self._frontier, self._scope)
        self._filer = Filer(self._frontier, self._scope)
        self._skipper = Skipper(crawler, self._frontier) if config.store else None
        self._report = Report(service, self._frontier, self._scope)
        self._outputs: Outputs | None = None
        self._archive_fault: str | None = None
        self._items: dict[internals.ItemSource, tuple[Request, Decision]] = {}
        if spider:
            spider.connect(self._frontier, self._filer, self._report, config)
        service.require("title", "published", "canonical_url")
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._note_scraped, signals.item_scraped)
        crawler.signals.connect(self._note_dropped, signals.item_dropped)
        crawler.signals.connect(self._note_error, signals.item_error)
        crawler.signals.connect(self._close, signals.engine_stopped)

    def open(self, pairing: internals.Pairing) -> None:
        self._pairing = pairing
        if self._service.config.store or self._scope:
            self._outputs = Outputs(self._service.crawler, self._pipeline)

    async def review(
        self, response: Response, story: Story, result: Callable[[str], Any]
    ) -> dict[str, object]:
        """Return the item's further results, or raise `Dropped` if it is not to come out."""
        fetch = Fetch(response, story, result)
        decision = await self._decision(fetch)
        if decision.drop:
            stat, message = decision.drop
            self._service.count(stat)
            self._service.log(logging.INFO, "Dropped: %s", message)
            raise Dropped(message, log_level="DEBUG")  # Scrapy's line has the whole item.
        self._items[self._pairing.current()] = fetch.request, decision
        return {
            "published": decision.published,
            "duplicate_of": decision.original,
            "fetched": decision.fetched.isoformat(),
            "change": decision.change.value,
        }

    def note_no_story(self, response: Response, reason: str) -> None:
        request = response.request
        self._reviewer.originals.note_arrival(response)
        if request and request.method == "GET" and SITE_KEY in request.meta:
            self._filer.file_no_story(request, reason)

    async def _decision(self, fetch: Fetch) -> Decision:
        """Decide once for each response, however many items it gives."""
        job = self._service.job(fetch.response)
        if job.review is None:
            job.review = shared_future()
            try:
                decision = await self._reviewer.decide(fetch)
                if decision.drop:
                    self._file(fetch.request, decision)
                else:
                    self._write_archive(fetch, decision)
            except Exception as error:
                job.review.set_exception(RuntimeError(f"The review of the story failed: {error}"))
                raise
            finally:
                self._reviewer.originals.note_arrival(fetch.response)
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
            self._file(*item)

    def _note_dropped(self) -> None:
        if item := self._items.pop(self._pairing.current(), None):
            request, decision = item
            if not decision.is_filed:
                self._filer.file_failure(request, Reason.DROPPED_BY_PIPELINE)
            self._reviewer.originals.leave(decision.delivery)

    def _note_error(self) -> None:
        if item := self._items.pop(self._pairing.current(), None):
            request, decision = item
            decision.is_filed = True
            self._filer.file_error(request)
            self._reviewer.originals.leave(decision.delivery)

    def _file(self, request: Request, decision: Decision) -> None:
        try:
            if not decision.is_filed:
                decision.is_filed = True
                self._filer.file_decision(request, decision)
        finally:
            self._reviewer.originals.leave(decision.delivery)

    def _start(self) -> None:
        self._report.start()
        if self._service.config.store and self._outputs and not self._outputs.exist():
            self._service.log(logging.WARNING, "No story will count as delivered: %s", NO_OUTPUT)

    def _close(self) -> None:
        try:
            if self._archive:
                self._archive.close()
        except OSError as error:
            self._archive_fault = f"the archive could not be written ({error})"
        fault = self._archive_fault or (self._outputs.fault() if self._outputs else None)
        try:
            self._reviewer.learner.conclude(self._frontier.sites)
            self._save(fault)
        finally:
            self._frontier.close()

    def _save(self, fault: str | None) -> None:
        path, store = self._service.config.store, self._frontier.store
        count = 0
        try:
            if path:
                store.save_pending()
                count = 0 if fault else store.save()
        except sqlite3.Error as error:
            fault = f"the store could not be written ({error})"
        self._report.finish(fault)
        if path and fault:
            message = "Marked nothing as delivered in %s, since %s. Its stories will come again."
            self._service.log(logging.ERROR, message, path, fault)
        elif path:
            self._service.log(logging.INFO, "Marked %d stories as delivered in %s", count, path)
            with suppress(sqlite3.Error):  # The sites' records only save requests on later runs.
                store.save_sites({name: run.record for name, run in self._frontier.sites.items()})
        elif self._archive_fault:
            self._service.log(logging.ERROR, "Pages are missing, since %s", fault)
