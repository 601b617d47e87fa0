"""Download what a page's scripts ask for, through the crawl's own middlewares."""

import asyncio
import logging
from typing import TYPE_CHECKING, NamedTuple, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK

from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.failures import describe, reason_of
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.store.database import StoreError

if TYPE_CHECKING:
    from playwright.async_api import Request as BrowserRequest

logger = logging.getLogger("scrapy_newsbody")

MOST_SCRIPTS = 200
"""A run keeps this many scripts in memory, since a site's pages all load the same ones."""
LARGEST_ANSWER = 16 * 1024 * 1024
HTML_TYPE = "text/html; charset=utf-8"

_INHERITED_META = (keys.SITE, keys.START, "allow_offsite", "dont_obey_robotstxt", "dont_cache")
_SET_BY_SCRAPY = ("user-agent", "accept-encoding", "accept-language", "host", "content-length")


class Answer(NamedTuple):
    """A response for the browser. Scrapy would slow down if its own responses were kept."""

    status: int
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, response: Response, *, with_cookies: bool) -> Self:
        headers = {
            name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
            for name, values in response.headers.items()
        }
        for name in "content-length", "content-encoding", "location", "set-cookie":
            headers.pop(name, None)
        if with_cookies and (cookies := response.headers.getlist("Set-Cookie")):
            headers["set-cookie"] = b"\n".join(cookies).decode(errors="replace")
        return cls(response.status, headers, response.body)

    @classmethod
    def of_page(cls, request: Request, page: HtmlResponse) -> Self:
        """Give the browser the page, and the cookies that the site itself has set so far."""
        sent = (request.headers.get("Cookie") or b"").split(b"; ")
        cookies = [pair + b"; Path=/" for pair in sent if pair]
        lines = b"\n".join(cookies + page.headers.getlist("Set-Cookie")).decode(errors="replace")
        headers = {"content-type": HTML_TYPE} | ({"set-cookie": lines} if lines else {})
        return cls(200, headers, page.text.encode())


class Fetcher:
    def __init__(self, crawler: Crawler, run: Run) -> None:
        self._crawler, self._run = crawler, run
        self._scripts: dict[tuple[str, str], asyncio.Task[Answer | None]] = {}

    async def fetch(
        self, page: Request, asked: "BrowserRequest", headers: dict[str, str]
    ) -> Answer | None:
        """Return None if the request is refused or fails."""
        if asked.resource_type != "script":
            return await self._download(page, asked, headers)
        key = page.meta[keys.START], asked.url
        task = self._scripts.pop(key, None)
        self._scripts[key] = task = task or asyncio.create_task(
            self._download(page, asked, headers)
        )
        if len(self._scripts) > MOST_SCRIPTS:
            del self._scripts[next(iter(self._scripts))]
        if (answer := await task) is None or answer.status != 200:
            self._scripts.pop(key, None)
        return answer

    async def _download(
        self, page: Request, asked: "BrowserRequest", headers: dict[str, str]
    ) -> Answer | None:
        if self._run.is_over or not asked.url.startswith(("http:", "https:")):
            return None
        meta = {key: page.meta[key] for key in _INHERITED_META if key in page.meta}
        # The cookies stay in the tab, so nothing that a script earns opens any other page.
        meta |= {keys.FOR_SCRIPT: True, "dont_merge_cookies": True, "dont_retry": True}
        meta |= {"download_maxsize": LARGEST_ANSWER}
        own = {name: value for name, value in headers.items() if name not in _SET_BY_SCRAPY}
        request = page  # This is named in the log if Scrapy cannot even make the request.
        try:
            body = asked.post_data_buffer
            request = Request(asked.url, NO_CALLBACK, asked.method, own, body, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except StoreError as error:
            self._run.fail(error)
        except Exception as error:  # Download handlers and middlewares raise what they like.
            reason = describe(reason_of(error, request))
            logger.info("A script of %s did not get %s: %s", page.url, asked.url, reason)
        else:
            return Answer.of(response, with_cookies=response.url == request.url)
        return None
