"""Read the links of a site's start pages and sections, for the stories that its lists lack."""

import logging
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.events import Listed
from scrapy_newsbody.daily.failures import describe
from scrapy_newsbody.daily.links import PageLink, links_of
from scrapy_newsbody.daily.lists import Entry, StoryList
from scrapy_newsbody.daily.redirects import first_url
from scrapy_newsbody.daily.spider import revisits
from scrapy_newsbody.daily.spider.intake import Intake, Mention
from scrapy_newsbody.daily.spider.requester import Requester
from scrapy_newsbody.daily.store.records import ListKind
from scrapy_newsbody.daily.story import Reason, State
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.domains import is_within
from scrapy_newsbody.urls import has_id_or_long_slug, host_of, is_listing_url, names_a_listing

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.reader import ListReader

logger = logging.getLogger("scrapy_newsbody")

LEAST_SHOWN_SHARE = 0.75


class Sections:
    """Requests the stories that a page links to, and its other pages when they are due."""

    def __init__(self, visit: Visit, requester: Requester, intake: Intake) -> None:
        self._visit, self._scope, self._requester = visit, visit.scope, requester
        self._intake = intake
        self._depth_limit = requester.run.service.crawler.settings.getint("DEPTH_LIMIT")
        self._hosts = {host_of(visit.scope.site.url).removeprefix("www.")}
        self._start_pages: list[tuple[str, list[PageLink], set[str]]] = []
        """For each start page: its row's URL, its links, and the URLs of its teasers."""
        self._has_lists = self._has_gap = False

    async def read_start_page(self, response: HtmlResponse, start: str) -> bool:
        """Take a start page's teasers, and keep its other links. Return False if it has none."""
        visit, links = self._visit, links_of(response)
        self._hosts.add(host_of(response.url).removeprefix("www."))
        visit.requested |= {address_of(start), address_of(response.url)}
        teasers = [link for link in self._own(links, start) if link.is_teaser]
        self._start_pages.append((start, links, {link.url for link in teasers}))
        # A backfill has no use for today's front page.
        if not self._scope.period.is_after(clock.iso(clock.now() - 2 * clock.DAY)):
            new, known = await self._add_stories(teasers, start, start)
            self._has_gap |= bool(new and not known and visit.record.last_story)
            visit.discovered_by |= {"home page"} if teasers else set()
        visit.note_list(start, kind=ListKind.SECTION, read_in_full=clock.now())
        if not is_listing_url(start) and (has_id_or_long_slug(start) or not teasers):
            visit.requested.discard(address_of(start))  # The row may name one story.
            await self._add_stories([PageLink(start, None, False, False)], start, start)
        return bool(teasers)

    def is_feed_of_section(self, story_list: StoryList) -> bool:
        """Return True if a feed's latest stories are those that the listed section shows."""
        shown = {address_of(url) for _, _, teasers in self._start_pages for url in teasers}
        if self._scope.is_whole_site or story_list.kind != "feed" or not shown:
            return False
        latest = [address_of(entry.url) for entry in story_list.stories[: len(shown)]]
        return len(shown.intersection(latest)) >= LEAST_SHOWN_SHARE * len(latest) > 0

    async def follow_start_pages(self, lists: "ListReader") -> None:
        """Once the lists are read, request the start pages' other links as far as they are due."""
        visit, scope = self._visit, self._scope
        self._has_lists = lists.has_lists
        self._hosts |= {host.removeprefix("www.") for host in lists.hosts}
        has_gap = lists.has_gap or (self._has_gap and not lists.has_lists)
        if lists.has_lists and scope.period.until:
            return
        for start, links, taken in self._start_pages:
            own = self._own(links, start)
            others = [link for link in own if link.url not in taken]
            await self._add_stories([link for link in others if self._is_story(link)], start, start)
            await self._add_elsewhere(links, own, start)
            active = (one for one in visit.lists.values() if revisits.is_active(one))
            pages = [
                one.url
                for one in active
                if one.kind == ListKind.SECTION and scope.is_on_site(one.url)
            ]
            pages += [link.url for link in own]
            await self._request_pages(pages, start, 1, even_if_not_due=has_gap)
            visit.shown += [address_of(link.url) for link in own if link.is_teaser]

    async def read(self, response: HtmlResponse) -> None:
        """Read a section, or any page of a site that was given as ``url``."""
        assert response.request
        visit, meta, url = self._visit, response.meta, first_url(response.request)
        start, depth = meta.get(keys.START), meta.get("depth", 0)
        is_last = 0 < self._depth_limit <= depth
        visit.requested.add(address_of(url))
        if is_last and not self._scope.site.is_listed:
            return
        links = self._own(links_of(response), url)
        new, known = await self._add_stories(list(filter(self._is_story, links)), url, start)
        await self._intake.request(with_backlog=False, depth=depth + 1)
        was_read = url in visit.lists and bool(visit.lists[url].read_in_full)
        # Tags and later pages show other pages' stories, and are no sections of their own.
        is_section = depth <= 1 or not (names_a_listing(url) or _is_later_page(url))
        is_fresh = bool(new) and was_read and is_section
        visit.discovered_by |= {ListKind.SECTION} if new else set()
        pages = [link.url for link in links]
        if not self._scope.site.is_listed:
            await self._request_pages(pages, start, depth + 1)
            return
        visit.note_list(url, gave_stories=is_fresh, kind=ListKind.SECTION, read_in_full=clock.now())
        if new and not known and (was_read or meta.get(keys.GAP)):
            later_pages = list(filter(_is_later_page, pages))
            await self._request_pages(later_pages, start, depth + 1, even_if_not_due=True)
        if not is_last and (new or not known):
            pages = list(filter(_is_later_page, pages)) if self._has_lists else pages
            await self._request_pages(pages, start, depth + 1)

    def note_failure(self, request: Request, reason: str) -> None:
        url = first_url(request)
        logger.info("Could not follow the link %s: %s", url, describe(reason))
        self._requester.run.service.count(Stat.LINKS_FAILED)
        if reason not in (Reason.LIMIT, Reason.RATE_LIMITED):
            record = self._visit.note_list(url)
            if record.gave_stories and record.misses == 1:
                sentence = f"A section could not be read ({describe(reason)})"
                self._visit.add_problem(Problem.LIST_BROKEN, sentence, url)

    def _own(self, links: list[PageLink], page: str) -> list[PageLink]:
        """Return the links that keep to the site, and to its sections if it has any."""
        scope = self._scope
        links = [link for link in links if scope.is_on_site(link.url)]
        # A blog's neighbours on a platform are subdomains of the same domain. They count only if
        # the site's lists name them, or if the page has no stories of its own.
        near = [link for link in links if is_within(link.url, self._hosts | scope.given_domains)]
        if scope.site.is_listed and links_to_stories(near):
            links = near
        inside = [link for link in links if scope.is_in_section(link.url)]
        if scope.is_whole_site or links_to_stories(inside) or not scope.is_in_section(page):
            return inside
        # The stories' URLs do not name their section, so its pages tell which are its own.
        return inside + [link for link in links if link.is_teaser and not link.is_in_sidebar]

    def _is_story(self, link: PageLink) -> bool:
        """Where lists hold the stories, a plain link leads to a section or a fixed page."""
        is_numbered = any(map(str.isdigit, link.url.split("/", 3)[-1]))
        return link.is_teaser or (link.may_be_story and (is_numbered or not self._has_lists))

    async def _add_stories(
        self, links: list[PageLink], page: str, start: str | None
    ) -> tuple[int, int]:
        """Add a page's stories, and count the new and the known ones outside its sidebars."""
        scope, visit = self._scope, self._visit
        mentions = [
            Mention(
                Listed(Entry(link.url, title=link.headline), seems_new=link.is_teaser),
                scope.section_of(link.url) or start,
            )
            for link in links
        ]
        before = await self._intake.add(
            mentions, revisits.listed_since(visit.lists.get(page), visit)
        )
        rows = [row for row, link in zip(before, links, strict=True) if not link.is_in_sidebar]
        return rows.count(None), sum(row.reason != Reason.LISTING for row in rows if row)

    async def _add_elsewhere(self, links: list[PageLink], own: list[PageLink], start: str) -> None:
        """Count the teasers of a start page that lead to other sites."""
        hosts = {host_of(link.url) for link in own}
        away = (link for link in links if link.is_teaser and link.headline)
        mentions = [
            Mention(Listed(Entry(link.url, title=link.headline)), start, Reason.OFF_SITE)
            for link in away
            if host_of(link.url) not in hosts and not is_within(link.url, self._hosts)
        ]
        await self._intake.add(mentions, clock.now())

    async def _request_pages(
        self, urls: list[str], start: str | None, depth: int, *, even_if_not_due: bool = False
    ) -> None:
        """Request those of the *urls* that are no stories, and are due."""
        visit, is_listed = self._visit, self._scope.site.is_listed
        await self._intake.request(with_backlog=False, depth=depth)
        if is_listed and not even_if_not_due:
            records = ((url, visit.lists.get(url)) for url in urls)
            urls = [
                url
                for url, record in records
                if revisits.is_due(record, clock.DAILY) or revisits.is_newly_found(record, visit)
            ]
        await visit.load(urls)
        for url in urls:
            row = visit.rows.get(address := address_of(url))
            is_story = row and row.reason != Reason.LISTING and not is_listing_url(url)
            is_section = url in visit.lists and visit.lists[url].kind == ListKind.SECTION
            if address in visit.requested or (row and row.state == State.PENDING):
                continue
            if (
                is_story or (row and row.title and row.reason != Reason.LISTING)
            ) and not is_section:
                continue
            if self._scope.wants(url) and visit.has_room("max_links", visit.counts["links"]):
                visit.counts["links"] += 1
                self._requester.request_page(
                    visit, url, start, depth=depth, **{keys.GAP: even_if_not_due and depth > 1}
                )


def links_to_stories(links: list[PageLink]) -> bool:
    return any(link.is_teaser and not link.is_in_sidebar for link in links)


def _is_later_page(url: str) -> bool:
    """Return True for a URL such as ``/world/page/2``, ``/world/index_2.html`` or ``/?p=2``."""
    ending = url.rstrip("/").removesuffix(".html").removesuffix(".shtml").removesuffix(".htm")
    number = ending[len(ending.rstrip("0123456789")) :]
    return 0 < len(number) <= 3
