"""A page as it was received, and its repair into a tree."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeAlias

from lxml import etree
from w3lib.encoding import html_to_unicode

from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.page.crowding import without_excess_attributes

if TYPE_CHECKING:
    from scrapy.http import Response

Element: TypeAlias = etree._Element
Page: TypeAlias = "Response | str | bytes"

MAX_DEPTH = 2048  # libxml2's own limit: it drops the rest of a deeper page

BINARY_SHARE = 0.05  # of control characters; compressed data has twice as many
_SAMPLE = 1024
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_JSON = re.compile(r'[\s\[]*+\{\s*+"[^"<]*+"\s*+:')


@dataclass(frozen=True)
class Source:
    """All that extraction needs of a page. It holds no response, and can be pickled."""

    content: str | bytes
    url: str | None = None
    content_type: str | None = None

    @classmethod
    def of(cls, page: Page, url: str | None = None, content_type: str | None = None) -> Self:
        if isinstance(page, str | bytes):
            return cls(page, url, content_type)
        if not hasattr(page, "body"):
            raise TypeError(f"page must be a Response, str or bytes, not {type(page).__name__}")
        # Browser download handlers re-encode the page, and say so only here. The public
        # `encoding` cannot tell that from Scrapy's own, weaker guess.
        if encoding := getattr(page, "_encoding", None):
            header = f"text/html; charset={encoding}"
        else:
            header = (page.headers.get("Content-Type") or b"").decode("latin-1")
        return cls(page.body, url or page.url, content_type or header)

    def parse(self, max_size: int) -> list[Element]:
        """Return the page's root elements: whatever follows ``</html>`` gets a root of its own."""
        if len(self.content) > max_size:
            raise LimitExceeded(
                f"the page's size, {len(self.content):,}, is over max_page_size ({max_size:,})"
            )
        # The tree must have the elements that parsel's has, or XPaths would not agree.
        parser = etree.HTMLParser(
            encoding="utf-8",
            huge_tree=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )
        root: Element | None = etree.fromstring(self._markup() or b"<html/>", parser)
        if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
            raise LimitExceeded(f"the page is nested deeper than the limit of {MAX_DEPTH:,} levels")
        return [etree.Element("html")] if root is None else [root, *root.itersiblings()]

    def _markup(self) -> bytes:
        """Return the page in UTF-8, trimmed as parsel trims it."""
        if isinstance(self.content, bytes):
            text = html_to_unicode(self.content_type, self.content, url=self.url)[1]
        else:
            text = self.content.removeprefix("\ufeff")
        if _JSON.match(text) or len(_CONTROL.findall(text, 0, _SAMPLE)) > BINARY_SHARE * _SAMPLE:
            return b""  # data, a picture or an archive, served as a page
        return without_excess_attributes(text.strip().encode(errors="replace").replace(b"\0", b""))
