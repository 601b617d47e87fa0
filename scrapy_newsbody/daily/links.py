"""Find the links of a page that may lead to stories, to sections or to feeds."""

import re
from functools import lru_cache
from typing import NamedTuple

from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.text import terms
from scrapy_newsbody.urls import (
    absolute,
    has_id_or_long_slug,
    is_listing_url,
    names_a_listing,
    without_tracking,
)

HEADLINE_TERMS = 3
"""A link's text needs this many terms to be a headline, and not a label such as "Read more"."""
UNSPACED_HEADLINE_TERMS = 7

_NEVER_NEWS = re.compile(
    r"/(?:log-?(?:in|out)|sign-?(?:in|up)|register|search|cdn-cgi)(?:/|\.\w+$|\?|$)", re.IGNORECASE
)
_FILE_ENDINGS = tuple(f".{extension}" for extension in [*IGNORED_EXTENSIONS, "xml"])
_FEED_TYPE = re.compile(r"application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.IGNORECASE)
_FEED_PATH = re.compile(
    r"[/.](?:rss|atom|feed)(?:\.xml|\.json|/)?$|/(?:rss|feeds?)/[^/]+\.xml$", re.IGNORECASE
)
_COMMENTS_FEED = re.compile(r"\bcomments\b", re.IGNORECASE)
_MENU_NAME = re.compile(r"(?:^|[\s_-])(?:footer|nav|navbar|menu)(?:$|[\s_-])", re.IGNORECASE)


class Link(NamedTuple):
    url: str
    headline: str | None
    """The link's text, if that is long enough to be a headline."""
    is_in_menu: bool
    is_in_sidebar: bool

    @property
    def may_be_story(self) -> bool:
        has_headline = self.headline and not self.is_in_menu and not names_a_listing(self.url)
        return bool(has_headline) or not is_listing_url(self.url)

    @property
    def is_numbered(self) -> bool:
        return not self.is_in_menu and any(map(str.isdigit, self.url.split("/", 3)[-1]))

    @property
    def is_teaser(self) -> bool:
        """Whether the link is sure enough to be a story's that no list needs to confirm it."""
        is_named = self.headline or has_id_or_long_slug(self.url)
        return bool(is_named) and not self.is_in_menu and self.may_be_story


def links_of(response: TextResponse) -> list[Link]:
    """Return each link that may lead to news, once."""
    base = response.urljoin("")
    links: dict[str, Link] = {}
    for anchor in response.selector.root.iter("a", "area"):
        url = _news_url(anchor.get("href", ""), base)
        if url and "nofollow" not in anchor.get("rel", "").lower():
            # A teaser often has two links, and only one of them has the headline.
            link = _link(url, anchor)
            links[url] = max(links.get(url, link), link, key=_rank)
    return list(links.values())


def feeds_of(response: TextResponse) -> list[str]:
    """Return the feeds that a page declares, or else those that it links to."""
    root = response.selector.root
    links = [link for link in root.iter("link") if _is_feed_declaration(link)]
    links = links or [link for link in root.iter("a") if _FEED_PATH.search(link.get("href", ""))]
    urls = (page_url(link.get("href"), response.urljoin("")) for link in links)
    return [url for url in urls if url and not _COMMENTS_FEED.search(url)]


def page_url(href: str | None, base: str) -> str | None:
    """Return an http(s) URL without its fragment and tracking parameters, or else None."""
    url = absolute((href or "").strip(), base)
    return url and without_tracking(url.partition("#")[0])


def _is_feed_declaration(link: Element) -> bool:
    kind = link.get("type", "").strip()
    is_json_feed = kind == "application/json" and _FEED_PATH.search(link.get("href", ""))
    return bool(_FEED_TYPE.match(kind) or is_json_feed)


def _link(url: str, anchor: Element) -> Link:
    text = text_of(anchor)
    fewest = HEADLINE_TERMS if " " in text else UNSPACED_HEADLINE_TERMS
    places = {
        _place(str(node.tag), node.get("class"), node.get("id")) for node in anchor.iterancestors()
    }
    headline = text if len(terms(text)) >= fewest else None
    return Link(url, headline, "menu" in places, "aside" in places)


@lru_cache(maxsize=4096)
def _place(tag: str, class_names: str | None, name: str | None) -> str:
    """Return "menu" for a navigation bar or a footer, and otherwise the tag."""
    is_named_so = tag not in ("html", "body") and _MENU_NAME.search(f"{class_names} {name}")
    return "menu" if tag in ("nav", "footer") or is_named_so else tag


def _rank(link: Link) -> tuple[bool, bool]:
    return not link.is_in_menu, bool(link.headline)


def _news_url(href: str, base: str) -> str | None:
    if (url := page_url(href, base)) is None:
        return None
    path = url.partition("?")[0].split("/", 3)[3:]
    is_file = any(part.lower().endswith(_FILE_ENDINGS) for part in path)
    return None if is_file or _NEVER_NEWS.search(url) or _FEED_PATH.search(url) else url
