"""Decide how often a sitemap or a section page is read. One is put off, but never given up."""

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.visit import Visit

LATELY = 2 * clock.DAY
FIRST_VISITS = 4
WEEKLY = 7 * clock.DAY


def is_active(record: ListRecord | None) -> bool:
    """Return True for a list or a section that has lately had new stories of its own.

    Both the time and the visits count, since a crawl may run every ten minutes or every week.
    """
    if not record or not record.gave_stories:
        return False
    return clock.age(record.gave_stories) < LATELY or record.misses < FIRST_VISITS


def is_due(record: ListRecord | None, interval: float) -> bool:
    return not record or is_active(record) or clock.age(record.read) >= interval


def is_newly_found(record: ListRecord | None, visit: Visit) -> bool:
    """Return True during a page's first few visits to a site that has news."""
    return (
        bool(record and record.kind and record.misses < FIRST_VISITS) and not visit.record.was_quiet
    )


def listed_since(record: ListRecord | None, visit: Visit) -> float:
    """Return the time from which ``since`` counts for a list's stories: when it was last read."""
    site = visit.record
    read = (record and record.read_in_full) or max(site.first_visit, visit.started - WEEKLY)
    return min(read, site.reached or site.first_visit, visit.started)
