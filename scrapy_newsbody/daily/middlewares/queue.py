"""A scheduler queue in which a slow host, or one in back-off, cannot take every download slot."""

from typing import Any

from scrapy import Request
from scrapy.pqueues import DownloaderAwarePriorityQueue

from scrapy_newsbody import internals
from scrapy_newsbody.daily.middlewares.pace import Pace


class FairQueue(DownloaderAwarePriorityQueue):
    """Holds back the requests of a host that already has all the downloads that it may have.

    Scrapy's queue hands them over whenever no other host has one ready. They then wait inside the
    downloader, where they count towards ``CONCURRENT_REQUESTS`` and keep other hosts out.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        internals.check(self, "queue")
        self._pace = self.crawler.get_downloader_middleware(Pace) or Pace(self.crawler)

    def pop(self) -> Request | None:
        return internals.pop_from_free_host(self, super().pop, self._pace.most_downloads)
