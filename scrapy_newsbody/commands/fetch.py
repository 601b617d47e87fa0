"""Downloading as the project's crawls do, without touching what those crawls keep."""

import signal
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcessBase
from scrapy.http import Response
from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.response import response_status_message
from twisted.internet.defer import Deferred

from scrapy_newsbody.commands.inputs import reason
from scrapy_newsbody.commands.pages import Note, Page
from scrapy_newsbody.extractor import Extractor
from scrapy_newsbody.jobs import Outcome, attempt
from scrapy_newsbody.options import Options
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
    "NEWSBODY_HEALTH_REPORT": None,
    "NEWSBODY_STORE": None,
    "NEWSBODY_DROP_DUPLICATES": False,
    "NEWSBODY_WORKERS": 0,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class _DownloadOnly:
    """An add-on, so that it comes after the project's own add-ons."""

    PRIORITY = 1_000_000

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(_OVERRIDES, "cmdline")


class _Fetcher(Spider):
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
            kind = (response.headers.get("Content-Type") or b"unknown").decode("latin-1")
            self.answer(Note(url, f"not an HTML page: its type is {kind}"))
        else:
            self.answer(Page(url, response, story=await self._join(response)))

    async def _failed(self, failure: Any) -> None:
        url = failure.request.cb_kwargs["url"]
        if (response := getattr(failure.value, "response", None)) is not None:
            await self._received(response, url)
        else:
            self.answer(Note(url, reason(failure.value)))

    async def _join(self, response: Response) -> Story | None:
        """Return the page's story if it goes on. Other pages wait as bytes, not as trees."""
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


def fetch(
    process: CrawlerProcessBase,
    urls: list[str],
    config: Config,
    extractor: Extractor,
    on_answer: Callable[[], object],
) -> dict[str, Page | Note]:
    """Return the page at each URL, or why there is none."""
    answers: dict[str, Page | Note] = {}
    endings: list[str] = []
    errors: list[BaseException | None] = []

    def answer(result: Page | Note) -> None:
        answers[result.source if isinstance(result, Page) else result.subject] = result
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
    return {url: answers.get(url) or Note(url, cause) for url in urls}
