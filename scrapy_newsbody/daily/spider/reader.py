"""Take in one list of a site: its stories, its further sitemaps, and what to remember of it."""

import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from time import time

from scrapy.http import Response

from scrapy_newsbody.daily.frontier import Frontier
from scrapy_newsbody.daily.lists import Entry, StoryList, timestamp
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.intake import Intake
from scrapy_newsbody.daily.spider.survey import (
    Lead,
    Rank,
    Survey,
    is_recent,
    is_stored,
    news_period,
    rank_sitemaps,
)
from scrapy_newsbody.daily.store.records import DAY, ListRecord, Reason
from scrapy_newsbody.page.source import header_text
from scrapy_newsbody.selection import Period
from scrapy_newsbody.sitefile.sites import Site
from scrapy_newsbody.urls import has_id_or_long_slug, host_of

SHORT_LIST = 500
"""Every entry of a list up to this length is stored. A longer one is mostly an archive."""
STORED_DAYS = 30
"""Of a longer list, the entries of so many days are stored for when ``since`` is widened."""
TRUSTED_VALIDATOR = 1.5 * DAY
"""Some servers answer 304 to a changed list, so it is read in full again after this time."""
FEWEST_RESTAMPED = 10


class ListReader:
    """Reads lists into the frontier, and remembers each list for the next run."""

    def __init__(self, frontier: Frontier, scope: Scope, intake: Intake) -> None:
        self._frontier = frontier
        self._scope = scope
        self._intake = intake
        self._known: dict[str, dict[str, ListRecord]] = {}

    def known(self, site: Site) -> dict[str, ListRecord]:
        """Return the site's lists as earlier runs left them."""
        if site.name not in self._known:
            self._known[site.name] = self._frontier.store.lists(site.name)
        return self._known[site.name]

    def release(self, site: Site) -> None:
        self._known.pop(site.name, None)

    def conditional_headers(self, site: Site, url: str) -> dict[str, str]:
        """Return the list's validators, unless a 304 could hide stories that are not stored."""
        record = self.known(site).get(url)
        if not record or not is_stored(record, self._scope.period or news_period()):
            return {}
        history = self._frontier.site(site.name).record.history
        was_stuck = bool(history) and "list_stopped" in history[-1]["problems"]
        if was_stuck or time() - record.read_in_full > TRUSTED_VALIDATOR:
            return {}
        headers = {"If-None-Match": record.etag, "If-Modified-Since": record.last_modified}
        return {name: value for name, value in headers.items() if value}

    def note_unread(self, site: Site, lead: Lead) -> None:
        """Remember that a list was asked for in vain, so that a guess is not made on every run."""
        record = self.known(site).get(lead.url) or ListRecord(lead.url, site.name, "")
        self._frontier.store.put_list(replace(record, read=time()))

    def take_unchanged(self, site: Site, survey: Survey, lead: Lead) -> None:
        """Handle a 304. The list's stories are in the store, but its sitemaps may have changed."""
        if record := self.known(site).get(lead.url):
            sitemaps = [Entry(*entry) for entry in json.loads(record.children or "[]")]
            self._finish(site, survey, lead, replace(record, read=time()), sitemaps)

    def take(
        self, site: Site, survey: Survey, lead: Lead, response: Response, story_list: StoryList
    ) -> None:
        """Add a list's stories to the frontier, and its sitemaps to the survey."""
        earlier = self.known(site).get(lead.url)
        record = ListRecord(lead.url, site.name, story_list.kind, lead.is_root, time(), time())
        record.gave_stories = earlier.gave_stories if earlier else 0
        record.newest = max(
            filter(None, (entry.date for entry in story_list.stories)), default=None
        )
        if story_list.sitemaps:
            record.children = json.dumps(story_list.sitemaps)
        if not story_list.fault:
            record.etag = header_text(response.headers, "ETag") or None
            record.last_modified = header_text(response.headers, "Last-Modified") or None
        entries, record.floor = self._worth_storing(site, survey, lead, story_list)

        was_read = bool(earlier and earlier.read_in_full)
        is_late = was_read and record.floor is None and is_stored(earlier, Period())
        new = self._add_entries(site, survey, lead, entries, is_late=is_late)
        wanted = [entry for entry in new if not self._scope.period.is_before(entry.date) or is_late]
        # An undated sitemap may hold only the site's fixed pages.
        holds_stories = story_list.kind != "sitemap"
        survey.has_new |= any(holds_stories or e.date or has_id_or_long_slug(e.url) for e in wanted)
        recent = news_period()
        if any(was_read or (entry.date and not recent.is_before(entry.date)) for entry in wanted):
            survey.has_fresh = survey.has_new = True
            record.gave_stories = time()
        self._finish(site, survey, lead, record, story_list.sitemaps)

    def _finish(
        self, site: Site, survey: Survey, lead: Lead, record: ListRecord, sitemaps: list[Entry]
    ) -> None:
        """Note that the list was read, and queue those of its *sitemaps* that may have news."""
        survey.has_answered = survey.has_lists = True
        run = self._frontier.site(site.name)
        run.discovered_by.add(record.kind)
        if record.newest and record.kind != "sitemap":
            run.newest_listed = max(run.newest_listed, timestamp(record.newest))
        self._frontier.store.put_list(record)
        period = self._scope.period
        is_live = bool(record.newest) and not news_period().is_before(record.newest)
        if record.kind == "news sitemap" and is_live and (not period or is_recent(period)):
            survey.is_covered = True
        if not sitemaps:
            return
        earlier = self.known(site).get(lead.url)
        earlier_urls = None
        if earlier and earlier.children:
            earlier_urls = {entry[0] for entry in json.loads(earlier.children)}
        ranked = rank_sitemaps(sitemaps, earlier_urls, self.known(site), self._period(survey, lead))
        survey.add(Lead(url, rank, is_root=False, is_own=lead.is_own) for url, rank in ranked)

    def _period(self, survey: Survey, lead: Lead) -> Period:
        """Without ``since``, the archive is not wanted of a site that has a live news sitemap."""
        is_archive = _is_archive(survey, lead)
        return news_period() if is_archive and not self._scope.period else self._scope.period

    def _worth_storing(
        self, site: Site, survey: Survey, lead: Lead, story_list: StoryList
    ) -> tuple[list[Entry], str | None]:
        """Return the entries to store, and the date before which others are only counted."""
        entries, period = story_list.stories, self._period(survey, lead)
        is_long = len(entries) > SHORT_LIST
        if period.since and period is self._scope.period:
            oldest = datetime.now(UTC) - timedelta(days=STORED_DAYS)
            is_wider = not period.is_before(oldest.isoformat())
            period = Period((period.since if is_wider else oldest) if is_long else None)
        kept = [entry for entry in entries if not period.is_before(entry.date)]
        if is_long and _is_archive(survey, lead):
            # Each undated page would have to be fetched, only to learn that it is old.
            dated = [entry for entry in kept if entry.date]
            kept, period = dated, news_period() if len(dated) < len(kept) else period
        self._frontier.site(site.name).old_entries += len(entries) - len(kept)
        if len(kept) == len(entries) or not period.since:
            return kept, None
        return kept, (period.since - timedelta(seconds=1)).isoformat()

    def _add_entries(
        self, site: Site, survey: Survey, lead: Lead, entries: list[Entry], *, is_late: bool
    ) -> list[Entry]:
        """Add the entries to the frontier, and return the wanted ones that no list had before."""
        reasons = [self._scope.filter_by_url(entry.url) for entry in entries]
        service = _service_of(entries) if Reason.OFF_SITE in reasons else None
        is_restamped = _is_restamped(entries)
        new = []
        with self._frontier.store.batch():
            for entry, reason in zip(entries, reasons, strict=True):
                if reason is Reason.OFF_SITE:
                    survey.elsewhere = entry.url
                    reason = None if host_of(entry.url) == service else reason
                elif not reason and not lead.is_own and not site.is_in_section(entry.url):
                    reason = Reason.OUTSIDE_SECTION
                is_new = self._intake.add_entry(
                    site, entry, reason, is_late=is_late, is_restamped=is_restamped
                )
                if is_new and not reason:
                    new.append(entry)
        return new


def _is_archive(survey: Survey, lead: Lead) -> bool:
    """Return True for a general list of a site whose news sitemap already has its news."""
    return survey.is_covered and lead.rank >= Rank.GENERAL and not lead.is_own


def _service_of(entries: list[Entry]) -> str | None:
    """Return the host of most of the links. A feed service's links redirect to the site."""
    [(host, links)] = Counter(host_of(entry.url) for entry in entries).most_common(1)
    return host if 2 * links > len(entries) else None


def _is_restamped(entries: list[Entry]) -> bool:
    """Return True if a list gives the time of the request as the ``lastmod`` of every entry."""
    times = [entry.changed or 0 for entry in entries if entry.modified]
    is_now = len(times) >= FEWEST_RESTAMPED and time() - min(times) < DAY
    return is_now and max(times) - min(times) < 60
