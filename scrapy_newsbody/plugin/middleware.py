"""The downloader middleware."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.plugin.service import Service


class NewsBodyMiddleware:
    """Extracts each final HTML response, so that ``extract(response)`` is free in the callback.

    It never drops a response: pages without an article supply the links.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._service = Service.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if request.callback is NO_CALLBACK:  # robots.txt, further pages, media files
            return response
        visit = self._service.visit(response, request)
        if not visit.obstacle:
            article = (await self._service.finish(visit.job, response)).article
            if not self._service.has_pipeline:
                dropped = article is not None and not article.is_article
                self._service.record(response, dropped=dropped)
        return response
