"""Follows each story from the pipeline until it is delivered."""

import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from time import time
from typing import Any, NoReturn

from scrapy import Request, signals
from scrapy.exceptions import DropItem
from scrapy.http import Response

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.firstpages import FirstPages
from scrapy_newsbody.daily.outputs import Outputs
from scrapy_newsbody.daily.skipping import Skipper, is_always_fetched, key_of
from scrapy_newsbody.daily.spider.news import DATE_KEY, NewsSpider
from scrapy_newsbody.daily.spider.sitelist import is_same_site
from scrapy_newsbody.daily.store import Page, Store
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.pairing import Pairing
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import blaming
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story

LEAST_COMPARED_CONFIDENCE = 0.2


class Unwanted(DropItem):
    """The item's story is a copy, or older than the spider's ``since``."""


@dataclass
class Delivery:
    """What to remember of an item, if the later pipelines let it through."""

    url: str
    pages: list[Page]
    text: Text | None = None
    """None for a copy, since only first copies are looked up."""
    settled: Future[None] = field(default_factory=shared_future)

    def may_hold(self, url: str, text: Text) -> bool:
        """Tell whether the page at *url* is part of this story, or a copy of it."""
        if url == self.url:
            return False
        if any(page.part_of and page.url == key_of(url) for page in self.pages):
            return True
        if self.text is None or set(text.parts).isdisjoint(self.text.parts):
            return False
        return text.is_copy_of(self.text.sketch, is_same_site=is_same_site(url, self.url))


