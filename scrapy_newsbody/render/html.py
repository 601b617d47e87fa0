"""Write the body as HTML that is safe to embed."""

from html import escape

import nh3

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.render.tree import Node
from scrapy_newsbody.urls import LINK_SCHEMES

_VOID = name_set("br img")
_ITEMS = name_set("li dt dd")
_OF_BLOCKS = name_set("blockquote ul ol dl table")
_OF_TEXT = name_set("p h1 h2 h3 h4 h5 h6 pre tr td th a strong em code sub sup del")

# This module writes no other tags or attributes, so the sanitiser is a second line of defence.
_SANITISER = nh3.Cleaner(
    tags={*_VOID, *_ITEMS, *_OF_BLOCKS, *_OF_TEXT, "tbody"},
    attributes={
        "a": {"href"},
        "img": {"src", "alt", "title"},
        "ol": {"start"},
        "code": {"class"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes=set(LINK_SCHEMES),
)


def render_html(outline: Node) -> str:
    """Return the HTML fragment for a tree from `outline`."""
    return _SANITISER.clean("\n".join(map(_write, outline.children)))


def _write(node: Node | str) -> str:
    if isinstance(node, str):
        return escape(node, quote=False)
    tag = start = node.tag
    for name, value in node.attributes.items():
        start += f' {name}="{escape(value)}"'
    if tag in _VOID:
        return f"<{start}>"
    if tag in _OF_BLOCKS:
        content = "\n".join(["", *map(_write, node.children), ""])
    elif tag in _ITEMS:
        content = "\n".join(_write_item(node))
    else:
        content = "".join(map(_write, node.children))
    return f"<{start}>{content}</{tag}>"


def _write_item(item: Node) -> list[str]:
    """Write a list item's children. If it has just one paragraph, that gets no ``p`` tags."""
    parts = list(map(_write, item.children))
    if parts[0].startswith("<p>") and not any(part.startswith("<p>") for part in parts[1:]):
        parts[0] = parts[0].removeprefix("<p>").removesuffix("</p>")
    return parts
