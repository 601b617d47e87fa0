"""The spider."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from scrapy_newsbody import internals
from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.failures import reason_of, status_reason
from scrapy_newsbody.daily.redirects import is_permanent, is_redirected
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.scope import Arguments
from scrapy_newsbody.daily.spider.arguments import read_arguments, warn_of_typos
from scrapy_newsbody.daily.spider.defaults import apply_defaults
from scrapy_newsbody.daily.spider.dispatcher import Dispatcher
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.story import GONE, Reason
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.sitefile.domains import suffixes
from scrapy_newsbody.sitefile.sites import Site, SiteLines, Start
from scrapy_newsbody.urls import Address


class NewsSpider(Spider):
    """Finds the stories of any news sites, and yields ``{"url": ...}`` for the pipeline to fill.

    Each attribute from `url` to `max_minutes` is also an argument, as in ``-a since=2d``.
    Override `parse_article` for items of your own, and `wants` to leave URLs out::

        class News(scrapy_newsbody.NewsSpider):
            name = "news"
            sites = ["example.com", "https://daily.example/rss.xml"]

            def wants(self, url):
                return "/sport/" not in url
    """

    name = "news"

    url = ""
    """One page to follow links from, or one sitemap or feed."""
    sites: SiteLines = ()
    """A file, or a list, of home pages, sections, sitemaps and feeds."""
    domains = ""
    """The domains to stay on, separated by commas."""
    since = ""
    """The date or the age of the oldest stories that are wanted."""
    until = ""
    """The date or the age of the newest stories that are wanted."""
    keywords = ""
    """Words or phrases, separated by commas, of which a story must have one."""
    exclude_keywords = ""
    """Words or phrases, separated by commas, of which a story must have none."""
    redo = ""
    """The host of a site whose stories are to be delivered again."""
    every = ""
    """The time between two visits to a site, such as ``1h``, or ``auto``."""
    time_limit = ""
    """The time after which the run sends no more requests, such as ``9m``."""
    recheck = ""
    """The time after its delivery at which each story is fetched once more, such as ``1d``."""
    browser: bool | str = False
    """Whether a page that needs a browser is rendered in one."""

    max_lists: float = 1000
    max_stories: float = 10_000
    max_links: float = 1000
    max_minutes: float = 60

    needs_tracker = True
    arguments: Arguments

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.arguments = read_arguments(spider, spider.logger.warning)
        if not spider.arguments.sites and cls.start is NewsSpider.start:
            raise ValueError("No site to crawl: pass -a url=URL, or -a sites=FILE with one a line")
        warn_of_typos(spider, kwargs)
        internals.use_public_suffixes(suffixes())
        # This is not done in update_settings, after which Scrapy 2.20 writes its own defaults.
        if not crawler.settings.frozen:
            apply_defaults(crawler.settings)
        return spider

    def connect(self, run: Run, report: Report) -> None:
        """Take the crawl's run and report. The pipeline calls this as it is made."""
        self.dispatcher, self.report = Dispatcher(self, run), report
        self.crawler.signals.connect(self._note_error, signals.spider_error)

    def add_site(self, name: str, url: str) -> None:
        """Add a site that only a subclass, or another process on the same queue, has named."""
        self.arguments.sites.setdefault(name, Site(name, [Start(url)], is_listed=False))

    async def start(self) -> AsyncIterator[Any]:
        """Start the visits, which make their own requests."""
        self.dispatcher.start()
        return
        yield  # Scrapy needs a generator.

    async def parse(self, response: Response) -> AsyncIterator[Any]:
        """Read the answer to ``url``, or to a subclass's own start request."""
        name = response.meta.setdefault(keys.SITE, Address.exact(response.url).host)
        self.add_site(name, response.url)
        discovery = await self.dispatcher.discovery(name)
        if keys.TICKET not in response.meta:
            await discovery.intake.resume()
        if await discovery.read_answer(response):
            async for item in _iterate(self.parse_article(response)):
                yield item

    def parse_article(self, response: Response) -> Any:
        """Yield a page's item. The pipeline drops it if the page holds no article."""
        if isinstance(response, HtmlResponse):
            yield {"url": response.url}

    def wants(self, url: str) -> bool:
        """Return False to leave out a page that a link, a sitemap or a feed leads to."""
        return True

    async def parse_page(self, response: Response) -> AsyncIterator[Any]:
        """Read a story or a section. A page that may be a story goes to `parse_article`."""
        assert response.request
        visit = await self.dispatcher.run.visit(response.meta[keys.SITE])
        is_story = keys.STORY in response.meta
        if is_story and (reason := await self._refusal(visit, response)):
            row = await visit.row_of(response.request)
            is_gone_again = reason in GONE and row.reason in GONE and visit.has_answered
            if is_gone_again and row.version and self.arguments.recheck:
                yield {"url": row.url}
            else:
                await self._apply_failure(response.request, reason)
            return
        is_offered = is_story or self._may_be_story(visit, response)
        # A story's own links are followed only from the page that the argument `url` names.
        is_end = is_story and (
            visit.scope.site.is_listed or response.meta[keys.STORY]["is_in_list"]
        )
        if isinstance(response, HtmlResponse) and not is_end:
            await (await self.dispatcher.discovery(visit.name)).sections.read(response)
        async for item in _iterate(self.parse_article(response) if is_offered else None):
            yield item

    async def note_failure(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if isinstance(failure.value, StoreError):
            self.dispatcher.run.fail(failure.value)
        else:
            await self._apply_failure(request, reason_of(failure.value, request))

    async def _refusal(self, visit: Visit, response: Response) -> str | None:
        """Return why the answer to a story's request cannot be the story."""
        assert response.request
        row = await visit.row_of(response.request)
        if response.status >= 400:
            return status_reason(response.status)
        return None if row.is_anywhere or visit.scope.is_on_site(response.url) else Reason.OFF_SITE

    def _may_be_story(self, visit: Visit, response: Response) -> bool:
        """The extractor judges a linked page once, and again whenever it redirects."""
        assert response.request
        record, row = visit.lists.get(response.url), visit.rows.get(address_of(response.url))
        is_judged = bool(record and record.read_in_full) or bool(row and row.version)
        is_open = not is_judged or is_redirected(response.request) or not visit.scope.site.is_listed
        return is_open and visit.scope.admits(response.url, response.meta[keys.START])

    async def _apply_failure(self, request: Request, reason: str) -> None:
        visit = await self.dispatcher.run.visit(request.meta[keys.SITE])
        request.meta[keys.HAS_OUTCOME] = True
        if keys.STORY in request.meta:
            # A temporary redirect to another domain is mostly one to a consent service.
            is_diverted = reason == Reason.OFF_SITE and not is_permanent(request)
            row = await visit.row_of(request)
            visit.fail(row.address, Reason.INTERSTITIAL if is_diverted else reason)
        elif keys.LIST in request.meta:
            await (await self.dispatcher.discovery(visit.name)).fail_start(request.url, reason)
        else:
            (await self.dispatcher.discovery(visit.name)).sections.note_failure(request, reason)

    def _note_error(self, response: Response | Failure | None) -> None:
        """A story on which `parse_article` failed must outlast the time that it takes to fix it."""
        meta = response.meta if isinstance(response, Response) else {}
        visit = self.dispatcher.run.visits.get(meta.get(keys.SITE, ""))
        row = visit and keys.STORY in meta and visit.rows.get(meta[keys.STORY]["address"])
        if visit and row and not visit.was_tried(row):
            meta[keys.HAS_OUTCOME] = True
            visit.fail(row.address, Reason.SPIDER_ERROR)


async def _iterate(output: Any) -> AsyncIterator[Any]:
    """Yield what `NewsSpider.parse_article` returned, which may be asynchronous."""
    if isinstance(output, AsyncIterable):
        async for item in output:
            yield item
    else:
        for item in arg_to_iter(await output if isinstance(output, Awaitable) else output):
            yield item
