"""Find a page's place in its story, and the link to the next page.

The next page's URL must be this page's own with the next number, or else be below the story's
slug or ID. If the URL has no clear page number, the link needs a label such as "Next page".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.pagination.links import PagerLink
from scrapy_newsbody.pagination.numbering import (
    Numbering,
    counts_other_things,
    is_listing,
    is_same_story,
    names_a_story,
    numberings,
)
from scrapy_newsbody.pagination.search import story_links
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import Address, absolute

LONGEST_PAGER_SCRIPT = 10_000

_PAGER_CALL = re.compile(
    r"""createPageHTML\((\d{1,3}), ?(\d{1,3}), ?["']([\w-]+)["'], ?["'](\w+)["']"""
)


class Pager(NamedTuple):
    """What a page shows of the other pages of its story."""

    next_url: str | None = None
    is_certain: bool = False
    """False for a link such as "Next" from ``/news/2`` to ``/news/3``. That may lead to the next
    story, so it is followed only if earlier pages of the story led here."""
    is_later_page: bool = False
    first_url: str | None = None
    """On a later page, the URL of the first page, if there is a link to it."""
    links_back: bool = False
    """Whether there is a link to an earlier page that is labelled as a page."""
    title_tag: str = ""
    """The text of ``<title>``. A later page that shows a subheading may have the headline here."""

    @property
    def next_page(self) -> str | None:
        return self.next_url if self.is_certain else None


def find_pager(extraction: Extraction) -> Pager:
    """Read the pager of an extracted page. A listing, or a page with no known URL, has none."""
    declared = extraction.declared
    base = declared.base_url
    url = absolute(extraction.url or base, "")
    if not url or not extraction.size:
        return Pager()
    for here in _own_addresses(url, declared.canonical, base):
        links = story_links(extraction, base, url, here)
        if links and (pager := _read(here, links)) != Pager():
            return pager._replace(title_tag=declared.title)
    return _from_script(declared, url)._replace(title_tag=declared.title)


def _from_script(declared: Declarations, url: str) -> Pager:
    """Read the script call that writes the pager on Chinese sites which run TRS's CMS.

    Its arguments are the number of pages, this page's index from 0, and the story's file name and
    extension.
    """
    if not url.endswith(("html", "htm")):
        return Pager()
    texts = (script.text or "" for script in declared.scripts)
    for call in (_PAGER_CALL.search(text) for text in texts if len(text) <= LONGEST_PAGER_SCRIPT):
        if call and f"/{call[3]}" in url and names_a_story(call[3]):
            count, index, name, extension = int(call[1]), int(call[2]), call[3], call[4]
            next_url = absolute(f"{name}_{index + 1}.{extension}", url)
            first_url = absolute(f"{name}.{extension}", url)
            return Pager(
                next_url if index + 1 < count else None,
                is_certain=True,
                is_later_page=index > 0,
                first_url=first_url if index else None,
                links_back=index > 0,
            )
    return Pager()


def _own_addresses(url: str, canonical_href: str | None, base: str) -> Iterator[Address]:
    """Yield the addresses that a pager may build on: the fetched one, and the canonical one.

    A later page often gives the first page's URL as canonical, which is then of no use.
    """
    fetched = Address.of(url)
    yield fetched
    if canonical_href == url or not (canonical_url := absolute(canonical_href, base)):
        return
    canonical = Address.of(canonical_url)
    is_later_page = any(
        one.is_called_a_page or one.story.path == canonical.path for one in numberings(fetched)
    )
    if canonical.path != fetched.path and not is_later_page and not is_listing(canonical):
        yield canonical


def _read(here: Address, links: list[PagerLink]) -> Pager:
    own = list(numberings(here))
    if countdown := _counting_down(here, own, links):
        return countdown
    pager = _by_number(here, own, links) or _by_label(here, links) or Pager()
    pairs = [(current, link) for current in own for link in links]
    if first := next((link for one, link in pairs if _leads_to_first_page(one, link)), None):
        pager = pager._replace(is_later_page=True, first_url=first.url)
    return pager._replace(links_back=any(_leads_back(one, link) for one, link in pairs))


def _counting_down(here: Address, own: list[Numbering], links: list[PagerLink]) -> Pager | None:
    """Read the pager of a live blog that starts at its highest page, with the newest entries."""
    numbered = [link for link in links if link.is_in_countdown and link.label.number]
    for story, current in [*((one.story, one.number) for one in own), (here, inf)]:
        pages = {
            target.number: link
            for link in numbered
            for target in link.numberings
            if target.number == link.label.number and is_same_story(story, target.story)
        }
        if pages and not is_listing(story):
            following = max((number for number in pages if number < current), default=None)
            next_url = pages[following].url if following else None
            is_later = max(pages) > current
            return Pager(next_url, is_certain=True, is_later_page=is_later, links_back=is_later)
    return None


def _by_number(here: Address, own: list[Numbering], links: list[PagerLink]) -> Pager | None:
    """Find the nearest of the later pages that have this page's URL and a number."""
    found: dict[int, list[Pager]] = defaultdict(list)
    for link in links:
        for target in link.numberings:
            pager = _judge(here, own, link, target)
            if pager and not (link.label.says_previous or _leads_to_other_story(link, target)):
                found[target.number].append(pager)
    if not found:
        return None
    pagers = found[min(found)]
    return Pager(
        pagers[0].next_url,
        is_certain=any(pager.is_certain for pager in pagers),
        is_later_page=any(pager.is_later_page and pager.is_certain for pager in pagers),
    )


def _judge(here: Address, own: list[Numbering], link: PagerLink, target: Numbering) -> Pager | None:
    """Judge a link whose URL reads as *target*, from a page whose URL reads as any of *own*."""
    for current in own:
        if _is_same_series(current, target):
            return None if target.is_of_listing else _judge_changed_number(current, link, target)
    if is_same_story(here, target.story) and _is_second_page(link, target):
        return None if target.is_of_listing else Pager(link.url, is_certain=True)
    return None


def _is_second_page(link: PagerLink, target: Numbering) -> bool:
    """Judge a link that adds a number to this page's URL."""
    label = link.label
    # WordPress adds "-2" to a slug that is taken, and links to the next post by its headline.
    says_next = label.says_only_next if target.may_be_series else label.says_next
    is_labelled = label.number == 2 or says_next or label.says_next_page
    if target.number == 1 or target.is_offset:  # Some sites count from 0.
        return is_labelled and target.number > 0
    needs_no_label = target.is_called_a_page or target.marker in ("/", "_", ",")
    return target.number == 2 and (is_labelled or needs_no_label)


def _judge_changed_number(current: Numbering, link: PagerLink, target: Numbering) -> Pager | None:
    """Judge a link that has another number in the place of this page's number."""
    label = link.label
    is_labelled = label.number is not None or label.says_next_page
    if target.is_offset:
        if target.number > current.number and (is_labelled or label.says_next):
            return Pager(link.url, is_certain=True, is_later_page=current.number > 0)
    elif target.number == current.number + 1:
        is_page = target.is_called_a_page or (label.says_next and target.follows_story_name)
        is_later_page = current.number > 1 or label.number == 3
        return Pager(link.url, is_certain=is_labelled or is_page, is_later_page=is_later_page)
    return None


def _by_label(here: Address, links: list[PagerLink]) -> Pager | None:
    """Find a next page that has a name of its own, in a folder that is named for the story."""
    for link in links:
        folder, _, name = link.address.path.rpartition("/")
        is_below = folder == here.path
        is_beside = folder == here.path.rpartition("/")[0] and link.address.path != here.path
        is_of_story = (is_below or is_beside) and names_a_story(folder)
        if is_of_story and not counts_other_things(name) and link.label.says_next_page:
            return Pager(link.url, is_certain=is_below)
    return None


def _leads_to_other_story(link: PagerLink, target: Numbering) -> bool:
    is_page = target.is_called_a_page or target.follows_story_name or link.label.number
    return link.label.says_other_story or (link.is_between_posts and not is_page)


def _leads_to_first_page(current: Numbering, link: PagerLink) -> bool:
    is_unnumbered = link.address == current.story
    if is_unnumbered and current.number > 0 and link.label.says_previous:
        return current.is_called_a_page or current.follows_story_name
    if current.number <= 1:  # This may be the first page itself.
        return False
    if is_unnumbered:
        return current.is_called_a_page or link.label.number == 1
    return link.label.number == 1 and current._replace(number=1) in link.numberings


def _leads_back(current: Numbering, link: PagerLink) -> bool:
    """Return True for a link to an earlier page. "Previous" alone may mean the previous story."""
    is_earlier = link.address == current.story or any(
        _is_same_series(current, target) and target.number < current.number
        for target in link.numberings
    )
    is_page = current.is_called_a_page or current.follows_story_name
    return is_earlier and (link.label.number is not None or (is_page and link.label.says_previous))


def _is_same_series(first: Numbering, second: Numbering) -> bool:
    return first.marker == second.marker and is_same_story(first.story, second.story)
