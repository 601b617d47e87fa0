"""The few links of a page that may lead to other pages of its story."""

import re
from collections.abc import Iterator
from itertools import islice

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagination.links import Link
from scrapy_newsbody.pagination.numbering import names_a_story, numberings
from scrapy_newsbody.urls import Address, absolute, is_same_host

MOST_LINKS = 10_000  # of the likely ones, which cost a second for every 25,000

_TOKEN = re.compile(r"[a-z0-9_-]+")
_ID = re.compile(r"\d{5,}")
_SLUG = re.compile(r"[a-z]-[a-z]+-[a-z]")
# A query alone, or one name in this folder that is no other story's ID.
_NEARBY = re.compile(r"\?|(?:\.\.?/)?(?:page/)?(?![^?]*\d{4})[^/?#:]+/?(?:$|[?#])")
_ROOTED = re.compile("/(?!/)")
_END = r"(?:/?(?:index|default|amp))?(?:\.\w+)?/?(?:$|[?#&])"
_ENDING = re.compile(_END)
_NUMBERED = re.compile(rf"\d(?<!\d{{4}}){_END}|/(?:p|page|seite)[-_/]?\d")


def story_links(
    roots: list[Element], base: str, url: str, here: Address, body: Element
) -> list[Link]:
    """Return the links of the page at *url*, less those of comments.

    The head's links come last: they are more often broken, and may name a page of comments too.
    """
    around_body = {body, *body.iterancestors()}
    shown, in_head, comments = [], [], set()
    for element in islice(_likely_elements(roots, here), MOST_LINKS):
        href = element.get("href", "")
        target = None if href.partition("#")[0] == url else absolute(href, base)
        if not target or not is_same_host(target, url):
            continue
        link = Link(element, target, Address.of(target))
        if link.address == here:
            continue
        if link.is_among_comments(around_body):
            comments.add(link.address)
        elif element.tag == "a":
            shown.append(link)
        else:
            in_head.append(link)
    return shown + [link for link in in_head if link.address not in comments]


def _likely_elements(roots: list[Element], here: Address) -> Iterator[Element]:
    """Every page pays for this, and resolving a URL is slow, so look at each as it is written."""
    name = _clue(here)
    is_telling = names_a_story(name) or "-" in name
    for root in roots:
        for element in root.iter("a", "link"):
            href = element.get("href", "").lower()
            if not href.startswith(("http", "/")):
                is_likely = bool(_NEARBY.match(href)) or (name in href and href[:1] != "#")
            elif name not in href:
                continue
            else:
                is_here = here.host in href.partition("?")[0] or _ROOTED.match(href)
                is_likely = bool(is_here) and (is_telling or _may_be_page(href, name))
            if is_likely and (element.tag == "a" or element.get("rel", "").lower() == "next"):
                yield element


def _may_be_page(href: str, name: str) -> bool:
    """Many links have a section's *name*. A page of the story adds a number to it, or nothing."""
    return bool(_NUMBERED.search(href) or (name and _ENDING.match(href.rpartition(name)[2])))


def _clue(here: Address) -> str:
    """Return a piece of text that the URL of each of the story's pages has."""
    stories = [here, *(numbering.story for numbering in numberings(here))]
    path = min((story.path for story in stories), key=len)
    folder, _, name = path.rpartition("/")
    if _SLUG.search(parent := folder.rpartition("/")[2]) and not names_a_story(name):
        name = parent
    elif not names_a_story(name):
        name = " ".join([name, *(value for _, value in here.query if _ID.fullmatch(value))])
    return max(_TOKEN.findall(name) or _TOKEN.findall(folder), key=len, default="")
