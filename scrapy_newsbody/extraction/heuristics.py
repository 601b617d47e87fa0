"""Stage 2: remove what is never content, and what readers never see."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np

from scrapy_newsbody.extraction.arrays import Ints, Mask
from scrapy_newsbody.extraction.characters import Characters, Words
from scrapy_newsbody.extraction.document import Document
from scrapy_newsbody.extraction.source import Element
from scrapy_newsbody.extraction.tags import IDS, name_set
from scrapy_newsbody.extraction.verdicts import Verdict

# Left unclosed, these take in the rest of the page.
_CAN_SWALLOW = name_set("nav button select object video audio canvas noscript")
# Stage 1 does not enter these. `embed`, `source` and the like are not among them: they have no
# text of their own, and libxml2 puts the text that follows them inside them.
NEVER_CONTENT = _CAN_SWALLOW | name_set(
    """meta link title style script template input textarea option optgroup datalist svg iframe
    noframes noembed map xml rt rp annotation annotation-xml"""
)
SWALLOWED_PARAGRAPHS = 3

# A hidden node with this share of the page's plain text may be an article that a script reveals.
REVEALED_SHARE = 0.3

_HIDING_STYLE = re.compile(
    r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|text-indent)\s*:\s*-\d{4})"
)
_HIDING_CLASSES = name_set(
    """hidden hide d-none is-hidden u-hidden invisible sr-only visually-hidden visuallyhidden
    u-visually-hidden screen-reader-text screen-reader-only screenreader-only show-for-sr
    element-invisible offscreen #tooltip tooltiptext tooltip-text tooltip-content katex-mathml
    mw-editsection headerlink lineno linenos linenodiv line-numbers-rows
    line-numbers-wrapper pre-numbering copy-btn copy-button copy-code-btn"""
)
# Such as "md:block" and "d-lg-flex", which show on wide screens what "hidden" hides on narrow.
_SHOWING_CLASS = re.compile(r"(?::|\bd-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table|contents)")
_NAMING = ("id", "itemprop", "role", "data-testid", "data-component", "align")
_NOTABLE = frozenset({*_NAMING, "style", "hidden"})


@dataclass(frozen=True)
class Markup:
    """What stage 2 read from the attributes of the nodes that hold text."""

    verdicts: Ints
    """For each node, why it was removed with all that is in it, or ``KEPT``."""
    names: list[str]
    """The distinct strings of class, then id, itemprop and the like. The first is empty."""
    name_words: Words
    named: Ints
    """For each node, its index in `names`."""
    linked: Mask
    """For each slot, whether it is in anchor text."""
    links: Mask
    """For each node, whether it is a link that has text."""
    revealed: Mask
    """For each node, whether it is hidden, but too large to remove unexamined."""


def swallowed_article(element: Element) -> bool:
    """Tell whether an element that is never content holds more than such elements do."""
    if not len(element) or element.tag not in _CAN_SWALLOW:
        return False
    return len(list(islice(element.iter("p"), SWALLOWED_PARAGRAPHS))) == SWALLOWED_PARAGRAPHS


def prune_heuristically(document: Document, excluded: Mask, selected: Mask) -> Markup:
    runs, elements = document.runs, document.elements
    has_text = document.totals(runs.slots) > 0
    nodes = has_text.nonzero()[0]
    names, hidden = _read_attributes([elements[node] for node in nodes.tolist()])
    numbers = {name: number for number, name in enumerate(dict.fromkeys(["", *names]))}
    named = np.zeros(len(elements), np.intp)
    named[nodes] = list(map(numbers.__getitem__, names))

    anchors = (has_text & (document.tags == IDS["a"])).nonzero()[0].tolist()
    links = document.mask([node for node in anchors if elements[node].get("href") is not None])
    linked = document.inside(links)

    hides = document.mask(nodes[hidden]) | np.array(list(map(_hides_by_class, numbers)))[named]
    if "gutter" in numbers:  # of line numbers; in other elements than cells it is a margin
        hides |= (named == numbers["gutter"]) & (document.tags == IDS["td"])
    plain = document.totals(runs.slots, runs.sizes * ~linked[runs.slots])
    holds_selected = document.totals(document.opens[selected]) > 0
    revealed = hides & ((plain > REVEALED_SHARE * plain[0]) | holds_selected)

    verdicts = np.zeros(len(elements), np.intp)
    verdicts[hides & ~revealed] = Verdict.HIDDEN
    verdicts[document.skipped] = Verdict.NEVER_CONTENT
    verdicts[excluded] = Verdict.EXCLUDED
    names = list(numbers)
    name_words = Characters(names).words(camel_case=True)
    return Markup(verdicts, names, name_words, named, linked, links, revealed)


def _read_attributes(elements: list[Element]) -> tuple[list[str], list[int]]:
    """Return the name of each element, and the indexes of those that their attributes hide."""
    names, hidden = [], []
    for index, element in enumerate(elements):
        keys = element.keys()
        name = element.get("class", "") if "class" in keys else ""
        if not _NOTABLE.isdisjoint(keys):
            for key in _NAMING:
                if key in keys:  # marked, so that an id is not taken for a class that hides
                    name = f"{name} #{element.get(key)}"
            style = element.get("style", "").lower() if "style" in keys else ""
            if "center" in style:  # often all that marks a caption
                name += " #center"
            if _HIDING_STYLE.search(style) or (
                "hidden" in keys and element.get("hidden", "").lower() != "until-found"
            ):
                hidden.append(index)
        names.append(name)
    return names, hidden


def _hides_by_class(name: str) -> bool:
    return not _HIDING_CLASSES.isdisjoint(name.lower().split()) and not _SHOWING_CLASS.search(name)
