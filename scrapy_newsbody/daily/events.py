"""The state machine of a story: what can happen to it, and the one function that changes it.

A story is pending from the moment that it is listed. A fetch delivers it, skips it for a reason, or
leaves it pending for a later visit, until it is given up.
"""

from dataclasses import dataclass, replace
from typing import assert_never

from scrapy_newsbody.daily.clock import DAILY, DAY, MINUTE
from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.story import GONE, Reason, State, StoryRow

SURE_TRIES = 3
"""This many visits in a row try a story. After that, the pause between two tries doubles."""
BACK_OFF_AFTER = 15 * MINUTE
SETTLE_AFTER = DAY
"""A doubtful page, or one of the `FINAL_REASONS`, is believed once it has lasted so long."""
GIVE_UP_AFTER = 7 * DAY
FINAL_REASONS = frozenset(
    {
        *GONE,
        Reason.LISTING,
        Reason.NO_ARTICLE,
        Reason.NOT_HTML,
        Reason.NO_ITEM,
        Reason.OFF_SITE,
        Reason.ROBOTS,
        Reason.FORBIDDEN_ADDRESS,
        Reason.DROPPED_BY_PIPELINE,
    }
)


@dataclass(frozen=True)
class Listed:
    """A feed, a sitemap or a link names the story."""

    entry: Entry
    is_in_list: bool = False
    is_anywhere: bool = False
    seems_new: bool = False
    feed_id: int | None = None


@dataclass(frozen=True)
class Seen:
    """A crawl has met the story, which the store must therefore not forget yet."""


@dataclass(frozen=True)
class Wanted:
    """The story is to be fetched for *site*, to which the URL *start* led."""

    site: str
    start: str | None = None
    reason: str = Reason.NOT_FETCHED
    listed: float | None = None
    even_if_unchanged: bool = False


@dataclass(frozen=True)
class Filtered:
    """One of the user's filters leaves the story out. Its page may have given its date."""

    reason: str
    start: str | None = None
    was_fetched: bool = False
    published: str | None = None
    keywords: str | None = None


@dataclass(frozen=True)
class Postponed:
    """The story could not be tried, for example because its whole site was down."""

    reason: str


@dataclass(frozen=True)
class Failed:
    """A try gave no story. If the site's other stories fail too, no reason is final."""

    reason: str
    is_site_wide: bool = False


@dataclass(frozen=True)
class Skipped:
    """The URL leads to no story of its own. It may be a later page of the story *part_of*."""

    reason: str
    part_of: str | None = None


@dataclass(frozen=True)
class Fetched:
    """The page is the story, and its item has come out unless *reason* says why not."""

    story_id: str
    version: int
    digest: int
    headline: int | None = None
    lines: bytes | None = None
    canonical: int | None = None
    published: str | None = None
    recheck: float | None = None
    reason: str = ""
    doubt: str | None = None
    """Why the story stays pending all the same."""


@dataclass(frozen=True)
class Moved:
    """The story has come out under a new URL, which is the one to check from now on."""


@dataclass(frozen=True)
class Removed:
    """An item has said that the site took the story down."""


Event = Listed | Seen | Wanted | Filtered | Postponed | Failed | Skipped | Fetched | Moved | Removed


def advance(row: StoryRow, event: Event, now: float) -> StoryRow:
    """Return the row as it is after *event*, which happens at the time *now*."""
    match event:
        case Listed():
            return _listed(row, event)
        case Seen():
            return replace(row, seen=now)
        case Wanted():
            return _wanted(row, event, now)
        case Filtered():
            return _filtered(row, event, now)
        case Postponed():
            return replace(row, state=State.PENDING, reason=event.reason)
        case Failed():
            return _failed(row, event, now)
        case Skipped():
            state = State.DELIVERED if event.part_of else State.SKIPPED
            return replace(_tried(row, now), state=state, **vars(event))
        case Fetched():
            return _fetched(row, event, now)
        case Moved():
            return replace(row, recheck=None)
        case Removed():
            row = replace(_tried(row, now), version=row.version + 1, digest=None, recheck=None)
            return replace(row, state=State.REMOVED, reason="")
    assert_never(event)


def is_redated(row: StoryRow, entry: Entry) -> bool:
    """Return True if a list says that the story has changed since it was fetched."""
    # The site's own dates are compared where there are two, since its clock may be wrong.
    return bool(row.fetched) and (entry.changed or 0) > (row.changed or row.fetched)


