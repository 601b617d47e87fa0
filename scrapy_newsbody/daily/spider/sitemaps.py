"""Order the sitemaps of an index, and say which of them are likely to have news."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from urllib.parse import urlsplit

from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.spider.revisits import is_active
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.selection import Period

MOST_OLD_SITEMAPS = 10
"""An index's dates may be stale, so this many old sitemaps of a series are read now and then."""

_NUMBER = re.compile(r"\d+")
_NAMED_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:(?:[-_/.]?|&\w+=)(\d\d?)(?:(?:[-_/.]|&\w+=|(?<=\d{6}))(\d\d?))?)?(?!\d)"
)


def is_stored(record: ListRecord | None, period: Period) -> bool:
    """Return True if every entry that the list had from *period* is in the store."""
    if not record or not record.read_in_full:
        return False
    return record.floor is None or period.is_before(record.floor)


def choose_sitemaps(
    sitemaps: list[Entry],
    earlier: Mapping[str, str | None] | None,
    known: Mapping[str, ListRecord],
    period: Period,
    *,
    wants_archive: bool,
) -> list[tuple[str, bool]]:
    """Return the URLs to read, each with True if it is needed now, or False if it can wait.

    :param earlier: The date of each sitemap when the index was last read, if it was.

    Sitemaps whose URLs differ only in their numbers are a series. Its news is nearly always at
    one of its ends, so it is read from both ends inwards.
    """
    chosen = []
    for series in _series(sitemaps):
        spans, old = _named_spans(series), 0
        for place, entry in enumerate(series):
            record, span = known.get(entry.url), spans.get(entry.url)
            is_misnamed = span is not None and not period.may_overlap(*span)
            # What the index states beats a name, but says nothing against a backfill's `until`.
            if period.is_before(entry.date) or (is_misnamed and (period.until or not entry.date)):
                old += 1
                if period.until or not (is_active(record) or old <= MOST_OLD_SITEMAPS):
                    continue
                is_needed = is_active(record)
            elif is_stored(record, period):
                is_redated = (earlier or {}).get(entry.url) != entry.date
                is_needed = place < 2 or is_active(record) or is_redated
            else:
                is_added = earlier is not None and entry.url not in earlier
                is_needed = place < 2 or bool(entry.date or span) or is_added or wants_archive
            order = not is_active(record), -(entry.changed or 0), place
            chosen.append((order, entry.url, is_needed))
    return [(url, is_needed) for _, url, is_needed in sorted(chosen)]


def _series(sitemaps: list[Entry]) -> Iterator[list[Entry]]:
    by_name = defaultdict(list)
    for entry in sitemaps:
        by_name[_NUMBER.sub("", entry.url)].append(entry)
    for series in by_name.values():
        last = len(series) - 1
        places = sorted(range(len(series)), key=lambda place: (min(place, last - place), -place))
        yield [series[place] for place in places]


def _named_spans(series: list[Entry]) -> dict[str, tuple[date, date]]:
    """Return the days that each sitemap may cover, if each is named for another date.

    One that is named for a day may hold a week, so each lasts until the next begins.
    """
    named = {span: entry.url for entry in series if (span := _named_span(entry.url))}
    if len(named) < max(len(series), 2):
        return {}
    spans = sorted(named)
    ends = [date.fromordinal(first.toordinal() - 1) for first, _ in spans[1:]] + [date(9000, 1, 1)]
    return {
        named[span]: (span[0], max(span[1], end)) for span, end in zip(spans, ends, strict=True)
    }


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
