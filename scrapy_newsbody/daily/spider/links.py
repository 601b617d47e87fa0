"""The links of a page that may lead to news."""

import re
from collections.abc import Iterator

from scrapy.http import HtmlResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from scrapy_newsbody.urls import absolute

MOST_REMEMBERED_LINKS = 200_000

# These would make one story come out under several URLs.
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|spm)(?:=|$)")
_NEVER_NEWS = re.compile(
    r"/(?:log-?(?:in|out)|sign-?(?:in|up)|register|search|cdn-cgi)(?:/|\.\w+$|\?|$)", re.IGNORECASE
)
_FILE_ENDINGS = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)
_FEED_TYPE = re.compile(r"application/(?:rss|atom|rdf)\+xml", re.IGNORECASE)
_FEED_PATH = re.compile(r"[/.](?:rss|atom|feed)(?:\.xml|/)?$|/(?:rss|feeds?)/[^/]+\.xml$")
_COMMENTS_FEED = re.compile(r"\bcomments\b", re.IGNORECASE)


class NewLinks:
    """Gives each link once. Most of a page's links are menus, and a request costs far more."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str]] = set()

    def of(self, response: HtmlResponse) -> Iterator[str]:
        if len(self._seen) > MOST_REMEMBERED_LINKS:
            self._seen.clear()  # Scrapy's duplicate filter still knows them.
        base = response.urljoin("")
        origin = "/".join(base.split("/")[:3])
        for link in response.selector.root.iter("a", "area"):
            href = link.get("href", "").strip()
            key = (origin if href.startswith(("/", "http://", "https://")) else base, href)
            if key not in self._seen and "nofollow" not in link.get("rel", "").lower():
                self._seen.add(key)
                if (url := page_url(href, base)) and _may_be_news(url):
                    yield url


def feeds_of(response: HtmlResponse) -> list[str]:
    """Return the feeds that a page declares, or else those that it links to."""
    root = response.selector.root
    links = [link for link in root.iter("link") if _FEED_TYPE.match(link.get("type", "").strip())]
    links = links or [link for link in root.iter("a") if _FEED_PATH.search(link.get("href", ""))]
    urls = (page_url(link.get("href"), response.urljoin("")) for link in links)
    return [url for url in urls if url and not _COMMENTS_FEED.search(url)]


def page_url(href: str | None, base: str) -> str | None:
    """Return an http(s) URL without its fragment and tracking parameters, or else None."""
    url = absolute((href or "").strip(), base)
    return url and without_tracking(url.partition("#")[0])


def without_tracking(url: str) -> str:
    address, _, query = url.partition("?")
    query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return f"{address}?{query}" if query else address


def _may_be_news(url: str) -> bool:
    path = url.partition("?")[0].split("/", 3)[3:]
    is_file = any(part.lower().endswith(_FILE_ENDINGS) for part in path)
    return not is_file and not _NEVER_NEWS.search(url)
