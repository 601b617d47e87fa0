"""Find a site's stories: from its start pages, to its lists, to its sections."""

import logging
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import takewhile
from time import time
from typing import Any, NamedTuple
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily.failures import describe, problems_of
from scrapy_newsbody.daily.frontier import SITEMAPS_KEY, STORY_KEY, Frontier
from scrapy_newsbody.daily.links import Link, feeds_of, links_of
from scrapy_newsbody.daily.lists import StoryList
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.sitelist import Site, domain_of, is_within
from scrapy_newsbody.daily.spider.intake import Intake
from scrapy_newsbody.daily.spider.reader import ListReader
from scrapy_newsbody.daily.spider.survey import (
    MOST_LOOKS,
    NEWS_SPAN,
    REVISIT_DAYS,
    Lead,
    Rank,
    Survey,
    is_fruitful,
    rank_of_sitemap,
)
from scrapy_newsbody.daily.store.records import DAY, ListRecord, Reason, State, StoryRecord
from scrapy_newsbody.daily.walls import PERMANENT_REDIRECTS
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.urls import Address, names_a_listing

logger = logging.getLogger("scrapy_newsbody")

USUAL_LISTS = ("/sitemap.xml", "/feed", "/rss.xml")
SECTION = "sections"


class Target(NamedTuple):
    """A page to fetch for its links, and for its story if it has one."""

    url: str
    story: StoryRecord | None = None
    """The row of the story that the page is expected to be."""


