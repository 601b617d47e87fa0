"""A scheduler queue in which a slow host cannot take every download slot."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from scrapy import Request
from scrapy.pqueues import DownloaderAwarePriorityQueue, DownloaderInterface


class FairQueue(DownloaderAwarePriorityQueue):
    """Holds back the requests of a host that already has all the downloads it may have.

    Scrapy's queue hands them over whenever no other host has one ready. They then wait inside the
    downloader, where they count towards ``CONCURRENT_REQUESTS`` and keep other hosts out.
    """

    def pop(self) -> Request | None:
        every_host = self._downloader_interface
        self._downloader_interface = _FreeHosts(self.crawler)
        try:
            return super().pop()
        finally:
            self._downloader_interface = every_host


class _FreeHosts(DownloaderInterface):
    def stats(self, possible_slots: Iterable[str]) -> list[tuple[int, str]]:
        # A slot's own count leaves out the requests that are still in the middlewares.
        active = Counter(map(self.get_slot_key, self.downloader.active))
        return [(active[slot], slot) for slot in possible_slots if active[slot] < self._most(slot)]

    def _most(self, slot: str) -> int:
        own: dict[str, Any] = self.downloader.per_slot_settings.get(slot, {})
        return int(own.get("concurrency", self.downloader.domain_concurrency))
