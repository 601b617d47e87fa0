"""Judge by its place on the page whether an image or an embed belongs to the article."""

import re

import numpy as np

from scrapy_newsbody.metadata.images.captions import LARGEST_CAPTION
from scrapy_newsbody.page import names, tags
from scrapy_newsbody.page.arrays import Ints, Mask, running_total
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.urls import resolve

# An image with more links than this between it and the article is in a menu or a side bar.
MOST_LINKS_BETWEEN = 12
# A lead image above the headline is no further from it than this, in lines.
MOST_LINES_ABOVE = 3
# A teaser's text is mostly links, and more than the "Enlarge" under a photograph.
TEASER_LINK_SHARE = 0.6
SMALLEST_TEASER = 25

_FOREIGN_TAGS = tags.tag_set("aside nav footer dialog address")
# The story's own media have captions and credits, and may stand in a lightbox or a consent box.
_FOREIGN_NAMES = names.CLUTTER - names.CAPTION - names.LEGAL - names.DIALOG
_FOREIGN_NAMES |= tags.name_set("logo icon icons emoji smiley")
_ENLARGES = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b|attachment", re.IGNORECASE)


def near_article(extraction: Extraction, kinds: Mask) -> Ints:
    """Return the nodes with some *kinds* of tag, from the headline to the end of the body."""
    content = extraction.body
    blocks, document = content.blocks, content.blocks.document
    nodes = kinds[document.tags].nonzero()[0]
    if not len(content.kept):
        return nodes[:0]
    if content is not extraction.page:  # A body from a script has a document to itself.
        return nodes
    first, last = content.kept[0], content.kept[-1]
    headline = extraction.headline.block
    top = first if headline is None else min(headline, first)
    slots = document.opens[nodes]
    next_lines = blocks.starts.searchsorted(slots)

    articles = document.around(blocks.starts[top], blocks.starts[top])
    articles &= document.tags == tags.IDS["article"]
    above_headline = (top - MOST_LINES_ABOVE <= next_lines) & (next_lines <= top)
    above_headline &= document.inside(articles)[slots]

    links = running_total(blocks.links)
    links_between = np.minimum(links[first] - links[next_lines], links[next_lines] - links[top])
    below_headline = (top < next_lines) & (next_lines <= first)
    below_headline &= links_between <= MOST_LINKS_BETWEEN

    holder = min(content.node, blocks.containers[first])
    in_body = (first <= next_lines) & (next_lines <= last + 1)
    in_body &= (document.opens[holder] < slots) & (slots < document.closes[holder])
    return nodes.compress(above_headline | below_headline | in_body)


class Surroundings:
    """What surrounds some *nodes*. Each attribute is a mask with an entry for each node."""

    def __init__(self, extraction: Extraction, nodes: Ints, base: str) -> None:
        content = extraction.body
        blocks, document = content.blocks, content.blocks.document
        slots = document.opens[nodes]
        # A line that is all link may be a teaser's, even where the body keeps it.
        is_article = content.is_kept & (blocks.plain_sizes > 0)
        if content is extraction.page and extraction.headline.block is not None:
            is_article[extraction.headline.block] = True
        # The class of a node that also holds text of the article says nothing about its images.
        wrappers = (document.totals(slots) > 0) & (blocks.totals(is_article) == 0)
        elements = [(node, document.elements[node]) for node in wrappers.nonzero()[0].tolist()]
        named = document.mask([node for node, element in elements if _is_named_foreign(element)])
        away = document.mask([node for node, element in elements if _leads_away(element, base)])

        sizes = blocks.totals(blocks.sizes)
        has_text = document.totals(document.runs.slots[blocks.runs]) > 0
        removed = blocks.markup.verdicts
        foreign = named | (wrappers & _FOREIGN_TAGS[document.tags]) | (away & has_text)
        foreign |= (removed == Verdict.EXCLUDED) | (removed == Verdict.HIDDEN)
        teasers = blocks.totals(blocks.linked_sizes) > TEASER_LINK_SHARE * sizes
        other_stories = wrappers & (
            (teasers & (sizes > SMALLEST_TEASER)) | (sizes > LARGEST_CAPTION)
        )
        boxes = document.nearest(sizes > 0)[nodes]
        first, last = blocks.starts[content.kept[[0, -1]]]

        self.in_clutter: Mask = document.inside(foreign)[slots]
        """The node is in an advertisement, an author's box or the like."""
        self.foreign: Mask = self.in_clutter | other_stories[boxes]
        """The node is in clutter, or in a box with the text of a teaser or of another story."""
        self.amid_text: Mask = (first < slots) & (slots < last) & ~wrappers[boxes]
        """The node is between the body's paragraphs, and in no box of other text."""
        self.in_figure: Mask = document.inside(document.tags == tags.IDS["figure"])[slots]
        self.leads_away: Mask = document.inside(away)[slots]
        """The node is in a link to another page, as thumbnails and banners are."""


def _is_named_foreign(element: Element) -> bool:
    name = f"{element.get('class', '')} {element.get('id', '')} {element.get('rel', '')}"
    return not _FOREIGN_NAMES.isdisjoint(names.name_words(name))


def _leads_away(element: Element, base: str) -> bool:
    if element.tag != "a":
        return False
    url = (resolve(element.get("href"), base) or base).partition("#")[0]
    return url not in ("", base.partition("#")[0]) and not _ENLARGES.search(url)
