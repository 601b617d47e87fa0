"""Follow the links of a site whose lists are missing, or have nothing new."""

import logging
from collections.abc import Callable, Iterable, Iterator
from time import time
from typing import NamedTuple

from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_newsbody.daily.failures import describe
from scrapy_newsbody.daily.frontier import STORY_KEY, Frontier
from scrapy_newsbody.daily.links import PageLink, links_of
from scrapy_newsbody.daily.redirects import first_url
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.intake import Intake
from scrapy_newsbody.daily.spider.limits import Limits
from scrapy_newsbody.daily.spider.survey import is_fruitful
from scrapy_newsbody.daily.store.records import ListRecord, Reason, State, StoryRecord
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.domains import is_within
from scrapy_newsbody.sitefile.sites import Site
from scrapy_newsbody.urls import Address, names_a_listing

logger = logging.getLogger("scrapy_newsbody")

SECTION = "sections"
"""The kind under which the store keeps a page whose links gave new stories."""


class Target(NamedTuple):
    """A page to fetch for its links, and for its story if it has one."""

    url: str
    story: StoryRecord | None = None
    """The row of the story that the page is expected to be."""


class Follower:
    """Fetches the stories that a page links to, and its other pages only while stories are new."""

    def __init__(
        self,
        frontier: Frontier,
        scope: Scope,
        intake: Intake,
        limits: Limits,
        count: Callable[[Stat], None],
    ) -> None:
        self._frontier = frontier
        self._scope = scope
        self._intake = intake
        self._limits = limits
        self._count = count
        self._followed: set[int] = set()
        """The hashes of the addresses of the pages whose links are followed."""

    def note_followed(self, url: str) -> None:
        self._followed.add(_key(url))

    def links_of(self, site: Site, response: HtmlResponse) -> list[PageLink]:
        """Return the links of a page that keep to the site, and to its sections if it has any."""
        # Another of the sites may have a feed, and then needs no links followed.
        moved_to = self._frontier.site(site.name).record.moved_to
        domains = {site.domain, moved_to or site.domain, *self._scope.given_domains}
        links = [
            link
            for link in links_of(response)
            if is_within(link.url, domains) and self._scope.is_on_site(link.url)
        ]
        inside = [link for link in links if site.is_in_section(link.url)]
        if not site.sections or any(link.is_teaser for link in inside):
            return inside
        # The stories' URLs do not name their section, so its pages tell which are its own.
        assert response.request
        shown = (link for link in links if link.is_teaser and not link.is_in_sidebar)
        return [*inside, *shown] if site.is_in_section(first_url(response.request)) else inside

    def from_start_pages(self, site: Site, links: list[PageLink]) -> list[Target]:
        """Return the targets among the *links* of the start pages, and the known sections."""
        stories, pages, _ = self._sort(site, links)
        if stories:
            self._frontier.site(site.name).discovered_by.add("home page")
        for known in self._frontier.store.lists(site.name).values() if links else ():
            if known.kind == SECTION and is_fruitful(known) and site.is_in_section(known.url):
                pages.append(known.url)
        return [*stories, *self._page_targets(site, pages)]

    def from_page(
        self, site: Site, response: HtmlResponse, *, only_stories: bool = False
    ) -> list[Target]:
        """Return the targets among the links of a section page or a story."""
        links = self.links_of(site, response)
        stories, pages, is_exhausted = self._sort(
            site, (link for link in links if link.is_teaser or not only_stories)
        )
        if stories:
            self._frontier.site(site.name).discovered_by.add(SECTION)
            if STORY_KEY not in response.meta and not names_a_listing(response.url):
                self._frontier.store.put_list(
                    ListRecord(response.url, site.name, SECTION, read=time(), gave_stories=time())
                )
        if only_stories or (is_exhausted and site.is_listed):
            return stories
        return [*stories, *self._page_targets(site, pages)]

    def note_failure(self, site: Site, request: Request, reason: str) -> None:
        logger.info("Could not follow the link %s: %s", request.url, describe(reason))
        self._count(Stat.LINKS_FAILED)
        record = self._frontier.store.lists(site.name).get(request.url)
        if is_fruitful(record) and reason != Reason.LIMIT:
            sentence = f"A section could not be read ({describe(reason)})"
            self._frontier.site(site.name).add_problem("list_broken", sentence, request.url)

    def _sort(self, site: Site, links: Iterable[PageLink]) -> tuple[list[Target], list[str], bool]:
        """Add the stories among *links* to the frontier.

        Return those that are due, the other pages, and whether all the stories were known.
        """
        has_lists = self._frontier.site(site.name).has_lists
        stories, pages = [], []
        has_stories = has_new = False
        with self._frontier.store.batch():
            for link in links:
                # Where lists hold the stories, other links lead to sections and fixed pages.
                if not (
                    link.may_be_story
                    and (
                        link.is_teaser
                        or any(map(str.isdigit, link.url.split("/", 3)[-1]))
                        or not has_lists
                    )
                ):
                    pages.append(link.url)
                    continue
                record = self._intake.add_link(site, link)
                if record.reason == Reason.LISTING and not record.is_due:
                    pages.append(link.url)
                    continue
                has_stories |= not link.is_in_menu
                has_new |= record.listed >= self._frontier.started and not link.is_in_sidebar
                if record.is_due and self._claim(site, record.url):
                    self._intake.claim(record)
                    stories.append(Target(record.url, record))
        return stories, pages, has_stories and not has_new

    def _page_targets(self, site: Site, urls: list[str]) -> Iterator[Target]:
        for url in urls:
            if _key(url) not in self._followed and self._scope.wants(url):
                # The link may look like a section's, and yet lead to a story that is known.
                record = self._frontier.story(url, site.name)
                if record.state == State.DELIVERED or not self._claim(site, url):
                    continue
                if record.is_due:
                    self._intake.claim(record)
                    yield Target(record.url, record)
                else:
                    yield Target(url)

    def _claim(self, site: Site, url: str) -> bool:
        """Count a link as followed, or return False if the site has reached its limit."""
        if self._limits.room(site, "max_links") == 0:
            self._limits.cut_short(site, "max_links")
            return False
        self._limits.count_request(site, "max_links")
        self.note_followed(url)
        return True


def _key(url: str) -> int:
    return hash(Address.exact(url))
