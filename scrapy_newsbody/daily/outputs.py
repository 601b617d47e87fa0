"""Decide whether all that a crawl scraped has safely left it.

Scrapy logs the errors of feeds and of closing pipelines, and carries on with no signal of them.
"""

import logging
import os
import stat
import sys
from contextlib import suppress
from io import UnsupportedOperation
from pathlib import Path
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.defer import ensure_awaitable

from scrapy_newsbody import internals
from scrapy_newsbody.plugin.feedfile import SharedFeedFile
from scrapy_newsbody.plugin.pipeline import Pipeline

logger = logging.getLogger("scrapy_newsbody")

FAILURE_STATS = ("feedexport/failed_count/", "feedexport/conflicts/")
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
            crawler.signals.connect(self._sync, signals.feed_slot_closed)
            crawler.signals.connect(self._share_files, signals.engine_started)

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
        has_handler = any(map(_is_users, internals.handlers(self._crawler, signals.item_scraped)))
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
            self._share_files()  # A feed in batches goes on to further files.
            await ensure_awaitable(self._feeds.export(item, spider))
        except BaseException:
            self._has_lost_item = True
            raise

    def _share_files(self) -> None:
        assert self._feeds
        self._feeds.replace_appended_files(SharedFeedFile.supports, SharedFeedFile)

    def _sync(self, slot: Any) -> None:
        """Scrapy leaves a closed feed in the buffers of Python or of the system."""
        assert self._feeds
        try:
            if self._feeds.is_standard_output(slot):
                _sync_standard_output()
            elif (path := self._feeds.local_path(slot)) and path.is_file():
                _sync_file(path)
        except OSError as error:
            self._has_lost_item = True
            logger.error("Could not finish a feed: %s", error)
        self._feeds.note_closed(slot)


def _is_users(function: object) -> bool:
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return package not in ("scrapy", "scrapy_newsbody", "scrapy_redis")


def _sync_standard_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would flush again as it exits, fail again, and change the exit status to 120.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
    with suppress(UnsupportedOperation):  # A program may have replaced the stream.
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fsync(sys.stdout.fileno())


def _sync_file(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
    # A new file's name is in its folder. Windows and some file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
