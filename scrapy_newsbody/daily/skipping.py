"""Keeps a crawl from asking again for the stories of earlier runs."""

from time import time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from w3lib.url import canonicalize_url

from scrapy_newsbody.daily.spider.links import NewLinks, without_tracking
from scrapy_newsbody.daily.spider.lists import read_list
from scrapy_newsbody.daily.spider.since import Since
from scrapy_newsbody.daily.spider.sitelist import domain_of, is_within
from scrapy_newsbody.daily.store import Page, Store
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.urls import is_listing_url

PERMANENT_REDIRECTS = (301, 308)
LEAST_STORY_CONFIDENCE = 0.5


def key_of(url: str) -> str:
    """Return the one spelling of *url* that the store knows it by."""
    return canonicalize_url(without_tracking(url))


def is_always_fetched(request: Request) -> bool:
    return request.dont_filter or request.method != "GET" or "is_start_request" in request.meta


class Skipper:
    """Reads every sitemap and feed that any spider downloads, to learn which stories changed."""

    def __init__(self, crawler: Crawler, store: Store, cutoff: Since | None) -> None:
        self._crawler = crawler
        self._store = store
        self._cutoff = cutoff
        crawler.signals.connect(self._note_list, signals.response_received)
        crawler.signals.connect(self._filter, signals.request_scheduled)

    def may_be_listing(self, response: Response, story: Story) -> bool:
        """Tell a front that passed for an article. To skip it would lose the stories on it."""
        url = response.url
        # A list that dates the page will tell when to fetch it again.
        asked_for = (
            response.request.meta.get("redirect_urls", [url])[0] if response.request else url
        )
        if self._store.listed_change(key_of(asked_for)) or not isinstance(response, HtmlResponse):
            return False
        is_named_so = is_listing_url(url)
        is_unsure = story.confidence is not None and story.confidence < LEAST_STORY_CONFIDENCE
        if not is_named_so and (story.paywalled or not is_unsure):
            return False
        links = (link for link in NewLinks().of(response) if is_within(link, [domain_of(url)]))
        return (is_named_so and url.endswith("/")) or not all(map(is_listing_url, links))

    def note_redirects(self, request: Request) -> list[str]:
        """Note and return the URLs that will go on leading to *request*'s, unlike ``/latest``."""
        urls = [key_of(url) for url in request.meta.get("redirect_urls", ())]
        reasons = request.meta.get("redirect_reasons", ())
        is_story = bool(urls) and not is_listing_url(request.url)  # and no consent page
        lasting = [
            url
            for start, url in enumerate(urls)
            if all(reason in PERMANENT_REDIRECTS for reason in reasons[start:])
            or (is_story and self._store.is_listed(url))
        ]
        for url in lasting:
            self._store.add_redirect(url, key_of(request.url))
        return lasting

    def _note_list(self, response: Response) -> None:
        if story_list := read_list(response):
            self._store.add_listed((key_of(row.url), row.changed) for row in story_list.stories)

    def _filter(self, request: Request) -> None:
        if is_always_fetched(request):
            return
        redirects = self.note_redirects(request)
        page = self._store.earlier_page(key_of(request.url))
        # A known URL is only asked for when it has changed, and then so has its target.
        if page is None or any(map(self._store.earlier_page, redirects)) or self._is_due(page):
            return
        for url in page.url, *redirects:
            changed = self._store.listed_change(url)
            known = page if url == page.url else page._replace(url=url, changed=changed)
            self._store.add_page(known._replace(seen=time(), changed=known.changed or changed))
        self._crawler.stats.inc_value(Stat.STORE_SKIPPED.value)
        raise IgnoreRequest(f"An earlier run fetched {request.url}")

    def _is_due(self, page: Page) -> bool:
        if page.is_cut:
            return True
        if page.too_old and not (self._cutoff and self._cutoff.excludes(page.too_old)):
            return True
        # The site's own dates are compared where there are two, since its clock may be wrong.
        has_changed = (self._store.listed_change(page.url) or 0) > (page.changed or page.fetched)
        if has_changed:
            self._crawler.stats.inc_value(Stat.STORE_CHANGED.value)
        return has_changed
