"""Decide which of the start pages and lists that could not be read are a problem of the site."""

import logging

from scrapy.http import Response

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.failures import describe, problems_of
from scrapy_newsbody.daily.spider import revisits
from scrapy_newsbody.daily.spider.targets import Rank, Target
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.extractor import extract
from scrapy_newsbody.plugin.sites.problems import Problem

logger = logging.getLogger("scrapy_newsbody")


class UnreadLists:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._failures: list[tuple[str, str]] = []
        """The reason and the URL of each."""
        self.empty_page: Response | None = None
        """A start page that shows no story."""

    def note(self, target: Target, reason: str, url: str | None = None) -> None:
        """Note a start page or a list that could not be read. It may have led to another *url*."""
        visit, earlier = self._visit, self._visit.lists.get(target.url)
        # A feed's later page is missing whenever the feed has come to its end.
        if reason == Reason.LIMIT or target.rank == Rank.LATER_PAGE:
            return
        visit.note_list(target.url)
        if target.rank == Rank.GUESS:
            return
        self._failures.append((reason, url := url or target.url))
        if target.rank == Rank.REMEMBERED:  # Another list may have taken its place.
            return
        logger.warning("Could not read %s: %s", url, describe(reason))
        # Many sites name a list that has been dead for years.
        worked_lately = earlier and clock.age(earlier.read_in_full) < revisits.WEEKLY
        is_users = target.is_own and target.rank < Rank.UNLIKELY and not target.is_home
        was_useful = worked_lately and (target.is_root or revisits.is_active(earlier))
        if is_users or reason == Reason.TOO_LARGE or (was_useful and not target.is_home):
            visit.add_problem(Problem.LIST_BROKEN, _unread(reason), url)

    def conclude(self, *, has_lists: bool) -> None:
        """Name the cause if the visit has found no list."""
        visit, had_stories = self._visit, bool(self._visit.record.last_story)
        if self._failures and not visit.has_answered:
            reason, url = self._failures[0]
            visit.problems.pop(Problem.LIST_BROKEN, None)
            # A temporary redirect to another domain may be a move, or a consent service.
            consent = [Problem.WALLED] if reason == Reason.OFF_SITE and had_stories else []
            for problem in *problems_of(reason), *consent:
                visit.add_problem(problem, f"Nothing could be read ({describe(reason)})", url)
        elif not has_lists and visit.is_surveyed:
            lost = [one for one in self._failures if revisits.is_active(visit.lists.get(one[1]))]
            is_replaced = any(reason == Reason.NOT_A_LIST for reason, _ in lost)
            page = self.empty_page
            if page and (is_replaced or extract(page).drop_reason == "notice"):
                sentence = f"It shows no stories and no lists ({describe(Reason.INTERSTITIAL)})"
                visit.add_problem(Problem.WALLED, sentence, page.url)
            elif lost:
                visit.add_problem(Problem.LIST_BROKEN, _unread(lost[0][0]), lost[0][1])


def _unread(reason: str) -> str:
    return f"A list could not be read ({describe(reason)})"
