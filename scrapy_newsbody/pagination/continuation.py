"""Decide whether a page that a pager led to really continues the story."""

import re
from typing import NamedTuple

from scrapy_newsbody.page.identity import Match, compare_any, compare_dates, compare_headlines
from scrapy_newsbody.pagination.numbering import Numbering, is_same_story, numberings
from scrapy_newsbody.pagination.pager import Pager
from scrapy_newsbody.text import TermIndex, letters
from scrapy_newsbody.urls import Address

LEAST_STORY_SIZE = 0.5
"""An undated page with less than this share of the first page's text may be an error message."""
LEAST_HEADLINE_OVERLAP = 0.5
LONGEST_PAGE_LABEL = 12
"""A label such as "page 2 of 3" adds at most this many bytes of letters to a headline."""
COMPARED_FIELDS = ("title", "published", "canonical_url")
"""The results of an article that `PageFacts` holds."""


class PageFacts(NamedTuple):
    """What a page says about the story that it belongs to."""

    url: str
    canonical_url: str | None
    title: str | None
    published: str | None
    size: int


def match_further_page(first: PageFacts, page: PageFacts, pager: Pager, number: int) -> Match:
    """Tell whether *page*, which has this *pager*, is page *number* of the story of *first*.

    The result is DIFFERENT for another story, and UNKNOWN if the page shows neither.
    """
    addresses = [Address.of(url) for url in (first.url, first.canonical_url) if url]
    readings = _readings(page.url, addresses)
    is_called_a_page = any(one.is_called_a_page or one.is_offset for one in readings)
    is_below_story = is_called_a_page or any(one.follows_story_name for one in readings)
    is_canonical = bool(page.canonical_url and Address.of(page.canonical_url) in addresses)
    headline = _compare_titles(first, page, pager, number)
    day = compare_dates(first.published, page.published)
    # Both dates come from one site, so even adjacent days are not a matter of time zones.
    has_other_date = bool(first.published and page.published) and day is not Match.SAME
    is_a_story = bool(page.published) or page.size >= LEAST_STORY_SIZE * first.size

    if headline is Match.SAME:
        # A daily column has the same headline every day, and the pages of a live blog have
        # different dates.
        is_other_post = has_other_date or _is_follow_up(first, page, readings)
        is_same = not is_other_post or is_called_a_page or is_canonical or pager.links_back
    elif has_other_date:
        is_same = is_called_a_page and pager.links_back
    else:
        # A page may be headed by its own subheading, or have no headline.
        is_untitled = not first.title or (not page.title and is_a_story)
        overlap = TermIndex(page.title or "").overlap(first.title or "")
        is_same = (
            is_canonical
            or (is_below_story and (pager.links_back or is_untitled))
            or (is_called_a_page and overlap >= LEAST_HEADLINE_OVERLAP)
        )
    if is_same:
        return Match.SAME
    is_other = has_other_date or (first.title and page.title and is_a_story)
    return Match.DIFFERENT if is_other else Match.UNKNOWN


def _is_follow_up(first: PageFacts, page: PageFacts, readings: list[Numbering]) -> bool:
    """Return True for a post at a URL such as ``/floods-2`` whose headline adds to the first."""
    if not (first.title and readings and all(one.may_be_series for one in readings)):
        return False
    added = len(letters(page.title or "").encode()) - len(letters(first.title).encode())
    return added > LONGEST_PAGE_LABEL


def _readings(url: str, first_page: list[Address]) -> list[Numbering]:
    """Return the ways to read *url* as a numbered page of the story that has this first page."""
    stories = first_page + [one.story for address in first_page for one in numberings(address)]
    return [
        reading
        for reading in numberings(Address.of(url))
        if any(is_same_story(reading.story, story) for story in stories)
    ]


def _compare_titles(first: PageFacts, page: PageFacts, pager: Pager, number: int) -> Match:
    """Compare headlines without their page numbers, as in "Title (1)" and "Title (2)"."""
    page_number = re.compile(rf"(?<![\d.])(?:1|{number})(?![\d.])")
    ours, *its = (
        page_number.sub("", title or "") for title in (first.title, page.title, pager.title_tag)
    )
    return compare_any(compare_headlines, [ours], its)
