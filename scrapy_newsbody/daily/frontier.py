"""The state of every story in a crawl, and the rules by which it changes.

A story is pending from the moment that it is listed. A fetch delivers it, skips it for a reason, or
leaves it pending for the next run, until it is given up.
"""

import logging
import sqlite3
from dataclasses import dataclass, field, replace
from time import time
from typing import Any

from scrapy import Request
from scrapy.utils.asyncio import CallLaterResult, call_later

from scrapy_newsbody.daily.failures import problems_of
from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.redirects import first_url
from scrapy_newsbody.daily.store.records import DAY, Outcome, Reason, SiteRecord, State, StoryRecord
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.urls import Address

logger = logging.getLogger("scrapy_newsbody")

SITE_KEY = "newsbody_site"
"""The key in ``meta`` of the name of the site that a request is made for."""
STORY_KEY = "newsbody_story"
"""The key in ``meta`` of what the lists say of the requested story, for another process."""
LIST_KEY = "newsbody_list"
"""The key in ``meta`` that marks a request for a start page or a list."""
SITEMAPS_KEY = "newsbody_sitemaps"
"""The key in ``meta`` of a list, which gets the sitemaps that robots.txt names."""

SAVE_INTERVAL = 1
SURE_TRIES = 3
"""So many runs always try a story."""
BACK_OFF_AFTER = DAY / 24
"""Once a story has failed for so long, runs wait a share of the time that it has failed."""
BACK_OFF_SHARE = 0.2
GIVE_UP_AFTER = 7 * DAY
SETTLE_AFTER = DAY
"""A doubtful page, or one of the `FINAL_REASONS`, is believed once it has lasted so long."""
FINAL_REASONS = frozenset(
    {
        "status_404",
        "status_410",
        Reason.LISTING,
        Reason.NO_ARTICLE,
        Reason.NOT_HTML,
        Reason.NO_ITEM,
        Reason.ROBOTS,
        Reason.FORBIDDEN_ADDRESS,
        Reason.DROPPED_BY_PIPELINE,
    }
)
_LISTING_FIELDS = (
    "address url site listed is_in_list title published modified changed cause".split()
)


def has_failed_for(record: StoryRecord, seconds: float) -> bool:
    """Both the runs and the time count, since a crawl may run every hour or every week."""
    return record.tries >= SURE_TRIES and time() - record.failing_since > seconds


@dataclass
class SiteRun:
    """What this run has seen of one site."""

    record: SiteRecord
    requests: int = 0
    discovered_by: set[str] = field(default_factory=set)
    problems: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each problem's sentence and sample URL, by its name."""
    is_surveyed: bool = False
    """Whether the search for its lists came to an end."""
    has_lists: bool = False
    has_new_in_lists: bool = False
    newest_listed: float = 0
    """When the latest story of its feeds and news sitemaps was published."""
    elsewhere: str | None = None
    """A URL that it leads to, outside the domains to stay on."""
    old_entries: int = 0
    """The entries of its lists that are too old to be stored."""
    known_entries: int = 0
    """The dated entries of its lists that earlier runs delivered."""
    false_changes: int = 0
    """How many of those had a later date, and turned out to be unchanged."""

    def add_problem(self, name: str, sentence: str, url: str) -> None:
        self.problems.setdefault(name, (sentence, url))

    @property
    def trusts_lastmod(self) -> bool:
        return self.record.false_lastmod_until < time()


