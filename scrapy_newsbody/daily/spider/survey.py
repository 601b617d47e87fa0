"""The search for one site's lists: which to read, and in what order."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import IntEnum
from time import time
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from scrapy_newsbody.daily.lists import Entry, timestamp
from scrapy_newsbody.daily.store.records import DAY, ListRecord
from scrapy_newsbody.selection import Period

SURVEY_KEY = "newsbody_survey"

# A news sitemap holds the stories of two days. The hour lets since=2d count as that.
NEWS_SPAN = timedelta(days=2, hours=1)
FRUITFUL_DAYS = 30
"""A list that had a new story within this time is read on every run."""
REVISIT_DAYS = 7
"""Any other sitemap of an index is looked at again after this time."""
MOST_LOOKS = 100
"""A run that has found its news reads no more than this many of those."""
MOST_OLD_SITEMAPS = 10
"""An index's dates may be stale, so this many of its old sitemaps are searched for missing news."""

_NEWS = re.compile("news(?!letter)", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_NAMED_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:(?:[-_/.]?|&\w+=)(\d\d?)(?:(?:[-_/.]|&\w+=|(?<=\d{6}))(\d\d?))?)?(?!\d)"
)


class Rank(IntEnum):
    """Lists are read in this order."""

    START = 0
    NEWS = 1
    """A feed, or a sitemap that is named as one for news."""
    GENERAL = 2
    REMEMBERED = 3
    """A list that had stories on earlier runs, whether or not the site still names it."""
    SPARE = 4
    """A sitemap of an index that is unlikely to have news."""
    GUESS = 5


class Lead(NamedTuple):
    """A page or list that is still to be read."""

    url: str
    rank: int
    is_root: bool = True
    """False for a sitemap of an index."""
    is_own: bool = False
    """Whether the user named it or its index, so that all its stories are wanted."""
    is_scheme_guessed: bool = False


@dataclass
class Survey:
    """A site's lists are read one by one, and this goes along in each request's ``meta``.

    So the last request knows what the others found, in whichever process or run it is made.
    """

    leads: list[Any]
    """Each is a `Lead` as a plain tuple. The first is the one that is being read."""
    seen: set[str] = field(default_factory=set)
    links: list[Any] = field(default_factory=list)
    """The links of the start pages, to follow if the lists have nothing new."""
    requests: int = 0
    looks: int = 0
    has_answered: bool = False
    """Whether any page or list of the site could be read."""
    has_lists: bool = False
    has_new: bool = False
    """Whether a list had a story that no list had before."""
    has_fresh: bool = False
    """Whether such a story is known to be recent, and not just part of an archive."""
    is_covered: bool = False
    """Whether a live news sitemap covers the whole period."""
    failure: tuple[str, str] | None = None
    """The reason and the URL of the first request that failed."""
    lost_list: tuple[str, str] | None = None
    """The same for a list that lately had stories."""
    elsewhere: str | None = None
    """A URL that the site leads to, outside the domains to stay on."""

    @classmethod
    def from_meta(cls, meta: Mapping[str, Any]) -> Self:
        return cls(**meta[SURVEY_KEY])

    def to_meta(self) -> dict[str, Any]:
        """Return plain values, which JOBDIR and Redis can pickle for any later release."""
        return {SURVEY_KEY: vars(self)}

    def pop(self) -> Lead:
        return Lead(*self.leads.pop(0))

    def add(self, leads: Iterable[Lead]) -> None:
        """Queue the leads that have not been read. One that is named twice keeps its best rank."""
        queue = sorted([*map(Lead._make, self.leads), *leads], key=lambda lead: lead.rank)
        unread: dict[str, Lead] = {}
        for lead in queue:
            if lead.url not in self.seen:
                unread.setdefault(lead.url, lead)
        self.leads = [(lead.url, int(lead.rank), *lead[2:]) for lead in unread.values()]


def rank_of_sitemap(url: str) -> Rank:
    parts = urlsplit(url)
    return Rank.NEWS if _NEWS.search(parts.path + parts.query) else Rank.GENERAL


def news_period() -> Period:
    return Period(datetime.now(UTC) - NEWS_SPAN)


def is_recent(period: Period) -> bool:
    """Return True if *period* reaches no further back than a news sitemap does."""
    return period.is_before((datetime.now(UTC) - NEWS_SPAN).isoformat())


def is_fruitful(record: ListRecord | None) -> bool:
    return bool(record and time() - record.gave_stories < FRUITFUL_DAYS * DAY)


def is_stored(record: ListRecord | None, period: Period) -> bool:
    """Return True if every entry that the list had from *period* is in the store."""
    if not record or not record.read_in_full:
        return False
    return record.floor is None or period.is_before(record.floor)


def rank_sitemaps(
    sitemaps: list[Entry], earlier: set[str] | None, known: Mapping[str, ListRecord], period: Period
) -> Iterator[tuple[str, Rank]]:
    """Choose among the sitemaps of an index, which had the *earlier* ones when it was last read.

    Sitemaps whose URLs differ only in their numbers are a series. Its news is nearly always at
    one of its ends, so it is read from both ends inwards.
    """
    chosen: list[tuple[Any, ...]] = []
    for series in _series(sitemaps):
        spans = [_named_span(entry.url) for entry in series]
        for place, (entry, span) in enumerate(zip(series, spans, strict=True)):
            record = known.get(entry.url)
            if period and span and all(spans):
                is_needed = period.may_overlap(*span)
                if not is_needed:
                    continue
            elif period.is_before(entry.date):
                is_needed = is_fruitful(record) and not period.until
                if not is_needed and (period.until or place >= MOST_OLD_SITEMAPS):
                    continue
            elif record and is_stored(record, period):
                is_unchanged = not entry.date or timestamp(entry.date) < record.read - DAY
                is_needed = place < 2 or is_fruitful(record) or not is_unchanged
            else:
                is_added = earlier is not None and entry.url not in earlier
                is_needed = place < 2 or bool(entry.date) or is_added or not is_recent(period)
            rank = rank_of_sitemap(entry.url) if is_needed else Rank.SPARE
            chosen.append((not is_fruitful(record), -(entry.changed or 0), place, entry.url, rank))
    return ((url, rank) for *_, url, rank in sorted(chosen))


def _series(sitemaps: list[Entry]) -> Iterator[list[Entry]]:
    by_name = defaultdict(list)
    for entry in sitemaps:
        by_name[_NUMBER.sub("", entry.url)].append(entry)
    for series in by_name.values():
        last = len(series) - 1
        places = sorted(range(len(series)), key=lambda place: (min(place, last - place), -place))
        yield [series[place] for place in places]


def _named_span(url: str) -> tuple[date, date] | None:
    """Return the first and the last day of the year, month or day that a sitemap is named for."""
    parts = urlsplit(url)
    if not (match := _NAMED_DATE.search(f"{parts.path}?{parts.query}")):
        return None
    year, month, day = (int(number or 0) for number in match.groups())
    try:
        # In "2025-3" the last number may be a part's, so only two digits narrow the span.
        if len(match[2] or "") < 2:
            return date(year, 1, 1), date(year, 12, 31)
        if len(match[3] or "") < 2:
            return date(year, month, 1), date(year, month, monthrange(year, month)[1])
        return date(year, month, day), date(year, month, day)
    except ValueError:
        return None
