"""Make the spider's requests. A list is downloaded at once, and a page goes to the scheduler."""

from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.utils.url import strip_url

from scrapy_newsbody import internals
from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.failures import Refused, reason_of, status_reason
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.story import Reason, StoryRow
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.plugin.settings import META_KEY

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider

_LISTING_FIELDS = "address url site listed start is_in_list is_anywhere title published".split()


class Requester:
    def __init__(self, spider: "NewsSpider", run: Run) -> None:
        self.run = run
        self._spider, self._crawler = spider, spider.crawler
        self._has_store = bool(run.service.config.store)
        self._replaces_queue = self._has_store and bool(spider.settings["JOBDIR"])
        """Whether the store says what to request, and not a job's queue, which a kill spoils."""
        self._tickets = count()
        self._room: Future[None] | None = None
        self._crawler.signals.connect(self.note_room, signals.scheduler_empty)

    async def wait_for_room(self) -> None:
        """Wait until CONCURRENT_REQUESTS allows one more request, or the run is over."""
        while self._crawler.engine.needs_backout() and not self.run.is_over:
            self._room = self._room or shared_future()
            await result_of(self._room)

    def note_room(self) -> None:
        if room := self._room:
            self._room = None
            room.set_result(None)

    async def download(self, visit: Visit, url: str, start: str, **meta: Any) -> Response:
        """Return a start page, a feed or a sitemap, or raise `Refused` with the reason."""
        await self.wait_for_room()
        # A resumed job does not begin again at `url`, so a pause waits for that site's lists.
        must_finish = self._spider.settings["JOBDIR"] and not (
            visit.scope.site.is_listed or self._has_store
        )
        if self.run.is_over and not must_finish:
            visit.is_out_of_time = True
            raise Refused(Reason.LIMIT, url)
        request = Request(url, meta=self._meta(visit, start) | {keys.LIST: True} | meta)
        try:
            response = await self._crawler.engine.download_async(request)
        except StoreError:
            raise
        except Exception as error:  # Download handlers and middlewares raise what they like.
            raise Refused(reason_of(error, request), url) from None
        if not 200 <= response.status < 300 and response.status != 304:
            raise Refused(status_reason(response.status), url)
        return response

    def request_story(self, visit: Visit, row: StoryRow, depth: int) -> None:
        meta = self._meta(visit, row.start) | {"depth": depth}
        meta[keys.STORY] = {name: getattr(row, name) for name in _LISTING_FIELDS}
        if row.reason == Reason.NOT_FETCHED and not row.fetched:
            meta.pop("dont_cache", None)
        if row.version and visit.scope.arguments.recheck:
            meta["handle_httpstatus_list"] = [404, 410]
        self.schedule(visit, row.url, meta, priority=1)

    def request_start(self, visit: Visit, callback: Callable[..., Any]) -> None:
        url = visit.scope.site.url
        self.schedule(visit, url, self._meta(visit, url) | {keys.LIST: True}, callback=callback)

    def request_page(self, visit: Visit, url: str, start: str | None, **meta: Any) -> None:
        """Request a page for its links. The nearest come first, since they have the news."""
        self.schedule(visit, url, self._meta(visit, start) | meta, priority=-meta["depth"])

    def schedule(self, visit: Visit, url: str, meta: dict[str, Any], **options: Any) -> None:
        """Hand a request to the scheduler. Its visit lasts until it has been dealt with."""
        ticket = meta[keys.TICKET] = self.run.id, next(self._tickets)
        visit.in_flight.add(ticket)
        visit.requested.add(address_of(url))
        spider = self._spider
        options.setdefault("callback", spider.parse_page)
        if self._replaces_queue:
            # Scrapy keeps a request in memory if it cannot be pickled, as a lambda cannot.
            options["dont_filter"], meta[keys.IN_MEMORY] = True, lambda: None
        if self._crawler.settings.getbool("REFERER_ENABLED"):  # Some sites refuse a direct visit.
            options["headers"] = {"Referer": strip_url(url, origin_only=True)}
        request = Request(url, errback=spider.note_failure, meta=meta, **options)
        # A crawl that is pausing still queues requests, until its scheduler has closed.
        if internals.takes_requests(self._crawler):
            self._crawler.engine.crawl(request)

    def _meta(self, visit: Visit, start: str | None) -> dict[str, Any]:
        row = visit.scope.start(start)
        meta: dict[str, Any] = {keys.SITE: visit.name, keys.START: row.url}
        # The spider's own middlewares decide where a request may go, in place of Scrapy's.
        meta |= {"allow_offsite": True, "dont_obey_robotstxt": True}
        if row.options:
            meta[META_KEY] = dict(row.options)
        return meta | {"dont_cache": True} if self._has_store else meta
