"""Keeps the spider on its sites, and within each site's limits."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.daily.spider.sitelist import SITE_KEY

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider

LIMIT_KEY = "newsbody_limit"
"""The key in ``meta`` that names the spider's limit which a request counts towards."""


class OffSite(IgnoreRequest):
    """Its argument is a URL outside the domains to stay on."""


@dataclass
class Usage:
    """What one site has cost so far."""

    requests: Counter[str] = field(default_factory=Counter)
    downloads: int = 0
    seconds: float = 0
    """The time during which any of its downloads was under way."""
    counted_until: float = 0

    def add_downloads(self, change: int) -> None:
        now = monotonic()
        if self.downloads:
            self.seconds += now - self.counted_until
        self.counted_until = now
        self.downloads += change


class SiteLimits:
    """A downloader middleware, since only there is it known which requests are really sent."""

    def __init__(self, crawler: Crawler) -> None:
        self._spider = cast("NewsSpider", crawler.spider)
        self._usage: defaultdict[str, Usage] = defaultdict(Usage)
        crawler.signals.connect(self._note_start, signals.request_reached_downloader)
        crawler.signals.connect(self._note_end, signals.request_left_downloader)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        spider, site = self._spider, request.meta.get(SITE_KEY)
        if site is None:
            return
        # Scrapy's own check passes whatever has dont_filter, and so a list's redirect.
        if not request.meta.get("allow_offsite") and not spider.is_on_site(request.url):
            raise OffSite(request.url)
        # The pipeline fetches a story's further pages with no callback, and no story is to be cut.
        is_limited = site.is_listed and request.callback is not NO_CALLBACK
        if is_limited and (limit := request.meta.get(LIMIT_KEY)):
            usage = self._usage[site.name]
            usage.requests[limit] += 1
            is_overdue = usage.seconds > spider.max_minutes * 60
            if is_overdue or usage.requests[limit] > getattr(spider, limit):
                spider.cut_short(site, "max_minutes" if is_overdue else limit)
                raise IgnoreRequest(f"{site.name} has reached a limit")

    def _note_start(self, request: Request) -> None:
        if site := request.meta.get(SITE_KEY):
            self._usage[site.name].add_downloads(+1)

    def _note_end(self, request: Request) -> None:
        if site := request.meta.get(SITE_KEY):
            self._usage[site.name].add_downloads(-1)
