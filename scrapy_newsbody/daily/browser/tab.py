"""Run one page's scripts, answer their requests, and wait for the text."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page, Route
from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_newsbody.daily.browser.fetcher import Answer
from scrapy_newsbody.pagekind.shells import LARGEST_FRAME

logger = logging.getLogger("scrapy_newsbody")

QUIET_WITH_TEXT, QUIET_WITHOUT_TEXT = 0.75, 4
"""A page is finished after so many seconds with no request and no new text."""
SECONDS_TO_READ = 5
"""A page that does not give its HTML this long after its time is up has a script that hangs."""
MOST_REQUESTS, MOST_REQUESTS_AT_ONCE = 100, 4


class Tab:
    """Shows a downloaded page in a browser context of its own, whose cookies end with it."""

    def __init__(
        self, request: Request, page: HtmlResponse, fetch: Callable[..., Awaitable[Answer | None]]
    ) -> None:
        self._request, self._response, self._fetch = request, page, fetch
        self.redirect: str | None = None
        """The URL that a script went to, in place of drawing the page."""
        self._downloads: list[asyncio.Task[Answer | None]] = []
        self._turns = asyncio.Semaphore(MOST_REQUESTS_AT_ONCE)
        self._is_loaded = self._is_closed = False

    async def render(self, browser: Browser, seconds: float) -> str:
        """Return the HTML once the page is finished, or as it is after *seconds*."""
        agent = (self._request.headers.get("User-Agent") or b"").decode(errors="replace")
        context = await browser.new_context(
            user_agent=agent or None, service_workers="block", accept_downloads=False
        )
        try:
            async with asyncio.timeout(seconds + SECONDS_TO_READ):
                self._page = page = await context.new_page()
                await page.route("**/*", self._route)
                await page.goto(self._response.url, wait_until="commit")
                await self._wait_for_text(page, monotonic() + seconds)
                return await page.content()
        finally:
            self._is_closed = True
            await context.close()

    async def wait_for_downloads(self) -> None:
        """Wait for the requests that are already sent, since they belong to the site's visit."""
        await asyncio.gather(*self._downloads)

    async def _wait_for_text(self, page: Page, deadline: float) -> None:
        most_text, finished, changed = 0, 0, monotonic()
        while monotonic() < deadline:
            await asyncio.sleep(0.15)
            size = await page.evaluate("document.body?.innerText.length ?? 0")
            if size > most_text or len(self._downloads) > finished:
                changed = monotonic()
            most_text = max(most_text, size)
            finished = sum(download.done() for download in self._downloads)
            has_text = size > LARGEST_FRAME
            if has_text:
                self.redirect = None
            quiet = QUIET_WITH_TEXT if has_text else QUIET_WITHOUT_TEXT
            if self.redirect or monotonic() - changed > quiet:
                return
        logger.info("%s was still loading when its time in the browser was up", page.url)

    async def _route(self, route: Route) -> None:
        with suppress(Error):  # The page may have been closed meanwhile.
            if answer := await self._answer(route):
                await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body)
            else:
                await route.abort("aborted")

    async def _answer(self, route: Route) -> Answer | None:
        """Return None for all that cannot add text to the page, such as an image or a frame."""
        asked = route.request
        if asked.is_navigation_request() and asked.frame is self._page.main_frame:
            if not self._is_loaded:
                self._is_loaded = True
                return Answer.of_page(self._request, self._response)
            # A bot check loads its page again, or sends its solution in a form or a query.
            is_plain = urlsplit(asked.url).query in ("", urlsplit(self._response.url).query)
            if is_plain and asked.method == "GET" and asked.url != self._page.url:
                self.redirect = asked.url
        elif asked.resource_type == "stylesheet":  # Some scripts stop if a style sheet fails.
            return Answer(200, {"Content-Type": "text/css"}, b"")
        elif asked.resource_type in ("script", "xhr", "fetch"):
            if len(self._downloads) < MOST_REQUESTS and not self._is_closed:
                self._downloads.append(task := asyncio.create_task(self._download(route)))
                return await task
            logger.info("%s asks for too much, and does not get %s", self._page.url, asked.url)
        return None

    async def _download(self, route: Route) -> Answer | None:
        async with self._turns:
            with suppress(Error):
                asked, headers = route.request, dict(route.request.headers)
                if cookies := await self._page.context.cookies(asked.url):
                    headers["cookie"] = "; ".join(f"{c['name']}={c['value']}" for c in cookies)
                return None if self._is_closed else await self._fetch(asked, headers)
        return None
