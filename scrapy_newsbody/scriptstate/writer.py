"""Write a body as HTML, whether it is a string or a tree of typed nodes."""

import re
from html import escape
from itertools import groupby
from typing import Any

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.decoders.escapes import join_surrogates
from scrapy_newsbody.scriptstate.nodes import (
    INLINE_TAGS,
    LINE_TAGS,
    link_attribute,
    marks_of,
    media_html,
    tag_of,
)
from scrapy_newsbody.scriptstate.prose import Prose, is_boilerplate
from scrapy_newsbody.scriptstate.strings import (
    is_markdown,
    markdown_cost,
    markdown_html,
    string_html,
)
from scrapy_newsbody.scriptstate.values import LONGEST_REPEATED, MOST_DEPTH, Record, is_number
from scrapy_newsbody.text import letters

MOST_NODES = 50_000
MOST_GROWTH = 8
"""Through shared references, a body may become at most this many times as long as the scripts."""
MOST_MARKDOWN_COST = 20_000
MOST_LINKS = 100

_ITEM_TAGS = {"ul": "li", "ol": "li", "table": "tr", "thead": "tr", "tbody": "tr", "tr": "td"}
# These hold either paragraphs or the spans of one line.
_CELL_TAGS = name_set("li td th dt dd blockquote figcaption")
_TITLE_KEYS = ("title", "headline", "heading", "subheading", "question", "label")
_TEXT_KEYS = ("text", "content", "value", "children", "code")
_LIST_KEYS = ("items", "children", "content")
_HEAD_KEYS = ("header", "head", "headers", "columns")
# JSON that is still a string could not be decoded, most often because it was cut off.
_UNDECODED_JSON = re.compile(r'[\s\ufeff"\[]*+\{\s*+(\\?"|&quot;)[^"&\\]*+\1\s*+:|\s*+\[\s*+".*":')


class _OverBudgetError(Exception):
    """The body is too large to be written."""


def write_body(body: Any, prose: Prose, source_size: int) -> str:
    """Return *body* as HTML. *source_size* is the length of the scripts that it came from.

    A body that is past a limit gives an empty string, since a part of it would pass for the whole.
    """
    try:
        html = _Writer(prose, MOST_GROWTH * source_size).write(body, "div", 0)
    except _OverBudgetError:
        return ""
    return join_surrogates(html, "ignore")


