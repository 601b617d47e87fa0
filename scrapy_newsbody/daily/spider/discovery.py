"""Find a site's lists, and read them one by one: its start pages, its feeds and its sitemaps."""

import json
import logging
from typing import Any
from urllib.parse import urljoin

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import clock, keys, redirects
from scrapy_newsbody.daily.browser.middleware import Browser
from scrapy_newsbody.daily.failures import Refused
from scrapy_newsbody.daily.links import feeds_of
from scrapy_newsbody.daily.lists import Entry, StoryList, read_list
from scrapy_newsbody.daily.middlewares.robots import Robots
from scrapy_newsbody.daily.spider import revisits
from scrapy_newsbody.daily.spider.intake import Intake
from scrapy_newsbody.daily.spider.reader import ListReader
from scrapy_newsbody.daily.spider.requester import Requester
from scrapy_newsbody.daily.spider.sections import Sections
from scrapy_newsbody.daily.spider.sitemaps import choose_sitemaps
from scrapy_newsbody.daily.spider.targets import Rank, Target, rank_of
from scrapy_newsbody.daily.spider.unread import UnreadLists
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.sitefile.domains import domain_of
from scrapy_newsbody.urls import Address

logger = logging.getLogger("scrapy_newsbody")

USUAL_LISTS = ("/sitemap.xml", "/feed", "/rss.xml")
MOST_UNLIKELY_SITEMAPS = 100
"""A visit reads no more than this many unlikely sitemaps in a row that have no news."""
MOST_UNLIKELY_BESIDE_NEWS_SITEMAP = 10


