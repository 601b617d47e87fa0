"""Find clutter: text that is marked up as a comment, caption, teaser or notice."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page import names, tags
from scrapy_newsbody.page.arrays import Mask, group_sizes, range_totals
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE, Characters
from scrapy_newsbody.stages.clusters.headline import Headline

_CLUTTER_NAMES = names.CLUTTER | names.GALLERY
_CLUTTER_TAGS = tags.tag_set("aside footer nav figcaption dialog label")

# A teaser is a short box that starts with a linked line, and that has similar siblings.
LARGEST_TEASER = 500
FEWEST_TEASERS = 3
FEWEST_BODY_PARAGRAPHS = 2


@dataclass(frozen=True)
class Clutter:
    """Masks of blocks. An element that contains the headline is never clutter."""

    named: Mask
    """The blocks in an element such as ``<aside>`` or ``<div class="comments">``."""
    teasers: Mask

    @property
    def any(self) -> Mask:
        return self.named | self.teasers


def find_clutter(blocks: Blocks, headline: Headline) -> Clutter:
    document = blocks.document
    named = named_as(blocks, _CLUTTER_NAMES) | _CLUTTER_TAGS[document.tags]
    named &= document.tags > tags.IDS["body"]
    teasers = _teasers(blocks)
    if headline.block is not None:
        start = blocks.starts[headline.block]
        apart = ~document.around(start, start)
        # A body may have a class such as "has-comments". It is recognised by holding the first
        # prose after the headline.
        prose = (blocks.plain_sizes >= PROSE_SIZE) & (blocks.starts > start)
        opening = blocks.starts[prose.argmax()]
        is_body = blocks.totals(prose) >= min(FEWEST_BODY_PARAGRAPHS, int(np.count_nonzero(prose)))
        named &= apart & ~(document.around(opening, opening) & is_body)
        teasers &= apart
    return Clutter(blocks.inside(named), blocks.inside(teasers))


def named_as(blocks: Blocks, wanted: frozenset[str]) -> Mask:
    """Mark the nodes that have one of the *wanted* words in their name."""
    words, hashes = blocks.markup.name_words, _sorted_hashes(wanted)
    is_wanted = hashes.take(hashes.searchsorted(words.hashes), mode="clip") == words.hashes
    by_name: Mask = range_totals(is_wanted, words.bounds[:-1], words.bounds[1:]) > 0
    return by_name[blocks.markup.name_ids]


def _teasers(blocks: Blocks) -> Mask:
    firsts, stops = blocks.of_nodes
    boxes = (stops - firsts > 1).nonzero()[0]
    cards = boxes[blocks.plain_sizes[firsts[boxes]] == 0]
    if len(cards) < FEWEST_TEASERS:
        return blocks.document.mask([])
    cards = cards[range_totals(blocks.plain_sizes, firsts[cards], stops[cards]) < LARGEST_TEASER]
    return blocks.document.mask(
        cards[group_sizes(blocks.document.parents[cards]) >= FEWEST_TEASERS]
    )


@cache
def _sorted_hashes(words: frozenset[str]) -> NDArray[np.uint32]:
    return np.sort(Characters(list(words)).words().hashes)
