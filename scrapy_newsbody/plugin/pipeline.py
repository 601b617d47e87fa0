"""The item pipeline, which fills each item from its page."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response

from scrapy_newsbody import internals
from scrapy_newsbody.article import Article
from scrapy_newsbody.plugin.items import ItemFields, shallow_copy
from scrapy_newsbody.plugin.matching import PageMatcher, carries_item
from scrapy_newsbody.plugin.responses import is_fragment
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import ITEM_RESULTS
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.plugin.stats import DROP_STATS, Stat
from scrapy_newsbody.plugin.story import Story

BODY_FORMATS = ("body", "markdown", "html")
_UNKNOWN = Article(body="", xpath="", cluster_size=0, is_article=False)


class Dropped(DropItem):
    """The pipeline, or its listener, dropped the item."""


class NotAnArticle(Dropped):
    """The item's page has less text than ``NEWSBODY_MIN_CLUSTER_SIZE``.

    A handler of the signal ``item_dropped`` gets it as its *exception*.
    """


class Listener(Protocol):
    """Sees each story before its item is filled, and may drop the item."""

    def open(self, pairing: internals.Pairing) -> None:
        """Called as the spider opens."""

    async def review(
        self, response: Response, story: Story, result: Callable[[str], Any]
    ) -> Mapping[str, object]:
        """Return results that replace or add to the story's own, or raise `Dropped`.

        *result* gives one of the story's own results by name, or None if that fails.
        """

    def note_no_story(self, response: Response, reason: str) -> None:
        """Called in place of `review` for a page that gave no story."""

    def review_status(self, response: Response) -> Mapping[str, object]:
        """Called in place of `review` for a response with an error status."""

    def labels(self, response: Response) -> Mapping[str, str]:
        """Return further fields for the items of a response, by their names."""

    def health(self, response: Response) -> SiteHealth | None:
        """Return where to count the page, if not in the crawl's own site health."""


