"""Read sitemaps and feeds. Their content tells what they are, since their type is often wrong."""

import gzip
import html
import json
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple

import feedparser
from lxml import etree
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from scrapy_newsbody.daily.links import page_url
from scrapy_newsbody.metadata.dates.datetext import read_certain_date
from scrapy_newsbody.page.source import header_text
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.selection import unix_time

LARGEST_SITEMAP = 50 * 1024 * 1024
"""The sitemap protocol allows this many bytes, once unpacked."""
OPENING_BYTES = 4096
# Publishing systems write 1970 or 0001 where they have no date.
EARLIEST_YEAR = 1990

_ROOT = re.compile(
    r"<(?:[\w-]+:)?(urlset|sitemapindex|rss|feed|rdf|html|head|body|!doctype html)[\s>/]",
    re.IGNORECASE,
)
_ENTRY_TAGS = {"urlset": "url", "sitemapindex": "sitemap", "feed": "entry", "rss": "item"}
_LINE_OF_URL = re.compile(r"\s*https?://\S+[ \t]*(?:[\r\n]|\Z)")
_CDATA_OR_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,32};)?", re.DOTALL)


class Entry(NamedTuple):
    """One URL of a list. Its dates are in ISO 8601, and are given only where they are certain."""

    url: str
    published: str | None = None
    modified: str | None = None
    title: str | None = None

    @property
    def date(self) -> str | None:
        """The story was published no later than this."""
        return self.published or self.modified

    @property
    def changed(self) -> float | None:
        return max(map(timestamp, filter(None, (self.published, self.modified))), default=None)


@dataclass
class StoryList:
    """What a sitemap, a sitemap index or a feed holds. Every URL is an http(s) one."""

    kind: str
    """One of "feed", "news sitemap" and "sitemap"."""
    stories: list[Entry] = field(default_factory=list)
    sitemaps: list[Entry] = field(default_factory=list)
    fault: str | None = None
    """Why the list could not be read in full."""

    @property
    def size(self) -> int:
        return len(self.stories) + len(self.sitemaps)


def timestamp(date: str) -> float:
    """Return an ISO 8601 date as a Unix time. One without an offset is read as UTC."""
    return unix_time(datetime.fromisoformat(date))


def read_list(response: Response) -> StoryList | None:
    """Return None if the response is neither a sitemap nor a feed."""
    body, fault = _unpack(response.body)
    body = body.lstrip(b" \t\r\n")  # An XML declaration counts only at the very start.
    content_type = header_text(response.headers, "Content-Type")
    opening = html_to_unicode(content_type, body[:OPENING_BYTES])[1]
    root = _ROOT.search(opening)
    story_list: StoryList | None = None
    if opening.startswith("{") and b"jsonfeed.org" in body:
        story_list = _read_json_feed(html_to_unicode(content_type, body)[1], response.url)
    elif root and root[1].lower() in (*_ENTRY_TAGS, "rdf"):
        # Stray output, a stale encoding or entity definitions may come before the root.
        text = html_to_unicode(content_type, body)[1][root.start() :]
        story_list = _read_xml(text, root[1].lower(), response.url)
    elif not root and _LINE_OF_URL.match(opening):
        urls = (page_url(line, "") for line in html_to_unicode(content_type, body)[1].splitlines())
        story_list = StoryList("sitemap", [Entry(url) for url in urls if url])
    if story_list:
        story_list.fault = fault or story_list.fault
    return story_list


def _unpack(body: bytes) -> tuple[bytes, str | None]:
    """Return as much of a gzip file as can be read, and why the rest cannot."""
    if not body.startswith(b"\x1f\x8b"):
        return body, None
    unpacked = bytearray()
    try:
        with gzip.open(BytesIO(body)) as file:
            while chunk := file.read1(64 * 1024):
                unpacked += chunk
                if len(unpacked) > LARGEST_SITEMAP:
                    return bytes(unpacked), "it is larger than 50 MiB"
    except (OSError, EOFError, zlib.error):
        return bytes(unpacked), "its gzip data is damaged"
    return bytes(unpacked), None


def _read_xml(text: str, root: str, url: str) -> StoryList:
    """Read a list as a whole, or entry by entry if a fault in one entry has hidden others."""
    reader = _read_sitemap if root in ("urlset", "sitemapindex") else _read_feed
    tag = _ENTRY_TAGS.get(root, "item")
    prefix = r"(?:[\w-]{1,20}:)?"
    entry_start = re.compile(rf"(?=<{prefix}{tag}[\s>])(?!<{prefix}url>\s*(?:http|/))")
    head, *pieces = entry_start.split(text)
    story_list = reader(text, url)
    if story_list.size < len(pieces):
        story_list = max(story_list, _read_pieces(reader, head, pieces, url), key=lambda s: s.size)
    is_empty_root = re.fullmatch(r"<[^>]*/>\s*", text[:OPENING_BYTES])
    if not is_empty_root and not re.search(rf"(?i)</{prefix}{root}\s*>", text[-OPENING_BYTES:]):
        story_list.fault = "it ends early"
    elif 2 * story_list.size < len(pieces):
        story_list.fault = f"only {story_list.size} of its {len(pieces)} entries have a usable URL"
    return story_list


