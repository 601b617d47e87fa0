"""The usual crawl of a news site: `SitemapSpider` and trafilatura, with nothing of ours."""

from collections.abc import Iterator
from typing import Any

import trafilatura
from scrapy.http import Response
from scrapy.spiders import SitemapSpider


class TrafilaturaSpider(SitemapSpider):
    """Yields the fields that a daily crawl does. Give it ``-a sitemap=URL``."""

    name = "trafilatura"

    def __init__(self, sitemap: str, **arguments: Any) -> None:
        super().__init__(sitemap_urls=[sitemap], **arguments)

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        url = response.url
        found = trafilatura.bare_extraction(
            response.text, url=url, include_comments=False, with_metadata=True
        )
        if found:
            yield {"url": url, "title": found.title, "published": found.date, "body": found.text}
