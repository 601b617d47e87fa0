"""Find a site's stories: first from its start pages, and then from its lists."""

import logging
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from itertools import takewhile
from time import time
from typing import Any
from urllib.parse import urljoin

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.failures import describe, problems_of
from scrapy_newsbody.daily.frontier import SITEMAPS_KEY, Frontier
from scrapy_newsbody.daily.links import PageLink, feeds_of
from scrapy_newsbody.daily.lists import StoryList, read_list
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.following import SECTION, Follower, Target
from scrapy_newsbody.daily.spider.intake import Intake
from scrapy_newsbody.daily.spider.limits import Limits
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
from scrapy_newsbody.daily.store.records import DAY, Reason
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.domains import domain_of
from scrapy_newsbody.sitefile.sites import Site

logger = logging.getLogger("scrapy_newsbody")

USUAL_LISTS = ("/sitemap.xml", "/feed", "/rss.xml")


class Discovery:
    """Decides what to read next on each site, and notes the problems that it meets."""

    def __init__(self, frontier: Frontier, scope: Scope, count: Callable[[Stat], None]) -> None:
        self._frontier = frontier
        self._scope = scope
        self.limits = Limits(frontier, scope, count)
        self.intake = Intake(frontier, scope, self.limits, count)
        self.lists = ListReader(frontier, scope, self.intake)
        self.follower = Follower(frontier, scope, self.intake, self.limits, count)

    def begin(self, site: Site) -> Survey:
        """Return a survey of the site's start pages, and of the lists that lately had stories."""
        self.intake.resume(site)
        survey = Survey([])
        survey.add(Lead(s.url, Rank.START, True, True, s.is_scheme_guessed) for s in site.starts)
        for start in site.starts:
            self.follower.note_followed(start.url)
        # The user may have narrowed the site to one list, or to a section.
        if site.is_listed and not site.sections and not self._scope.period.until:
            known = self.lists.known(site).values()
            fruitful = (one for one in known if one.kind != SECTION and is_fruitful(one))
            survey.add(Lead(one.url, Rank.REMEMBERED, one.is_root) for one in fruitful)
        return survey

    def read(self, site: Site, survey: Survey, lead: Lead, response: Response) -> bool:
        """Take in the answer to a lead. Return True if it is a start page."""
        if lead.rank == Rank.START:
            self._note_move(site, response)
        if response.status == 304:
            self.lists.take_unchanged(site, survey, lead)
        elif story_list := read_list(response, time()):
            self._read_list(site, survey, lead, response, story_list)
        elif lead.rank != Rank.START or not isinstance(response, HtmlResponse):
            self.note_failure(site, survey, lead, Reason.NOT_A_LIST)
        elif not self._scope.is_on_site(response.url):
            survey.elsewhere = response.url
            self.note_failure(site, survey, lead, Reason.OFF_SITE)
        else:
            survey.has_answered = True
            if site.is_listed:
                self._read_start_page(site, survey, response)
            return True
        return False

    def _note_move(self, site: Site, response: Response) -> None:
        """Follow a site whose start page has permanently moved to another domain."""
        assert response.request
        if not redirects.is_redirected(response.request):
            return
        run, domain = self._frontier.site(site.name), domain_of(response.url)
        is_new = not self._scope.is_on_site(response.url) or domain == run.record.moved_to
        if (
            is_new
            and redirects.is_permanent(response.request)
            and self._scope.may_follow_move(site)
        ):
            run.record.moved_to = domain
            self._scope.domains.add(domain)
            if isinstance(response, HtmlResponse):
                run.add_problem("moved", f"The site has moved to {domain}", response.url)

    def _read_start_page(self, site: Site, survey: Survey, response: HtmlResponse) -> None:
        """Take the lists that a home page or a section names, and the stories that it shows."""
        self.follower.note_followed(response.url)
        survey.add(
            Lead(url, Rank.NEWS, is_own=bool(site.sections) and site.is_in_section(url))
            for url in feeds_of(response)
        )
        self.add_sitemaps(survey, response.meta)
        survey.add(Lead(urljoin(response.url, path), Rank.GUESS) for path in USUAL_LISTS)
        links = self.follower.links_of(site, response)
        survey.links += map(tuple, links)
        # A backfill has no use for today's front page.
        if not self._scope.period.is_after(f"{datetime.now(UTC) - NEWS_SPAN:%F}"):
            with self._frontier.store.batch():
                for link in links:
                    if link.is_teaser:
                        self.intake.add_link(site, link)
                        self._frontier.site(site.name).discovered_by.add("home page")

    def add_sitemaps(self, survey: Survey, meta: Mapping[str, Any]) -> None:
        survey.add(Lead(url, rank_of_sitemap(url)) for url in meta.get(SITEMAPS_KEY, ()))

    def _read_list(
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
        # Many sites name a list that has been dead for years.
        worked_lately = bool(earlier and time() - earlier.read_in_full < REVISIT_DAYS * DAY)
        if worked_lately and is_fruitful(earlier):
            survey.lost_list = survey.lost_list or (str(reason), lead.url)
        if lead.rank in (Rank.REMEMBERED, Rank.GUESS):  # Another list may have taken its place.
            return
        survey.failure = survey.failure or (str(reason), lead.url)
        logger.warning("Could not read %s: %s", lead.url, describe(reason))
        is_users = lead.is_own and lead.rank < Rank.SPARE and (site.sections or not site.is_listed)
        if is_users or (worked_lately and (lead.is_root or is_fruitful(earlier))):
            self._frontier.site(site.name).add_problem("list_broken", _unread(reason), lead.url)

    def next_lead(self, site: Site, survey: Survey) -> Lead | None:
        """Drop the leads that this run does not need, and return the first of the others."""
        is_full = self.limits.room(site, "max_stories") == 0 or self.limits.is_cut_short(site)
        while survey.leads:
            lead = Lead(*survey.leads[0])
            if self._is_needed(site, survey, lead):
                if lead.rank != Rank.START and self.limits.is_out_of_time(site):
                    self.limits.cut_short(site, "max_minutes")
                elif is_full and not lead.is_root:
                    self.limits.cut_short(site, "max_stories")
                elif survey.requests >= self._scope.limits["max_lists"] + len(site.starts):
                    self.limits.cut_short(site, "max_lists")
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
        run.elsewhere = run.elsewhere or survey.elsewhere
        self._note_problems(site, survey)
        self.lists.release(site)
        if not site.is_listed or survey.has_new or (survey.has_lists and self._scope.period.until):
            return []
        return self.follower.from_start_pages(site, [PageLink(*link) for link in survey.links])

    def _note_problems(self, site: Site, survey: Survey) -> None:
        """Name the cause if the survey has found no list."""
        run = self._frontier.site(site.name)
        had_stories = any(earlier["stories"] for earlier in run.record.history)
        if survey.failure and not survey.has_answered:
            reason, url = survey.failure
            run.problems.pop("list_broken", None)
            # A temporary redirect to another domain may be a move, or a consent service.
            wall = ["walled"] if reason == Reason.OFF_SITE and had_stories else []
            for name in *problems_of(reason), *wall:
                run.add_problem(name, f"Nothing could be read ({describe(reason)})", url)
        elif site.is_listed and not survey.has_lists:
            reason, url = survey.lost_list or ("", site.url)
            has_teasers = any(PageLink(*link).is_teaser for link in survey.links)
            is_replaced = reason == Reason.NOT_A_LIST if reason else not survey.links
            if had_stories and is_replaced and not has_teasers:
                sentence = f"It shows no stories and no lists ({describe(Reason.WALL)})"
                run.add_problem("walled", sentence, site.url)
            elif reason:
                run.add_problem("list_broken", _unread(reason), url)
            elif not survey.links:
                sentence = "It has no feed, no sitemap and no links"
                run.add_problem("nothing_found", sentence, survey.elsewhere or site.url)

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


def _unread(reason: str) -> str:
    return f"A list could not be read ({describe(reason)})"
