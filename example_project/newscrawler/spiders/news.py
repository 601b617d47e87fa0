"""The spider of scrapy-newsbody, with a site to crawl when none is given."""

from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

import scrapy_newsbody
from newscrawler.demo import DemoSite


class NewsSpider(scrapy_newsbody.NewsSpider):
    """``scrapy crawl news -a url=START``, or ``-a sites=FILE``; with neither, the bundled site."""

    name = "news"

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if not any(kwargs.get(name) or getattr(cls, name) for name in ("url", "sites")):
            kwargs["url"] = serve_demo_site(crawler)
        return super().from_crawler(crawler, *args, **kwargs)


def serve_demo_site(crawler: Crawler) -> str:
    site = DemoSite()
    crawler.signals.connect(site.stop, signals.engine_stopped, weak=False)
    crawler.settings.setdict({"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}, "spider")
    return f"{site.url}/"