class Discovery:
    """Decides what to read next on each site, and notes the problems that it meets."""

    def __init__(self, frontier: Frontier, scope: Scope, count: Callable[[Stat], None]) -> None:
        self._frontier = frontier
        self._scope = scope
        self._count = count
        self.intake = Intake(frontier, scope, count)
        self.lists = ListReader(frontier, scope, self.intake)
        self._followed: set[int] = set()
        """The hashes of the addresses of the pages whose links are followed."""

    def begin(self, site: Site) -> Survey:
        self.intake.resume(site)
        survey = Survey([])
        survey.add(Lead(url, Rank.START, True, True, is_bare) for url, is_bare in site.starts)
        self._followed.update(_key(start.url) for start in site.starts)
        if not self._scope.period.until:
            known = self.lists.known(site).values()
            fruitful = (one for one in known if one.kind != SECTION and is_fruitful(one))
            # The user may have narrowed the site to one list, or to a section.
            if site.is_listed and not site.sections:
                survey.add(Lead(one.url, Rank.REMEMBERED, one.is_root) for one in fruitful)
        return survey

    def note_move(self, site: Site, response: Response) -> None:
        """Follow a site whose start page has permanently moved to another domain."""
        run, domain = self._frontier.site(site.name), domain_of(response.url)
        reasons = response.meta.get("redirect_reasons", ())
        is_permanent = bool(reasons) and all(reason in PERMANENT_REDIRECTS for reason in reasons)
        is_new = not self._scope.is_on_site(response.url) or domain == run.record.moved_to
        if is_permanent and is_new and self._scope.may_follow_move(site):
            run.record.moved_to = domain
            self._scope.domains.add(domain)
            if isinstance(response, HtmlResponse):
                run.add_problem("moved", f"The site has moved to {domain}", response.url)

    def read_start_page(self, site: Site, survey: Survey, response: HtmlResponse) -> None:
        """Take the lists that a home page or a section names, and the stories that it shows."""
        self._followed.add(_key(response.url))
        survey.add(
            Lead(url, Rank.NEWS, is_own=bool(site.sections) and site.is_in_section(url))
            for url in feeds_of(response)
        )
        self.add_sitemaps(survey, response.meta)
        survey.add(Lead(urljoin(response.url, path), Rank.GUESS) for path in USUAL_LISTS)
        links = self.links_of(site, response)
        survey.links += map(tuple, links)
        # A backfill has no use for today's front page.
        if not self._scope.period.is_after(f"{datetime.now(UTC) - NEWS_SPAN:%F}"):
            with self._frontier.store.batch():
                for link in links:
                    if link.is_teaser:
                        self.intake.add_link(site, link, self._scope.filter_by_url(link.url))
                        self._frontier.site(site.name).discovered_by.add("home page")

    def add_sitemaps(self, survey: Survey, meta: Mapping[str, Any]) -> None:
        survey.add(Lead(url, rank_of_sitemap(url)) for url in meta.get(SITEMAPS_KEY, ()))

    def read_list(
        self, site: Site, survey: Survey, lead: Lead, response: Response, story_list: StoryList
    ) -> None:
        self.lists.take(site, survey, lead, response, story_list)
        if story_list.fault:
            sentence = f"A list could not be read in full, since {story_list.fault}"
            logger.warning("%s: %s", sentence, lead.url)
            self._frontier.site(site.name).add_problem("list_broken", sentence, lead.url)

    def note_failure(self, site: Site, survey: Survey, lead: Lead, reason: str) -> None:
        """Note a start page or a list that could not be read."""
        earlier = self.lists.known(site).get(lead.url)
        self.lists.note_unread(site, lead)
        if lead.rank in (Rank.REMEMBERED, Rank.GUESS):
            return
        survey.failure = survey.failure or (str(reason), lead.url)
        logger.warning("Could not read %s: %s", lead.url, describe(reason))
        # Many sites name a list that has been dead for years.
        worked_lately = earlier and time() - earlier.read_in_full < REVISIT_DAYS * DAY
        if (worked_lately and (lead.is_root or is_fruitful(earlier))) or (
            lead.is_own and lead.rank < Rank.SPARE and (site.sections or not site.is_listed)
        ):
            sentence = f"A list could not be read ({describe(reason)})"
            self._frontier.site(site.name).add_problem("list_broken", sentence, lead.url)

    def next_lead(self, site: Site, survey: Survey) -> Lead | None:
        """Drop the leads that this run does not need, and return the first of the others."""
        is_full = self.intake.room(site, "max_stories") == 0 or self.is_cut_short(site)
        while survey.leads:
            lead = Lead(*survey.leads[0])
            if self._is_needed(site, survey, lead):
                if is_full and not lead.is_root:
                    self.cut_short(site, "max_stories")
                elif survey.requests >= self._scope.limits["max_lists"] + len(site.starts):
                    self.cut_short(site, "max_lists")
                else:
                    survey.seen.add(lead.url)
                    survey.requests += 1
                    survey.looks += lead.rank == Rank.SPARE
                    return lead
            survey.pop()
        return None

    def finish(self, site: Site, survey: Survey) -> list[Target]:
        """End the search for lists. Return the pages to follow if they had nothing new."""
        run = self._frontier.site(site.name)
        run.is_surveyed = True
        run.has_lists, run.has_new_in_lists = survey.has_lists, survey.has_new
        run.elsewhere = survey.elsewhere
        if survey.failure and not survey.has_answered:
            reason, url = survey.failure
            run.problems.pop("list_broken", None)
            for name in problems_of(reason):
                run.add_problem(name, f"Nothing could be read ({describe(reason)})", url)
        elif site.is_listed and not survey.has_lists and not survey.links:
            sentence = "It has no feed, no sitemap and no links"
            run.add_problem("nothing_found", sentence, survey.elsewhere or site.url)
        known = self.lists.known(site).values()
        self.lists.release(site)
        if not site.is_listed or survey.has_new or (survey.has_lists and self._scope.period.until):
            return []
        links = [Link(*link) for link in survey.links]
        if links:
            sections = (one.url for one in known if one.kind == SECTION and is_fruitful(one))
            links += (Link(url, None, False, False) for url in sections if site.is_in_section(url))
        return self._targets(site, links, is_start_page=True)

    def follow(
        self, site: Site, response: HtmlResponse, *, only_stories: bool = False
    ) -> list[Target]:
        """Return the links of a section page or a story that are worth fetching."""
        links = [
            link for link in self.links_of(site, response) if link.is_teaser or not only_stories
        ]
        return self._targets(site, links, response=response)

    def note_failed_link(self, site: Site, request: Request, reason: str) -> None:
        logger.info("Could not follow the link %s: %s", request.url, describe(reason))
        self._count(Stat.LINKS_FAILED)
        record = self._frontier.store.lists(site.name).get(request.url)
        if is_fruitful(record) and reason != Reason.LIMIT:
            sentence = f"A section could not be read ({describe(reason)})"
            self._frontier.site(site.name).add_problem("list_broken", sentence, request.url)

    def links_of(self, site: Site, response: HtmlResponse) -> list[Link]:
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
        is_section_page = site.is_in_section(response.meta.get("redirect_urls", [response.url])[0])
        shown = (link for link in links if link.is_teaser and not link.is_in_sidebar)
        return [*inside, *shown] if is_section_page else inside

    def is_cut_short(self, site: Site) -> bool:
        return "cut_short" in self._frontier.site(site.name).problems

    def cut_short(self, site: Site, limit: str) -> None:
        if not self.is_cut_short(site):
            sentence = f"{site.name} was cut short at {limit}={self._scope.limits[limit]:g}"
            self._frontier.site(site.name).add_problem("cut_short", sentence, site.url)
            self._count(Stat.SITES_CUT_SHORT)
            logger.warning("%s. Pass a higher one with -a to get the rest now.", sentence)

    def _is_needed(self, site: Site, survey: Survey, lead: Lead) -> bool:
        if lead.rank < Rank.SPARE:
            return True
        record = self.lists.known(site).get(lead.url)
        is_due = not record or time() - record.read > REVISIT_DAYS * DAY
        if lead.rank == Rank.GUESS:
            is_served = survey.has_lists and (survey.has_new or self._scope.period.until)
            return is_due and not is_served and not survey.is_covered
        if survey.is_covered:
            return False
        # The search for missing news is made after 0, 1, 3, 7 and so on runs without any.
        history = self._frontier.site(site.name).record.history
        quiet_runs = len(list(takewhile(lambda run: not run["stories"], reversed(history))))
        is_searching = not survey.has_fresh and (is_due or (quiet_runs + 1).bit_count() == 1)
        return is_searching or (is_due and survey.looks < MOST_LOOKS)

    def _targets(
        self,
        site: Site,
        links: list[Link],
        *,
        is_start_page: bool = False,
        response: Response | None = None,
    ) -> list[Target]:
        """Add the stories among *links*. Other pages are followed only while stories are new."""
        run = self._frontier.site(site.name)
        stories, pages = [], []
        has_stories = has_new = False
        with self._frontier.store.batch():
            for link in links:
                # Where lists hold the stories, other links lead to sections and fixed pages.
                is_story = link.is_teaser or link.is_numbered or not run.has_lists
                if not (is_story and link.may_be_story):
                    pages.append(link.url)
                    continue
                record = self.intake.add_link(site, link, self._scope.filter_by_url(link.url))
                if record.state == State.SKIPPED and record.reason == Reason.LISTING:
                    pages.append(link.url)
                    continue
                has_stories |= not link.is_in_menu
                has_new |= record.listed >= self._frontier.started and not link.is_in_sidebar
                if record.is_due and self._has_room(site):
                    self.intake.claim(site, record, "max_links")
                    self._followed.add(_key(record.url))
                    stories.append(Target(record.url, record))
        if stories:
            run.discovered_by.add(SECTION if response else "home page")
            if response and STORY_KEY not in response.meta and not names_a_listing(response.url):
                self._frontier.store.put_list(
                    ListRecord(response.url, site.name, SECTION, read=time(), gave_stories=time())
                )
        if is_start_page or has_new or not has_stories or not site.is_listed:
            return [*stories, *self._pages(site, pages)]
        return stories

    def _pages(self, site: Site, urls: list[str]) -> Iterator[Target]:
        for url in urls:
            if _key(url) not in self._followed and self._scope.wants(url):
                # A story whose URL looks like a section's is known once it has been delivered.
                is_delivered = self._frontier.story(url, site.name).state == State.DELIVERED
                if not is_delivered and self._has_room(site):
                    self._followed.add(_key(url))
                    self.intake.count_request(site, "max_links")
                    yield Target(url)

    def _has_room(self, site: Site) -> bool:
        if self.intake.room(site, "max_links") == 0:
            self.cut_short(site, "max_links")
            return False
        return True


def _key(url: str) -> int:
    return hash(Address.exact(url))
