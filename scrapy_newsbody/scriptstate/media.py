"""The nodes of a body that are pictures, videos or social posts."""

import re
from html import escape

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.strings import string_html
from scrapy_newsbody.scriptstate.values import (
    Object,
    find_string,
    type_words,
)

_PICTURES = name_set("img image picture photo gallery slideshow")
_EMBEDS = name_set("iframe embed oembed video audio youtube vimeo tweet twitter instagram")
_SOURCES = name_set("src url uri")
_CAPTIONS = name_set("caption")
_ALTS = name_set("alt")
_CODES = name_set("html code embed content")

_URL = re.compile(r"(?:https?:)?/\S+$")
_EMBED_CODE = re.compile(r"\s*<")
_TEXT = re.compile(r"\S+\s|[^\x00-\x7f]")


def media_html(node: Object) -> str | None:
    """Return a picture or an embed as HTML, or None for any other node."""
    words = type_words(node)
    if not words.isdisjoint(_PICTURES) and "text" not in words:
        source, alt = find_string(node, _SOURCES, _URL), find_string(node, _ALTS)
        image = f'<img src="{escape(source)}" alt="{escape(alt)}">' if source else ""
        if not (caption := find_string(node, _CAPTIONS, _TEXT)):
            return image
        caption = string_html(caption, is_inline=True)
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
    if not words.isdisjoint(_EMBEDS):
        if code := find_string(node, _CODES, _EMBED_CODE):
            return f"<div>{code}</div>"
        source = find_string(node, _SOURCES, _URL)
        return f'<iframe src="{escape(source)}"></iframe>' if source else ""
    return None
