"""Every use of an undocumented part of Scrapy.

Scrapy has no documented way to pair an item with its response, to learn that the outputs closed
safely, or to hold back one host's requests. `check` runs as a crawl starts, and stops it with a
clear message if this Scrapy lacks one of the parts. The module imports Scrapy only for its types,
so that `extract` works without it.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

if TYPE_CHECKING:
    from logging import Handler

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

_PARTS = {
    "pipeline": ["scraper.call_spider_async", "scraper.start_itemproc_async"],
    "daily crawl": [
        "scraper.close_spider_async",
        "scraper.enqueue_scrape",
        "scraper.itemproc.middlewares",
        "downloader.active",
        "downloader.slots",
        "downloader.get_slot_key",
        "downloader.per_slot_settings",
        "downloader.domain_concurrency",
        "running",
        "_slot.closing",
        "_slot.inprogress",
        "_slot.nextcall.schedule",
        "_slot.scheduler",
    ],
    "feed exporter": ["feeds", "slots", "item_scraped"],
    "queue": ["_downloader_interface.stats", "crawler"],
    "cookies": ["_split_domain"],
}


def check(component: object, use: str) -> None:
    """Raise RuntimeError unless a *component* of Scrapy has the parts for a *use* in `_PARTS`."""
    for part in _PARTS[use]:
        try:
            attrgetter(part)(component)
        except AttributeError:
            from importlib.metadata import version  # The import is slow.

            raise RuntimeError(
                f"scrapy-newsbody cannot run on Scrapy {version('scrapy')}, which has no {part}"
                f" for the {use}. Upgrade scrapy-newsbody, or use an earlier Scrapy."
            ) from None


def use_public_suffixes(suffixes: object) -> None:
    """Keep the cookie middleware from downloading the public suffix list, as it otherwise would."""
    module: Any = import_module("scrapy.downloadermiddlewares.cookies")
    check(module, "cookies")
    module._split_domain = suffixes


def given_encoding(response: "Response") -> str | None:
    """Return the encoding that the response was made with, as opposed to one that is guessed."""
    return getattr(response, "_encoding", None)


@dataclass(eq=False)
class ItemSource:
    """Where an item came from. An item of ``start()`` has no response, and no errback either."""

    response: "Response | None" = None
    is_from_errback: bool = False


class Pairing:
    """Tells a pipeline which response an item came from.

    Matching by URL or by item goes wrong under load, so this wraps the two methods through which
    the scraper calls the spider and the pipelines.
    """

    def __init__(self, crawler: "Crawler") -> None:
        scraper: Any = crawler.engine.scraper
        self._call_spider = scraper.call_spider_async
        self._start_itemproc = scraper.start_itemproc_async
        scraper.call_spider_async = self._note_errback
        scraper.start_itemproc_async = self._note_response
        self._failed: WeakSet[Request] = WeakSet()
        self._current: ContextVar[ItemSource] = ContextVar("item_source")

    def current(self) -> ItemSource:
        """Return the source of the item that is being processed."""
        return self._current.get(ItemSource())

    async def _note_errback(self, result: object, request: "Request") -> Any:
        # When a spider middleware refuses a response, the errback's items arrive with it.
        if _is_response(result):
            self._failed.discard(request)
        else:
            self._failed.add(request)
        return await self._call_spider(result, request)

    async def _note_response(self, item: Any, *, response: Any) -> None:
        if _is_response(response):
            source = ItemSource(response, is_from_errback=response.request in self._failed)
        else:
            source = ItemSource(is_from_errback=response is not None)
        token = self._current.set(source)
        try:
            await self._start_itemproc(item, response=response)
        finally:
            # Tasks that were started meanwhile have a copy of the context, and may live long.
            source.response = None
            self._current.reset(token)


def _is_response(result: object) -> bool:
    """The scraper passes either a response or a Twisted failure."""
    return hasattr(result, "body")


def pipelines(crawler: "Crawler") -> list[object]:
    """Return the crawl's item pipelines, in order."""
    return list(crawler.engine.scraper.itemproc.middlewares)


def handlers(crawler: "Crawler", signal: object) -> Iterable[object]:
    """Return the functions that are connected to one of the crawl's signals."""
    from pydispatch.dispatcher import getAllReceivers, liveReceivers

    return list(liveReceivers(getAllReceivers(crawler, signal)))


def log_handler() -> "Handler | None":
    """Return the handler through which a command writes its log."""
    handler: Handler | None = import_module("scrapy.utils.log").get_scrapy_root_handler()
    return handler


def has_failed_to_start(process: object) -> bool:
    return bool(getattr(process, "bootstrap_failed", False))


def after_pipelines_close(crawler: "Crawler", callback: Callable[[], None]) -> None:
    """Call *callback* once every pipeline has closed without an error."""
    scraper: Any = crawler.engine.scraper
    close = scraper.close_spider_async

    async def close_and_report() -> None:
        await close()
        callback()

    scraper.close_spider_async = close_and_report


