"""Pick the few links of a page that may lead to other pages of its story.

The pipeline searches every story, and resolving a URL is slow. So each ``href`` is first tested
as it is written, and on most pages none passes.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple
from urllib.parse import urldefrag

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagination.links import COMMENTS, Label, PagerLink, first_texts, names_of
from scrapy_newsbody.pagination.numbering import names_a_story, numberings
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import Address, absolute, is_same_host

MOST_LINKS = 10_000
"""Of the links that pass the first test, only this many are resolved."""
MOST_ANCESTORS = 8
MOST_WIDGET_LINKS = 200

_TOKEN = re.compile(r"[a-z0-9_-]+")
_ID = re.compile(r"\d{5,}")
_SLUG = re.compile(r"[a-z]-[a-z]+-[a-z]")
# It matches a query alone, or one name in this folder that is not another story's ID.
_NEARBY = re.compile(r"\?|(?:\.\.?/)?(?:page/)?(?![^?]*\d{4})[^/?#:]+/?(?:$|[?#])")
_ROOTED = re.compile("/(?!/)")
_END = r"(?:/?(?:index|default|amp))?(?:\.\w+){0,2}/*(?:$|[?#&])"
_ENDING = re.compile(_END)
# It matches every URL in which `numberings` finds a number, and some others.
_NUMBERED = re.compile(rf"\d(?<![^%]\d{{4}}){_END}|/(?:p|page|seite)[-_/]?\d")

_PAGE_NUMBER = re.compile(r"\d{1,3}")
_WIDGET = re.compile(
    "(?<![a-z-])sidebar|widget|related|recommend|popular|latest|most-?read"
    "|more-?(?:news|stories)|carousel"
)
_BETWEEN_POSTS = re.compile("post-?navigation|next[-_]?(?:post|article|story)")


def story_links(extraction: Extraction, base: str, url: str, here: Address) -> list[PagerLink]:
    """Return the links that may lead to other pages of the story at *here*.

    Links that page through comments or a widget are left out. The links in the head come last,
    because they are more often broken.

    :param base: The URL that the page's links are relative to.
    :param url: The URL that the page was fetched from.
    """
    roots = extraction.page.blocks.document.roots
    elements = list(islice(_likely_elements(roots, here), MOST_LINKS))
    if not elements:
        return []
    boxes = _Boxes(extraction, elements)
    shown: list[PagerLink] = []
    in_head: list[PagerLink] = []
    rejected = set()
    for element in elements:
        target = absolute(element.get("href"), base)
        if not target or not is_same_host(target, url) or (address := Address.of(target)) == here:
            continue
        label, (target, fragment) = Label(element), urldefrag(target)
        if label.says_comments or COMMENTS.search(fragment) or boxes.pages_other_things(element):
            rejected.add(address)
            continue
        link = PagerLink(
            target, address, label, boxes.is_in_countdown(element), boxes.is_between_posts(element)
        )
        (shown if element.tag == "a" else in_head).append(link)
    return shown + [link for link in in_head if link.address not in rejected]


class _HeadlineList(NamedTuple):
    headlines: int
    """How many other pages a box links to by their headlines."""
    links_after: set[Element]
    """The likely links that come after the last of those."""


class _Boxes:
    """Reads the elements around the links. Each is read once, however many links it holds."""

    def __init__(self, extraction: Extraction, links: list[Element]) -> None:
        body = extraction.element
        self._around_story = {*extraction.around_story, body, *body.iterancestors()}
        self._names = cache(names_of)
        self._lists = cache(partial(_read_list, set(links)))
        self._counts_down = cache(_counts_down)

    def pages_other_things(self, link: Element) -> bool:
        """Return True if *link* is among comments, in a calendar, or ends a widget's list.

        A theme may also put the story's own pager in a widget, but not after a list of headlines.
        """
        boxes = self._around(link)
        names = " ".join(map(self._names, boxes))
        if COMMENTS.search(names) or "calendar" in names:
            return True
        while boxes and not (boxes[-1].tag == "aside" or _WIDGET.search(self._names(boxes[-1]))):
            boxes.pop()
        if not boxes:
            return False
        lists = [self._lists(box) for box in boxes]
        headlines, links_after = next((one for one in lists if one.headlines > 1), lists[-1])
        return headlines > 0 and link in links_after

    def is_between_posts(self, link: Element) -> bool:
        return any(_BETWEEN_POSTS.search(self._names(box)) for box in self._around(link))

    def is_in_countdown(self, link: Element) -> bool:
        pager = next((node for node in link.iterancestors() if node.tag != "li"), None)
        return pager is not None and self._counts_down(pager)

    def _around(self, link: Element) -> list[Element]:
        """Return the link and its nearest ancestors, without those that also hold the story."""
        nodes = [link, *islice(link.iterancestors(), MOST_ANCESTORS)]
        return [node for node in nodes if node not in self._around_story]


def _read_list(likely_links: set[Element], box: Element) -> _HeadlineList:
    targets, links_after = set(), set()
    for element in islice(box.iter("a"), MOST_WIDGET_LINKS):
        if element in likely_links:
            links_after.add(element)
        elif not Label(element).is_button:
            targets.add(element.get("href"))
            links_after.clear()
    return _HeadlineList(len(targets), links_after)


def _counts_down(pager: Element) -> bool:
    texts = map(str.strip, first_texts(pager))
    numbers = [int(text) for text in texts if _PAGE_NUMBER.fullmatch(text)]
    return len(numbers) > 1 and all(left > right for left, right in pairwise(numbers))


def _likely_elements(roots: list[Element], here: Address) -> Iterator[Element]:
    """Yield the links that have the story's name or are relative, and may be part of a pager.

    A link without a number counts only if it says "next page", or may lead back to a first page.
    """
    name = _story_name(here)
    is_distinctive = names_a_story(name) or "-" in name
    may_be_later_page = any(numberings(here))
    for element, href in _named_or_relative(roots, name):
        if href.startswith(("http", "/")):
            is_on_host = here.host in href.partition("?")[0] or _ROOTED.match(href)
            is_near = bool(is_on_host) and (is_distinctive or _may_be_page(href, name))
        else:
            is_near = name in href or bool(_NEARBY.match(href))
        if not is_near or (element.tag == "link" and element.get("rel", "").lower() != "next"):
            continue
        if may_be_later_page or _NUMBERED.search(href) or Label(element).says_next_page:
            yield element


def _named_or_relative(roots: list[Element], name: str) -> Iterator[tuple[Element, str]]:
    """Yield each link that has *name* or is relative, with its ``href`` in lower case."""
    for root in roots:
        for element in root.iter("a", "link"):
            href = element.get("href", "#").lower()
            if (name in href or not href.startswith(("http", "/"))) and href[:1] != "#":
                yield element, href.strip()


def _may_be_page(href: str, name: str) -> bool:
    """Return True if *href* has a page number, or ends in *name* as a first page does."""
    return bool(_NUMBERED.search(href) or (name and _ENDING.match(href.rpartition(name)[2])))


def _story_name(here: Address) -> str:
    """Return a piece of text that the URL of each of the story's pages has."""
    stories = [here, *(numbering.story for numbering in numberings(here))]
    path = min((story.path for story in stories), key=len)
    folder, _, name = path.rpartition("/")
    if _SLUG.search(parent := folder.rpartition("/")[2]) and not names_a_story(name):
        name = parent
    elif not names_a_story(name):
        name = " ".join([name, *(value for _, value in here.query if _ID.fullmatch(value))])
    return max(_TOKEN.findall(name) or _TOKEN.findall(folder), key=len, default="")