class Pipeline:
    """Fills each item from its own page, or drops it as no article."""

    def __init__(self, crawler: Crawler) -> None:
        self._service = Service.of(crawler)
        self._service.has_pipeline = True
        self._fields = self._service.config.fields
        formats = (self._fields[result] for result in BODY_FORMATS if result in self._fields)
        self._body_field = next(formats, None)
        self._matcher = PageMatcher(self._service)
        self._listener = self.make_listener(self._service)
        self._counts: Counter[Stat] = Counter()
        self._warned_classes: set[str] = set()
        crawler.signals.connect(self._release_response, signals.item_dropped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def make_listener(self, service: Service) -> Listener | None:
        return None

    def open_spider(self) -> None:
        crawler = self._service.crawler
        internals.check(crawler.engine, "pipeline")
        self._pairing = internals.Pairing(crawler)
        if self._listener:
            self._listener.open(self._pairing)

    def close_spider(self) -> None:
        passed = self._counts.copy()
        filled, dropped = passed.pop(Stat.FILLED, 0), passed.pop(Stat.DROPPED, 0)
        reasons = ", ".join(f"{stat.rpartition('/')[2]}: {n}" for stat, n in passed.most_common())
        self._service.log(
            logging.INFO,
            "Items: %d given a body, %d dropped as no article, %d passed on%s",
            filled,
            dropped,
            passed.total(),
            reasons and f" ({reasons})",
        )

    async def process_item(self, item: Any) -> Any:
        # The spider may yield its object again, and must not find our values in it.
        fields = ItemFields(shallow_copy(item))
        source = self._pairing.current()
        if source.is_from_errback:
            stat = Stat.PASSED_ERRBACK
        elif source.response is None:
            stat = Stat.PASSED_NO_RESPONSE
        else:
            stat = await self._process(fields, source.response)
        self._count(stat)
        if stat is Stat.PASSED_NO_BODY_FIELD:
            self._warn_of_class(type(item))
        if stat is Stat.PASSED_OTHER_PAGE and self._counts[stat] == 1:
            self._warn_of_other_page(fields.url, source.response)
        # Every item gets every field, because a CSV feed takes its columns from the first item.
        for result, name in self._fields.items():
            if fields.is_missing(name):
                fields.write(name, [] if getattr(_UNKNOWN, result, None) == [] else "")
        if self._listener and source.response is not None:
            self._add_labels(fields, source.response, self._listener)
        return fields.item

    async def _process(self, fields: ItemFields, response: Response) -> Stat:
        """Fill the item, and return the stat that it is counted under."""
        page = self._matcher.page_of(fields.url, response)
        if skip_reason := self._service.job(page or response).skip_reason:
            if self._listener and skip_reason == Stat.PASSED_BAD_STATUS:
                for result, value in self._listener.review_status(response).items():
                    if result in self._fields:
                        fields.write(self._fields[result], value)
            return Stat(skip_reason)
        has_body = self._body_field is not None and not fields.is_empty(self._body_field)
        if not any(map(fields.is_vacant, self._fields.values())) and not (page and self._listener):
            stat = Stat.PASSED_NO_BODY_FIELD
        elif page is None:
            stat = Stat.PASSED_OTHER_PAGE
        else:
            stat = await self._fill_or_drop(fields, page, response)
        if page and stat is not Stat.PASSED_OTHER_PAGE:
            self._record(page, dropped=False)
        return Stat.PASSED_HAS_BODY if has_body else stat

    async def _fill_or_drop(self, fields: ItemFields, page: Response, response: Response) -> Stat:
        """The item is about *page*, and came with *response*. Mostly the two are the same."""
        job = self._service.job(page)
        outcome = await self._service.finish(job, page)
        if outcome.article is None:
            self._note_no_story(page, "extraction_failed")
            return Stat.PASSED_LIMIT_EXCEEDED if outcome.over_limit else Stat.PASSED_FAILED
        # Further pages are fetched only for an item that can take their text.
        if self._body_field is None or fields.is_vacant(self._body_field):
            story = await self._service.story(page, outcome)
        else:
            story = self._service.single_page(page, outcome)
        if not story.is_article and (least := job.options.min_cluster_size):
            is_supplement = carries_item(response.request) and is_fragment(response)
            if page is not response or is_supplement:
                return Stat.PASSED_OTHER_PAGE
            self._note_no_story(page, story.drop_reason or "too_short")
            self._drop(fields, page, story, least)
        from_listener: Mapping[str, object] = {}
        if self._listener and story.is_article and story.cluster_size:
            self._record(page, dropped=False)  # A copy is no fault of its site.
            from_listener = await self._listener.review(page, story, partial(self._value, story))
        return self._fill(fields, story, from_listener)

    def _record(self, page: Response, *, dropped: bool) -> None:
        health = self._listener.health(page) if self._listener else None
        self._service.record(page, dropped=dropped, health=health)

    def _add_labels(self, fields: ItemFields, response: Response, listener: Listener) -> None:
        """Write the labels of the item's site. An empty one leaves the page's own value."""
        for label, value in listener.labels(response).items():
            name = self._fields.get(label, label)
            if value or fields.is_missing(name):
                fields.write(name, value)

    def _note_no_story(self, page: Response, reason: str) -> None:
        if self._listener:
            self._listener.note_no_story(page, reason)

    def _drop(self, fields: ItemFields, page: Response, story: Story, least: int) -> None:
        """Raise `NotAnArticle`, unless the item has a body or can take none."""
        name = self._body_field
        # Only a write tells whether a field is writable.
        if not (name and fields.is_vacant(name) and fields.write(name, "")):
            return
        self._count(Stat.DROPPED)
        self._record(page, dropped=True)
        message = f"No article in {page.url} (cluster size {story.cluster_size} < {least})"
        if reason := story.drop_reason:
            message += f": {reason}"
            if reason in DROP_STATS:
                self._service.count(DROP_STATS[reason])
        self._service.log(logging.INFO, "%s", message)
        raise NotAnArticle(message, log_level="DEBUG")  # Scrapy's line has the whole item.

    def _release_response(self, exception: BaseException) -> None:
        # The traceback ties the response into a reference cycle, and Scrapy 2.20 stops
        # downloading while too many responses are alive.
        if isinstance(exception, Dropped):
            exception.__traceback__ = None

    def _fill(self, fields: ItemFields, story: Story, from_listener: Mapping[str, object]) -> Stat:
        stat = Stat.PASSED_NO_BODY_FIELD
        for result, name in self._fields.items():
            if fields.is_vacant(name):
                value = from_listener.get(result)
                if value is None and result not in ITEM_RESULTS:
                    value = self._value(story, result)
                written = value is not None and fields.write(name, value)
                if name == self._body_field and (written or value is None):
                    stat = Stat.FILLED if written else Stat.PASSED_FAILED
        return stat

    def _value(self, story: Story, result: str) -> object:
        """Return None for a result that is unknown, and report one that fails."""
        if result in story.lost_fields:
            return None
        try:
            return getattr(story, result)
        except Exception:
            story.lost_fields.add(result)
            self._service.report_failed_result(result, story.urls[0])
            return None

    def _count(self, stat: Stat) -> None:
        self._counts[stat] += 1
        self._service.count(stat)

    def _warn_of_class(self, cls: type) -> None:
        name = f"{cls.__module__}.{cls.__qualname__}"
        if self._body_field and name not in self._warned_classes:
            self._warned_classes.add(name)
            self._service.log(
                logging.WARNING,
                "%s has no writable %r field, so its items get no body and are never dropped."
                " Declare the field in a class that is not frozen, name another field in"
                " NEWSBODY_FIELDS, or set meta['newsbody'] = False on the request.",
                name,
                self._body_field,
            )

    def _warn_of_other_page(self, url: str | None, response: Response | None) -> None:
        self._service.log(
            logging.WARNING,
            "An item with the url %r came with %s, which is not its page, so it gets no body."
            " To give it one, call extract(response) in the callback of its own page. Further"
            " such items are only counted, in %s.",
            url,
            response,
            Stat.PASSED_OTHER_PAGE.value,
        )
