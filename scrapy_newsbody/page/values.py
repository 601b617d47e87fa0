"""Turn what a page declares into short, plain text."""

import re
from html import unescape
from itertools import islice

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.whitespace import clean_line

LONGEST_VALUE = 500
"""A longer string is no title, date or byline, and is not read."""
MOST_VALUES = 100
"""How many values of one kind are read."""

_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half of a pair, which UTF-8 cannot
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|sup|sub|font|div)(?: [^<>]*=[^<>=]*+)?>")
# `unescape` alone would also read "&copy" in "cut&copy".
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,32};)")


def plain(value: object, longest: int = LONGEST_VALUE) -> str:
    """Return a declared value as one line, or nothing where it is not usable text."""
    if not isinstance(value, str) or len(value) > longest:
        return ""
    if "&" in value:
        value = _ENTITY.sub(lambda entity: unescape(f"&{entity[1]}"), value)
    if "</" in value:
        value = _INLINE_TAG.sub("", value)
    return clean_line(value if value.isascii() else _SURROGATE.sub("", value))


def text_of(element: Element) -> str:
    """Return the text of a small element."""
    pieces = (piece[:LONGEST_VALUE] for piece in islice(element.itertext(), MOST_VALUES))
    return plain(" ".join("".join(pieces).split()))
