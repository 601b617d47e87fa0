"""Stage 2: remove what is never content, and what readers never see."""

import numpy as np

from scrapy_newsbody.extraction.heuristic.visibility import hidden_by_class, hides, makes_box
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.page.arrays import Mask, range_totals
from scrapy_newsbody.page.characters import Characters
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.markup import Markup
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS

# A link with more text than any teaser has was left unclosed, and has taken in the article.
LARGEST_LINK = 600
# A hidden node with this share of the page's plain text may be an article that a script reveals.
REVEALED_SHARE = 0.3

_NAMING = ("id", "itemprop", "role", "data-testid", "data-component", "align")
_NOTABLE = frozenset({*_NAMING, "style", "hidden"})


def prune_heuristically(document: Document, excluded: Mask, selected: Mask, menus: Mask) -> Markup:
    runs, elements = document.runs, document.elements
    firsts, stops = document.run_ranges
    verdicts = np.zeros(len(elements), np.intp)
    verdicts[menus] = Verdict.LINKS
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
