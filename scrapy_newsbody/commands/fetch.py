"""Download URLs as the project's crawls do, without touching the files that those crawls keep."""

import signal
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcessBase
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.response import response_status_message
from twisted.internet.defer import Deferred

from scrapy_newsbody.commands.archives.stored import part_held, unpack
from scrapy_newsbody.commands.inputs import InputError, reason
from scrapy_newsbody.commands.pages import Downloads, Note, Page
from scrapy_newsbody.extractor import Extractor
from scrapy_newsbody.jobs import Outcome, attempt
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source, header_text
from scrapy_newsbody.page.transfer import DATA_LOSS
from scrapy_newsbody.plugin.joining import Joiner
from scrapy_newsbody.plugin.responses import is_html
from scrapy_newsbody.plugin.settings import META_KEY, Config
from scrapy_newsbody.plugin.story import Story

# These would write to a crawl's outputs or queue, or open ports and processes for nothing.
_RESET = """ITEM_PIPELINES FEEDS JOBDIR SCHEDULER DUPEFILTER_CLASS STATS_CLASS SPIDER_MIDDLEWARES
    CLOSESPIDER_PAGECOUNT CLOSESPIDER_PAGECOUNT_NO_ITEM CLOSESPIDER_TIMEOUT_NO_ITEM"""
_OVERRIDES = {
    **{name: getattr(default_settings, name, None) for name in _RESET.split()},
    "FEED_URI": None,
    "NEWSBODY_ARCHIVE": None,
    "NEWSBODY_HEALTH_REPORT": None,
    "NEWSBODY_STORE": None,
    "NEWSBODY_DROP_DUPLICATES": False,
    "NEWSBODY_WORKERS": 0,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class _DownloadOnly:
    """Applies the overrides. It is an add-on so that it comes after the project's own add-ons."""

    PRIORITY = 1_000_000

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(_OVERRIDES, "cmdline")
        settings["DOWNLOADER_MIDDLEWARES"][_CutDataMiddleware] = _CutDataMiddleware.PRIORITY


class _CutDataMiddleware:
    """Flags compressed data that ends early, which Scrapy goes on to unpack without a word."""

    PRIORITY = 595  # It sees a response just before HttpCompressionMiddleware does.

    def process_response(self, request: Request, response: Response) -> Response:
        codings = response.headers.getlist("Content-Encoding")
        with suppress(InputError):  # Scrapy reports data that cannot be unpacked at all.
            if unpack(response.body, codings, Options.max_page_size)[1]:
                response.flags.append(DATA_LOSS)
        return response


class _Fetcher(Spider):
    """Requests each URL once, and calls `answer` with its page or with why there is none."""

    name = "newsbody"
    urls: list[str]
    config: Config
    extractor: Extractor
    answer: Callable[[Page | Note], None]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings["ADDONS"][_DownloadOnly] = _DownloadOnly.PRIORITY

    async def start(self) -> AsyncIterator[Request]:
        meta = {META_KEY: False, "allow_offsite": True}
        for url in self.urls:
            try:
                request = Request(url, self._received, meta=meta, errback=self._failed)
            except ValueError as error:
                self.answer(Note(url, f"not a valid URL: {error}"))
            else:
                yield request.replace(cb_kwargs={"url": url}, dont_filter=True)

    async def _received(self, response: Response, url: str) -> None:
        if not 200 <= response.status < 300:
            status = response_status_message(response.status)
            self.answer(Note(url, f"the server answered {status}"))
        elif not is_html(response):
            kind = header_text(response.headers, "Content-Type") or "unknown"
            self.answer(Note(url, f"not an HTML page: its type is {kind}"))
        else:
            self.answer(await self._page(url, response))

    async def _failed(self, failure: Any) -> None:
        url = failure.request.cb_kwargs["url"]
        if (response := getattr(failure.value, "response", None)) is not None:
            await self._received(response, url)
        else:
            self.answer(Note(url, reason(failure.value)))

    async def _page(self, url: str, response: Response) -> Page:
        story = await self._join(response)
        responses = [response, *(story.responses if story else [])]
        part = next(filter(None, map(part_held, responses)), None)
        first, *further = map(_detached, responses)
        page = Page(url, first, incomplete=part and f"the server sent only {part} of it")
        return replace(page, further=tuple(further), join_failure=story.failure) if story else page

    async def _join(self, response: Response) -> Story | None:
        """Fetch the further pages of the response's story, or return None if it has no more."""
        options = self.config.options_for(response.url)
        if options.max_pages == 1:
            return None
        outcome = await self._extract(response, options)
        if outcome.article is None or not outcome.pager.next_page or outcome.pager.is_later_page:
            return None
        story = Story.starting_with(response.url, outcome)
        assert self.crawler.engine is not None
        await Joiner(self.crawler.engine, self._extract).join(story, response, options)
        return story

    async def _extract(self, response: Response, options: Options) -> Outcome:
        return attempt(self.extractor, response, options)


def _detached(response: Response) -> Response:
    """Return a copy that can be pickled, without the request and the connection's details."""
    headers = response.headers.copy()
    headers["Content-Type"] = (Source.of(response).content_type or "text/html").encode("latin-1")
    return HtmlResponse(response.url, status=response.status, headers=headers, body=response.body)


def fetch(
    process: CrawlerProcessBase,
    urls: list[str],
    config: Config,
    extractor: Extractor,
    downloads: Downloads,
    on_answer: Callable[[], object],
) -> None:
    """Add the page at each URL to *downloads*, or else a note on why there is none."""
    endings: list[str] = []
    errors: list[BaseException | None] = []

    def answer(result: Page | Note) -> None:
        downloads.add(result.source if isinstance(result, Page) else result.subject, result)
        on_answer()

    crawl: Any = process.crawl(
        _Fetcher,
        urls=urls,
        config=config,
        extractor=extractor,
        answer=answer,
        closed=endings.append,
    )
    if isinstance(crawl, Deferred):
        crawl.addErrback(lambda failure: errors.append(failure.value))
    else:
        crawl.add_done_callback(
            lambda task: errors.append(None if task.cancelled() else task.exception())
        )
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    process.start()
    for number, handler in handlers.items():
        signal.signal(number, handler)

    if error := next(filter(None, errors), None):
        cause = f"the crawl failed: {error!r}"
    elif endings in ([], ["shutdown"]):
        raise KeyboardInterrupt
    else:
        cause = f"the crawl ended ({endings[0]}) without it; try -L INFO"
    for url in urls:
        if url not in downloads:
            downloads.add(url, Note(url, cause))
