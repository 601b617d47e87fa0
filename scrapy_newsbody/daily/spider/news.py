"""The spider."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from math import inf
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from scrapy_newsbody.daily.spider.defaults import apply_defaults
from scrapy_newsbody.daily.spider.limits import LIMIT_KEY, OffSite
from scrapy_newsbody.daily.spider.links import NewLinks, feeds_of, page_url
from scrapy_newsbody.daily.spider.lists import StoryList, read_list
from scrapy_newsbody.daily.spider.since import Since
from scrapy_newsbody.daily.spider.sitelist import (
    SITE_KEY,
    Site,
    Source,
    domains_to_stay_on,
    is_within,
    read_sites,
)
from scrapy_newsbody.daily.spider.survey import SURVEY_KEY, Lead, Survey
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.urls import host_of, is_listing_url

DATE_KEY = "newsbody_date"
"""The key in ``meta`` of the date that a sitemap or feed gives the story."""

# A news sitemap holds the stories of two days. The hour lets since=2d count as that.
NEWS_SITEMAP_SPAN = timedelta(days=2, hours=1)
LONGEST_SILENCE = timedelta(days=90)
# Most links may be filtered out or skipped, so more are queued than may be fetched.
QUEUED_PER_FETCHED_LINK = 10


class NewsSpider(Spider):
    """Finds the stories of any news sites, and yields ``{"url": ...}`` for the pipeline to fill.

    Override `parse_article` for items of your own, and `wants` to leave URLs out.
    """

    name = "news"

    url = ""
    """One page to follow links from, or one sitemap or feed."""
    sites: Source = ()
    """A file, or a list, of home pages, sitemaps and feeds."""
    domains = ""
    """The domains to stay on, separated by commas."""
    since = ""
    """A date or an age."""

    max_lists: float = 100
    max_stories: float = 10_000
    max_links: float = 1000
    max_minutes: float = 60

    cutoff: Since | None
    allowed_domains: list[str]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._read_arguments()
        # Not in update_settings, after which Scrapy 2.20 writes its own defaults again.
        if not crawler.settings.frozen:
            apply_defaults(crawler.settings)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        for site in self._sites:
            if site.is_listed:
                yield self._robots_request(site, Survey())
            else:
                # Filtered, so that a resumed crawl or a second process does not start again.
                meta = {SITE_KEY: site, SURVEY_KEY: Survey(), "allow_offsite": True}
                yield Request(site.url, self.parse, errback=self._start_failed, meta=meta)

    def parse(self, response: Response) -> Iterator[Any]:
        """Read a start page, which may be a sitemap or a feed."""
        # A subclass may make start requests of its own.
        site = response.meta.setdefault(SITE_KEY, Site(response.url, is_listed=False))
        survey = response.meta.setdefault(SURVEY_KEY, Survey())
        self._start_domains.add(site.domain)
        response.meta["depth"] = 0
        if story_list := read_list(response):
            yield from self._take_stories(site, survey, story_list, Lead(response.url))
        elif not self.is_on_site(response.url):
            survey.elsewhere = response.url
        elif isinstance(response, HtmlResponse):
            yield from self._read_home_page(site, survey, response)
        yield from self._continue(site, survey)

    def parse_page(self, response: Response) -> Iterator[Any]:
        """Offer a page as an item, and follow its links."""
        yield from self.parse_article(response)
        is_deepest = 0 < self.settings.getint("DEPTH_LIMIT") <= response.meta.get("depth", 0)
        site = response.meta.get(SITE_KEY) or Site(response.url, is_listed=False)
        if isinstance(response, HtmlResponse) and not is_deepest and site.name not in self._cut:
            yield from self._follow(site, self._new_links.of(response))

    def parse_article(self, response: Response) -> Iterator[Any]:
        """Yield a page's item. The pipeline drops it if the page holds no article."""
        if isinstance(response, HtmlResponse):
            yield {"url": response.url}

    def wants(self, url: str) -> bool:
        """Tell whether to fetch a page that a link, a sitemap or a feed leads to."""
        return True

    def is_on_site(self, url: str) -> bool:
        return is_within(url, self.allowed_domains or self._start_domains)

    def cut_short(self, site: Site, limit: str) -> None:
        if site.name not in self._cut:
            self._cut.add(site.name)
            self.crawler.stats.inc_value(Stat.SITES_CUT_SHORT.value)
            message = "%s was cut short at %s=%g. Pass a higher one with -a to get the rest."
            self.logger.warning(message, site.name, limit, getattr(self, limit))

    def _read_arguments(self) -> None:
        self.cutoff = Since.parse(self.since) if self.since else None
        for limit in "max_lists", "max_stories", "max_links", "max_minutes":
            setattr(self, limit, _positive(limit, getattr(self, limit)))
        self._sites = read_sites(self.url, self.sites or self.start_urls, self.logger.warning)
        if not self._sites and type(self).start is NewsSpider.start:
            raise ValueError("No site to crawl: pass -a url=URL, or -a sites=FILE with one a line")
        given = self.domains.replace(",", " ").split() or getattr(self, "allowed_domains", [])
        self._given_domains = [host_of(f"//{domain}") for domain in given]
        self.allowed_domains = domains_to_stay_on(self._sites, self._given_domains)
        self._new_links = NewLinks()
        self._cut: set[str] = set()
        self._queued_links: Counter[str] = Counter()
        self._start_domains: set[str] = set()

    def _robots_request(self, site: Site, survey: Survey) -> Request:
        """Ask for robots.txt first. For a bare domain, that also shows whether https works."""
        url = urljoin(site.url, "/robots.txt")
        meta = {"dont_obey_robotstxt": True, "dont_retry": site.is_scheme_guessed}
        return self._request(url, self._parse_robots, self._robots_failed, site, survey, **meta)

    def _parse_robots(self, response: Response) -> Iterator[Request]:
        response.meta["depth"] = 0
        site, survey = response.meta[SITE_KEY], response.meta[SURVEY_KEY]
        robots = Protego.parse(response.body.decode("utf-8-sig", "replace"))
        urls = (page_url(url, response.url) for url in robots.sitemaps)
        survey.sitemaps = list(filter(None, urls))
        yield self._request(site.url, self.parse, self._start_failed, site, survey)

    def _robots_failed(self, failure: Failure) -> Iterator[Request]:
        site, survey = _unpack(failure)
        request = failure.request  # type: ignore[attr-defined]
        has_answered = isinstance(failure.value, HttpError) or "redirect_urls" in request.meta
        if site.is_scheme_guessed and not has_answered:
            yield self._robots_request(Site(site.url.replace("https:", "http:", 1)), survey)
        else:
            yield self._request(site.url, self.parse, self._start_failed, site, survey)

    def _start_failed(self, failure: Failure) -> Iterator[Request]:
        site, survey = _unpack(failure)
        if isinstance(failure.value, OffSite):
            survey.elsewhere = str(failure.value)
        else:
            self.logger.warning("Could not read %s: %s", site.url, _reason(failure))
            if not urlsplit(site.url).path.strip("/"):
                self._add_leads(survey, map(Lead.of_sitemap, survey.sitemaps))
        yield from self._continue(site, survey)

    def _read_home_page(self, site: Site, survey: Survey, response: HtmlResponse) -> Iterator[Any]:
        if not site.is_listed:
            yield from self.parse_page(response)
            return
        if not is_listing_url(response.url):
            yield from self.parse_article(response)
        survey.links = [url for url in NewLinks().of(response) if url != response.url]
        self._add_leads(survey, map(Lead, feeds_of(response)))
        self._add_leads(survey, map(Lead.of_sitemap, survey.sitemaps))

    def _parse_list(self, response: Response) -> Iterator[Request]:
        response.meta["depth"] = 0  # DEPTH_LIMIT is for links between pages.
        site, survey = response.meta[SITE_KEY], response.meta[SURVEY_KEY]
        if story_list := read_list(response):
            yield from self._take_stories(site, survey, story_list, survey.visited[-1])
        else:
            self.logger.info("%s is no sitemap or feed", response.url)
        yield from self._continue(site, survey)

    def _list_failed(self, failure: Failure) -> Iterator[Request]:
        site, survey = _unpack(failure)
        self.logger.warning("Could not read %s: %s", survey.visited[-1].url, _reason(failure))
        yield from self._continue(site, survey)

    def _take_stories(
        self, site: Site, survey: Survey, story_list: StoryList, lead: Lead
    ) -> Iterator[Request]:
        survey.has_news_sitemap |= story_list.is_news_sitemap and not lead.is_general
        newest_first = sorted(story_list.sitemaps, key=lambda entry: -(entry.changed or 0))
        sitemaps = [entry.url for entry in newest_first if not self._is_old(entry.date)]
        if newest_first and not sitemaps:  # The site may just have had a quiet day.
            survey.has_stories |= not self._is_abandoned(newest_first[0].date)
        leads = (Lead.of_sitemap(url, is_general=lead.is_general) for url in sitemaps)
        self._add_leads(survey, leads)
        for entry in story_list.stories:
            if not self.is_on_site(entry.url):
                survey.elsewhere = entry.url
                continue
            # Some sitemaps hold nothing but section fronts.
            if not survey.has_stories and not (lead.is_general and is_listing_url(entry.url)):
                survey.has_stories = not self._is_abandoned(entry.date)
            if not self._is_old(entry.date) and self.wants(entry.url):
                meta = {SITE_KEY: site, LIMIT_KEY: "max_stories", DATE_KEY: entry.date}
                yield Request(entry.url, self.parse_article, meta=meta)

    def _is_old(self, date: str | None) -> bool:
        if self.cutoff and self.cutoff.excludes(date):
            self.crawler.stats.inc_value(Stat.LISTED_OLD.value)
            return True
        return False

    def _is_abandoned(self, date: str | None) -> bool:
        """Many sites still link to a feed that they stopped filling years ago."""
        return bool(self.cutoff and Since(self.cutoff.moment - LONGEST_SILENCE).excludes(date))

    def _add_leads(self, survey: Survey, leads: Iterable[Lead]) -> None:
        survey.add((lead for lead in leads if self.is_on_site(lead.url)), most=int(self.max_lists))

    def _continue(self, site: Site, survey: Survey) -> Iterator[Request]:
        """Ask for the site's next list. After the last, follow links if none had stories."""
        earliest_news = (datetime.now(UTC) - NEWS_SITEMAP_SPAN).isoformat()
        if survey.has_news_sitemap and (not self.cutoff or self.cutoff.excludes(earliest_news)):
            survey.drop_general_sitemaps()
        if survey.leads and len(survey.visited) < self.max_lists:
            yield self._request(
                survey.take().url, self._parse_list, self._list_failed, site, survey
            )
            return
        if survey.leads:
            self.cut_short(site, "max_lists")
        if not survey.has_stories:
            yield from self._follow(site, survey.links)
            if survey.elsewhere and not survey.links:
                message = "%s leads to another domain. To crawl %s, pass -a domains=..."
                self.logger.warning(message, site.url, survey.elsewhere)

    def _follow(self, site: Site, urls: Iterable[str]) -> Iterator[Request]:
        # Another of the sites may have a feed, and then needs no links followed.
        domains = [site.domain, *self._given_domains]
        most = QUEUED_PER_FETCHED_LINK * self.max_links
        for url in urls:
            if is_within(url, domains) and self.is_on_site(url) and self.wants(url):
                self._queued_links[site.name] += 1
                if site.is_listed and self._queued_links[site.name] > most:
                    self.cut_short(site, "max_links")
                    return
                meta = {SITE_KEY: site, LIMIT_KEY: "max_links"}
                yield Request(url, self.parse_page, meta=meta, priority=not is_listing_url(url))

    def _request(
        self,
        url: str,
        callback: Callable[[Response], Any],
        errback: Callable[[Failure], Any],
        site: Site,
        survey: Survey,
        **meta: object,
    ) -> Request:
        """A step of a survey. If it were filtered out, the steps after it would never be taken."""
        meta |= {SITE_KEY: site, SURVEY_KEY: survey}
        return Request(url, callback, errback=errback, meta=meta, dont_filter=True)


def _unpack(failure: Failure) -> tuple[Site, Survey]:
    meta = failure.request.meta  # type: ignore[attr-defined]
    meta["depth"] = 0
    return meta[SITE_KEY], meta[SURVEY_KEY]


def _reason(failure: Failure) -> str:
    if isinstance(failure.value, HttpError):
        return f"status {failure.value.response.status}"
    return failure.getErrorMessage()


def _positive(name: str, value: Any) -> float:
    try:
        if 0 < (number := float(value)) < inf:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} must be a positive number, not {value!r}")
