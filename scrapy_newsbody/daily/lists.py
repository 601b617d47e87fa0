"""Read sitemaps and feeds. Their content tells what they are, since their type is often wrong."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from io import BytesIO
from itertools import takewhile
from typing import NamedTuple

from scrapy.http import Response
from w3lib.encoding import html_to_unicode
from w3lib.url import add_or_replace_parameter, url_query_parameter

from scrapy_newsbody.daily.links import page_url
from scrapy_newsbody.metadata.dates.datetext import read_certain_date
from scrapy_newsbody.page.source import Element, header_text
from scrapy_newsbody.page.values import plain, text_of
from scrapy_newsbody.page.xml import name_of, parse_xml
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
_WORDPRESS_FEED = re.compile(r"/feed/?(?:\?|$)|[?&]feed=")


class Entry(NamedTuple):
    """One URL of a list. Its dates are in ISO 8601, and are given only where they are certain."""

    url: str
    published: str | None = None
    modified: str | None = None
    title: str | None = None
    id: str | None = None
    """The ID that a feed gives to the story, unless it gives the same one to others."""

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
    next_page: str | None = None
    """The URL of a feed's older entries. For WordPress it is a guess, which may give a 404."""

    @property
    def size(self) -> int:
        return len(self.stories) + len(self.sitemaps)


def timestamp(date: str) -> float:
    """Return an ISO 8601 date as a Unix time. One without an offset is read as UTC."""
    return unix_time(datetime.fromisoformat(date))


def read_list(response: Response, now: float) -> StoryList | None:
    """Return None if the response is neither a sitemap nor a feed. *now* is a Unix time."""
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
        story_list.stories = [*_checked(story_list.stories, now)]
        story_list.sitemaps = [*_checked(story_list.sitemaps, now)]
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
    story_list = reader(parse_xml(text, url), url)
    if story_list.size < len(pieces):
        opening_tag = head[: head.find(">", 0, OPENING_BYTES) + 1]
        parts = [reader(parse_xml(opening_tag + piece, url), url) for piece in pieces]
        if sum(part.size for part in parts) > story_list.size:
            story_list.stories = [entry for part in parts for entry in part.stories]
            story_list.sitemaps = [entry for part in parts for entry in part.sitemaps]
    is_empty_root = re.fullmatch(r"<[^>]*/>\s*", text[:OPENING_BYTES])
    if not is_empty_root and not re.search(rf"(?i)</{prefix}{root}\s*>", text[-OPENING_BYTES:]):
        story_list.fault = "it ends early"
    elif 2 * story_list.size < len(pieces):
        story_list.fault = f"only {story_list.size} of its {len(pieces)} entries have a usable URL"
    return story_list


def _read_sitemap(root: Element, url: str) -> StoryList:
    kind = "sitemap" if root.find("{*}url/{*}news") is None else "news sitemap"
    return StoryList(kind, [*_sitemap_entries(root, "url")], [*_sitemap_entries(root, "sitemap")])


def _sitemap_entries(root: Element, tag: str) -> Iterator[Entry]:
    for node in root.iter(f"{{*}}{tag}"):
        # An image's location has another namespace.
        location = next(node.iter(f"{str(node.tag).removesuffix(tag)}loc"), None)
        if location is not None and (url := page_url(location.text, location.base or "")):
            news = {name_of(one): one.text for one in node.iterfind("{*}news/*")}
            modified = node.findtext("{*}lastmod")
            yield Entry(url, news.get("publication_date"), modified, news.get("title"))


def _read_feed(root: Element, url: str) -> StoryList:
    entries = map(_feed_entry, root.iter("{*}item", "{*}entry"))
    stories = [entry for entry in entries if entry.url not in ("", url)]
    return StoryList("feed", stories, next_page=_next_page(root, url))


def _next_page(root: Element, url: str) -> str | None:
    head = [*root, *root.iterfind("{*}channel/*")]
    for node in head:
        if node.get("rel") == "next":
            return page_url(node.get("href"), node.base or url)
    if "wordpress" in _text(head, "generator").lower() or _WORDPRESS_FEED.search(url):
        page = url_query_parameter(url, "paged") or ""
        return add_or_replace_parameter(url, "paged", str(int(page) + 1 if page.isdecimal() else 2))
    return None


def _feed_entry(item: Element) -> Entry:
    # An unclosed tag puts the item's later fields inside it, and the later items too.
    nested = list(takewhile(lambda node: node.tag != item.tag, item.iterdescendants()))
    url = _feed_link(list(item)) or _feed_link(nested) or ""
    # The item's own <title> beats a nested one, and one such as <media:title>.
    nodes = sorted(nested, key=lambda node: (node.getparent() != item, node.prefix != item.prefix))
    published = _text(nodes, "pubdate", "published", "issued")
    modified = _text(nodes, "updated", "modified", "date")
    own = [node for node in item if node.prefix == item.prefix]
    return Entry(url, published, modified, _text(nodes, "title"), _text(own, "guid", "id") or None)


def _feed_link(nodes: list[Element]) -> str | None:
    """Choose the story's URL. Other links lead to its comments, its media or its translations."""
    pages = [one for one in nodes if name_of(one) == "link" and "html" in one.get("type", "html")]
    links = [node for node in pages if node.get("rel", "alternate") == "alternate"]
    links.sort(key=lambda node: "hreflang" in node.attrib)
    originals = [node for node in nodes if name_of(node) == "origlink"]  # FeedBurner adds this.
    urls = [page_url(node.get("href", node.text), node.base or "") for node in originals + links]
    ids = [node for node in nodes if node.get("isPermaLink", "").lower() != "false"]
    return next(filter(None, urls), None) or page_url(_text(ids, "guid", "id"), "")


def _text(nodes: list[Element], *names: str) -> str:
    """Return the text of the first node that has one of the *names*, and is not empty."""
    named = (node for node in nodes if name_of(node) in names)
    texts = (text_of(node) if node.get("type") == "xhtml" else node.text or "" for node in named)
    return next(filter(None, map(str.strip, texts)), "")


def _read_json_feed(text: str, url: str) -> StoryList:
    try:
        content = json.loads(text, strict=False)
        items = [item for item in content["items"] if isinstance(item, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        return StoryList("feed", fault="it is not valid JSON Feed")
    feed = StoryList("feed", next_page=page_url(str(content.get("next_url") or ""), url))
    for item in items:
        values = {key: str(value) for key, value in item.items() if value}
        # An item may leave out its URL if its ID is one.
        link = page_url(values.get("url"), url) or page_url(values.get("id"), "")
        if link and link != url:
            keys = "date_published", "date_modified", "title", "id"
            feed.stories.append(Entry(link, *map(values.get, keys)))
    return feed


def _checked(entries: list[Entry], now: float) -> Iterator[Entry]:
    """Turn the texts that a list wrote into dates, titles and IDs that can be relied on."""
    last_day = f"{datetime.fromtimestamp(now, UTC) + timedelta(days=1):%F}"
    uses = Counter(entry.id for entry in entries)
    for url, published, modified, title, story_id in entries:
        dates = _date(published, last_day), _date(modified, last_day)
        own_id = plain(story_id) if uses[story_id] == 1 else None
        yield Entry(url, *dates, plain(title) or None, own_id or None)


def _date(text: str | None, last_day: str) -> str | None:
    """Return a list's date in ISO 8601, unless it is unreadable, a placeholder or yet to come."""
    date = _read_date(text.strip()) if text else None
    return date if date and str(EARLIEST_YEAR) <= date[:10] <= last_day else None


_read_date = lru_cache(maxsize=1024)(read_certain_date)