class Discovery:
    """Decides what to read next on one site, and notes the problems that it meets."""

    def __init__(self, visit: Visit, requester: Requester) -> None:
        self._visit, self._scope, self._requester = visit, visit.scope, requester
        self.intake = Intake(visit, requester)
        self._reader = ListReader(visit, self.intake)
        self.sections = Sections(visit, requester, self.intake)
        self._queue: list[Target] = []
        self._seen: set[str] = set()
        self._last_urls: list[str] = []
        self._unlikely_in_a_row = 0
        self._unread = UnreadLists(visit)
        self._shells: list[Target] = []

    async def read_site(self) -> None:
        """Read the site's start pages and lists, and then request its sections and its backlog."""
        visit, scope = self._visit, self._scope
        self._add([Target(url, Rank.START, url, is_own=True) for url in scope.starts])
        # The user may have narrowed the site to one list, or to a section.
        if scope.is_whole_site and not scope.period.until:
            lists = (one for one in visit.lists.values() if one.is_list)
            urls = [
                one.url for one in lists if revisits.is_active(one) and scope.is_on_site(one.url)
            ]
            self._add([Target(url, Rank.REMEMBERED, scope.site.url) for url in urls])
        await self._read_queue()

    async def read_answer(self, response: Response) -> bool:
        """Go on from the answer to a scheduled start request. Return True if it is a page."""
        assert response.request
        url = redirects.first_url(response.request)
        await self._take(Target(url, Rank.START, self._scope.site.url, is_own=True), response)
        is_page = self._visit.has_answered and url not in self._visit.read_lists
        await self._read_queue()
        return is_page

    async def fail_start(self, url: str, reason: str) -> None:
        self._unread.note(Target(url, Rank.START, self._scope.site.url, is_own=True), reason)
        await self._read_queue()

    async def _read_queue(self) -> None:
        visit = self._visit
        while target := self._next() or self._next_shell():
            try:
                await self._take(target, await self._download(target))
            except Refused as refusal:
                self._unread.note(target, refusal.reason, refusal.url)
                if target.is_home and refusal.reason != Reason.LIMIT:
                    await self._add_sitemaps_of(refusal.url, target.start)
            # The teasers of a home page wait for the lists, which know their titles and dates.
            if self._reader.has_lists:
                await self.intake.request(with_backlog=False)
        visit.is_surveyed = not visit.is_out_of_time
        self._unread.conclude(has_lists=self._reader.has_lists)
        await self.sections.follow_start_pages(self._reader)
        await self.intake.request(with_backlog=True)

    def _add(self, targets: list[Target]) -> None:
        self._queue = sorted([*self._queue, *targets], key=lambda target: target.rank)

    def _next(self) -> Target | None:
        visit = self._visit
        while self._queue and not visit.is_out_of_time:
            target = self._queue.pop(0)
            if target.url in self._seen or not self._is_needed(target):
                continue
            lists = len(self._seen) - len(self._scope.starts)
            if target.rank != Rank.START and not (
                visit.has_room("max_lists", lists) and visit.has_time()
            ):
                return None
            if target.is_root or visit.has_room("max_stories", visit.counts["stories"]):
                self._seen.add(target.url)
                self._unlikely_in_a_row += target.rank == Rank.UNLIKELY
                return target
        return None

    def _next_shell(self) -> Target | None:
        """Return a start page that needs the browser, unless the site's lists have its stories."""
        lists = (one for one in self._visit.read_lists.values() if one.is_list)
        if not self._shells or self._reader.has_new or any(map(revisits.is_active, lists)):
            return None
        self._visit.record.start_rendered = clock.now()
        return self._shells.pop()

    def _is_needed(self, target: Target) -> bool:
        visit, reader, record = self._visit, self._reader, self._visit.lists.get(target.url)
        if target.rank == Rank.LATER_PAGE:  # A feed that turned out to have no pages may get them.
            return bool(record and record.kind) or revisits.is_due(record, revisits.WEEKLY)
        if target.rank < Rank.UNLIKELY:
            return True
        if target.rank == Rank.GUESS:
            is_served = reader.has_lists and (reader.has_new or self._scope.period.until)
            interval = clock.DAILY if record and record.kind else revisits.WEEKLY
            return not is_served and not reader.is_covered and revisits.is_due(record, interval)
        most = MOST_UNLIKELY_BESIDE_NEWS_SITEMAP if reader.is_covered else MOST_UNLIKELY_SITEMAPS
        if self._unlikely_in_a_row >= most:
            return False
        if reader.has_fresh or reader.is_covered:
            return revisits.is_due(record, revisits.WEEKLY)
        # The news may have moved to another sitemap.
        is_silent = clock.age(visit.record.last_story) > clock.DAILY
        interval = clock.DAILY if is_silent else revisits.WEEKLY
        return revisits.is_due(record, interval) or revisits.is_newly_found(record, visit)

    async def _download(self, target: Target) -> Response:
        """Download a target. One that was typed without a scheme is tried with both."""
        visit, start = self._visit, self._scope.starts.get(target.url)
        meta: dict[str, Any] = {keys.VALIDATORS: self._reader.validators(target.url)}
        if target.rank == Rank.START:
            was_shell = clock.age(visit.record.start_rendered) < clock.DAILY
            meta[keys.RENDER] = target.is_shell or was_shell
        if target.rank == Rank.GUESS:
            meta["dont_retry"] = True
        is_guessed = bool(start and start.is_scheme_guessed)
        try:
            probe = meta | {keys.PROBE: is_guessed}
            return await self._requester.download(visit, target.url, target.start, **probe)
        except Refused as refusal:
            if not is_guessed or refusal.reason != Reason.NO_CONNECTION:
                raise
        url = target.url.replace("https:", "http:", 1)
        return await self._requester.download(visit, url, target.start, **meta)

    async def _take(self, target: Target, response: Response) -> None:
        try:
            await self._read(target, response)
        except StoreError:
            raise
        except Exception:  # The site's other lists and its pending stories must not be lost.
            logger.exception("Error while reading %s", response.url)
            self._unread.note(target, Reason.SPIDER_ERROR)

    async def _read(self, target: Target, response: Response) -> None:
        visit, reader = self._visit, self._reader
        story_list = read_list(response, clock.now())
        earlier = visit.lists.get(target.url)
        was_list = earlier and earlier.is_list and not target.is_home
        if target.rank == Rank.START:
            self._note_redirect(target, response, is_list=story_list is not None)
        if response.status == 304 and earlier:
            self._add_children(target, reader.take_unchanged(target.url))
        elif story_list:
            await self._read_list(target, response, story_list)
        elif target.rank != Rank.START or was_list or not isinstance(response, HtmlResponse):
            self._unread.note(target, Reason.NOT_A_LIST)
            return
        elif not self._scope.is_on_site(response.url):
            self._unread.note(target, Reason.OFF_SITE, response.url)
            return
        else:
            await self._read_start_page(target, response)
        visit.has_answered = True

    async def _read_list(self, target: Target, response: Response, story_list: StoryList) -> None:
        urls = [entry.url for entry in story_list.stories]
        if target.rank == Rank.LATER_PAGE and urls == self._last_urls:
            self._visit.note_list(target.url)  # The server has ignored the page's number.
            return
        self._last_urls = urls
        is_own = target.is_own or self.sections.is_feed_of_section(story_list)
        record, has_gap = await self._reader.take(
            target.url, response, story_list, target.start, is_own=is_own, is_root=target.is_root
        )
        self._add_children(target, record)
        if has_gap and story_list.next_page:
            self._add([Target(story_list.next_page, Rank.LATER_PAGE, target.start, is_own, False)])
        if record.gave_stories >= self._visit.started:
            self._unlikely_in_a_row = 0

    def _note_redirect(self, target: Target, response: Response, *, is_list: bool) -> None:
        """Follow a start page that has moved. That holds for this visit, and keeps the section."""
        assert response.request
        scope, request = self._scope, response.request
        if not redirects.is_redirected(request):
            return
        final = Address.of(response.url)
        keeps_path = final.path == Address.of(target.url).path
        if not scope.is_on_site(response.url):
            is_move = redirects.is_permanent(request) and (keeps_path or not is_list)
            if not is_move or not scope.may_leave_domain:
                return
            scope.domains.add(domain := domain_of(response.url))
            if not is_list:
                self._visit.add_problem(Problem.MOVED, f"It has moved to {domain}", response.url)
            if final.path:  # It may now be one part of a larger site.
                scope.sections[target.start] = [final]
        elif final.path and not keeps_path and target.start in scope.sections:
            scope.sections[target.start].append(final)

    async def _read_start_page(self, target: Target, response: HtmlResponse) -> None:
        assert response.request
        scope = self._scope
        if not scope.site.is_listed:
            await self.sections.read(response)
            return
        is_own = {
            url: not scope.is_whole_site and scope.is_in_section(url) for url in feeds_of(response)
        }
        self._add([Target(url, Rank.NEWS, target.start, own) for url, own in is_own.items()])
        guesses = (urljoin(response.url, path) for path in USUAL_LISTS)
        self._add([Target(url, Rank.GUESS, target.start) for url in guesses])
        for url in dict.fromkeys([redirects.first_url(response.request), response.url]):
            await self._add_sitemaps_of(url, target.start)
        if not await self.sections.read_start_page(response, target.start):
            self._unread.empty_page = response
            browser = self._requester.run.service.crawler.get_downloader_middleware(Browser)
            is_plain = not response.meta.get(keys.RENDER)
            if browser and is_plain and await browser.is_needed(response.request, response):
                self._shells.append(target._replace(is_shell=True))

    async def _add_sitemaps_of(self, page: str, start: str) -> None:
        """Queue the sitemaps that the robots.txt of a page's host names."""
        if robots := self._requester.run.service.crawler.get_downloader_middleware(Robots):
            urls = (await robots.file_of(page, self._visit)).sitemaps
            self._add([Target(url, rank_of(url), start) for url in urls])

    def _add_children(self, target: Target, record: ListRecord) -> None:
        """Queue those sitemaps of an index that may have news."""
        if not record.content:
            return
        earlier = self._visit.lists.get(target.url)
        dates = None
        if earlier and earlier.content:
            dates = {entry.url: entry.date for entry in _entries(earlier.content)}
        period = self._reader.period(earlier, is_own=target.is_own)
        chosen = choose_sitemaps(
            _entries(record.content),
            dates,
            self._visit.lists,
            period,
            wants_archive=self._reader.wants_archive(is_own=target.is_own),
        )
        ranks = ((url, rank_of(url) if is_needed else Rank.UNLIKELY) for url, is_needed in chosen)
        self._add([Target(url, rank, target.start, target.is_own, False) for url, rank in ranks])


def _entries(content: str) -> list[Entry]:
    return [Entry(*entry) for entry in json.loads(content)]