def after_scrape(crawler: "Crawler", callback: Callable[["Request", object], None]) -> None:
    """Call *callback* with a request and its response or failure, once its items are through."""
    scraper: Any = crawler.engine.scraper
    enqueue = scraper.enqueue_scrape

    def enqueue_and_report(result: object, request: "Request") -> Any:
        def report(outcome: object) -> object:
            callback(request, result)
            return outcome

        return enqueue(result, request).addBoth(report)

    scraper.enqueue_scrape = enqueue_and_report


class Feeds:
    """The state of Scrapy's ``FeedExporter``, which has a slot for each feed or batch."""

    def __init__(self, exporter: Any) -> None:
        check(exporter, "feed exporter")
        self._exporter = exporter
        self._slots: set[Any] = set()
        self._closed_slots: set[Any] = set()
        self._seen_slots: set[Any] = set()

    @property
    def export(self) -> Callable[..., Awaitable[None] | None]:
        """The exporter's handler of the signal ``item_scraped``."""
        self._slots.update(self._exporter.slots)
        handler: Callable[..., Awaitable[None] | None] = self._exporter.item_scraped
        return handler

    def note_closed(self, slot: Any) -> None:
        self._closed_slots.add(slot)

    def are_all_opened(self) -> bool:
        return len(self._exporter.slots) >= len(self._exporter.feeds)

    def are_all_closed(self) -> bool:
        unclosed = self._slots.union(self._exporter.slots) - self._closed_slots
        return not any(slot.itemcount for slot in unclosed)

    def replace_appended_files(
        self, supports: Callable[[Path, Any], bool], open_file: Callable[[Path, Any], object]
    ) -> None:
        """Use *open_file* for each local file that a feed will append to, if it *supports* that.

        Both get the path and the feed's options. The file does the postprocessing itself.
        """
        for slot in set(self._exporter.slots) - self._seen_slots:
            self._seen_slots.add(slot)
            storage, options = slot.storage, slot.feed_options
            # A user's storage that opens its files in its own way keeps doing so.
            is_scrapys = getattr(storage.open, "__qualname__", "") == "FileFeedStorage.open"
            is_appended = is_scrapys and storage.write_mode == "ab" and slot.file is None
            if is_appended and supports(path := Path(storage.path), options):
                storage.open = lambda _, path=path, options=options: open_file(path, options)
                slot.feed_options = {
                    key: options[key] for key in options.keys() - {"postprocessing"}
                }

    @staticmethod
    def local_path(slot: Any) -> Path | None:
        """Return the path of a slot that writes to the file system."""
        return Path(slot.storage.path) if hasattr(slot.storage, "write_mode") else None

    @staticmethod
    def is_standard_output(slot: Any) -> bool:
        return hasattr(slot.storage, "_stdout")


def is_stopping(crawler: "Crawler") -> bool:
    slot = crawler.engine._slot
    return not crawler.engine.running or slot is None or slot.closing is not None


def takes_requests(crawler: "Crawler") -> bool:
    slot = crawler.engine._slot
    return slot is not None and not (slot.closing and slot.closing.called)


def has_other_work(crawler: "Crawler", requests: "set[Request | None]") -> bool:
    """Return True if any request but *requests* is queued, downloading or being processed."""
    slot = crawler.engine._slot
    return bool(slot and (slot.inprogress - requests or slot.scheduler.has_pending_requests()))


def wake_engine(crawler: "Crawler") -> None:
    """Make the engine ask the scheduler for requests now, and not at its next heartbeat."""
    if slot := crawler.engine._slot:
        slot.nextcall.schedule()


def pop_from_free_host(
    queue: Any, pop: Callable[[], "Request | None"], limit: Callable[[str, int, float], int]
) -> "Request | None":
    """Call *pop* while a ``DownloaderAwarePriorityQueue`` sees only hosts below their limit.

    *limit* gets a host, its concurrency and its delay, and returns how many downloads it may have.
    """
    downloader = queue.crawler.engine.downloader
    # A slot's own count leaves out the requests that are still in the middlewares.
    active = Counter(map(downloader.get_slot_key, downloader.active))

    def is_free(host: str) -> bool:
        own = downloader.per_slot_settings.get(host, {})
        concurrency = int(own.get("concurrency", downloader.domain_concurrency))
        delay = downloader.slots[host].delay if host in downloader.slots else 0
        return active[host] < limit(host, concurrency, delay)

    def free_hosts(hosts: Iterable[str]) -> list[tuple[int, str]]:
        return [(active[host], host) for host in hosts if is_free(host)]

    every_host = queue._downloader_interface
    queue._downloader_interface = SimpleNamespace(stats=free_hosts)
    try:
        return pop()
    finally:
        queue._downloader_interface = every_host


def browser_provider(settings: Any, launch_options: dict[str, Any]) -> Any:
    """Return scrapy-playwright's launcher for a local Chromium, without its download handler.

    The handler lets the browser make its own requests, which no downloader middleware sees.
    """
    config = import_module("scrapy_playwright.handler").Config.from_settings(settings)
    config.cdp_url = config.connect_url = None
    config.browser_type_name, config.launch_options = "chromium", launch_options
    return import_module("scrapy_playwright.provider").PlaywrightBrowserProvider(config)