class _Writer:
    def __init__(self, prose: Prose, room: int) -> None:
        self._prose = prose
        self._room = room
        self._nodes = 0
        self._markdown_cost = 0
        self._written: set[int] = set()
        self._titles: set[str] = set()

    def write(self, value: Any, parent: str, depth: int) -> str:
        """Write *value* as the content of an element with the tag *parent*."""
        self._nodes += 1
        if self._nodes > MOST_NODES:
            raise _OverBudgetError
        if depth > MOST_DEPTH or id(value) in self._written:
            return ""
        if isinstance(value, str):
            if len(value) > LONGEST_REPEATED:
                self._written.add(id(value))
            return self._string(self._spend(value), parent)
        if not isinstance(value, dict | list):
            # Between paragraphs a number is an ID, and only within a line is it text.
            return str(value) if is_number(value) and parent in LINE_TAGS | _CELL_TAGS else ""
        if len(value) > MOST_NODES:
            raise _OverBudgetError
        self._written.add(id(value))
        if isinstance(value, dict):
            return self._node(value, parent, depth + 1)
        return self._items(value, parent, depth + 1)

    def _spend(self, text: str) -> str:
        self._room -= len(text)
        if self._room < 0:
            raise _OverBudgetError
        return text

    def _string(self, text: str, parent: str) -> str:
        if parent in ("pre", "code"):
            return escape(text)
        is_inline = parent in LINE_TAGS
        if not is_inline and _UNDECODED_JSON.match(text):
            return ""
        if not is_markdown(text):
            return string_html(text, is_inline=is_inline)
        self._markdown_cost += markdown_cost(text)
        if self._markdown_cost > MOST_MARKDOWN_COST:
            raise _OverBudgetError
        return markdown_html(text, is_inline=is_inline)

    def _items(self, items: list[Any], parent: str, depth: int) -> str:
        if item_tag := _ITEM_TAGS.get(parent):
            written = [self.write(item, item_tag, depth) for item in items]
            return "".join(_as_item(html, item_tag) for html in written if html or parent == "tr")
        if parent in LINE_TAGS:
            return "".join([self.write(item, parent, depth) for item in items])
        parts = []
        for may_be_line, group in groupby(items, lambda item: _may_be_in_line(item, parent)):
            run = list(group)
            if may_be_line and _is_one_line(run):
                parts.append(f"<p>{self._items(run, 'p', depth)}</p>")
            else:
                parts += [self.write(item, parent, depth) for item in run]
        return "".join(parts)

    def _node(self, node: Record, parent: str, depth: int) -> str:
        tag = tag_of(node)
        if tag != "a" and is_boilerplate(node):
            return ""
        key = self._content_key(node, tag or parent, depth)
        content = node.get(key or "")
        if not (key == "children" and isinstance(content, list)) and (
            (media := media_html(node)) is not None
        ):
            return self._spend(media)
        # The entry of a list story may have a title and a link, as another story has.
        if tag not in ("a", "li", "p") and self._prose.is_excluded(node):
            return ""
        if tag in ("br", "hr"):
            return f"<{tag}>"
        marks = marks_of(node) if parent in LINE_TAGS else []
        if tag and tag != parent and not (tag == "span" and marks):
            html = self._content(node, key, tag, depth)
            return f"<{tag}{self._spend(_attributes(node, tag))}>{html}</{tag}>"
        html = self._content(node, key, "code" if ("code", "") in marks else parent, depth)
        for mark, attributes in marks:
            html = f"<{mark}{self._spend(attributes)}>{html}</{mark}>"
        return html

    def _content_key(self, node: Record, tag: str, depth: int) -> str | None:
        """Return the key of the content of a *node* that is, or stands in, an element *tag*."""
        keys = [key for key in _TEXT_KEYS if node.get(key) or is_number(node.get(key))]
        # A link or a footnote may carry far more prose than the line that it stands in.
        if keys and (tag in LINE_TAGS or "markDefs" in node):
            spans = (key for key in keys if isinstance(node[key], list))
            if key := next(spans, keys[0] if tag == "pre" else None):
                return key
        return self._prose.content_key(node, depth) or next(iter(keys), None)

    def _content(self, node: Record, key: str | None, tag: str, depth: int) -> str:
        """Write the content of a *node*, with the members that belong beside it."""
        content = node.get(key or "")
        if tag == "table":
            heads = [node[name] for name in _HEAD_KEYS if isinstance(node.get(name), list)]
            rows = node.get("rows") or node.get("body") or content
            return self._items(heads[:1], tag, depth) + self.write(rows, tag, depth)
        if "markDefs" in node:
            _resolve_marks(node)
        html = self.write(content, tag, depth)
        if tag in _ITEM_TAGS or (tag in LINE_TAGS and (html or tag in INLINE_TAGS)):
            return html
        if tag == "li":
            html = self._with_sublist(node, key, html, depth)
        titles = (node.get(name) for name in _TITLE_KEYS if name != key)
        title = next((title for title in titles if isinstance(title, str) and title), None)
        if title is None or title == content:
            return html
        if not html:
            return self.write(title, tag, depth) if tag != "div" else ""
        if title in self._titles:
            return html
        self._titles.add(title)
        return f"<h2>{self.write(title, 'h2', depth)}</h2>{html}"

    def _with_sublist(self, item: Record, key: str | None, html: str, depth: int) -> str:
        """Add to the *html* of a list's item its own text or its sublist, whichever is missing."""
        text_key = next((name for name in _TEXT_KEYS if isinstance(item.get(name), str)), None)
        list_key = next((name for name in _LIST_KEYS if isinstance(item.get(name), list)), None)
        if not text_key or not list_key or key not in (text_key, list_key):
            return html
        text = html if key == text_key else self.write(item[text_key], "li", depth)
        sublist = html if key == list_key else self.write(item[list_key], "ul", depth)
        if letters(item[text_key][:LONGEST_REPEATED]) in letters(sublist[: 2 * len(text)]):
            return html  # The two are forms of one text.
        return f"{text}<ul>{_as_item(sublist, 'li')}</ul>" if sublist else text


def _may_be_in_line(item: Any, parent: str) -> bool:
    """Return False for a node that is a block of its own, such as a paragraph."""
    if not isinstance(item, dict):
        return not isinstance(item, list)
    if tag := tag_of(item):
        return tag in INLINE_TAGS
    # Lexical and Slate write a span with no more than its text.
    is_leaf = isinstance(item.get("text", item.get("value")), str) and "children" not in item
    return "marks" in item or (is_leaf and parent in _CELL_TAGS and item.get("type") != "paragraph")


def _is_one_line(run: list[Any]) -> bool:
    """Return True if *run* is the pieces of one line, in which strings alternate with spans."""
    strings = sum(isinstance(item, str) for item in run)
    spans = sum(isinstance(item, dict) or (strings > 0 and is_number(item)) for item in run)
    return spans > 0 and strings <= 2 * spans


def _as_item(html: str, tag: str) -> str:
    is_item = html.startswith(("<li", "<tr", "<td", "<th", "<tbody"))
    return html if is_item else f"<{tag}>{html}</{tag}>"


def _attributes(node: Record, tag: str) -> str:
    attributes = link_attribute(node) if tag == "a" else ""
    if isinstance(name := node.get("className"), str):
        attributes += f' class="{escape(name[:LONGEST_REPEATED])}"'
    return attributes


def _resolve_marks(block: Record) -> None:
    """Give each span its link. Portable Text lists a block's links apart, under keys."""
    match block:
        case {"markDefs": list(definitions), "children": list(spans)}:
            definitions, spans = definitions[:MOST_LINKS], spans[:MOST_LINKS]
            links = {str(one.get("_key")): one for one in definitions if isinstance(one, dict)}
            for span in spans:
                match span:
                    case {"marks": [*others, str(name)]} if name in links:
                        span["marks"] = [links[name], *others]
