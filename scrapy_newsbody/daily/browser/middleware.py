"""Decide which pages need a browser, and replace each with what its scripts draw."""

import asyncio
import logging
from functools import cached_property, partial
from html import escape

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.browser.chromium import Chromium
from scrapy_newsbody.daily.browser.fetcher import HTML_TYPE, Fetcher
from scrapy_newsbody.daily.failures import Refused
from scrapy_newsbody.daily.links import links_of
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.middlewares.refresh import Refresh
from scrapy_newsbody.daily.scope import Arguments, rule_of
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.settings import Config

logger = logging.getLogger("scrapy_newsbody")

OPEN_PAGES, SECONDS_PER_PAGE = 4, 60
SHELLS_IN_A_ROW = 3
"""After so many stories that needed the browser, a site counts as one that always does."""


def may_need_browser(arguments: Arguments, config: Config) -> bool:
    starts = (start for site in arguments.sites.values() for start in site.starts)
    return arguments.browser or any(rule_of(one, config).browser for one in starts if not one.fault)


class Browser(SpiderComponent):
    """The spider and the pipeline see only the rendered page, so its story comes out once."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        if not may_need_browser(self.spider.arguments, Config.from_settings(settings)):
            raise NotConfigured
        self._chromium = Chromium(settings)
        self._tabs = asyncio.Semaphore(settings.getint("PLAYWRIGHT_MAX_CONTEXTS") or OPEN_PAGES)
        milliseconds = settings.getfloat("PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT")
        self._seconds = milliseconds / 1000 or SECONDS_PER_PAGE
        crawler.signals.connect(self._chromium.close, signals.spider_closed)

    def process_request(self, request: Request) -> None:
        """Keep a script from the other listed sites, which may be on a private network."""
        if keys.FOR_SCRIPT in request.meta and (visit := self.visit_of(request)):
            url = request.url
            if visit.scope.names_host(url) and not visit.scope.is_on_site(url):
                raise Refused(Reason.FORBIDDEN_ADDRESS, url)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        meta, visit = request.meta, self.visit_of(request)
        if not visit or keys.FOR_SCRIPT in meta or keys.ROBOTS in meta:
            return response
        # The discovery asks for a start page to be rendered once it knows the site's lists.
        if keys.LIST in meta and visit.scope.site.is_listed and not meta.get(keys.RENDER):
            return response
        if not isinstance(response, HtmlResponse) or not await self.is_needed(request, response):
            return response
        result = await self._render(visit, request, response)
        if keys.STORY in meta and isinstance(result, HtmlResponse):
            has_article = await self._drop_reason(request, result) is None
            visit.record.shells_in_a_row += has_article
        return result

    async def is_needed(self, request: Request, page: HtmlResponse) -> bool:
        """Return True for a shell of a site that may use the browser. A bot check is no shell."""
        meta, visit = request.meta, self.visit_of(request)
        if not visit or page.status != 200 or not visit.scope.is_on_site(page.url):
            return False
        rule = visit.scope.rule(meta.get(keys.START))
        if not (self.spider.arguments.browser if rule.browser is None else rule.browser):
            return False
        is_story = keys.STORY in meta
        if not is_story and any(
            link.is_teaser and visit.scope.is_on_site(link.url) for link in links_of(page)
        ):
            return False
        reason = await self._drop_reason(request, page)
        if is_story and reason is None:
            visit.record.shells_in_a_row = 0
        # A shell with a long menu or footer looks like a listing, or like a page with no story.
        is_likely = keys.LIST in meta or visit.record.shells_in_a_row >= SHELLS_IN_A_ROW
        is_empty = reason in ("too_short", "listing") and bool(page.xpath("//script"))
        return reason == "needs_browser" or (is_likely and is_empty)

    async def _drop_reason(self, request: Request, page: Response) -> str | None:
        """Extract a page. The pipeline gets the same result, and does not extract it again."""
        service = self.spider.dispatcher.run.service
        article = (await service.finish(service.job(page, request), page)).article
        return article.drop_reason if article else "extraction_failed"

    @cached_property
    def _fetcher(self) -> Fetcher:
        return Fetcher(self.crawler, self.spider.dispatcher.run)

    async def _render(
        self, visit: Visit, request: Request, page: HtmlResponse
    ) -> Request | Response:
        """If the browser fails, return the shell, whose story then stays pending."""
        from scrapy_newsbody.daily.browser.tab import Tab  # It imports the extra.

        run, html = self.spider.dispatcher.run, None
        tab = Tab(request, page, partial(self._fetcher.fetch, request))
        try:
            async with self._tabs:
                if not run.is_over:
                    seconds = min(self._seconds, run.seconds_left)
                    html = await tab.render(await self._chromium.browser(), seconds)
        except Exception as error:  # Playwright raises a bare Exception if its driver has died.
            logger.warning("The browser failed on %s: %s", page.url, str(error) or "no answer")
        await tab.wait_for_downloads()
        if run.is_over:  # The page may lack a part of its text.
            visit.is_out_of_time = True
            raise Refused(Reason.LIMIT, page.url)
        if tab.redirect and (refresh := self.crawler.get_downloader_middleware(Refresh)):
            tag = f'<meta http-equiv="refresh" content="0; url={escape(tab.redirect)}">'
            result = refresh.process_response(request, page.replace(body=tag))
            return result if isinstance(result, Request) else page
        if html is None:
            return page
        logger.debug("Rendered %s in the browser", page.url)
        body, flags = html.encode(errors="replace"), [*page.flags, "playwright"]
        rendered = page.replace(body=body, encoding="utf-8", flags=flags)
        rendered.headers.update({"Content-Type": HTML_TYPE, "Content-Length": str(len(body))})
        return rendered
