"""Read the attributes that say what an element is, and whether it is visible."""

import re
from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.emails import MASKED_ATTRIBUTE, unmask
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.styles import hides, makes_box, mark_of
from scrapy_newsbody.page.tags import name_set

_NAMING = ("id", "itemprop", "role", "data-testid", "data-component", "align")
_NOTABLE = frozenset({*_NAMING, "style", "hidden", "popover", "aria-hidden", MASKED_ATTRIBUTE})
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
    styled_marks: dict[int, str]
    emails: dict[int, str]


def read_attributes(document: Document, wanted: Mask) -> Attributes:
    nodes = wanted.nonzero()[0]
    numbers = {"": 0}
    ids, have_href, hidden, boxes = [], [], [], []
    marks, emails = {}, {}
    elements = document.elements
    for node in nodes.tolist():
        element = elements[node]
        keys = element.keys()
        name = element.get("class", "") if "class" in keys else ""
        if "href" in keys:
            have_href.append(node)
        if not _NOTABLE.isdisjoint(keys):
            style = element.get("style", "").lower() if "style" in keys else ""
            name += _further_names(element, keys, style)
            if "block" in style and makes_box(style):
                boxes.append(node)
            if _is_hidden(element, keys, style):
                hidden.append(node)
            if style and (mark := mark_of(style)):
                marks[node] = mark
            if MASKED_ATTRIBUTE in keys:
                emails[node] = unmask(element.get(MASKED_ATTRIBUTE, ""))
        ids.append(numbers.setdefault(name, len(numbers)))
    name_ids = np.zeros(len(wanted), np.intp)
    name_ids[nodes] = ids
    mask = document.mask
    return Attributes(
        list(numbers), name_ids, mask(have_href), mask(hidden), mask(boxes), marks, emails
    )


def _further_names(element: Element, keys: list[str], style: str) -> str:
    """Return what follows the class in a name. Each part has a "#", so that it is not a class."""
    names = ""
    for key in _NAMING:
        if key in keys:
            names += f" #{element.get(key)}"
    # Both a closed dialog and the page behind an open one have aria-hidden. So it does not remove
    # the element, and is only a hint for the model.
    if "aria-hidden" in keys and element.get("aria-hidden", "").lower() == "true":
        names += " #unspoken"
    # Alignment is often the only sign of a caption or a signature.
    if "center" in style:
        names += " #center"
    elif "right" in style and _RIGHT_ALIGNED.search(style):
        names += " #right"
    return names


def _is_hidden(element: Element, keys: list[str], style: str) -> bool:
    by_attribute = "hidden" in keys and element.get("hidden", "").lower() != "until-found"
    if by_attribute or "popover" in keys or (style and hides(style)):
        return element.tag not in _VOID
    return False
