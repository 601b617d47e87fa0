"""Follow each story from the pipeline until it is delivered, and save the run at its end."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response

from scrapy_newsbody import internals
from scrapy_newsbody.daily.archive import Archive
from scrapy_newsbody.daily.frontier import SITE_KEY, Frontier
from scrapy_newsbody.daily.outputs import NO_OUTPUT, Outputs
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.review import Decision, Fetch, Reviewer
from scrapy_newsbody.daily.skipping import Skipper, has_lasting_redirect
from scrapy_newsbody.daily.spider.news import NewsSpider
from scrapy_newsbody.daily.store.records import Reason, State, StoryRecord
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.pipeline import Dropped, Pipeline
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import blaming
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.urls import is_listing_url

_NO_STORY_REASONS = {
    "notice": Reason.WALL,
    "needs_browser": Reason.NEEDS_BROWSER,
    "extraction_failed": Reason.EXTRACTION_FAILED,
}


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
        self._skipper = Skipper(crawler, self._frontier) if config.store else None
        self._report = Report(service, self._frontier, self._scope)
        self._outputs: Outputs | None = None
        self._archive_fault: str | None = None
        self._items: dict[internals.ItemSource, tuple[Request, Decision]] = {}
        if spider:
            spider.connect(self._frontier, self._report, config)
        service.compute_in_workers("title", "published", "canonical_url")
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
            "change": decision.change,
        }

    def note_no_story(self, response: Response, reason: str) -> None:
        request = response.request
        self._reviewer.originals.note_arrival(response)
        if request is None or request.method != "GET" or SITE_KEY not in request.meta:
            return
        record = self._frontier.story_of(request)
        # A feed or a news sitemap lists only stories, whatever their pages look like today.
        is_said_to_be_story = record.is_in_list and (record.title or record.published)
        is_moved = "redirect_urls" in request.meta and not is_listing_url(record.url)
        is_listing = reason == "listing" or (reason == "too_short" and is_listing_url(record.url))
        if is_listing and not is_said_to_be_story and not is_moved and record.digest is None:
            self._frontier.count_try(record)
            self._frontier.settle(record, State.SKIPPED, Reason.LISTING)
        elif record.outcome:
            is_sent_away = is_moved and is_listing_url(response.url)
            default = Reason.WALL if is_sent_away else Reason.NO_ARTICLE
            self._frontier.fail(record, _NO_STORY_REASONS.get(reason, default))

    async def _decision(self, fetch: Fetch) -> Decision:
        """Decide once for each response, however many items it gives."""
        job = self._service.job(fetch.response)
        if job.review is None:
            job.review = shared_future()
            try:
                decision = await self._reviewer.decide(fetch)
                if decision.drop:
                    self._file(fetch.request, decision)
                    self._release(decision)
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
            request, decision = item
            if not decision.is_filed and not decision.has_failed:
                self._file(request, decision)
            self._release(decision)

    def _note_dropped(self) -> None:
        if item := self._items.pop(self._pairing.current(), None):
            request, decision = item
            if not decision.is_filed:
                self._frontier.fail(self._frontier.story_of(request), Reason.DROPPED_BY_PIPELINE)
            self._release(decision)

    def _note_error(self) -> None:
        """The page must come again, even if its other items got through."""
        if item := self._items.pop(self._pairing.current(), None):
            request, decision = item
            decision.has_failed = True
            for record in self._records(request):
                record.digest = None
                self._frontier.fail(record, Reason.PIPELINE_ERROR)
            self._release(decision)

    def _release(self, decision: Decision) -> None:
        if decision.delivery:
            self._reviewer.originals.leave(decision.delivery)

    def _records(self, request: Request) -> list[StoryRecord]:
        """Return the row that was asked for, and after a redirect that of the final URL."""
        asked = self._frontier.story_of(request)
        final = self._frontier.story(request.url, asked.site)
        return [asked] if final.address == asked.address else [asked, final]

    def _file(self, request: Request, decision: Decision) -> None:
        """Write a decision into this run's rows."""
        decision.is_filed = True
        delivery = decision.delivery
        if delivery and delivery.text and not decision.drop and not decision.original:
            self._frontier.store.add_original(delivery.urls[0], delivery.text)
        if request.method != "GET":
            return
        asked, *final = self._records(request)
        outcome = None if decision.drop else decision.change
        if decision.state is State.FILTERED and decision.reason == Reason.DENIED:
            asked.url = request.url  # The next run applies the filter to the final URL.
        if final and not has_lasting_redirect(request, is_in_list=asked.is_in_list):
            # The URL may lead to another story tomorrow, so it is fetched whenever it is met.
            passing = replace(decision, state=State.SKIPPED, reason=Reason.LISTING, delivery=None)
            self._file_row(asked, passing, outcome)
        else:
            self._file_row(asked, decision, outcome)
        if decision.state is not State.PENDING:
            for record in final:
                self._file_row(record, decision, None, is_alias=True)
        for url in delivery.urls[1:] if delivery else ():
            page = self._frontier.story(url, asked.site)
            if page.address == asked.address:  # The site's page parameter is ignored.
                continue
            page.part_of = decision.original or request.url
            if not page.is_due and page.outcome in (None, State.PENDING):
                self._frontier.count_try(page)
                self._frontier.settle(page, State.DELIVERED, Reason.COPY)
            else:
                self._frontier.store.put_story(page)

    def _file_row(
        self,
        record: StoryRecord,
        decision: Decision,
        outcome: str | None,
        *,
        is_alias: bool = False,
    ) -> None:
        if decision.delivery:
            record.digest = decision.delivery.digest
        record.published = decision.published or record.published
        if decision.state is State.FILTERED:
            record.keywords = str(self._scope.keywords) if self._scope else None
        if is_alias and (record.outcome or decision.doubt):
            # Its own request settles it, or the row that was asked for keeps the story pending.
            record.state = record.state if record.outcome or record.fetched else State.SKIPPED
            record.is_changed = True
            self._frontier.store.put_story(record)
        elif decision.doubt:
            self._frontier.fail(record, decision.doubt, outcome)
        else:
            self._frontier.count_try(record)
            self._frontier.settle(record, decision.state, decision.reason, outcome)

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
