"""Decide which elements show no text, such as ``script``, and handle the exceptions."""

import re
from collections.abc import Mapping
from itertools import islice

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import name_set

# If a site does not close one of these, the parser puts the rest of the page inside it.
_CAN_SWALLOW = name_set("nav button select object video audio canvas noscript")
# `embed`, `source` and the like are not among these: they have no text of their own, and libxml2
# puts the text that follows them inside them.
OPAQUE = _CAN_SWALLOW | name_set(
    """base meta link title style script template input textarea option optgroup datalist svg iframe
    noframes noembed map xml rt rp annotation annotation-xml"""
)
SWALLOWED_PARAGRAPHS = 3

_HEADINGS = name_set("h2 h3 h4 h5 h6 dt")
# React streams a page's slow parts last, and a script moves segment "S:1" to "P:1" or "B:1".
_PLACEHOLDER = re.compile(r"(.*)[PB]:(\w+)")


def shown_content(element: Element, segments: Mapping[Element, Element]) -> Element | None:
    """Return the element whose content a reader sees in place of an `OPAQUE` one, or None."""
    tag = element.tag
    if tag == "template":
        is_shadow_root = element.get("shadowrootmode") or element.get("shadowroot")
        return element if is_shadow_root else segments.get(element)
    if tag == "button" and _heads_a_panel(element):
        return element
    if not len(element):
        return None
    if tag == "svg":  # A browser closes an unclosed svg at the first paragraph.
        is_open = next(element.iter("p"), None) is not None
        return element if is_open and next(element.iter("foreignobject"), None) is None else None
    if tag in _CAN_SWALLOW:
        paragraphs = list(islice(element.iter("p"), SWALLOWED_PARAGRAPHS))
        return element if len(paragraphs) == SWALLOWED_PARAGRAPHS else None
    return None


def streamed_segments(roots: list[Element]) -> dict[Element, Element]:
    """Map each placeholder to the hidden element that a browser moves there."""
    placeholders = {}
    for root in roots:
        for template in root.iter("template"):
            if match := _PLACEHOLDER.fullmatch(template.get("id", "")):
                placeholders[f"{match[1]}S:{match[2]}"] = template
    segments = {}
    for root in roots if placeholders else ():
        for element in root.iter("div", "tbody", "tr", "table"):
            if (placeholder := placeholders.pop(element.get("id", ""), None)) is not None:
                segments[placeholder] = element
    return segments


def _heads_a_panel(button: Element) -> bool:
    """Return True for an accordion's title: it fills a heading, or expands the text after it."""
    parent = button.getparent()
    if parent is not None and parent.tag in _HEADINGS:
        return len(parent) == 1 and not (parent.text or "").strip()
    panel = button.getnext() if button.get("aria-expanded") else None
    return panel is not None and panel.tag == "div" and panel.find("p") is not None
