"""Find the links of a page that may lead to stories, to sections or to feeds."""

import re
from functools import cache
from itertools import chain, takewhile
from typing import NamedTuple

from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.text import terms
from scrapy_newsbody.urls import absolute, has_id_or_long_slug, is_listing_url, with_encoded_query

HEADLINE_TERMS = 3
"""A link's text needs this many terms to be a headline, and not a label such as "Read more"."""
UNSPACED_HEADLINE_TERMS = 7

_ACTION = re.compile(
    r"/(?:log-?(?:in|out)|sign-?(?:in|up|out)|register|search)(?:/|\.\w+)?$|/cdn-cgi/"
)
_OPENED_URL = re.compile(r"""(?:location(?:\.href)?\s*=|\b(?:open|assign)\()\s*(['"])(.+?)\1""")
_FILE_ENDINGS = tuple(f".{extension}" for extension in [*IGNORED_EXTENSIONS, "xml"])
_FEED_TYPE = re.compile(r"application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.IGNORECASE)
_FEED_PATH = re.compile(
    r"[/.](?:rss|atom|feed)(?:\.xml|\.json|/)?$|/(?:rss|feeds?)/[^/]+\.xml$", re.IGNORECASE
)
_COMMENTS_FEED = re.compile(r"\bcomments\b", re.IGNORECASE)
_MENU_NAME = re.compile(r"(?:^|[\s_-])(?:footer|nav|navbar|menu)(?:$|[\s_-])", re.IGNORECASE)


class PageLink(NamedTuple):
    url: str
    headline: str | None
    """The link's text, if that is long enough to be a headline."""
    is_in_menu: bool
    is_in_sidebar: bool

    @property
    def is_teaser(self) -> bool:
        """Whether the link is sure enough to be a story's that no list needs to confirm it."""
        return not self.is_in_menu and bool(self.headline or has_id_or_long_slug(self.url))

    @property
    def may_be_story(self) -> bool:
        return self.is_teaser or not (self.is_in_menu or is_listing_url(self.url))


def links_of(response: TextResponse) -> list[PageLink]:
    """Return each link that may lead to news, once. An ``onclick`` that opens a URL is one too."""
    root, base, encoding = response.selector.root, response.urljoin(""), response.encoding
    news_url = cache(lambda href: _news_url(with_encoded_query(href, encoding), base))
    links: dict[str, PageLink] = {}
    places: dict[Element | None, tuple[bool, bool]] = {None: (False, False)}
    for node in chain(root.iter("a", "area"), root.xpath("//@onclick/.. | //@data-href/..")):
        url = news_url(_href(node))
        # A teaser often has two links, and only one of them has the headline.
        is_settled = url in links and all(_rank(links[url]))
        if url and not is_settled and "nofollow" not in node.get("rel", "").lower():
            link = PageLink(url, _headline(node), *_place(node, places))
            links[url] = max(links.get(url, link), link, key=_rank)
    return list(links.values())


def feeds_of(response: TextResponse) -> list[str]:
    """Return the feeds that a page declares, or else those that it links to."""
    root = response.selector.root
    links = [link for link in root.iter("link") if _FEED_TYPE.match(link.get("type", "").strip())]
    for tag in "link", "a":
        links = links or [one for one in root.iter(tag) if _FEED_PATH.search(one.get("href", ""))]
    hrefs = (with_encoded_query(link.get("href", ""), response.encoding) for link in links)
    urls = (page_url(href, response.urljoin("")) for href in hrefs)
    return [url for url in urls if url and not _COMMENTS_FEED.search(url)]


def page_url(href: str | None, base: str) -> str | None:
    """Return an http(s) URL without its fragment, or else None."""
    url = absolute((href or "").strip(), base)
    return url and url.partition("#")[0]


def _href(node: Element) -> str:
    href = node.get("href", "") if node.tag in ("a", "area") else ""
    if href and not href.startswith(("#", "javascript:")):
        return href
    opened = _OPENED_URL.search(node.get("onclick", "") + href)
    return opened[2] if opened else node.get("data-href", "")


def _headline(node: Element) -> str | None:
    text = text_of(node)
    fewest = HEADLINE_TERMS if " " in text else UNSPACED_HEADLINE_TERMS
    return text if len(terms(text)) >= fewest else None


def _place(node: Element, places: dict[Element | None, tuple[bool, bool]]) -> tuple[bool, bool]:
    """Return whether *node* is in a menu and in a sidebar. *places* caches that by parent."""
    for one in reversed(list(takewhile(lambda one: one not in places, node.iterancestors()))):
        is_in_menu, is_in_sidebar = places[one.getparent()]
        is_named_so = bool(_MENU_NAME.search(f"{one.get('class')} {one.get('id')}"))
        is_in_menu |= is_named_so or one.tag in ("nav", "footer")
        # The page, or a wrapper around its <main>, may have a name such as "has-menu".
        is_in_menu &= one.tag not in ("html", "body", "main")
        places[one] = is_in_menu, is_in_sidebar or one.tag == "aside"
    return places[node.getparent()]


def _rank(link: PageLink) -> tuple[bool, bool]:
    return not link.is_in_menu, bool(link.headline)


def _news_url(href: str, base: str) -> str:
    url = page_url(href, base) or ""
    path = "/" + "".join(url.partition("?")[0].split("/", 3)[3:]).lower()
    is_other = path.endswith(_FILE_ENDINGS) or _ACTION.search(path) or _FEED_PATH.search(path)
    return "" if is_other else url