class Frontier:
    """Changes the stories' rows in the store, and saves those that are pending within seconds."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.started = time()
        self.sites: dict[str, SiteRun] = {}
        self._next_save: CallLaterResult | None = None

    def site(self, name: str) -> SiteRun:
        if name not in self.sites:
            self.sites[name] = SiteRun(self.store.site(name))
        return self.sites[name]

    def story(self, url: str, site: str | None = None) -> StoryRecord:
        """Return the row of a URL, or a new one that is not yet in the store."""
        address = Address.exact(url)
        site = site or address.host
        if address.query and (ignored := self.site(site).record.ignored_parameters):
            query = frozenset(pair for pair in address.query if pair[0] not in ignored)
            address = address._replace(query=query)
        now = time()
        return self.store.story(str(address)) or StoryRecord(str(address), url, site, now, now)

    def story_of(self, request: Request) -> StoryRecord:
        """Return the row of the URL that was asked for, before any redirect."""
        if (listing := request.meta.get(STORY_KEY)) is None:
            return self.story(first_url(request), request.meta.get(SITE_KEY))
        record = self.store.story(listing["address"])
        if record is None:
            return StoryRecord(**listing, seen=time(), outcome=Outcome.PENDING)
        # Another process, or an earlier part of a paused job, may have made the request.
        return record if record.outcome else replace(record, **listing, outcome=Outcome.PENDING)

    def meta_of(self, record: StoryRecord) -> dict[str, Any]:
        """Return the ``meta`` by which `story_of` finds the row again, in any process."""
        listing = {name: getattr(record, name) for name in _LISTING_FIELDS}
        return {SITE_KEY: record.site, STORY_KEY: listing}

    def merge_entry(self, record: StoryRecord, entry: Entry) -> bool:
        """Add what a list says to a row. Return True if the story has changed since its fetch."""
        site = self.site(record.site)
        changed = entry.changed or 0
        was_fetched = 0 < record.fetched < self.started
        site.known_entries += bool(changed and record.digest is not None and not record.outcome)
        # The site's own dates are compared where there are two, since its clock may be wrong.
        has_changed = was_fetched and changed > (record.changed or record.fetched)
        record.is_changed |= not record.is_in_list or changed > (record.changed or 0)
        record.is_in_list = True
        if has_changed or record.state == State.PENDING:
            record.url = entry.url  # A session ID in an earlier one may have run out.
        record.changed = max(changed, record.changed or 0) or None
        record.title = entry.title or record.title
        record.modified = entry.modified or record.modified
        if has_changed or not record.fetched:
            record.published = entry.published or record.published
        return has_changed and site.trusts_lastmod

    def touch(self, record: StoryRecord) -> None:
        """Keep a story from being forgotten, without rewriting its row on every run."""
        if time() - record.seen > self.store.days * DAY / 10:
            record.seen, record.is_changed = time(), True

    def make_pending(self, record: StoryRecord) -> None:
        """Make a story due in this run, and save it as pending in case the run is killed."""
        record.state, record.reason = State.PENDING, Reason.NOT_FETCHED
        record.outcome = Outcome.PENDING
        record.seen, record.tries, record.failing_since = time(), 0, 0
        record.is_due = record.is_changed = True
        self.store.put_story(record, is_newly_pending=True)
        self._next_save = self._next_save or call_later(SAVE_INTERVAL, self._save_pending)

    def is_worth_trying(self, record: StoryRecord) -> bool:
        """Return True if this run is to try a story that an earlier one left pending."""
        pause = BACK_OFF_SHARE * (record.fetched - record.failing_since)
        return not has_failed_for(record, BACK_OFF_AFTER) or time() - record.fetched >= pause

    def count_try(self, record: StoryRecord) -> None:
        """Note that the story was fetched. Any number of calls in one run count as one try."""
        if record.fetched < self.started:
            if record.state != State.PENDING:
                record.tries, record.failing_since = 0, 0
            record.tries += 1
            record.failing_since = record.failing_since or time()
        record.fetched = record.seen = time()
        record.seems_new = False

    def fail(self, record: StoryRecord, reason: str, outcome: str | None = None) -> None:
        """Leave a story pending after a try, unless it has failed for long enough."""
        self.count_try(record)
        is_final = reason in FINAL_REASONS and has_failed_for(record, SETTLE_AFTER)
        if is_final and not self._is_fault_of_site(record, reason):
            self.settle(record, State.SKIPPED, reason, outcome)
        elif has_failed_for(record, GIVE_UP_AFTER):
            self.settle(record, State.GIVEN_UP, reason, outcome)
        else:
            self.settle(record, State.PENDING, reason, outcome)

    def _is_fault_of_site(self, record: StoryRecord, reason: str) -> bool:
        """Return True if most of the site's stories have lately failed so, as behind a wall."""
        runs = self.site(record.site).record.history[-record.tries :]
        return any(name in run["problems"] for run in runs for name in problems_of(reason))

    def settle(
        self, record: StoryRecord, state: State, reason: str = "", outcome: str | None = None
    ) -> None:
        """Give a story its state, and its column in the report unless *outcome* names another."""
        if outcome or record.outcome:
            is_own_column = state in (State.PENDING, State.GIVEN_UP)
            record.outcome = outcome or Outcome(state if is_own_column else Outcome.SKIPPED)
        record.state, record.reason = state, reason
        record.is_due, record.is_changed = False, True
        self.store.put_story(record)

    def _save_pending(self) -> None:
        self._next_save = None
        try:
            self.store.save_pending()
        except sqlite3.Error as error:
            logger.error("Could not save the pending stories: %s", error)

    def close(self) -> None:
        if self._next_save:
            self._next_save.cancel()
        self.store.close()
