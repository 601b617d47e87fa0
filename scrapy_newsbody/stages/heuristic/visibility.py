"""Find the elements that are hidden by their class."""

import re

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.styles import hides, may_hide
from scrapy_newsbody.page.tags import name_set

_HIDING_CLASSES = name_set(
    """hidden hide d-none is-hidden u-hidden invisible sr-only visually-hidden visuallyhidden
    u-visually-hidden screen-reader-text screen-reader-only screenreader-only show-for-sr
    element-invisible offscreen #tooltip tooltiptext tooltip-text tooltip-content katex-mathml
    mw-editsection headerlink lineno linenos linenodiv line-numbers-rows
    line-numbers-wrapper pre-numbering copy-btn copy-button copy-code-btn jammer"""
)
# Classes such as "md:block" and "d-lg-flex" overrule "hidden" on wide screens.
_SHOWING_CLASS = re.compile(r"(?::|\bd-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table|contents)")

# A larger style sheet serves a whole site, and only a browser could resolve its rules.
LARGEST_STYLE_SHEET = 4000
_CLASS_SELECTOR = re.compile(r"[a-z]*\.([\w-]+)")
# A style sheet is only trusted to hide paragraphs and inline text. Larger hidden parts are mostly
# tabs and panels, which a script shows.
_WITHIN_PROSE = ~tags.BREAKS_TEXT | tags.tag_set("p")


def hidden_by_class(document: Document, names: list[str], name_ids: Ints) -> Mask:
    """Mark the nodes that a well-known class hides, or one from the page's own style sheet."""
    classes = list(map(str.split, map(str.lower, names)))

    def having(hiding: frozenset[str]) -> Mask:
        found: Mask = ~np.frombuffer(bytes(map(hiding.isdisjoint, classes)), bool)
        for name in found.nonzero()[0].tolist():
            found[name] = not _SHOWING_CLASS.search(names[name])
        return found[name_ids]

    hidden = having(_HIDING_CLASSES)
    if own := _own_hiding_classes(document):
        hidden |= having(own) & _WITHIN_PROSE[document.tags]
    # On a table cell this class means line numbers, and elsewhere a margin.
    if ["gutter"] in classes:
        hidden |= having(frozenset({"gutter"})) & tags.CELL[document.tags]
    return hidden


def _own_hiding_classes(document: Document) -> frozenset[str]:
    found: set[str] = set()
    for node in document.tagged("style"):
        style = document.elements[node]
        sheet = style.text or ""
        if len(sheet) > LARGEST_STYLE_SHEET or style.get("media", "all") not in ("all", "screen"):
            continue
        rules = sheet.lower().partition("@media")[0]
        for rule in rules.split("}") if may_hide(rules) else ():
            selectors, _, declarations = rule.partition("{")
            if hides(declarations):
                matches = map(_CLASS_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
                found.update(match[1] for match in matches if match)
    return frozenset(found)