def is_time_to_try(row: StoryRow, now: float) -> bool:
    """Return True if a pending story is to be tried now, and False during its back-off."""
    pause = row.fetched - row.trying_since
    if row.tries < SURE_TRIES or pause < BACK_OFF_AFTER:
        return True
    # A story that only seemed to change can wait, but one that is missing is tried every day.
    return abs(now - row.fetched) >= (pause if row.reason == Reason.REDATED else min(pause, DAILY))


def has_lasted(row: StoryRow, seconds: float, now: float) -> bool:
    """Return True if one more try would be the third or later, *seconds* after the first."""
    return row.tries + 1 >= SURE_TRIES and now - row.trying_since > seconds


def _listed(row: StoryRow, event: Listed) -> StoryRow:
    entry = event.entry
    if not event.is_in_list:
        seems_new = row.seems_new or (event.seems_new and not row.fetched)
        return replace(row, title=row.title or entry.title, seems_new=seems_new)
    is_unread = is_redated(row, entry) or not row.fetched
    return replace(
        row,
        # A session ID in an earlier URL may have run out.
        url=entry.url if is_unread or row.state == State.PENDING else row.url,
        is_in_list=True,
        is_anywhere=row.is_anywhere or event.is_anywhere,
        seems_new=row.seems_new or (event.seems_new and not row.is_in_list and not row.fetched),
        feed_id=row.feed_id or event.feed_id,
        title=entry.title or row.title,
        published=(entry.published if is_unread else None) or row.published,
        modified=entry.modified or row.modified,
        changed=max(entry.changed or 0, row.changed or 0) or None,
    )


def _wanted(row: StoryRow, event: Wanted, now: float) -> StoryRow:
    # A site that gives its stories a new date on every visit is asked less and less often.
    was_in_vain = row.reason in (Reason.UNCHANGED, Reason.LISTING)
    return replace(
        row if event.reason == Reason.REDATED and was_in_vain else replace(row, tries=0),
        state=State.PENDING,
        reason=event.reason,
        site=event.site,
        start=event.start,
        listed=event.listed or row.listed,
        digest=None if event.even_if_unchanged else row.digest,
        recheck=row.recheck if (row.recheck or 0) > now else None,
    )


def _filtered(row: StoryRow, event: Filtered, now: float) -> StoryRow:
    if event.was_fetched:
        row = replace(_tried(row, now), published=event.published or row.published)
    if event.reason == Reason.KEYWORDS:  # Two sites may list it, each with keywords of its own.
        row = replace(row, keywords="\t".join(filter(None, (row.keywords, event.keywords))))
    row = replace(row, start=event.start or row.start)
    return replace(row, state=State.FILTERED, reason=event.reason)


def _failed(row: StoryRow, event: Failed, now: float) -> StoryRow:
    if row.state != State.PENDING or row.reason == Reason.REDATED:
        row = replace(row, tries=0)
    is_final = event.reason in FINAL_REASONS and not event.is_site_wide
    if is_final and has_lasted(row, SETTLE_AFTER, now):
        state = State.SKIPPED
    else:
        state = State.GIVEN_UP if has_lasted(row, GIVE_UP_AFTER, now) else State.PENDING
    # Some of the page's items may have got through, but all of them must come again.
    digest = None if event.reason == Reason.PIPELINE_ERROR else row.digest
    return replace(_tried(row, now), state=state, reason=event.reason, digest=digest)


def _fetched(row: StoryRow, event: Fetched, now: float) -> StoryRow:
    doubted = State.GIVEN_UP if row.tries and has_lasted(row, GIVE_UP_AFTER, now) else State.PENDING
    row = _tried(row, now)
    return replace(
        row,
        state=doubted if event.doubt else State.DELIVERED,
        reason=event.doubt or event.reason,
        tries=row.tries if event.doubt or event.reason == Reason.UNCHANGED else 0,
        story_id=event.story_id,
        version=event.version,
        digest=event.digest,
        headline=event.headline,
        lines=event.lines,
        canonical=event.canonical,
        published=event.published or row.published,
        recheck=event.recheck,
    )


def _tried(row: StoryRow, now: float) -> StoryRow:
    since = row.trying_since if row.tries else now
    return replace(
        row, fetched=now, seen=now, tries=row.tries + 1, trying_since=since, seems_new=False
    )
