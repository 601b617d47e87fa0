"""What the spider's downloader middlewares have in common."""

from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler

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
