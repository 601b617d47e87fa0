"""A page's place in its story.

The next page's URL must be this page's own with the next number, or else be under the story's
slug or ID. The less the URL shows, the more the link's label must.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple
from urllib.parse import urldefrag

from scrapy_newsbody.page.declarations import base_url
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagination.links import Link
from scrapy_newsbody.pagination.numbering import (
    Numbering,
    is_listing,
    is_same_story,
    names_a_story,
    names_other_matter,
    numberings,
)
from scrapy_newsbody.pagination.search import story_links
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import Address, absolute


class Pager(NamedTuple):
    next_url: str | None = None
    is_certain: bool = False
    """False for "Next" from ``/news/2`` to ``/news/3``, which alone may be the next story."""
    is_later_page: bool = False
    first_url: str | None = None
    """On a later page, the first page, if there is a link to it."""

    @property
    def next_page(self) -> str | None:
        return self.next_url if self.is_certain else None


def find_next_page(extraction: Extraction) -> str | None:
    return find_pager(extraction).next_page


def find_pager(extraction: Extraction) -> Pager:
    document = extraction.page.blocks.document
    base = base_url(extraction.headline.declared)
    url = absolute(extraction.url or base, "")
    if not url or not extraction.size:  # A listing has no size.
        return Pager()
    canonical = absolute(next(extraction.headline.declared.links("canonical"), None), base)
    for here in _own_addresses(url, canonical or url):
        links = story_links(document.roots, base, url, here, _middle_of_body(extraction))
        own = list(numberings(here))
        if countdown := _counting_down(here, own, links):
            return countdown
        pager = _by_number(here, own, links) or _by_label(here, links) or Pager()
        if first := _first_page(own, links):
            pager = pager._replace(is_later_page=True, first_url=first)
        if pager != Pager():
            return pager
    return Pager()


def _middle_of_body(extraction: Extraction) -> Element:
    blocks, kept = extraction.page.blocks, extraction.page.kept
    if not len(kept):  # The body is in a script.
        return extraction.element
    element: Element = blocks.document.elements[blocks.owners[kept[len(kept) // 2]]]
    return element


def _own_addresses(url: str, canonical_url: str) -> Iterator[Address]:
    """A pager may build on the canonical URL. That of a later page is often the first page's."""
    fetched, canonical = Address.of(url), Address.of(canonical_url)
    yield fetched
    is_paged = any(one.is_named or one.story.path == canonical.path for one in numberings(fetched))
    if canonical.path != fetched.path and not is_paged and not is_listing(canonical):
        yield canonical


def _counting_down(here: Address, own: list[Numbering], links: list[Link]) -> Pager | None:
    """A live blog may start at its highest page, which has the newest entries."""
    numbered = [link for link in links if link.number and link.is_in_countdown]
    for story, current in [*((one.story, one.number) for one in own), (here, inf)]:
        pages = {
            target.number: link
            for link in numbered
            for target in numberings(link.address)
            if target.number == link.number and is_same_story(story, target.story)
        }
        if pages and not is_listing(story):
            following = max((number for number in pages if number < current), default=None)
            next_url = _target(pages[following]) if following else None
            return Pager(next_url, is_certain=True, is_later_page=max(pages) > current)
    return None


def _by_number(here: Address, own: list[Numbering], links: list[Link]) -> Pager | None:
    """Find the nearest of the later pages that have this page's URL and a number."""
    found: dict[int, list[Pager]] = defaultdict(list)
    for link in links:
        for target in numberings(link.address):
            pager = _judge(here, own, link, target)
            if pager and not (link.says_previous or link.says_other_story):
                found[target.number].append(pager)
    if not found:
        return None
    pagers = found[min(found)]
    return Pager(
        pagers[0].next_url,
        is_certain=any(pager.is_certain for pager in pagers),
        is_later_page=any(pager.is_later_page and pager.is_certain for pager in pagers),
    )


def _judge(here: Address, own: list[Numbering], link: Link, target: Numbering) -> Pager | None:
    """Judge a link whose URL reads as *target*, from a page whose URL reads as any of *own*."""
    if target.is_of_listing:
        return None
    for current in own:
        if current.marker == target.marker and is_same_story(current.story, target.story):
            return _judge_changed_number(current, link, target)
    if is_same_story(here, target.story) and _is_second_page(link, target):
        return Pager(_target(link), is_certain=True)
    return None


def _is_second_page(link: Link, target: Numbering) -> bool:
    """Judge a link that adds a number to this page's URL."""
    is_labelled = link.number == 2 or link.says_next or link.says_next_page
    if target.number == 1 or target.is_offset:  # Some sites count from 0.
        return is_labelled and target.number > 0
    # "-2" also tells apart two posts that have the same title.
    is_plain = target.is_named or target.marker in ("/", "_", ",")
    return target.number == 2 and (is_labelled or is_plain)


def _judge_changed_number(current: Numbering, link: Link, target: Numbering) -> Pager | None:
    is_labelled = link.number is not None or link.says_next_page
    if target.is_offset:
        if target.number > current.number and (is_labelled or link.says_next):
            return Pager(_target(link), is_certain=True, is_later_page=current.number > 0)
    elif target.number == current.number + 1:
        return Pager(
            _target(link),
            is_certain=is_labelled or target.is_named or (link.says_next and target.follows_name),
            is_later_page=current.number > 1 or link.number == 3,
        )
    return None


def _by_label(here: Address, links: list[Link]) -> Pager | None:
    """Find a next page that has a name of its own, in a folder that is named for the story."""
    for link in links:
        folder, _, name = link.address.path.rpartition("/")
        is_below = folder == here.path
        is_beside = folder == here.path.rpartition("/")[0] and link.address.path != here.path
        is_of_story = (is_below or is_beside) and names_a_story(folder)
        if is_of_story and not names_other_matter(name) and link.says_next_page:
            return Pager(_target(link), is_certain=is_below)
    return None


def _first_page(own: list[Numbering], links: list[Link]) -> str | None:
    for current in own:
        for link in links:
            if _leads_to_first_page(current, link):
                return _target(link)
    return None


def _leads_to_first_page(current: Numbering, link: Link) -> bool:
    is_unnumbered = link.address == current.story
    if is_unnumbered and current.number > 0 and link.says_previous:
        return current.is_named or current.follows_name
    if current.number <= 1:  # That may be the first page itself.
        return False
    if is_unnumbered:
        return current.is_named or link.number == 1
    return link.number == 1 and current._replace(number=1) in numberings(link.address)


def _target(link: Link) -> str:
    return urldefrag(link.url).url
