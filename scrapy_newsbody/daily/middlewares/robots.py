"""Read each robots.txt for its rules, its delay and its sitemaps, as RFC 9309 says."""

import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.failures import Refused, reason_of
from scrapy_newsbody.daily.links import page_url
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.middlewares.pace import Pace
from scrapy_newsbody.daily.store.records import ListKind
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.futures import result_of, shared_future

LARGEST_FILE = 512 * 1024
"""RFC 9309 lets a crawler stop reading here."""
MOST_FILES = 2000
"""A run keeps this many files in memory."""

_TOKEN = re.compile(r"(?:.*\bcompatible; *)?([A-Za-z_-]+)")
_GROUP = re.compile(r"^\s*user[ -]?agent\s*:?\s*([A-Za-z_-]+)", re.IGNORECASE | re.MULTILINE)


@dataclass
class RobotsFile:
    rules: Protego | None = None
    group: str = "*"
    """The group of rules that is ours."""
    sitemaps: list[str] = field(default_factory=list)
    refusal: str | None = None
    """Why the file could not be had. That forbids every page."""


class Robots(SpiderComponent):
    """Replaces Scrapy's middleware for the spider's requests.

    That one keeps one file for both schemes of a host, ignores a server error and ``Crawl-delay``,
    and matches a group against any word of the user agent.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._obeys = settings.getbool("ROBOTSTXT_OBEY")
        token = _TOKEN.match(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "")
        self._token = token[1].lower() if token else "*"
        self._files: dict[str, Future[RobotsFile]] = {}

    async def process_request(self, request: Request) -> None:
        if self._obeys and keys.ROBOTS not in request.meta and (visit := self.visit_of(request)):
            file = await self.file_of(request.url, visit, request.meta.get(keys.PROBE, False))
            if file.refusal:
                raise Refused(file.refusal, request.url)
            if file.rules and not file.rules.can_fetch(request.url, file.group):
                self.crawler.stats.inc_value("robotstxt/forbidden")
                raise Refused(Reason.ROBOTS, request.url)

    async def file_of(self, page: str, visit: Visit, is_probe: bool = False) -> RobotsFile:
        """Return the file that applies to the URL *page*."""
        parts = urlsplit(page)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if (future := self._files.pop(url, None)) is not None:
            self._files[url] = future  # The file that has been unused for longest goes first.
            return await result_of(future)
        future = self._files[url] = shared_future()
        if len(self._files) > MOST_FILES:
            del self._files[next(iter(self._files))]
        file = RobotsFile(refusal=Reason.MIDDLEWARE_ERROR)
        try:
            file = self._parse(url, await self._text(url, visit, is_probe))
        except Refused as refusal:
            file = RobotsFile(refusal=refusal.reason)
            if is_probe:  # It had no retries, so the next request asks again.
                self._files.pop(url, None)
        finally:
            future.set_result(file)
        return file

    async def _text(self, url: str, visit: Visit, is_probe: bool) -> str:
        """Download a file. While a site is quiet, the stored one serves for a day."""
        stored = visit.lists.get(url)
        if stored and visit.record.was_quiet and clock.age(stored.read) < clock.DAILY:
            return stored.content or ""
        meta = {keys.SITE: visit.name, keys.LIST: True, keys.ROBOTS: True, keys.PROBE: is_probe}
        meta |= {"allow_offsite": True, "dont_obey_robotstxt": True}
        meta["dont_cache"] = bool(self.crawler.settings["NEWSBODY_STORE"])
        request = Request(url, NO_CALLBACK, meta=meta, dont_filter=True)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:  # Download handlers and middlewares raise what they like.
            # A file that only redirects in circles, or to a forbidden place, has no rules.
            is_missing = (reason := reason_of(error, request)) in _NO_FILE
            if is_missing:
                return ""
            raise Refused(reason, url) from None
        if response.status == 429 or response.status >= 500:
            raise Refused(
                Reason.RATE_LIMITED if response.status == 429 else Reason.ROBOTS_UNAVAILABLE, url
            )
        body = response.body[:LARGEST_FILE] if response.status < 300 else b""
        text = body.decode("utf-8-sig", "replace")
        visit.note_list(url, kind=ListKind.ROBOTS, content=text)
        return text

    def _parse(self, url: str, text: str) -> RobotsFile:
        rules = Protego.parse(text)
        group = self._token if self._token in map(str.lower, _GROUP.findall(text)) else "*"
        delay = rules.crawl_delay(group)
        if self._obeys and delay and (pace := self.crawler.get_downloader_middleware(Pace)):
            pace.set_delay(url, delay)
        sitemaps = (page_url(sitemap, url) for sitemap in rules.sitemaps)
        return RobotsFile(rules, group, list(filter(None, sitemaps)))


_NO_FILE = (Reason.INTERSTITIAL, Reason.FORBIDDEN_ADDRESS, Reason.REFUSED, Reason.TOO_LARGE)
