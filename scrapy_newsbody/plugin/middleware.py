"""The downloader middleware."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.plugin.service import Service


class NewsBodyMiddleware:
    """Extracts each final HTML response, so that ``extract(response)`` is free in the callback.

    It never drops a response, because pages without an article supply the links. Enable it in
    ``settings.py``, where responses reach it after redirects and decompression::

        DOWNLOADER_MIDDLEWARES = {"scrapy_newsbody.NewsBodyMiddleware": 540}
    """

    def __init__(self, crawler: Crawler) -> None:
        self._service = Service.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        # Requests for robots.txt, further pages and media files have no callback.
        if request.callback is NO_CALLBACK:
            return response
        job = self._service.job(response, request)
        if not job.skip_reason:
            article = (await self._service.finish(job, response)).article
            if not self._service.has_pipeline:
                dropped = article is not None and not article.is_article
                self._service.record(response, dropped=dropped)
        return response
