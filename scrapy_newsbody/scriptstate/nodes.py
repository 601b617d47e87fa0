"""Write a body as HTML, whether it is a string or a tree of typed nodes.

Each publishing system has its own names for nodes, but they are made of the same few words.
"""

from html import escape
from typing import Any

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.media import media_html
from scrapy_newsbody.scriptstate.prose import Prose
from scrapy_newsbody.scriptstate.strings import (
    is_markdown,
    markdown_html,
    string_html,
)
from scrapy_newsbody.scriptstate.values import (
    MOST_DEPTH,
    Object,
    find_string,
    type_names,
    type_words,
)

MOST_NODES = 50_000
LARGEST_MARKDOWN = 50_000
LONGEST_REPEATED = 100
"""A longer string is written once, however often the state refers to it."""

_HEADINGS = name_set("h1 h2 h3 h4 h5 h6")
_INLINE = name_set("a b strong i em u s sub sup span code small mark abbr cite q time br")
_LINES = _INLINE | _HEADINGS | {"p", "pre"}
_TAGS = _LINES | name_set(
    """div ul ol li dl dt dd blockquote table thead tbody tr td th figure figcaption aside nav
    footer hr"""
)
_ITEM_TAGS = {"ul": "li", "ol": "li", "table": "tr", "tr": "td"}
# The first entry that has all its words in a node's type gives the tag.
_TYPES = [
    (name_set(words), tag)
    for tag, names in {
        "li": "list item, listitem, bullet, number",
        "ol": "ordered, numbered list",
        "ul": "list, unordered",
        "td": "cell",
        "tr": "table row",
        "table": "table",
        "h2": "heading, header, headline, subhead, subheading, subheadline, crosshead, subtitle",
        "blockquote": "quote, blockquote, pullquote",
        "pre": "code",
        "a": "link, hyperlink",
        "strong": "bold",
        "em": "italic, emphasis",
        "br": "break, linebreak",
    }.items()
    for words in names.split(", ")
]
_MARKS = {"bold": "strong", "strong": "strong", "italic": "em", "em": "em"}
_LINK_WORDS = name_set("href url uri")


class Writer:
    """Writes the bodies of one page. Its limits hold for all of them together."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._written: set[int] = set()
        self._titles: set[str] = set()
        self._nodes = 0
        self._markdown_room = LARGEST_MARKDOWN

    def write(self, body: Any) -> str:
        self._written.clear()
        self._titles.clear()
        html = self._html(body)
        return html if self._nodes <= MOST_NODES else ""  # a part would pass for the whole

    def _html(self, value: Any, parent: str = "div", depth: int = 0) -> str:
        """Write *value* as the content of a *parent* tag."""
        self._nodes += 1
        if depth > MOST_DEPTH or self._nodes > MOST_NODES or id(value) in self._written:
            return ""
        if isinstance(value, str):
            if len(value) > LONGEST_REPEATED:
                self._written.add(id(value))
            return self._string(value, parent)
        if not isinstance(value, dict | list):
            return ""
        if len(value) > MOST_NODES:
            self._nodes += len(value)
            return ""
        self._written.add(id(value))
        if isinstance(value, dict):
            return self._node(value, parent, depth + 1)
        return self._items(value, parent, depth + 1)

    def _string(self, text: str, parent: str) -> str:
        if parent in ("pre", "code"):
            return escape(text)
        if len(text) <= self._markdown_room and is_markdown(text):
            self._markdown_room -= len(text)
            return markdown_html(text, is_inline=parent in _LINES)
        return string_html(text, is_inline=parent in _LINES)

    def _items(self, items: list[Any], parent: str, depth: int) -> str:
        if item_tag := _ITEM_TAGS.get(parent):
            written = (self._html(item, item_tag, depth) for item in items)
            return "".join(_as_item(html, item_tag) for html in written if html)
        if parent not in _LINES and _is_one_line(items):
            return f"<p>{self._items(items, 'p', depth)}</p>"
        return "".join([self._html(item, parent, depth) for item in items])

    def _node(self, node: Object, parent: str, depth: int) -> str:
        tag = _tag_of(node)
        if tag != "a" and self._prose.is_excluded(node):
            return ""
        content = node.get(self._prose.content_key(node, depth) or "")
        is_passage = isinstance(content, list) and content is node.get("children")
        if not is_passage and (media := media_html(node)) is not None:
            return media
        if tag == "table" and isinstance(header := node.get("header"), list):  # as Arc has it
            rows = self._items([header], tag, depth) + self._html(content, tag, depth)
            return f"<table>{rows}</table>"
        if tag and tag != parent:
            return self._element(tag, node, content, depth)
        html = self._html(content, parent, depth)
        if parent in _LINES:
            return _marked(html, node)
        if parent in _ITEM_TAGS or not html:
            return html
        title = node.get("title") or node.get("headline") or node.get("heading")
        if isinstance(title, str) and title != content and title not in self._titles:
            self._titles.add(title)
            html = f"<h2>{self._html(title, 'h2', depth)}</h2>{html}"
        return html

    def _element(self, tag: str, node: Object, content: Any, depth: int) -> str:
        attributes = ""
        if tag == "a":
            attributes = f' href="{escape(find_string(node, _LINK_WORDS))}"'
        if isinstance(name := node.get("className"), str):
            attributes += f' class="{escape(name[:LONGEST_REPEATED])}"'
        if tag in ("br", "hr"):
            return f"<{tag}>"
        return f"<{tag}{attributes}>{self._html(content, tag, depth)}</{tag}>"


def _tag_of(node: Object) -> str | None:
    names = type_names(node)
    if tag := next((name for name in map(str.lower, names) if name in _TAGS), None):
        return tag
    words = type_words(node)
    tag = next((tag for wanted, tag in _TYPES if wanted <= words), None)
    if tag == "h2":
        levels = [str(node.get("level")), *(name[-1] for name in names)]
        return next((f"h{level}" for level in levels if f"h{level}" in _HEADINGS), tag)
    # Under other keys, the list in a "paragraph" is one of paragraphs.
    has_spans = isinstance(node.get("children") or node.get("content"), list)
    return "p" if tag is None and "paragraph" in words and has_spans else tag


def _is_one_line(items: list[Any]) -> bool:
    """Text and inline nodes alternate in a line. Among paragraphs, a link is rare."""
    return 3 * sum(map(_is_inline, items)) >= len(items) > 0


def _is_inline(item: Any) -> bool:
    """Tell an item that is only part of a line."""
    return isinstance(item, dict) and ("marks" in item or _tag_of(item) in _INLINE)


def _as_item(html: str, tag: str) -> str:
    is_item = html.startswith(("<li", "<tr", "<td", "<th", "<tbody"))
    return html if is_item else f"<{tag}>{html}</{tag}>"


def _marked(html: str, node: Object) -> str:
    """Apply a span's marks: ``"bold": true``, or ``"marks": ["strong", {"type": "link"}]``."""
    marks = node.get("marks")
    marks = marks[: len(_MARKS)] if isinstance(marks, list) else []
    for mark in *marks, *(name for name in _MARKS if node.get(name) is True):
        name = mark.get("type") if isinstance(mark, dict) else mark
        if name == "link" and isinstance(mark, dict):
            html = f'<a href="{escape(find_string(mark, _LINK_WORDS))}">{html}</a>'
        elif isinstance(name, str) and name in _MARKS:
            html = f"<{_MARKS[name]}>{html}</{_MARKS[name]}>"
    return html
