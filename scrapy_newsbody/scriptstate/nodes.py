"""Tell which HTML element a typed node of a body stands for.

Each publishing system has its own names for nodes, but all of them are made of the same few words.
"""

import re
from html import escape

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.strings import string_html
from scrapy_newsbody.scriptstate.values import Record, find_string, type_names, type_words

HEADINGS = name_set("h1 h2 h3 h4 h5 h6")
INLINE_TAGS = name_set(
    "a b strong i em u s del ins sub sup span code kbd small mark abbr cite q time br"
)
LINE_TAGS = INLINE_TAGS | HEADINGS | {"p", "pre"}
_TAGS = LINE_TAGS | name_set(
    """div ul ol li dl dt dd blockquote table thead tbody tr td th figure figcaption aside nav
    footer hr"""
)
# The first entry that has all its words in a node's type gives the tag.
_TYPES = [
    (name_set(words), tag)
    for tag, names in [
        ("li", "list item, listitem"),
        ("ol", "ordered, numbered list, number list"),
        ("ul", "list, unordered"),
        ("li", "bullet, number"),
        ("td", "cell, tablecell, table header"),
        ("tr", "table row, tablerow"),
        ("tbody", "table body, table head"),
        ("table", "table"),
        ("h2", "heading, header, headline, subhead, subheading, subheadline, crosshead, subtitle"),
        ("blockquote", "quote, blockquote, pullquote"),
        ("code", "inline code"),
        ("pre", "code, preformatted"),
        ("a", "link, hyperlink, autolink"),
        ("strong", "bold"),
        ("em", "italic, emphasis"),
        ("s", "delete, strikethrough"),
        ("br", "break, linebreak"),
    ]
    for words in names.split(", ")
]
_MARKS = {"bold": "strong", "strong": "strong", "italic": "em", "em": "em", "code": "code"}

_PICTURES = name_set("img image picture photo gallery slideshow")
_EMBEDS = name_set("iframe embed oembed video audio youtube vimeo tweet twitter instagram")
_LINK_WORDS = name_set("href url uri")
_SOURCE_WORDS = name_set("src url uri")
_CODE_WORDS = name_set("html code embed content")

_URL = re.compile(r"(?:https?:)?/\S+$")
_EMBED_CODE = re.compile(r"\s*<")
_TEXT = re.compile(r"\S+\s|[^\x00-\x7f]")


def tag_of(node: Record) -> str | None:
    """Return the tag for a node of text, or None if its type names none."""
    names = type_names(node)
    if tag := next((name for name in map(str.lower, names) if name in _TAGS), None):
        return tag
    words = type_words(node)
    tag = next((tag for wanted, tag in _TYPES if wanted <= words), None)
    if tag == "h2":
        levels = [node.get("level"), node.get("depth"), *(name[-1] for name in names)]
        tags = (f"h{level}" for level in levels if isinstance(level, int | str))
        return next(filter(HEADINGS.__contains__, tags), tag)
    # Under any other key, the list in a "paragraph" is a list of paragraphs.
    has_spans = isinstance(node.get("children") or node.get("content"), list)
    return "p" if tag is None and "paragraph" in words and has_spans else tag


def link_attribute(node: Record) -> str:
    return f' href="{escape(find_string(node, _LINK_WORDS))}"'


def marks_of(span: Record) -> list[tuple[str, str]]:
    """Return the tag and the attributes for each style of a span of text.

    A span has them as ``"bold": true``, or as ``"marks": ["strong", {"type": "link"}]``.
    """
    listed = span.get("marks")
    listed = listed[: len(_MARKS)] if isinstance(listed, list) else []
    found = []
    for mark in *listed, *(name for name in _MARKS if span.get(name) is True):
        name = mark.get("type") or mark.get("_type") if isinstance(mark, dict) else mark
        if name == "link" and isinstance(mark, dict):
            found.append(("a", link_attribute(mark)))
        elif isinstance(name, str) and name in _MARKS:
            found.append((_MARKS[name], ""))
    return found


def media_html(node: Record) -> str | None:
    """Return a picture or an embed as HTML, or None for any other node."""
    words = type_words(node)
    if not words.isdisjoint(_PICTURES) and words.isdisjoint({"text", "paragraph"}):
        source, alt = find_string(node, _SOURCE_WORDS, _URL), find_string(node, name_set("alt"))
        image = f'<img src="{escape(source)}" alt="{escape(alt)}">' if source else ""
        if not (caption := find_string(node, name_set("caption"), _TEXT)):
            return image
        caption = string_html(caption, is_inline=True)
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
    if not words.isdisjoint(_EMBEDS):
        if code := find_string(node, _CODE_WORDS, _EMBED_CODE):
            return f"<div>{code}</div>"
        source = find_string(node, _SOURCE_WORDS, _URL)
        return f'<iframe src="{escape(source)}"></iframe>' if source else ""
    return None
