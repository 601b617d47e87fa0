"""Take in one feed or sitemap: its stories, and what to remember of it."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

from scrapy.http import Response

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.events import Listed
from scrapy_newsbody.daily.lists import Entry, StoryList
from scrapy_newsbody.daily.spider.intake import Intake, Mention
from scrapy_newsbody.daily.spider.revisits import listed_since
from scrapy_newsbody.daily.spider.sitemaps import is_stored
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.story import Reason, State, digest_of
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.page.source import header_text
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.selection import Period
from scrapy_newsbody.urls import Address, has_id_or_long_slug, host_of

# A news sitemap holds the stories of two days. The hour lets since=2d count as that.
NEWS_SPAN = timedelta(days=2, hours=1)
SHORT_LIST = 500
"""Every entry of a list up to this length is stored. A longer one is mostly an archive."""
STORED_DAYS = 30
"""Of a longer list, the entries of so many days are stored for when ``since`` is widened."""
TRUSTED_VALIDATOR = 1.5 * clock.DAY
"""Some servers answer 304 to a changed list, so it is read in full again after this time."""


class ListReader:
    """Hands the entries of a site's lists to the intake, and sums up what they held."""

    def __init__(self, visit: Visit, intake: Intake) -> None:
        self._visit, self._scope, self._intake = visit, visit.scope, intake
        self.has_lists = False
        self.has_new = False
        """Whether a list had a story that no list had before."""
        self.has_fresh = False
        """Whether such a story is known to be recent, and not just part of an archive."""
        self.is_covered = False
        """Whether a live news sitemap covers the whole period."""
        self.has_gap = False
        """Whether stories may have fallen off a feed since it was last read."""
        self.hosts: set[str] = set()
        """The hosts that the lists name stories on."""

    def period(self, record: ListRecord | None, *, is_own: bool) -> Period:
        """Without ``since``, the archive is not wanted of a site that has a live news sitemap."""
        listed = listed_since(record, self._visit)
        if self.is_covered and not is_own and not self._scope.period:
            return _news_period(listed)
        return self._scope.period.as_of(listed)

    def wants_archive(self, *, is_own: bool) -> bool:
        """Return True if the user wants stories from before those of a news sitemap."""
        period = self._scope.period
        if not period:
            return is_own or not self.is_covered
        return period.since_age is None or period.since_age > NEWS_SPAN

    def validators(self, url: str) -> tuple[str | None, dict[str, str]] | None:
        """Return a list's validators, unless a 304 could hide stories that are not stored."""
        record = self._visit.lists.get(url)
        if not record or not is_stored(
            record, self._scope.period.as_of(clock.now()) or _news_period()
        ):
            return None
        was_stuck = Problem.LIST_STOPPED in self._visit.record.last_problems
        if was_stuck or clock.age(record.read_in_full) > TRUSTED_VALIDATOR:
            return None
        headers = {"If-None-Match": record.etag, "If-Modified-Since": record.last_modified}
        return record.served_from, {name: value for name, value in headers.items() if value}

    def take_unchanged(self, url: str) -> ListRecord:
        """Handle a 304. The list's stories are in the store."""
        return self._note(self._visit.note_list(url))

    async def take(
        self,
        url: str,
        response: Response,
        story_list: StoryList,
        start: str,
        *,
        is_own: bool,
        is_root: bool,
    ) -> tuple[ListRecord, bool]:
        """Take in a list. Return its record, and whether its next page is to be read."""
        visit, earlier = self._visit, self._visit.lists.get(url)
        is_archive = self.is_covered and story_list.kind == "sitemap" and not is_own
        entries, floor = self._worth_storing(story_list.stories, earlier, is_archive=is_archive)
        was_read = bool(earlier and earlier.read_in_full)
        # An entry that the list did not have last time is new, whatever its date says.
        is_late = floor is None and is_stored(earlier, Period())
        mentions = self._mentions(url, entries, start, is_own=is_own, is_late=is_late)
        before = await self._intake.add(mentions, listed_since(earlier, visit))

        is_new = [not (row and row.is_in_list) for row in before]
        new = [
            entry
            for entry, is_first in zip(entries, is_new, strict=True)
            if is_first and visit.rows[address_of(entry.url)].state != State.FILTERED
        ]
        recent = _news_period()
        is_fresh = any(
            was_read or (entry.date and not recent.is_before(entry.date)) for entry in new
        )
        # An undated sitemap may hold only the site's fixed pages.
        holds_stories = story_list.kind != "sitemap"
        self.has_new |= is_fresh or any(
            holds_stories or entry.date or has_id_or_long_slug(entry.url) for entry in new
        )
        self.has_fresh |= is_fresh

        has_gap = False
        if story_list.kind == "feed" and entries:
            end = _oldest_end(entries)
            period = self.period(earlier, is_own=is_own)
            # On the first visit, the feed is read back to `since`.
            is_wanted = (was_read or period.since) and not period.is_before(entries[end].date)
            has_gap = is_new[end] and bool(is_wanted or not (is_root or period.since))
            self.has_gap = (self.has_gap or (has_gap and was_read)) if is_root else has_gap
        if story_list.fault:
            sentence = f"A list could not be read in full, since {story_list.fault}"
            visit.add_problem(Problem.LIST_BROKEN, sentence, url)
        headers = response.headers
        record = visit.note_list(
            url,
            gave_stories=is_fresh and (is_root or story_list.kind != "feed"),
            kind=story_list.kind,
            read_in_full=clock.now(),
            served_from=None if story_list.fault else response.url,
            etag=header_text(headers, "ETag") or None,
            last_modified=header_text(headers, "Last-Modified") or None,
            floor=floor,
            newest=max(filter(None, (entry.date for entry in story_list.stories)), default=None),
            content=json.dumps(story_list.sitemaps) if story_list.sitemaps else None,
        )
        return self._note(record), has_gap

    def _note(self, record: ListRecord) -> ListRecord:
        self.has_lists = True
        self._visit.discovered_by.add(record.kind)
        is_live = bool(record.newest) and not _news_period().is_before(record.newest)
        # After an outage of days, the news sitemap has lost stories that only the others have.
        is_recent = (
            clock.age(listed_since(self._visit.lists.get(record.url), self._visit)) < 2 * clock.DAY
        )
        wants_more = self._scope.period and self.wants_archive(is_own=False)
        if record.kind == "news sitemap" and is_live and is_recent and not wants_more:
            self.is_covered = True
        return record

    def _worth_storing(
        self, entries: list[Entry], earlier: ListRecord | None, *, is_archive: bool
    ) -> tuple[list[Entry], str | None]:
        """Return the entries to store, and the date before which the others are only counted."""
        period, is_long = self.period(earlier, is_own=not is_archive), len(entries) > SHORT_LIST
        if self._scope.period.since:
            oldest = _moment(clock.now()) - timedelta(days=STORED_DAYS)
            is_wider = not period.is_before(oldest.isoformat())
            period = Period((period.since if is_wider else oldest) if is_long else None)
        kept = [entry for entry in entries if not period.is_before(entry.date)]
        if is_long and is_archive and (dated := [entry for entry in kept if entry.date]) != kept:
            # Each undated page would have to be fetched, only to learn that it is old.
            kept, period = dated, _news_period()
        self._visit.counts["old_entries"] += len(entries) - len(kept)
        if len(kept) == len(entries) or not period.since:
            return kept, None
        return kept, (period.since - timedelta(seconds=1)).isoformat()

    def _mentions(
        self, url: str, entries: list[Entry], start: str, *, is_own: bool, is_late: bool
    ) -> list[Mention]:
        scope, feed = self._scope, Address.of(url)
        away = Counter(host_of(entry.url) for entry in entries if not scope.is_on_site(entry.url))
        # The stories of a list that the user named may be anywhere. Those of a list that the site
        # names may be behind a feed service, whose links redirect to the site.
        is_anywhere = is_own and scope.may_leave_domain and 2 * away.total() > len(entries)
        services = {host for host, count in away.items() if 2 * count > len(entries)}
        mentions = []
        for entry in entries:
            host, reason = host_of(entry.url), None
            section = None if is_own or len(scope.starts) == 1 else scope.section_of(entry.url)
            if host in away and not is_anywhere and host not in services:
                reason = Reason.OFF_SITE
            elif not is_own and not scope.is_in_section(entry.url):
                reason = Reason.OUTSIDE_SECTION
            self.hosts.add(host)
            feed_id = digest_of(f"{feed.host}{feed.path} {entry.id}") if entry.id else None
            event = Listed(entry, True, is_anywhere, is_late, feed_id)
            mentions.append(Mention(event, section or start, reason))
        return mentions


def _oldest_end(entries: list[Entry]) -> int:
    """Return the index of a feed's oldest end. An old post that is pinned to its top is not it."""
    times = [entry.changed or 0 for entry in entries[-2:]]
    return 0 if times[0] < times[-1] else -1


def _news_period(listed: float | None = None) -> Period:
    return Period(_moment(listed or clock.now()) - NEWS_SPAN)


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
