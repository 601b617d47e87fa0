"""The spider."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from difflib import get_close_matches
from math import inf
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from twisted.python.failure import Failure

from scrapy_newsbody.daily.failures import AlreadySent, reason_of
from scrapy_newsbody.daily.frontier import LIST_KEY, SITE_KEY, SITEMAPS_KEY, STORY_KEY, Frontier
from scrapy_newsbody.daily.lists import read_list
from scrapy_newsbody.daily.report.report import Report
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.sitelist import Site, SiteLines, Start, domains_to_stay_on, read_sites
from scrapy_newsbody.daily.spider.defaults import apply_defaults, refuse_old_job
from scrapy_newsbody.daily.spider.discovery import Discovery, Target
from scrapy_newsbody.daily.spider.survey import SURVEY_KEY, Lead, Rank, Survey
from scrapy_newsbody.daily.store.records import Reason, State, StoryRecord
from scrapy_newsbody.daily.walls import PERMANENT_REDIRECTS
from scrapy_newsbody.plugin.settings import Config, suggestion
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.selection import Keywords, Period
from scrapy_newsbody.urls import Address, host_of, is_listing_url

LIMITS = ("max_lists", "max_stories", "max_links", "max_minutes")
ARGUMENTS = ("url", "sites", "domains", "since", "until", "keywords", "redo", *LIMITS)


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

    needs_ledger = True
    allowed_domains: list[str]
    scope: Scope

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.scope = spider.read_scope(spider.logger.warning)
        spider._warn_of_typos(kwargs)
        refuse_old_job(crawler.settings)
        # This is not done in update_settings, after which Scrapy 2.20 writes its own defaults.
        if not crawler.settings.frozen:
            apply_defaults(crawler.settings)
        return spider

    def connect(self, frontier: Frontier, report: Report, config: Config) -> None:
        """Take the crawl's frontier and report. The pipeline calls this as it is made."""
        self.frontier, self.report = frontier, report
        self.scope.admits = lambda url: config.url_rule_for(url).admits(url)
        self.discovery = Discovery(frontier, self.scope, self._count)
        self._has_store = bool(config.store)

    async def start(self) -> AsyncIterator[Request]:
        for site in list(self.scope.sites.values()):
            for request in self._continue(site, self.discovery.begin(site)):
                yield request
            # A site is begun only when there is room for it, so that memory stays flat.
            if self.crawler.engine.needs_backout():
                await self.crawler.signals.wait_for(signals.scheduler_empty)

    def parse(self, response: Response) -> Iterator[Any]:
        """Read a start page, a sitemap or a feed."""
        if SURVEY_KEY not in response.meta:  # A subclass has made a start request of its own.
            response.meta[SITE_KEY] = Address.exact(response.url).host
            response.meta.update(Survey([(response.url, Rank.START.value, True, True)]).to_meta())
        site, survey, lead = self._step(response.meta, response.url)
        if lead.rank == Rank.START:
            self.discovery.note_move(site, response)
        if response.status == 304:
            self.discovery.lists.take_unchanged(site, survey, lead)
            survey.has_answered = True
        elif story_list := read_list(response):
            self.discovery.read_list(site, survey, lead, response, story_list)
            survey.has_answered = True
        elif lead.rank != Rank.START or not isinstance(response, HtmlResponse):
            self.discovery.note_failure(site, survey, lead, Reason.NOT_A_LIST)
        elif not self.scope.is_on_site(response.url):
            survey.elsewhere = response.url
            self.discovery.note_failure(site, survey, lead, Reason.OFF_SITE)
        else:
            survey.has_answered = True
            yield from self._parse_start_page(site, survey, response)
        yield from self._continue(site, survey)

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

    def read_scope(self, warn: Callable[[str], None]) -> Scope:
        """Read the arguments, and raise ValueError for a bad one."""
        sites = read_sites(self.url, self.sites or self.start_urls, warn)
        if not sites and type(self).start is NewsSpider.start:
            raise ValueError("No site to crawl: pass -a url=URL, or -a sites=FILE with one a line")
        typed = self.domains.replace(",", " ").split() or getattr(self, "allowed_domains", [])
        given = [host_of(f"//{domain}") for domain in typed]
        self.allowed_domains = domains_to_stay_on(sites.values(), given)
        return Scope(
            sites=sites,
            domains=set(self.allowed_domains),
            given_domains=given,
            period=Period.parse(self.since, self.until),
            keywords=Keywords.parse(self.keywords),
            limits={limit: _positive(limit, getattr(self, limit)) for limit in LIMITS},
            redo=_site_to_redo(self.redo, sites) if self.redo else None,
            wants=self.wants,
        )

    def _warn_of_typos(self, arguments: Iterable[str]) -> None:
        """A subclass may take any argument, so one that is nearly ours gets only a warning."""
        for name in arguments:
            if not hasattr(type(self), name) and get_close_matches(name, ARGUMENTS, cutoff=0.75):
                self.logger.warning("%s is not an argument. %s", name, suggestion(name, ARGUMENTS))

    def _count(self, stat: Stat) -> None:
        self.crawler.stats.inc_value(stat.value)

    def _step(self, meta: dict[str, Any], url: str) -> tuple[Site, Survey, Lead]:
        """Return the site and the survey of a request, and the lead that it was made for."""
        meta["depth"] = 0  # DEPTH_LIMIT is for links between pages.
        site, survey = self.site_of(meta, url), Survey.from_meta(meta)
        self.discovery.intake.resume(site)
        return site, survey, survey.pop()

    def _parse_start_page(
        self, site: Site, survey: Survey, response: HtmlResponse
    ) -> Iterator[Any]:
        if not site.is_listed or not is_listing_url(response.url):
            yield from self.parse_article(response)
        if site.is_listed:
            self.discovery.read_start_page(site, survey, response)
        else:
            yield from self._link_requests(site, self.discovery.follow(site, response))

    def _list_failed(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        site, survey, lead = self._step(request.meta, request.url)
        reason = reason_of(failure.value)
        is_unanswered = reason == Reason.NO_CONNECTION and "redirect_urls" not in request.meta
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
        if intake.has_due(site):
            self.discovery.cut_short(site, "max_stories")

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
        record = self.frontier.story_of(response.request)
        if not self.scope.is_on_site(response.url):
            self._leave_off_site(record, response.url)
            return None
        # The pipeline has the last word on a page that gives an item.
        is_html = isinstance(response, HtmlResponse)
        self.frontier.fail(record, Reason.NO_ITEM if is_html else Reason.NOT_HTML)
        return self.parse_article(response)

    def _parse_page(self, response: Response) -> Iterator[Any]:
        """Offer a page that a link led to as an item, and follow its links."""
        site = self.site_of(response.meta, response.url)
        if STORY_KEY in response.meta:
            yield from self._parse_story(response) or ()
        elif not self.frontier.site(site.name).has_lists and self.scope.admits(response.url):
            yield from self.parse_article(response)
        is_deepest = 0 < self.settings.getint("DEPTH_LIMIT") <= response.meta.get("depth", 0)
        if not isinstance(response, HtmlResponse) or self.discovery.is_cut_short(site):
            return
        if not is_deepest:
            yield from self._link_requests(site, self.discovery.follow(site, response))
        elif site.is_listed and STORY_KEY not in response.meta:
            # The last section page is read for its stories, but leads no further.
            response.meta["depth"] -= 1
            targets = self.discovery.follow(site, response, only_stories=True)
            yield from (self._story_request(story) for _, story in targets if story)

    def _page_failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        reason = reason_of(failure.value)
        if isinstance(failure.value, AlreadySent):
            return
        if STORY_KEY not in request.meta:
            self.discovery.note_failed_link(
                self.site_of(request.meta, request.url), request, reason
            )
            return
        record = self.frontier.story_of(request)
        is_moved = all(r in PERMANENT_REDIRECTS for r in request.meta.get("redirect_reasons", ()))
        if reason == Reason.OFF_SITE and is_moved:
            self._leave_off_site(record, request.url)
        elif reason in (Reason.LIMIT, Reason.RATE_LIMITED):  # These count as no try.
            self.frontier.settle(record, State.PENDING, reason)
        else:
            self.frontier.fail(record, Reason.WALL if reason == Reason.OFF_SITE else reason)

    def _leave_off_site(self, record: StoryRecord, url: str) -> None:
        record.url = self.frontier.site(record.site).elsewhere = url
        self.frontier.count_try(record)
        self.frontier.settle(record, State.FILTERED, Reason.OFF_SITE)


def _site_to_redo(host: str, sites: dict[str, Site]) -> str:
    start = Start.parse(host.strip())
    name = Address.exact(start.url).host if start else host
    # The report names a site without its port.
    names = [known for known in sites if name in (known, known.rpartition(":")[0])]
    if not names:
        raise ValueError(
            f"redo must name a site to crawl, not {host!r}. {suggestion(name, list(sites)[:20])}"
        )
    return names[0]


def _positive(name: str, value: Any) -> float:
    try:
        if 0 < (number := float(value)) < inf:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} must be a positive number, not {value!r}")
