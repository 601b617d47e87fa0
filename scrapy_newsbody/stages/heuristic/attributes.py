"""Read the attributes that say what an element is, and whether it is visible."""

import re
from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.styles import hides, makes_box
from scrapy_newsbody.page.tags import name_set

_NAMING = ("id", "itemprop", "role", "data-testid", "data-component", "align")
_NOTABLE = frozenset({*_NAMING, "style", "hidden", "popover", "aria-hidden"})
_RIGHT_ALIGNED = re.compile(r"text-align\s*:\s*right")
# These have no content, but libxml2 puts what follows them inside them.
_VOID = name_set("embed source track wbr keygen bgsound")


@dataclass(frozen=True)
class Attributes:
    """Each array has an entry for each node. `Markup` describes the names."""

    names: list[str]
    name_ids: Ints
    have_href: Mask
    hidden: Mask
    boxes: Mask


def read_attributes(document: Document, wanted: Mask) -> Attributes:
    nodes = wanted.nonzero()[0]
    numbers = {"": 0}
    ids, have_href, hidden, boxes = [], [], [], []
    elements = document.elements
    for node in nodes.tolist():
        element = elements[node]
        keys = element.keys()
        name = element.get("class", "") if "class" in keys else ""
        if "href" in keys:
            have_href.append(node)
        if not _NOTABLE.isdisjoint(keys):
            for key in _NAMING:
                if key in keys:  # The "#" keeps an id from being taken for a class that hides.
                    name = f"{name} #{element.get(key)}"
            if "aria-hidden" in keys and element.get("aria-hidden", "").lower() == "true":
                # This marks a closed dialog, but also the page behind an open one, so it is only
                # a hint for the model.
                name += " #unspoken"
            style = element.get("style", "").lower() if "style" in keys else ""
            if "center" in style:  # This is often all that marks a caption.
                name += " #center"
            elif "right" in style and _RIGHT_ALIGNED.search(style):  # And this, a sign-off.
                name += " #right"
            if "block" in style and makes_box(style):
                boxes.append(node)
            if _is_hidden(element, keys, style):
                hidden.append(node)
        ids.append(numbers.setdefault(name, len(numbers)))
    name_ids = np.zeros(len(wanted), np.intp)
    name_ids[nodes] = ids
    mask = document.mask
    return Attributes(list(numbers), name_ids, mask(have_href), mask(hidden), mask(boxes))


def _is_hidden(element: Element, keys: list[str], style: str) -> bool:
    by_attribute = "hidden" in keys and element.get("hidden", "").lower() != "until-found"
    if by_attribute or "popover" in keys or (style and hides(style)):
        return element.tag not in _VOID
    return False