class Ledger:
    """Finds copies, applies ``since``, and fills the store. The pipeline has one if it needs it."""

    def __init__(self, service: Service) -> None:
        self._service = service
        crawler, config = service.crawler, service.config
        self._cutoff = crawler.spider.cutoff if isinstance(crawler.spider, NewsSpider) else None
        with blaming("NEWSBODY_STORE"):
            self._store = Store(config.store, config.store_days)
        self._skipper = Skipper(crawler, self._store, self._cutoff) if config.store else None
        self._first_pages = FirstPages(crawler) if _finds_copies(service) else None
        self._under_way: dict[int, Delivery] = {}
        self._failed: set[str] = set()
        self._outputs: Outputs | None = None
        crawler.signals.connect(self._note_scraped, signals.item_scraped)
        crawler.signals.connect(self._settle, signals.item_dropped)
        crawler.signals.connect(self._note_error, signals.item_error)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @staticmethod
    def is_needed(service: Service) -> bool:
        return _finds_copies(service) or isinstance(service.crawler.spider, NewsSpider)

    def open(self, pairing: Pairing) -> None:
        self._pairing = pairing
        if self._skipper:
            self._outputs = Outputs(self._service.crawler)

    async def admit(
        self, response: Response, story: Story, result: Callable[[str], Any]
    ) -> dict[str, str | None]:
        """Return the results that only the crawl knows, or raise `Unwanted`.

        *result* gives one of the story's own results, or None if that fails.
        """
        request = response.request or Request(response.url)
        listed_date = request.meta.get(DATE_KEY)
        is_listing = bool(self._skipper and self._skipper.may_be_listing(response, story))
        if self._cutoff and self._cutoff.excludes(date := result("published") or listed_date):
            if not is_listing:
                self._remember(self._pages_of(request, story, too_old=date))
            self._drop(Stat.DROPPED_OLD, f"{response.url} was published on {date}")
        if self._first_pages is None:
            return {"published": listed_date}

        if story.first_page and not self._story_that_holds(response.url):
            await self._first_pages.wait_for(story.first_page)
        # A body that is likely wrong, such as a site's offer, may be that of many stories.
        is_sure = story.confidence is None or story.confidence >= LEAST_COMPARED_CONFIDENCE
        text = Text.of(story.body if is_sure else "")
        originals = await self._originals_of(response.url, text)
        self._first_pages.note_arrival(response.url)
        is_repeat = key_of(response.url) in map(key_of, originals)
        original = originals[0] if originals and not is_repeat else None
        pages = [] if is_listing else self._pages_of(request, story, original=original)
        if is_repeat and is_listing and not is_always_fetched(request):
            self._drop(Stat.DROPPED_DUPLICATE, f"{response.url} was fetched only for its links")
        if original:
            self._service.count(Stat.DUPLICATES)
            if self._service.config.drop_duplicates:
                self._remember(pages)
                self._drop(Stat.DROPPED_DUPLICATE, f"{response.url} is a copy of {original}")
        delivery = Delivery(response.url, pages, None if original else text)
        self._under_way[id(self._pairing.current())] = delivery
        return {"published": listed_date, "duplicate_of": original}

    async def _originals_of(self, url: str, text: Text) -> list[str]:
        """A first copy counts only once it is through, since a later pipeline may yet drop it."""
        while first := next((d for d in self._under_way.values() if d.may_hold(url, text)), None):
            await result_of(first.settled)
        whole = self._story_that_holds(url)
        return [whole] if whole else self._store.originals_of(text, url)

    def _story_that_holds(self, url: str) -> str | None:
        page = self._store.page_of_this_run(key_of(url)) or self._store.earlier_page(key_of(url))
        return page.part_of if page else None

    def _pages_of(
        self,
        request: Request,
        story: Story,
        *,
        original: str | None = None,
        too_old: str | None = None,
    ) -> list[Page]:
        if request.method != "GET":
            return []
        if self._skipper:
            self._skipper.note_redirects(request)
        now = time()
        first = Page(key_of(story.urls[0]), now, now, too_old=too_old)
        if story.is_later_page:
            return [first._replace(part_of=original)]
        part_of = None if too_old else original or story.urls[0]
        later = [first._replace(url=key_of(url), part_of=part_of) for url in story.urls[1:]]
        # One more try, since some further pages never can be fetched.
        earlier = self._store.earlier_page(first.url)
        is_cut = bool(story.failure) and not (earlier and earlier.is_cut)
        return [first._replace(is_cut=is_cut), *later]

    def _remember(self, pages: list[Page]) -> None:
        for page in pages:
            if page.url not in self._failed:
                self._store.add_page(page)

    def _drop(self, stat: Stat, message: str) -> NoReturn:
        self._service.count(stat)
        self._service.log(logging.INFO, "Dropped: %s", message)
        raise Unwanted(message, log_level="DEBUG")  # Scrapy's line has the whole item.

    def _settle(self, response: object) -> Delivery | None:
        if self._first_pages and isinstance(response, Response):
            self._first_pages.note_arrival(response.url)
        if delivery := self._under_way.pop(id(self._pairing.current()), None):
            delivery.settled.set_result(None)
        return delivery

    def _note_scraped(self, response: object) -> None:
        if delivery := self._settle(response):
            self._remember(delivery.pages)
            if delivery.text and delivery.text.parts:
                self._store.add_original(delivery.url, delivery.text)

    def _note_error(self, response: object) -> None:
        """The page must be fetched again, even if its other items got through."""
        if delivery := self._settle(response):
            for page in delivery.pages:
                self._failed.add(page.url)
                self._store.remove_page(page.url)

    def _close(self) -> None:
        if self._outputs:
            self._save(self._outputs.fault())
        self._store.close()

    def _save(self, fault: str | None) -> None:
        path = self._service.config.store
        try:
            count = 0 if fault else self._store.save()
        except sqlite3.Error as error:
            fault = f"it could not be written ({error})"
        if fault:
            message = "Saved nothing in %s, since %s. The next run will repeat this one's stories."
            self._service.log(logging.ERROR, message, path, fault)
        else:
            self._service.log(logging.INFO, "Saved %d URLs in %s", count, path)


def _finds_copies(service: Service) -> bool:
    config = service.config
    return bool(config.store) or config.drop_duplicates or "duplicate_of" in config.fields