def _read_pieces(
    reader: Callable[[str, str], StoryList], head: str, pieces: list[str], url: str
) -> StoryList:
    opening_tags = head[: head.find(">", 0, OPENING_BYTES) + 1]
    parts = [reader(opening_tags + piece, url) for piece in pieces]
    stories = [entry for part in parts for entry in part.stories]
    return StoryList(parts[0].kind, stories, [entry for part in parts for entry in part.sitemaps])


def _read_sitemap(text: str, url: str) -> StoryList:
    parser = etree.XMLParser(recover=True, remove_comments=True, resolve_entities=False)
    # After any error, libxml2 drops every "&amp;", but it keeps "&#38;".
    root = etree.fromstring(_with_xml_references(text, "&#38;"), parser, base_url=url)
    if root is None:
        return StoryList("sitemap")
    return StoryList(
        kind="sitemap" if root.find("{*}url/{*}news") is None else "news sitemap",
        stories=list(_sitemap_entries(root, "url")),
        sitemaps=list(_sitemap_entries(root, "sitemap")),
    )


def _sitemap_entries(root: etree._Element, tag: str) -> Iterator[Entry]:
    for node in root.iter(f"{{*}}{tag}"):
        # An image's location has another namespace.
        location = next(node.iter(f"{str(node.tag).removesuffix(tag)}loc"), None)
        if location is not None and (url := page_url(location.text, location.base or "")):
            news = next(node.iterchildren("{*}news"), None)
            yield Entry(
                url,
                published=_date(_child_text(news, "publication_date")),
                modified=_date(_child_text(node, "lastmod")),
                title=plain(_child_text(news, "title")) or None,
            )


def _child_text(node: etree._Element | None, name: str) -> str | None:
    children = () if node is None else node.iterchildren(f"{{*}}{name}")
    return next((child.text for child in children), None)


def _read_feed(text: str, url: str) -> StoryList:
    # feedparser would take bytes for a file's name, so it gets a file object.
    feed = feedparser.parse(
        BytesIO(_with_xml_references(text, "&amp;")),
        response_headers={"content-location": url, "content-type": "text/xml; charset=utf-8"},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    # A plain dict gives the dates as the feed wrote them. feedparser's own reading guesses.
    entries = (
        _feed_entry(url, _feed_link(item), *map(dict(item).get, ("published", "updated", "title")))
        for item in feed.entries
    )
    return StoryList("feed", list(filter(None, entries)))


def _feed_link(item: Any) -> str:
    """Choose an item's link. feedparser's own is the last one, which may be a translation's."""
    links = [link for link in item.get("links", ()) if link.get("rel") == "alternate"]
    links.sort(key=lambda link: "hreflang" in link)
    pages = (link.get("href") for link in links if "html" in link.get("type", ""))
    return str(item.get("feedburner_origlink") or next(filter(None, pages), item.get("link", "")))


def _read_json_feed(text: str, url: str) -> StoryList:
    try:
        items = [item for item in json.loads(text, strict=False)["items"] if isinstance(item, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        return StoryList("feed", fault="it is not valid JSON Feed")
    entries = (
        _feed_entry(
            url, _json_link(item), *map(item.get, ("date_published", "date_modified", "title"))
        )
        for item in items
    )
    return StoryList("feed", list(filter(None, entries)))


def _json_link(item: dict[str, Any]) -> str:
    """An item may leave out its ``url`` if its ``id`` is one."""
    return str(item.get("url") or page_url(str(item.get("id")), "") or "")


def _feed_entry(feed: str, link: str, published: Any, modified: Any, title: Any) -> Entry | None:
    if (url := page_url(link, feed)) is None or url == feed:
        return None
    return Entry(url, _date(published), _date(modified), plain(title) or None)


def _date(text: object) -> str | None:
    """Return a list's date in ISO 8601, unless it is unreadable, a placeholder or yet to come."""
    date = _read_date(str(text).strip()) if text else None
    last_day = f"{datetime.now(UTC) + timedelta(days=1):%F}"
    return date if date and str(EARLIEST_YEAR) <= date[:10] <= last_day else None


_read_date = lru_cache(maxsize=1024)(read_certain_date)


def _with_xml_references(text: str, ampersand: str) -> bytes:
    """Rewrite the entities and each bare ``&``, which sites write as they would in HTML."""

    def rewrite(match: re.Match[str]) -> str:
        found = match[0]
        if found.startswith("<"):
            return found
        return "".join(ampersand if c == "&" else f"&#{ord(c)};" for c in html.unescape(found))

    return _CDATA_OR_AMPERSAND.sub(rewrite, text).encode(errors="replace")
