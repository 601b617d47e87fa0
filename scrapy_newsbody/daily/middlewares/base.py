"""What the spider's downloader middlewares have in common."""

from typing import TYPE_CHECKING, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler

from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.visit import Visit

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider


class SpiderComponent:
    """A component that only `NewsSpider` enables."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = cast("NewsSpider", crawler.spider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def visit_of(self, request: Request) -> Visit | None:
        """Return the visit of a request that has passed `Boundary`, if the spider made it."""
        return self.spider.dispatcher.run.visits.get(request.meta.get(keys.SITE, ""))
