"""Hold a page as it was received, and parse it into a tree."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeAlias

from lxml import etree
from w3lib.encoding import http_content_type_encoding

from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.internals import given_encoding
from scrapy_newsbody.page.crowding import without_excess_attributes
from scrapy_newsbody.page.decoding import is_data, to_utf8

if TYPE_CHECKING:
    from scrapy.http import Headers, Response

Element: TypeAlias = etree._Element
Page: TypeAlias = "Response | str | bytes"

MAX_DEPTH = 2048  # This is libxml2's own limit. It drops the rest of a deeper page.

# libxml2 does not know that these have no end tag, and nests what follows in them.
_VOID_TAG = re.compile(rb"<(wbr|source|track|embed)\b[^<>]*+>", re.IGNORECASE)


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
        return cls(page.body, url or page.url, content_type or _content_type(page))

    def parse(self, max_size: int) -> list[Element]:
        """Return the page's root elements. Whatever follows ``</html>`` gets a root of its own."""
        if len(self.content) > max_size:
            raise LimitExceeded(
                f"the page's size, {len(self.content):,}, is over max_page_size ({max_size:,})"
            )
        markup = to_utf8(self.content, self.content_type, self.url)
        markup = b"" if is_data(markup) else without_excess_attributes(markup.replace(b"\0", b""))
        try:
            return _parse(markup)
        except LimitExceeded:
            # Unclosed void tags may be the cause. Closing them makes our tree differ from
            # parsel's, so it is done only here, where parsel's is cut short anyway.
            return _parse(_VOID_TAG.sub(rb"\g<0></\1>", markup))


class _Parser(etree.HTMLParser):
    """A parser that keeps the markup, so that `with_comments` can get it back from a tree."""

    markup: bytes


def _parse(markup: bytes, *, remove_comments: bool = True) -> list[Element]:
    # The tree must have the elements that parsel's has, or XPaths would not agree.
    parser = _Parser(
        encoding="utf-8",
        huge_tree=True,
        remove_comments=remove_comments,
        remove_pis=remove_comments,
        collect_ids=False,
    )
    parser.markup = markup
    root: Element | None = etree.fromstring(markup or b"<html/>", parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise LimitExceeded(f"the page is nested deeper than the limit of {MAX_DEPTH:,} levels")
    return [etree.Element("html")] if root is None else [root, *root.itersiblings("*")]


def with_comments(roots: list[Element]) -> list[Element]:
    """Parse a page again, into the same elements with their comments left between them."""
    parser = roots[0].getroottree().parser
    return _parse(parser.markup, remove_comments=False) if isinstance(parser, _Parser) else roots


def header_text(headers: "Headers", name: str) -> str:
    """Return the value of an HTTP header, or an empty string if there is none."""
    return (headers.get(name) or b"").decode("latin-1")


def _content_type(response: "Response") -> str:
    """Return the response's Content-Type, with the charset that its maker gave it, if any."""
    header = header_text(response.headers, "Content-Type")
    # A browser's download handler re-encodes the page, and passes the new encoding to the response
    # without changing the header.
    given = given_encoding(response)
    if given is None:
        return header
    # `replace()` passes on Scrapy's own guess as if it were given, and w3lib guesses better.
    if not http_content_type_encoding(header):
        guess = getattr(response.replace(encoding=None), "encoding", None)
        if given == guess:
            return header
    return f"text/html; charset={given}"
