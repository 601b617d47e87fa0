"""Parse XML as sites and apps write it, which is often not well-formed."""

import html
import re
from functools import lru_cache

from lxml import etree

from scrapy_newsbody.page.source import Element

_CDATA_OR_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,32};)?", re.DOTALL)


def parse_xml(text: str, url: str | None = None) -> Element:
    """Return as much of the document as can be read. HTML entities and a bare ``&`` are allowed.

    :param text: The document, from the start of its root element.
    """
    parser = etree.XMLParser(
        recover=True, remove_comments=True, remove_pis=True, resolve_entities=False
    )
    content = _CDATA_OR_AMPERSAND.sub(_rewrite, text).encode(errors="replace")
    root = etree.fromstring(content, parser, base_url=url)
    return etree.Element("empty") if root is None else root


def name_of(element: Element) -> str:
    """Return the tag in lower case, without its namespace or an undeclared prefix."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _rewrite(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("<") else _as_numbers(match[0])


@lru_cache(maxsize=1024)
def _as_numbers(entity: str) -> str:
    """After any error, libxml2 drops every ``&amp;``, but it keeps ``&#38;``."""
    return "".join(f"&#{ord(character)};" for character in html.unescape(entity))
