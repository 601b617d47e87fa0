"""Tells whether all that a crawl scraped has safely left it.

Scrapy logs the errors of feeds and of closing pipelines, and carries on with no signal of them.
"""

from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot
from scrapy.utils.defer import ensure_awaitable

FAILURE_STATS = ("feedexport/failed_count/", "feedexport/conflicts/")


class Outputs:
    """Watches the feeds and the pipelines. Make it as the spider opens."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._has_lost_item = False
        self._are_pipelines_closed = False
        self._slots: set[FeedSlot] = set()
        self._closed_slots: set[FeedSlot] = set()

        scraper: Any = crawler.engine.scraper
        self._close_scraper = scraper.close_spider_async
        scraper.close_spider_async = self._close_pipelines

        self._exporter = crawler.get_extension(FeedExporter)
        if self._exporter:
            crawler.signals.disconnect(self._exporter.item_scraped, signals.item_scraped)
            crawler.signals.connect(self._export, signals.item_scraped)
            crawler.signals.connect(self._note_closed, signals.feed_slot_closed)

    def fault(self) -> str | None:
        """Once the engine has stopped, say why items may be lost, if any may be."""
        if not self._are_pipelines_closed:
            return "an item pipeline did not close"
        if not self._exporter:
            return "the feeds are not enabled" if self._crawler.settings.getdict("FEEDS") else None
        if self._has_lost_item or len(self._exporter.slots) < len(self._exporter.feeds):
            return "a feed could not be written"
        has_failed = any(name.startswith(FAILURE_STATS) for name in self._crawler.stats.get_stats())
        unclosed = self._slots.union(self._exporter.slots) - self._closed_slots
        if has_failed or any(slot.itemcount for slot in unclosed):
            return "a feed could not be stored"
        return None

    async def _close_pipelines(self) -> None:
        await self._close_scraper()
        self._are_pipelines_closed = True

    async def _export(self, item: Any, spider: Spider) -> None:
        assert self._exporter
        self._slots.update(self._exporter.slots)  # Each batch has a slot of its own.
        try:
            await ensure_awaitable(self._exporter.item_scraped(item, spider))
        except BaseException:
            self._has_lost_item = True
            raise

    def _note_closed(self, slot: FeedSlot) -> None:
        self._closed_slots.add(slot)
