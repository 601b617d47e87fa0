"""Fetch each robots.txt once, for its sitemaps, its delay and its rules."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.daily.failures import Refused, reason_of
from scrapy_newsbody.daily.frontier import LIST_KEY, SITE_KEY, SITEMAPS_KEY
from scrapy_newsbody.daily.links import page_url
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.middlewares.pace import Pace
from scrapy_newsbody.daily.store.records import Reason
from scrapy_newsbody.plugin.futures import result_of, shared_future

LARGEST_FILE = 512 * 1024
"""RFC 9309 lets a crawler stop reading here."""
_OWN_KEY = "newsbody_robots"


@dataclass
class RobotsFile:
    content: bytes = b""
    sitemaps: list[str] = field(default_factory=list)
    refusal: Reason | None = None
    """Why the file could not be had. RFC 9309 then forbids every page."""


class Robots(SpiderComponent):
    """Adds ``Crawl-delay`` and the rule for an unreachable file to Scrapy's own middleware.

    That middleware still applies the rules. Its request for the file is answered from here.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._obeys = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._files: dict[str, Future[RobotsFile]] = {}

    async def process_request(self, request: Request) -> Response | None:
        meta, url = request.meta, _robots_url(request.url)
        if _OWN_KEY in meta:
            return None
        if request.url == url and url in self._files:
            meta["dont_cache"] = True
            return TextResponse(url, body=(await result_of(self._files[url])).content)
        obeys = self._obeys and not meta.get("dont_obey_robotstxt")
        if SITE_KEY in meta and (obeys or SITEMAPS_KEY in meta):
            file = await self._file(url, request)
            if SITEMAPS_KEY in meta:
                meta[SITEMAPS_KEY] = [*meta[SITEMAPS_KEY], *file.sitemaps]
            if obeys and file.refusal:
                raise Refused(file.refusal, request.url)
        return None

    async def _file(self, url: str, request: Request) -> RobotsFile:
        if url in self._files:
            return await result_of(self._files[url])
        future = self._files[url] = shared_future()
        meta = {key: request.meta[key] for key in (SITE_KEY, "dont_retry") if key in request.meta}
        meta |= dict.fromkeys((_OWN_KEY, LIST_KEY, "allow_offsite", "dont_obey_robotstxt"), True)
        meta["dont_cache"] = bool(self.crawler.settings["NEWSBODY_STORE"])
        try:
            own = Request(url, NO_CALLBACK, meta=meta, dont_filter=True)
            response = await self.crawler.engine.download_async(own)
        except Exception as error:  # Download handlers and middlewares raise what they like.
            reason = reason_of(error)
            is_unreachable = reason in (Reason.NO_CONNECTION, Reason.RATE_LIMITED)
            file = RobotsFile(refusal=Reason(reason) if is_unreachable else None)
        else:
            file = self._read(response, request)
            if response.url == _robots_url(response.url):
                self._files.setdefault(response.url, future)
        if file.refusal and "dont_retry" in meta:
            del self._files[url]  # It was only a try of https, so the next request asks again.
        future.set_result(file)
        return file

    def _read(self, response: Response, request: Request) -> RobotsFile:
        if response.status == 429:
            return RobotsFile(refusal=Reason.RATE_LIMITED)
        if response.status >= 500:
            return RobotsFile(refusal=Reason.ROBOTS_UNAVAILABLE)
        content = response.body[:LARGEST_FILE] if response.status < 300 else b""
        robots = Protego.parse(content.decode("utf-8-sig", "replace"))
        settings = self.crawler.settings
        delay = robots.crawl_delay(
            settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*"
        )
        if self._obeys and delay and (pace := self.crawler.get_downloader_middleware(Pace)):
            for url in request.url, response.url:
                pace.set_delay(url, delay)
        urls = (page_url(url, response.url) for url in robots.sitemaps)
        return RobotsFile(content, list(filter(None, urls)))


def _robots_url(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/robots.txt"
