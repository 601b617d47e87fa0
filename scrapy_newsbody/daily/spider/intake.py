"""Apply the user's filters to what the lists and links name, and request the stories."""

from collections.abc import Sequence
from typing import NamedTuple

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.events import Filtered, Listed, Wanted, is_redated, is_time_to_try
from scrapy_newsbody.daily.spider.requester import Requester
from scrapy_newsbody.daily.story import Reason, State, StoryRow, digest_of
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.plugin.futures import result_of
from scrapy_newsbody.plugin.stats import Stat


class Mention(NamedTuple):
    """A story as one list or page names it."""

    event: Listed
    start: str | None
    """The URL in the file of sites whose rule applies to it."""
    reason: Reason | None = None
    """Why its place leaves it out: it is off the site, or outside the section."""


class Intake:
    """Decides which of a site's stories are due in this visit."""

    def __init__(self, visit: Visit, requester: Requester) -> None:
        self._visit, self._scope, self._requester = visit, visit.scope, requester
        self._service = requester.run.service
        self._due: dict[str, bool] = {}
        """The addresses that are still to be requested. The value is True for the backlog."""

    async def resume(self) -> None:
        """Take up the stories that earlier visits left pending, or that a wider filter admits."""
        visit, arguments, store = self._visit, self._scope.arguments, self._visit.store
        for row in list(visit.rows.values()):
            if row.state == State.PENDING:
                self._retry(row)
            elif arguments.recheck:
                self._want(row, row.start, is_backlog=True)

        # Only `until` and a subclass's code can let a story pass while the filters stay the same.
        filters = digest_of(str(self._scope))
        has_changed = filters != visit.record.filters or arguments.wants is not None
        visit.record.filters = filters
        if has_changed or self._scope.period.until:
            reason = None if has_changed else Reason.TOO_NEW
            for row in await result_of(store.read(store.filtered, visit.name, reason)):
                if not self._is_url_excluded(row) and self._may_pass_now(
                    row, row.start, clock.now()
                ):
                    self._widen(visit.rows.setdefault(row.address, row), row.start, clock.now())
        if visit.name == arguments.redo:
            for row in await result_of(store.read(store.stories_of, visit.name)):
                self._redo(row)

    async def add(self, mentions: Sequence[Mention], listed: float) -> list[StoryRow | None]:
        """Save what a list or a page names. Return each story's row as it was, or None if new.

        An age in ``since`` counts from the time *listed*.
        """
        visit = self._visit
        await visit.load(mention.event.entry.url for mention in mentions)
        before = [visit.rows.get(address_of(mention.event.entry.url)) for mention in mentions]
        for mention in mentions:
            self._add(mention, listed)
        await visit.save()
        return before

    async def request(self, *, with_backlog: bool, depth: int = 0) -> None:
        """Request the due stories, the newest first.

        The backlog is what earlier visits left. It comes last, so that the news is not kept
        waiting, and so that the lists can first give those stories their present URLs.
        """
        visit = self._visit
        due = [address for address, is_old in self._due.items() if with_backlog or not is_old]
        self._due = dict.fromkeys(self._due.keys() - due, True)
        await visit.save()
        rows = [visit.rows[address] for address in due if address not in visit.of_other_sites]
        for row in sorted(rows, key=lambda row: -(row.changed or row.seen)):
            if row.state != State.PENDING or row.address in visit.requested:
                continue
            if visit.has_room("max_stories", visit.counts["stories"]):
                visit.counts["stories"] += 1
                self._requester.request_story(visit, row, depth)
            else:
                visit.fail(row.address, Reason.LIMIT)

    def _add(self, mention: Mention, listed: float) -> None:
        visit, (event, start, reason) = self._visit, mention
        url = event.entry.url
        reason = reason or (None if self._scope.admits(url, start) else Reason.DENIED)
        is_unknown = address_of(url) not in visit.rows
        before = visit.row(url, listed)
        is_first_sight = before.address not in visit.counted
        visit.counted.add(before.address)
        if before.site != visit.name and reason:
            visit.of_other_sites.add(before.address)
            return
        row = visit.apply(before.address, event)
        visit.keep(row, self._service.config.store_days)
        if row.address in self._due or row.address in visit.requested or visit.was_tried(row):
            return

        if is_unknown and (reason := reason or self._scope.filter_unfetched(row, listed)):
            self._service.count(Stat.LISTED_OLD, reason == Reason.TOO_OLD)
            visit.apply(row.address, Filtered(reason, start=start))
        elif reason:
            return
        elif is_unknown or (row.state == State.PENDING and row.site != visit.name):
            self._want(row, start)
        elif row.state == State.FILTERED:
            # No list shows the URL that a story redirects to, for which it may have been denied.
            is_denied = row.fetched and row.reason == Reason.DENIED
            if not is_denied and self._may_pass_now(row, start, listed):
                self._widen(row, start, listed)
        elif row.state != State.PENDING and is_redated(before, event.entry):
            if not self._scope.filter_unfetched(row, row.listed):
                self._service.count(Stat.STORE_CHANGED)
                self._want(row, start, reason=Reason.REDATED)
        elif row.state == State.DELIVERED:
            self._service.count(Stat.STORE_SKIPPED, is_first_sight)

    def _want(
        self,
        row: StoryRow,
        start: str | None,
        *,
        is_backlog: bool = False,
        reason: str = Reason.NOT_FETCHED,
        listed: float | None = None,
        even_if_unchanged: bool = False,
    ) -> None:
        event = Wanted(self._visit.name, start, reason, listed, even_if_unchanged)
        self._visit.counted.add(row.address)
        if is_time_to_try(self._visit.apply(row.address, event), clock.now()):
            self._due[row.address] = is_backlog

    def _retry(self, row: StoryRow) -> None:
        self._visit.counted.add(row.address)
        is_denied = not self._scope.admits(row.url, row.start)
        if reason := Reason.DENIED if is_denied else self._scope.filter_unfetched(row, row.listed):
            self._visit.apply(row.address, Filtered(reason))
        elif is_time_to_try(row, clock.now()):
            self._due[row.address] = True

    def _widen(self, row: StoryRow, start: str | None, listed: float) -> None:
        # A backfill's `until` only put the story off, so `since` still counts from its listing.
        self._want(row, start, listed=None if row.reason == Reason.TOO_NEW else listed)

    def _may_pass_now(self, row: StoryRow, start: str | None, listed: float) -> bool:
        """Return True if the dates and the keywords of this run may admit a filtered story."""
        tried = (row.keywords or "").split("\t")
        if row.reason == Reason.KEYWORDS and self._scope.keywords_text(start) in tried:
            return False
        listed = row.listed if row.reason == Reason.TOO_NEW else listed
        return self._scope.filter_unfetched(row, listed) is None

    def _is_url_excluded(self, row: StoryRow) -> bool:
        """Return True if a filtered story's URL still leaves it out."""
        if row.reason == Reason.OFF_SITE and not self._scope.is_on_site(row.url):
            return True
        if row.reason == Reason.OUTSIDE_SECTION and not self._scope.is_in_section(row.url):
            return True
        return not self._scope.admits(row.url, row.start)

    def _redo(self, row: StoryRow) -> None:
        is_section = row.reason == Reason.LISTING and not row.is_in_list
        if row.state == State.FILTERED or is_section or row.part_of:
            return
        is_out = self._scope.filter_by_date(row.published or row.modified, clock.now())
        if not is_out and self._scope.admits(row.url, row.start):
            self._visit.rows.setdefault(row.address, row)
            self._want(row, row.start, listed=clock.now(), even_if_unchanged=True)
