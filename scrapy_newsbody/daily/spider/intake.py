"""Put what the lists and links name into the frontier, and take out what is to be fetched."""

from collections.abc import Callable
from datetime import timedelta
from time import time

from scrapy_newsbody.daily.frontier import Frontier
from scrapy_newsbody.daily.links import PageLink
from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.limits import Limits
from scrapy_newsbody.daily.store.records import Cause, Outcome, Reason, State, StoryRecord
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.sites import Site


class Intake:
    """Applies the user's filters before a story is fetched, and decides which stories are due."""

    def __init__(
        self, frontier: Frontier, scope: Scope, limits: Limits, count: Callable[[Stat], None]
    ) -> None:
        self._frontier = frontier
        self._store = frontier.store
        self._scope = scope
        self._limits = limits
        self._count = count
        self._resumed: set[str] = set()

    def resume(self, site: Site) -> None:
        """Take up the stories that earlier runs left pending, or that a wider filter now admits."""
        if site.name in self._resumed:
            return
        self._resumed.add(site.name)
        moved_to = self._frontier.site(site.name).record.moved_to
        if moved_to and self._scope.may_follow_move(site):
            self._scope.domains.add(moved_to)
        since = self._scope.period.since
        earliest_day = f"{since - timedelta(days=2):%F}" if since else ""
        with self._store.batch():
            for record in self._store.unsettled_stories(site.name, earliest_day):
                if record.state == State.PENDING:
                    self._retry(record)
                else:
                    self._reconsider(site, record)
            if site.name == self._scope.redo:
                for record in self._store.stories_of(site.name):
                    self._redo(site, record)

    def add_entry(
        self, site: Site, entry: Entry, reason: Reason | None, *, is_late: bool, is_restamped: bool
    ) -> bool:
        """Add an entry of a list, and return True if no list has named it before.

        *reason* is that of a filter by URL. *is_late* says that the list did not have the entry
        when it was last read, so that an old date is doubtful.
        """
        record = self._frontier.story(entry.url, site.name)
        is_unknown, is_new = self._is_unknown(record), not record.is_in_list
        has_changed = self._frontier.merge_entry(record, entry)
        if is_restamped:
            record.modified = None
        record.seems_new |= is_unknown and is_late
        self._consider(site, record, reason, is_unknown=is_unknown, has_changed=has_changed)
        # A link on an earlier run's home page may have come before the list caught up.
        return is_new and record.listed >= self._frontier.started

    def add_link(self, site: Site, link: PageLink) -> StoryRecord:
        """Add a link that may lead to a story. One that a front page shows is fetched once."""
        record = self._frontier.story(link.url, site.name)
        is_unknown = self._is_unknown(record)
        record.title = record.title or link.headline
        record.seems_new |= link.is_teaser and not record.fetched
        reason = self._scope.filter_by_url(link.url)
        self._consider(site, record, reason, is_unknown=is_unknown, has_changed=False)
        return record

    def take(self, site: Site, *, with_backlog: bool) -> list[StoryRecord]:
        """Return the stories to ask for now, up to the site's limit.

        The backlog is what earlier runs left pending. It comes last, so that the news is not kept
        waiting, and so that the lists can first give those stories their present URLs.
        """
        listed_since = 0 if with_backlog else self._frontier.started
        room = self._limits.room(site, "max_stories")
        records = self._store.due_stories(site.name, listed_since, room)
        with self._store.batch():
            for record in records:
                self._limits.count_request(site, "max_stories")
                self.claim(record)
        if with_backlog and self._store.due_stories(site.name, 0, 1):
            self._limits.cut_short(site, "max_stories")
        return records

    def claim(self, record: StoryRecord) -> None:
        """Note that this run asks for the story."""
        record.is_due = False
        self._store.put_story(record)

    def _is_unknown(self, record: StoryRecord) -> bool:
        is_untouched = record.outcome is None and not record.fetched
        return is_untouched and record.listed >= self._frontier.started

    def _consider(
        self,
        site: Site,
        record: StoryRecord,
        reason: Reason | None,
        *,
        is_unknown: bool,
        has_changed: bool,
    ) -> None:
        """Decide what this run does about a story that a list or a link has just named."""
        if (
            record.outcome not in (None, Outcome.SKIPPED)
            or record.fetched >= self._frontier.started
        ):
            self._store.put_story(record)  # This run has dealt with it.
            return
        is_first_sight = record.outcome is None
        record.site, record.outcome = site.name, Outcome.SKIPPED
        self._frontier.touch(record)
        if is_unknown:
            self._open(record, reason or self._filter_by_date(record, record.listed))
        elif record.state == State.PENDING:
            self._retry(record)
        elif has_changed and not reason and not self._filter_by_date(record, record.listed):
            record.cause = Cause.CHANGED
            self._count(Stat.STORE_CHANGED)
            self._frontier.make_pending(record)
        elif record.state == State.FILTERED and not reason and self._may_pass_now(record):
            record.listed = time()
            self._frontier.make_pending(record)
        else:
            if record.state == State.DELIVERED:
                record.reason = Reason.DELIVERED_BEFORE
                if is_first_sight:
                    self._count(Stat.STORE_SKIPPED)
            elif record.state == State.GIVEN_UP:
                record.outcome = Outcome.GIVEN_UP
            self._store.put_story(record)

    def _open(self, record: StoryRecord, reason: Reason | None) -> None:
        if reason is None:
            self._frontier.make_pending(record)
            return
        if reason is Reason.TOO_OLD:
            self._count(Stat.LISTED_OLD)
        self._frontier.settle(record, State.FILTERED, reason)

    def _retry(self, record: StoryRecord) -> None:
        record.outcome = Outcome.PENDING
        if reason := self._filter_by_url(record) or self._filter_by_date(record, record.listed):
            self._frontier.settle(record, State.FILTERED, reason)
        else:
            record.is_due = self._frontier.is_worth_trying(record)
            self._store.put_story(record)

    def _reconsider(self, site: Site, record: StoryRecord) -> None:
        """Make a filtered story pending if this run's filters may admit it."""
        if record.reason == Reason.OUTSIDE_SECTION and not site.is_in_section(record.url):
            return
        if self._filter_by_url(record):
            return
        if self._may_pass_now(record):
            if record.reason != Reason.TOO_NEW:
                record.listed = time()
            self._frontier.make_pending(record)
        elif record.reason == Reason.TOO_NEW and not self._scope.period.is_after(record.published):
            self._frontier.settle(record, State.FILTERED, Reason.TOO_OLD)

    def _may_pass_now(self, record: StoryRecord) -> bool:
        """Return True if the filters of this run may admit a filtered story."""
        # After a fetch, the row has the URL that a redirect led to, which the list does not show.
        if record.fetched and self._filter_by_url(record):
            return False
        if record.reason == Reason.KEYWORDS and record.keywords == str(self._scope.keywords):
            return False
        # A backfill's `until` only put the story off, so `since` counts from its listing.
        listed = record.listed if record.reason == Reason.TOO_NEW else time()
        return self._filter_by_date(record, listed) is None

    def _filter_by_url(self, record: StoryRecord) -> Reason | None:
        """A link of a feed service is off the site, but is filtered only by where it leads."""
        reason = self._scope.filter_by_url(record.url)
        is_known_off_site = record.state == State.FILTERED and record.reason == Reason.OFF_SITE
        return None if reason is Reason.OFF_SITE and not is_known_off_site else reason

    def _filter_by_date(self, record: StoryRecord, listed: float) -> Reason | None:
        if self._scope.period.is_after(record.published):
            return Reason.TOO_NEW
        is_old = self._scope.period.as_of(listed).is_before(record.published or record.modified)
        return Reason.TOO_OLD if is_old and not record.seems_new else None

    def _redo(self, site: Site, record: StoryRecord) -> None:
        is_listing = record.reason == Reason.LISTING and not record.is_in_list
        if (
            record.state == State.FILTERED
            or is_listing
            or record.part_of
            or self._filter_by_url(record)
        ):
            return
        record.seems_new = False
        if self._filter_by_date(record, time()) is None:
            record.site, record.cause, record.listed = site.name, Cause.REDO, time()
            self._frontier.make_pending(record)
