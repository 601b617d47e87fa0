"""Stage 2: remove what is never content, and what readers never see."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from scrapy_newsbody.extraction.arrays import Ints, Mask, range_totals
from scrapy_newsbody.extraction.characters import Characters, Words
from scrapy_newsbody.extraction.document import Document
from scrapy_newsbody.extraction.menus import find_menus
from scrapy_newsbody.extraction.source import Element
from scrapy_newsbody.extraction.tags import IDS, name_set
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.extraction.visibility import hidden_by_class, hides, makes_box

# Left unclosed, these take in the rest of the page.
_CAN_SWALLOW = name_set("nav button select object video audio canvas noscript")
# Stage 1 does not enter these. `embed`, `source` and the like are not among them: they have no
# text of their own, and libxml2 puts the text that follows them inside them.
NEVER_CONTENT = _CAN_SWALLOW | name_set(
    """meta link title style script template input textarea option optgroup datalist svg iframe
    noframes noembed map xml rt rp annotation annotation-xml"""
)
SWALLOWED_PARAGRAPHS = 3

# A link with more text than any teaser has was left unclosed, and has taken in the article.
LARGEST_LINK = 600
# A hidden node with this share of the page's plain text may be an article that a script reveals.
REVEALED_SHARE = 0.3

_NAMING = ("id", "itemprop", "role", "data-testid", "data-component", "align")
_NOTABLE = frozenset({*_NAMING, "style", "hidden"})


@dataclass(frozen=True)
class Markup:
    """What stage 2 read from the attributes of the nodes that hold text."""

    verdicts: Ints
    """For each node, why it was removed with all that is in it, or ``KEPT``."""
    removed: Mask
    """For each slot, whether it is in a removed node."""
    names: list[str]
    """The distinct strings of class, then id, itemprop and the like. The first is empty."""
    name_words: Words
    named: Ints
    """For each node, its index in `names`."""
    linked: Mask
    """For each slot, whether it is in anchor text."""
    links: Mask
    """For each node, whether it is a link that has text."""
    boxes: Mask
    """For each node, whether its own style gives it lines of its own."""
    revealed: Mask
    """For each node, whether it is hidden, but too large to remove unexamined."""


def swallowed_article(element: Element) -> bool:
    """Tell whether an element that is never content holds more than such elements do."""
    if element.tag not in _CAN_SWALLOW:
        return False
    return len(list(islice(element.iter("p"), SWALLOWED_PARAGRAPHS))) == SWALLOWED_PARAGRAPHS


def prune_heuristically(document: Document, excluded: Mask, selected: Mask) -> Markup:
    runs, elements = document.runs, document.elements
    firsts, stops = document.run_ranges
    verdicts = np.zeros(len(elements), np.intp)
    if not selected.any():
        verdicts[find_menus(document)] = Verdict.LINKS
    nodes = ((stops > firsts) & ~document.inside(verdicts > 0)[document.opens]).nonzero()[0]

    names, with_href, hidden, boxes = _read_attributes([elements[node] for node in nodes.tolist()])
    numbers = {name: number for number, name in enumerate(dict.fromkeys(["", *names]))}
    named = np.zeros(len(elements), np.intp)
    named[nodes] = list(map(numbers.__getitem__, names))
    names = list(numbers)
    links = document.mask(nodes[with_href]) & (document.tags == IDS["a"])
    links &= range_totals(runs.sizes, firsts, stops) <= LARGEST_LINK
    linked = document.inside(links | (verdicts > 0))

    hiding = document.mask(nodes[hidden]) | hidden_by_class(document, names, named)
    plain = range_totals(runs.sizes * ~linked[runs.slots], firsts, stops)
    revealed = hiding & (plain > REVEALED_SHARE * plain[0])
    if revealed.any():  # an article does not end before its headline, as a dialog may
        revealed &= document.ends > (document.tags == IDS["h1"]).argmax()
    if selected.any():
        revealed |= hiding & (document.count(selected) > 0)

    verdicts[hiding & ~revealed] = Verdict.HIDDEN
    verdicts[document.skipped] = Verdict.NEVER_CONTENT
    verdicts[excluded] = Verdict.EXCLUDED
    return Markup(
        verdicts=verdicts,
        removed=document.inside(verdicts > 0),
        names=names,
        name_words=Characters(names).words(camel_case=True),
        named=named,
        linked=linked,
        links=links,
        boxes=document.mask(nodes[boxes]),
        revealed=revealed,
    )


def _read_attributes(elements: list[Element]) -> tuple[list[str], list[int], list[int], list[int]]:
    """Return each element's name, and the indexes of those with an href, hidden, or boxed."""
    names, with_href, hidden, boxes = [], [], [], []
    for index, element in enumerate(elements):
        keys = element.keys()
        name = element.get("class", "") if "class" in keys else ""
        if "href" in keys:
            with_href.append(index)
        if not _NOTABLE.isdisjoint(keys):
            for key in _NAMING:
                if key in keys:  # marked, so that an id is not taken for a class that hides
                    name = f"{name} #{element.get(key)}"
            style = element.get("style", "").lower() if "style" in keys else ""
            if "center" in style:  # often all that marks a caption
                name += " #center"
            if "block" in style and makes_box(style):
                boxes.append(index)
            if (style and hides(style)) or (
                "hidden" in keys and element.get("hidden", "").lower() != "until-found"
            ):
                hidden.append(index)
        names.append(name)
    return names, with_href, hidden, boxes
