"""Decide whether all that a crawl scraped has safely left it.

Scrapy logs the errors of feeds and of closing pipelines, and carries on with no signal of them.
"""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.defer import ensure_awaitable

from scrapy_newsbody import internals
from scrapy_newsbody.plugin.pipeline import Pipeline

logger = logging.getLogger("scrapy_newsbody")

FAILURE_STATS = ("feedexport/failed_count/", "feedexport/conflicts/")
LINE_FORMATS = ("jsonlines", "jsonl", "jl", "csv")
NO_OUTPUT = "the items go nowhere: there is no feed (-o), later pipeline or item_scraped handler"


class Outputs:
    """Watches the feeds and the pipelines. Make it as the spider opens."""

    def __init__(self, crawler: Crawler, pipeline: Pipeline) -> None:
        self._crawler = crawler
        self._pipeline = pipeline
        self._has_lost_item = False
        self._are_pipelines_closed = False
        internals.after_pipelines_close(crawler, self._note_pipelines_closed)

        exporter = crawler.get_extension(FeedExporter)
        self._feeds = internals.Feeds(exporter) if exporter else None
        if self._feeds:
            crawler.signals.disconnect(self._feeds.export, signals.item_scraped)
            crawler.signals.connect(self._export, signals.item_scraped)
            crawler.signals.connect(self._feeds.note_closed, signals.feed_slot_closed)
            crawler.signals.connect(self._end_half_lines, signals.engine_started)

    def fault(self) -> str | None:
        """Once the engine has stopped, say why items may be lost, if any may be."""
        if not self._are_pipelines_closed:
            return "an item pipeline did not close"
        if not self._feeds:
            if self._crawler.settings.getdict("FEEDS"):
                return "the feeds are not enabled"
            return None if self.exist() else NO_OUTPUT
        if self._has_lost_item or not self._feeds.are_all_opened():
            return "a feed could not be written"
        has_failed = any(name.startswith(FAILURE_STATS) for name in self._crawler.stats.get_stats())
        if has_failed or not self._feeds.are_all_closed():
            return "a feed could not be stored"
        return None

    def exist(self) -> bool:
        """Return True if a feed or some code of the user's gets the filled items."""
        handlers = liveReceivers(getAllReceivers(self._crawler, signals.item_scraped))
        has_handler = any(map(_is_users, handlers))
        is_last = internals.pipelines(self._crawler)[-1] is self._pipeline
        return (
            bool(self._feeds)
            or has_handler
            or not is_last
            or _is_users(self._pipeline.process_item)
        )

    def _note_pipelines_closed(self) -> None:
        self._are_pipelines_closed = True

    async def _export(self, item: Any, spider: Spider) -> None:
        assert self._feeds
        try:
            await ensure_awaitable(self._feeds.export(item, spider))
        except BaseException:
            self._has_lost_item = True
            raise

    def _end_half_lines(self) -> None:
        assert self._feeds
        for path, feed_format in self._feeds.appended_files().items():
            if feed_format in LINE_FORMATS and path.is_file():
                with suppress(OSError):  # The feed's own write fails too, and is reported.
                    _end_half_line(path, is_csv=feed_format == "csv")


def _is_users(function: object) -> bool:
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return package not in ("scrapy", "scrapy_newsbody", "scrapy_redis")


def _end_half_line(path: Path, *, is_csv: bool) -> None:
    """End the line that a kill or a full disk left, or the next item would be glued to it."""
    with path.open("r+b") as file:
        chunks = iter(partial(file.read, 1 << 20), b"") if is_csv else ()
        ending = b'"\r\n' if sum(chunk.count(b'"') for chunk in chunks) % 2 else b""
        if size := file.seek(0, 2):
            file.seek(size - 1)
            # A line of UTF-16 ends in a NUL.
            if ending := ending or (b"" if file.read(1) in b"\n\0" else b"\n"):
                file.seek(size)
                file.write(ending)
                logger.warning("%s ended in half a line, which readers of it must skip", path)
