"""Sitemaps and feeds, told by their content, since servers often give a wrong type."""

import html
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from time import strftime
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import feedparser
from lxml import etree
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from scrapy_newsbody.daily.spider.links import page_url
from scrapy_newsbody.daily.spider.since import iso_date, timestamp

LARGEST_SITEMAP = 50 * 1024 * 1024  # by the protocol, unpacked
OPENING_BYTES = 4096

_ROOT = re.compile(
    r"<(?:[\w-]+:)?(urlset|sitemapindex|rss|feed|rdf|html|head|body|!doctype html)[\s>]",
    re.IGNORECASE,
)
_LINE_OF_URL = re.compile(r"\s*https?://\S+[ \t]*(?:[\r\n]|\Z)")
_CDATA_OR_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,32};)?", re.DOTALL)


class Entry(NamedTuple):
    url: str
    published: str | None = None
    modified: str | None = None

    @property
    def date(self) -> str | None:
        """The best guess at when it was published."""
        return self.published or self.modified

    @property
    def changed(self) -> float | None:
        return max(map(timestamp, filter(None, (self.published, self.modified))), default=None)


@dataclass
class StoryList:
    """What a sitemap, a sitemap index or a feed holds. Every URL is an http(s) one."""

    stories: list[Entry] = field(default_factory=list)
    sitemaps: list[Entry] = field(default_factory=list)
    is_news_sitemap: bool = False


# The spider and the store both read each list.
_read: WeakKeyDictionary[Response, StoryList | None] = WeakKeyDictionary()


def read_list(response: Response) -> StoryList | None:
    """Return None if the response is neither a sitemap nor a feed."""
    if response not in _read:
        _read[response] = _parse(response)
    return _read[response]


def _parse(response: Response) -> StoryList | None:
    body = response.body
    if body.startswith(b"\x1f\x8b"):  # gzip
        with suppress(zlib.error):
            body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, LARGEST_SITEMAP)
    body = body.lstrip(b" \t\r\n")  # or the XML declaration is not read
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    opening = html_to_unicode(content_type, body[:OPENING_BYTES])[1]
    if root := _ROOT.search(opening):
        reader = _XML_READERS.get(root[1].lower())
    else:
        reader = _read_lines if _LINE_OF_URL.match(opening) else None
    if reader is None:
        return None
    # What comes before the root goes: stray output, a stale encoding, entity definitions.
    text = html_to_unicode(content_type, body)[1][root.start() if root else 0 :]
    return reader(text, response.url)


def _read_lines(text: str, url: str) -> StoryList:
    pages = (page_url(line, "") for line in text.splitlines())
    return StoryList([Entry(page) for page in pages if page])


def _read_sitemap(text: str, url: str) -> StoryList:
    parser = etree.XMLParser(recover=True, remove_comments=True, resolve_entities=False)
    # After any error, libxml2 drops every "&amp;".
    root = etree.fromstring(_with_xml_references(text, "&#38;"), parser, base_url=url)
    if root is None:
        return StoryList()
    return StoryList(
        stories=list(_sitemap_entries(root, "url")),
        sitemaps=list(_sitemap_entries(root, "sitemap")),
        is_news_sitemap=root.find("{*}url/{*}news") is not None,
    )


def _sitemap_entries(root: etree._Element, tag: str) -> Iterator[Entry]:
    for node in root.iter(f"{{*}}{tag}"):
        location = node.find(f".//{str(node.tag).removesuffix(tag)}loc")  # and not an image's
        if location is not None and (url := page_url(location.text, location.base or "")):
            published = iso_date(node.findtext("{*}news/{*}publication_date"))
            yield Entry(url, published, iso_date(node.findtext("{*}lastmod")))


def _read_feed(text: str, url: str) -> StoryList:
    # A file object, since feedparser would take bytes for a file's name.
    feed = feedparser.parse(
        BytesIO(_with_xml_references(text, "&amp;")),
        response_headers={"content-location": url, "content-type": "text/xml; charset=utf-8"},
        resolve_relative_uris=False,  # within each item's HTML
        sanitize_html=False,
    )
    return StoryList(
        [
            Entry(link, _feed_date(item, "published"), _feed_date(item, "updated"))
            for item in feed.entries
            if (link := page_url(_feed_link(item), url)) and link != url
        ]
    )


def _feed_link(item: Any) -> str:
    """feedparser's ``link`` is the last alternate link, which may be a translation's."""
    links = [link for link in item.get("links", ()) if link.get("rel") == "alternate"]
    links.sort(key=lambda link: "hreflang" in link)
    pages = (link.get("href") for link in links if "html" in link.get("type", ""))
    return str(item.get("feedburner_origlink") or next(filter(None, pages), item.get("link", "")))


def _feed_date(item: Any, name: str) -> str | None:
    """feedparser reads more forms than `iso_date`, but loses the offset."""
    if name not in item:
        return None
    in_utc = item.get(f"{name}_parsed")
    return iso_date(item[name]) or iso_date(in_utc and strftime("%Y-%m-%dT%H:%M:%SZ", in_utc))


def _with_xml_references(text: str, ampersand: str) -> bytes:
    """Rewrite the entities and each bare ``&``, which sites write as they would in HTML."""

    def rewrite(match: re.Match[str]) -> str:
        found = match[0]
        if found.startswith("<"):
            return found
        return "".join(ampersand if c == "&" else f"&#{ord(c)};" for c in html.unescape(found))

    return _CDATA_OR_AMPERSAND.sub(rewrite, text).encode(errors="replace")


_XML_READERS = {
    "urlset": _read_sitemap,
    "sitemapindex": _read_sitemap,
    "rss": _read_feed,
    "feed": _read_feed,
    "rdf": _read_feed,
}
