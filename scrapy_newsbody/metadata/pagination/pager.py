"""The link to a story's next page.

The link's URL must be this page's own with the next number, or else have the story's slug or ID.
The less the URL shows, the more the label must.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urldefrag

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.pagination.links import Link
from scrapy_newsbody.metadata.pagination.numbering import (
    Numbering,
    is_listing,
    is_same_story,
    names_a_story,
    names_other_matter,
    numberings,
)
from scrapy_newsbody.page.addresses import Address, is_same_host
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.urls import absolute, base_url, canonicals

_TOKEN = re.compile(r"[a-z0-9]+")


class Pager(NamedTuple):
    next_url: str
    is_on_first_page: bool
    is_certain: bool = True
    """False for "Next" from ``/news/2`` to ``/news/3``, which alone may be the next story."""


def find_next_page(extraction: Extraction) -> str | None:
    pager = find_pager(extraction)
    return pager.next_url if pager and pager.is_certain else None


def find_pager(extraction: Extraction) -> Pager | None:
    if not extraction.size:  # a listing or a notice
        return None
    document = extraction.page.blocks.document
    base = base_url(document, extraction.url)
    if not (url := absolute(extraction.url or base, "")):
        return None
    for here in _own_addresses(url, document, base):
        links = [link for link in _links(document.roots, base, here) if is_same_host(link.url, url)]
        links = _without_comments(links, extraction.element)
        if pager := _by_number(here, links) or _by_label(here, links):
            return pager._replace(next_url=urldefrag(pager.next_url).url)
    return None


def _own_addresses(url: str, document: Document, base: str) -> Iterator[Address]:
    """A pager may build on the canonical URL. That of a later page is often the first page's."""
    yield (fetched := Address.of(url))
    for href in canonicals(document)[:1]:
        canonical = Address.of(absolute(href, base) or url)
        is_paged = any(
            one.is_named or one.story.path == canonical.path for one in numberings(fetched)
        )
        if canonical.path != fetched.path and not is_paged:
            yield canonical


def _links(roots: list[Element], base: str, here: Address) -> Iterator[Link]:
    """Resolving a URL is slow, so pass over those that cannot be the story's."""
    clue = _clue(here)
    for root in roots:
        for element in root.iter("a", "link"):
            href = element.get("href", "").lower()
            is_relative = href[:1] not in "/#" and ":" not in href
            if not is_relative and clue not in href:
                continue
            is_link = element.tag == "a" or element.get("rel", "").lower() in ("next", "prev")
            if is_link and (url := absolute(element.get("href"), base)):
                yield Link(element, url, Address.of(url))


def _clue(here: Address) -> str:
    """Return a word or number that the URL of each of the story's pages has."""
    stories = [here, *(numbering.story for numbering in numberings(here))]
    path = min((story.path for story in stories), key=len)
    segments = path.split("/")
    name = next(filter(names_a_story, segments), path)
    return max(_TOKEN.findall(name), key=len, default="")


def _without_comments(links: list[Link], body: Element) -> list[Link]:
    """Put the head's links last: they are more often broken, and may name comments too."""
    around_body = {body, *body.iterancestors()}
    shown, comments = [], set()
    for link in links:
        if link.is_among_comments(around_body):
            comments.add(link.address)
        elif link.is_shown:
            shown.append(link)
    return shown + [link for link in links if not link.is_shown and link.address not in comments]


def _by_number(here: Address, links: list[Link]) -> Pager | None:
    """Find the link to the nearest of the later pages that have this page's URL and a number."""
    own = list(numberings(here))
    found: dict[int, list[Pager]] = defaultdict(list)
    for link in links:
        for target in numberings(link.address):
            pager = _judge(here, own, link, target)
            if pager and not (link.says_previous or link.says_other_story):
                found[target.number].append(pager)
    if not found:
        return None
    pagers = found[min(found)]
    stories = {numbering.story for numbering in own}
    leads_back = any(link.address in stories and link.says_previous for link in links)
    return Pager(
        pagers[0].next_url,
        is_on_first_page=all(pager.is_on_first_page for pager in pagers) and not leads_back,
        is_certain=any(pager.is_certain for pager in pagers),
    )


def _judge(here: Address, own: list[Numbering], link: Link, target: Numbering) -> Pager | None:
    """Judge a link whose URL reads as *target*, from a page whose URL reads as any of *own*."""
    if is_listing(target.story):
        return None
    for current in own:
        if current.marker == target.marker and is_same_story(current.story, target.story):
            return _judge_changed_number(current, link, target)
    if is_same_story(here, target.story) and _is_second_page(link, target):
        return Pager(link.url, is_on_first_page=True)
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
        follows = target.number > current.number and (is_labelled or link.says_next)
        return Pager(link.url, is_on_first_page=current.number == 0) if follows else None
    if target.number != current.number + 1:
        return None
    path = target.story.path
    is_post_id = target.marker == "p" and not path
    is_in_series = target.marker == "-" and not path[-1:].isdigit()
    is_of_story = link.says_next and names_a_story(path) and not is_in_series
    return Pager(
        link.url,
        is_on_first_page=current.number == 0 or (current.number == 1 and link.number != 3),
        is_certain=is_labelled or is_of_story or (target.is_named and not is_post_id),
    )


def _by_label(here: Address, links: list[Link]) -> Pager | None:
    """Find a next page that has a name of its own, in a folder that is named for the story."""
    for link in links:
        folder, _, name = link.address.path.rpartition("/")
        is_below = folder == here.path
        is_beside = folder == here.path.rpartition("/")[0] and link.address.path != here.path
        is_of_story = (is_below or is_beside) and names_a_story(folder)
        if is_of_story and not names_other_matter(name) and link.says_next_page:
            return Pager(link.url, is_on_first_page=is_below, is_certain=is_below)
    return None
