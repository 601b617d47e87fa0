"""The spider."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Iterable, Iterator
from itertools import chain
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from scrapy_newsbody.daily.failures import AlreadySent, reason_of
from scrapy_newsbody.daily.filing import Filer
from scrapy_newsbody.daily.frontier import LIST_KEY, SITE_KEY, SITEMAPS_KEY, STORY_KEY, Frontier
from scrapy_newsbody.daily.redirects import is_redirected
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.arguments import read_scope, warn_of_typos
from scrapy_newsbody.daily.spider.defaults import apply_defaults, refuse_old_job
from scrapy_newsbody.daily.spider.discovery import Discovery
from scrapy_newsbody.daily.spider.following import Target
from scrapy_newsbody.daily.spider.survey import SURVEY_KEY, Lead, Rank, Survey
from scrapy_newsbody.daily.store.records import Reason, StoryRecord
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.sites import Site, SiteLines, Start
from scrapy_newsbody.urls import Address, is_listing_url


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
    redo = ""
    """The host of a site whose stories are to be delivered again."""

    max_lists: float = 1000
    max_stories: float = 10_000
    max_links: float = 1000
    max_minutes: float = 60

    needs_tracker = True
    allowed_domains: list[str]
    scope: Scope

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.scope = read_scope(spider, spider.logger.warning)
        spider.allowed_domains = sorted(spider.scope.domains)
        if not spider.scope.sites and cls.start is NewsSpider.start:
            raise ValueError("No site to crawl: pass -a url=URL, or -a sites=FILE with one a line")
        warn_of_typos(spider, kwargs)
        refuse_old_job(crawler.settings)
        # This is not done in update_settings, after which Scrapy 2.20 writes its own defaults.
        if not crawler.settings.frozen:
            apply_defaults(crawler.settings)
        return spider

    def connect(self, frontier: Frontier, filer: Filer, report: Report, config: Config) -> None:
        """Take the crawl's frontier, filer and report. The pipeline calls this as it is made."""
        self.frontier, self._filer, self.report = frontier, filer, report
        self.scope.admits = lambda url: config.rule_for(url).admits(url)
        self.discovery = Discovery(frontier, self.scope, self._count)
        self._has_store = bool(config.store)
        self.crawler.signals.connect(self._note_error, signals.spider_error)

    async def start(self) -> AsyncIterator[Request]:
        for site in list(self.scope.sites.values()):
            for request in self._continue(site, self.discovery.begin(site)):
                yield request
            # A site is begun only when there is room for it, so that memory stays flat.
            if self.crawler.engine.needs_backout():
                await self.crawler.signals.wait_for(signals.scheduler_empty)

    def parse(self, response: Response) -> Any:
        """Read a start page, a sitemap or a feed."""
        if SURVEY_KEY not in response.meta:  # A subclass has made a start request of its own.
            response.meta[SITE_KEY] = Address.exact(response.url).host
            response.meta.update(Survey([(response.url, Rank.START.value, True, True)]).to_meta())
        site, survey, lead = self._step(response.meta, response.url)
        try:
            is_page = self.discovery.read(site, survey, lead, response)
        except Exception:  # The site's other lists and its pending stories hang on this callback.
            self.logger.exception("Error while reading %s", response.url)
            self.discovery.note_failure(site, survey, lead, Reason.SPIDER_ERROR)
            is_page = False
        links = self._follow(site, response) if is_page and not site.is_listed else ()
        requests = chain(links, self._continue(site, survey))
        is_offered = is_page and not (site.is_listed and is_listing_url(response.url))
        return _with_items(requests, self.parse_article(response) if is_offered else None)

    def parse_article(self, response: Response) -> Any:
        """Yield a page's item. The pipeline drops it if the page holds no article."""
        if isinstance(response, HtmlResponse):
            yield {"url": response.url}

    def wants(self, url: str) -> bool:
        """Return False to leave out a page that a link, a sitemap or a feed leads to."""
        return True

    def site_of(self, meta: dict[str, Any], url: str) -> Site:
        """Return the site of a request. One that only a subclass knows of is added."""
        if (name := meta[SITE_KEY]) not in self.scope.sites:
            site = self.scope.sites[name] = Site(name, [Start(url)], is_listed=False)
            if not self.allowed_domains:
                self.scope.domains.add(site.domain)
        return self.scope.sites[name]

    def _count(self, stat: Stat) -> None:
        self.crawler.stats.inc_value(stat.value)

    def _step(self, meta: dict[str, Any], url: str) -> tuple[Site, Survey, Lead]:
        """Return the site and the survey of a request, and the lead that it was made for."""
        meta["depth"] = 0  # DEPTH_LIMIT is for links between pages.
        site, survey = self.site_of(meta, url), Survey.from_meta(meta)
        self.discovery.intake.resume(site)
        return site, survey, survey.pop()

    def _list_failed(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        site, survey, lead = self._step(request.meta, request.url)
        reason = reason_of(failure.value)
        is_unanswered = reason == Reason.NO_CONNECTION and not is_redirected(request)
        if lead.is_scheme_guessed and is_unanswered:
            url = lead.url.replace("https:", "http:", 1)
            survey.add([lead._replace(url=url, is_scheme_guessed=False)])
        else:
            self.discovery.note_failure(site, survey, lead, reason)
            if site.is_listed and not site.sections:
                self.discovery.add_sitemaps(survey, request.meta)
        yield from self._continue(site, survey)

    def _continue(self, site: Site, survey: Survey) -> Iterator[Request]:
        """Ask for the stories that the last list gave, and for the next list.

        The teasers of a home page wait for the lists, which know their titles and dates.
        """
        intake = self.discovery.intake
        if survey.has_lists:
            yield from map(self._story_request, intake.take(site, with_backlog=False))
        if lead := self.discovery.next_lead(site, survey):
            yield self._list_request(site, survey, lead)
            return
        yield from self._link_requests(site, self.discovery.finish(site, survey))
        yield from map(self._story_request, intake.take(site, with_backlog=True))

    def _list_request(self, site: Site, survey: Survey, lead: Lead) -> Request:
        meta = self._meta(site.name, is_cached=False) | survey.to_meta()
        meta |= {LIST_KEY: True, "handle_httpstatus_list": [304]}
        if lead.rank == Rank.START and site.is_listed:
            meta[SITEMAPS_KEY] = []
        if lead.is_scheme_guessed or lead.rank == Rank.GUESS:
            meta["dont_retry"] = True
        return Request(
            lead.url,
            self.parse,
            errback=self._list_failed,
            headers=self.discovery.lists.conditional_headers(site, lead.url),
            meta=meta,
            priority=2,
            # A step that was filtered out would end the survey. The start of `url` is filtered,
            # so that a resumed crawl or a second process does not begin again.
            dont_filter=site.is_listed or lead.rank != Rank.START,
        )

    def _story_request(self, record: StoryRecord, *, follows_links: bool = False) -> Request:
        # A page that passed for a listing is read for its stories while it is being tried again.
        has_news = self.frontier.site(record.site).has_new_in_lists
        follows_links |= record.reason == Reason.LISTING and not has_news
        is_first_sight = record.listed >= self.frontier.started and not record.fetched
        return Request(
            record.url,
            self._parse_page if follows_links else self._parse_story,
            errback=self._page_failed,
            meta=self._meta(record.site, is_cached=is_first_sight) | self.frontier.meta_of(record),
            priority=1,
            # A killed job has seen requests that its queue has lost. The store knows better.
            dont_filter=self._has_store and bool(self.settings["JOBDIR"]),
        )

    def _link_requests(self, site: Site, targets: Iterable[Target]) -> Iterator[Request]:
        for url, story in targets:
            if story:
                yield self._story_request(story, follows_links=True)
            else:
                meta = self._meta(site.name, is_cached=False)
                yield Request(url, self._parse_page, errback=self._page_failed, meta=meta)

    def _meta(self, site: str, *, is_cached: bool) -> dict[str, Any]:
        """The spider's own middleware decides where a request may go, in place of Scrapy's."""
        meta = {SITE_KEY: site, "allow_offsite": True}
        return meta if is_cached or not self._has_store else meta | {"dont_cache": True}

    def _parse_story(self, response: Response) -> Any:
        assert response.request
        if not self.scope.is_on_site(response.url):
            self._filer.file_failure(response.request, Reason.OFF_SITE)
            return None
        # The pipeline has the last word on a page that gives an item.
        is_html = isinstance(response, HtmlResponse)
        self._filer.file_failure(response.request, Reason.NO_ITEM if is_html else Reason.NOT_HTML)
        return self.parse_article(response)

    def _parse_page(self, response: Response) -> Any:
        """Follow the links of a page that a link led to, and offer the page as an item."""
        site, items = self.site_of(response.meta, response.url), None
        if STORY_KEY in response.meta:
            items = self._parse_story(response)
        elif not self.frontier.site(site.name).has_lists and self.scope.admits(response.url):
            items = self.parse_article(response)
        return _with_items(self._follow(site, response), items)

    def _follow(self, site: Site, response: Response) -> Iterator[Request]:
        if not isinstance(response, HtmlResponse) or self.discovery.limits.is_cut_short(site):
            return
        follower = self.discovery.follower
        if not 0 < self.settings.getint("DEPTH_LIMIT") <= response.meta.get("depth", 0):
            yield from self._link_requests(site, follower.from_page(site, response))
        elif site.is_listed and STORY_KEY not in response.meta:
            # The last section page is read for its stories, but leads no further.
            response.meta["depth"] -= 1
            targets = follower.from_page(site, response, only_stories=True)
            yield from (self._story_request(story) for _, story in targets if story)

    def _page_failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if isinstance(failure.value, AlreadySent):
            return
        if STORY_KEY in request.meta:
            self._filer.file_failure(request, reason_of(failure.value))
        else:
            site = self.site_of(request.meta, request.url)
            self.discovery.follower.note_failure(site, request, reason_of(failure.value))

    def _note_error(self, response: Response | Failure) -> None:
        """A story on which `parse_article` failed must outlast the time that it takes to fix it."""
        request = response.request if isinstance(response, Response) else None
        is_story = request and STORY_KEY in request.meta
        if request and is_story and self.frontier.story_of(request).reason == Reason.NO_ITEM:
            self._filer.file_failure(request, Reason.SPIDER_ERROR)


def _with_items(requests: Iterable[Request], items: Any) -> Any:
    """Join *requests* to what `NewsSpider.parse_article` returned, which may be asynchronous.

    The requests come first, so that an error in a subclass's code does not cost them.
    """
    if not isinstance(items, AsyncIterable | Awaitable):
        return chain(requests, arg_to_iter(items))

    async def output() -> AsyncIterator[Any]:
        for request in requests:
            yield request
        if isinstance(items, AsyncIterable):
            async for item in items:
                yield item
        else:
            for item in arg_to_iter(await items):
                yield item

    return output()
