"""Turn what a page declares into short, plain text."""

import re
from html import unescape
from html.entities import html5
from itertools import islice

from lxml import etree

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.whitespace import clean_line

LONGEST_VALUE = 500
"""A longer string cannot be a title, a date or a byline, so it is not read."""
MOST_VALUES = 100
"""At most this many values of one kind are read."""

_BREAKS_LINE = ("br", "p", "div", "li")
# JSON can spell half of a surrogate pair, which UTF-8 cannot encode.
_SURROGATE = re.compile("[\ud800-\udfff]")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|sup|sub|font|div)(?: [^<>]*=[^<>=]*+)?>")
_ENTITY = re.compile(r"&(?:(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};)|(\w{2,32};|nbsp))")


def plain(value: object, longest: int = LONGEST_VALUE) -> str:
    """Return a declared value as one line, which is empty if the value is not usable text."""
    if not isinstance(value, str) or len(value) > longest:
        return ""
    if "&" in value:  # Templates often escape a value twice, as in "&amp;quot;".
        value = unescape_entities(value.replace("&amp;", "&"))
    if "</" in value:
        value = _INLINE_TAG.sub("", value)
    return clean_line(value if value.isascii() else _SURROGATE.sub("", value))


def text_of(element: Element) -> str:
    """Return the text of a small element, as one line."""
    return " ".join(lines_of(element))


def lines_of(element: Element) -> list[str]:
    """Return the lines into which ``br`` and paragraph tags break the text of a small element."""
    lines = [""]
    for event, inner in islice(etree.iterwalk(element, ("start", "end")), 2 * MOST_VALUES):
        if inner.tag in _BREAKS_LINE:
            lines.append("")
        if event == "start":
            lines[-1] += (inner.text or "")[:LONGEST_VALUE]
        elif inner is not element:
            lines[-1] += (inner.tail or "")[:LONGEST_VALUE]
    lines = [" ".join(line.split()) for line in lines]
    return list(filter(None, map(plain, lines))) if sum(map(len, lines)) <= LONGEST_VALUE else []


def unescape_entities(text: str) -> str:
    """Decode HTML entities. Unlike `html.unescape`, leave the "&reg" in "&region=" alone."""
    return _ENTITY.sub(lambda e: unescape(e[0]) if e[1] else html5.get(e[2], e[0]), text)
