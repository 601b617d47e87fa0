"""Change a labelled page in ways that leave its labels true, to make more pages of it."""

from random import Random

import numpy as np
from lxml import etree

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.page.arrays import Floats
from scrapy_newsbody.page.blocks import Blocks

SHORTENED = 0.5
THINNED = 0.6
UNTITLED = 0.15
REGROUPED = 0.3
SWALLOWED = 0.15
NESTED = 0.15
HEADLESS = 0.15
DECOYED = 0.15
MOST_NESTED = 60
BOX_NAMES = ["", "ad", "cta", "image", "related"]


def vary(extraction: Extraction, targets: Floats, random: Random) -> str:
    """Return the changed page. The extraction's tree is used up."""
    blocks = extraction.page.blocks
    body = (targets > 0.5).nonzero()[0]
    if random.random() < SHORTENED:
        # The corpus has few news flashes, which any comment or disclaimer outweighs.
        enough = blocks.plain_sizes[body].cumsum().searchsorted(random.choice([80, 200, 500, 900]))
        for block in body[enough + 1 :]:
            _erase(blocks, block)
    elif random.random() < REGROUPED:
        _regroup(blocks, body, random)
    elif random.random() < SWALLOWED:
        _swallow(blocks, random.choice(body), "div", random.choice(BOX_NAMES))
    elif random.random() < NESTED:
        tag = random.choice(["div", "div", "font", "span"])
        for block in body[:MOST_NESTED]:
            _swallow(blocks, block, tag, "")
    if (headline := extraction.headline.block) is not None:
        if random.random() < DECOYED:
            _decoy(blocks, headline, random)
        if random.random() < HEADLESS:
            _erase(blocks, headline)
    if random.random() < THINNED:
        _thin(blocks, np.append(body, extraction.headline.block or 0), random)
    roots = blocks.document.roots
    if random.random() < UNTITLED:
        etree.strip_elements(roots[0], "title", "meta", with_tail=False)
    return "".join(etree.tostring(root, method="html", encoding="unicode") for root in roots)


def _erase(blocks: Blocks, block: int) -> None:
    document = blocks.document
    firsts, stops = blocks.of_nodes
    alone = (firsts == block) & (stops == block + 1) & (document.closes >= blocks.stops[block])
    if alone.any():
        _remove(document.elements[alone.argmax()])
        return
    span = range(blocks.starts[block], blocks.stops[block])
    for node in np.isin(document.opens, span).nonzero()[0]:
        document.elements[node].text = None
    for node in np.isin(document.closes, span).nonzero()[0]:
        document.elements[node].tail = None


def _remove(element: etree._Element) -> None:
    element.clear(keep_tail=True)
    element.tag = "wbr"  # shows nothing, and keeps the tail where it is


def _regroup(blocks: Blocks, body: np.ndarray, random: Random) -> None:
    """Put runs of the body's paragraphs into wrappers, as sites do to fit adverts between them."""
    wrapper, name = None, random.choice(["", "block", "text", "row", "c1"])
    for owner in np.unique(blocks.owners[body]):
        paragraph = blocks.document.elements[owner]
        if paragraph.tag == "p":
            if wrapper is None or paragraph.getprevious() is not wrapper or random.random() < 0.4:
                wrapper = etree.Element("div", {"class": name})
                paragraph.addprevious(wrapper)
            wrapper.append(paragraph)


def _swallow(blocks: Blocks, block: int, tag: str, name: str) -> None:
    """Put what follows a paragraph into a box, as happens where a site does not close one."""
    paragraph = blocks.document.elements[blocks.owners[block]]
    if paragraph.tag == "p":
        box = etree.Element(tag, {"class": name})
        box.extend(list(paragraph.itersiblings()))
        paragraph.addnext(box)


def _decoy(blocks: Blocks, headline: int, random: Random) -> None:
    """Repeat the headline elsewhere, as sticky bars, breadcrumbs and share forms do."""
    decoy = etree.Element(random.choice(["h1", "h2", "div"]))
    decoy.text = blocks.text(headline)
    blocks.document.elements[random.choice(blocks.owners)].addnext(decoy)


def _thin(blocks: Blocks, needed: np.ndarray, random: Random) -> None:
    """Remove some of the page's other parts, so that no site is known by its menus."""
    document = blocks.document
    holds = document.totals(blocks.starts[needed]) > 0
    firsts, stops = blocks.of_nodes
    share = random.random()
    for node in (~holds & holds[document.parents] & (stops > firsts)).nonzero()[0]:
        if random.random() < share:
            _remove(document.elements[node])
