"""Find the block that shows the headline, by the words that it shares with the declared title."""

import re
from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, range_totals
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import Characters
from scrapy_newsbody.page.declarations import Declarations

_BUCKET_MASK = 0x3FFF

# What makes a block the headline, beside its likeness to the title, which is from 0 to 1.
H1_BONUS = 0.45
HEADING_BONUS = 0.15
LINK_PENALTY = 0.2
LEAST_SCORE = 0.4
MOST_CANDIDATES = 3

_HOME = re.compile(r"(?:(?:https?:)?//[^/?]+/?|\.?/)(?:index\.\w+)?")
_LOGO_NAME = re.compile(r"logo|site-?(?:title|name)|blog-?name|\bbrand\b")


@dataclass(frozen=True)
class Headline:
    block: int | None
    declared: Declarations
    like_title: Floats
    """For each block, how alike it and the declared title are, from 0 to 1."""
    in_description: Floats
    """For each block, the share of its words that the page's description has."""


def find_headline(blocks: Blocks, url: str | None = None) -> Headline:
    declared = Declarations(blocks.document, url)
    strings = [declared.title, declared.social_title, declared.description]
    wanted = Characters(strings).words()
    words = blocks.document.runs.words
    buckets = (words.hashes & _BUCKET_MASK).astype(np.intp)
    starts, stops = blocks.word_ranges
    lengths = np.maximum(stops - starts, 1)

    def shared_with(string: int) -> tuple[Floats, Floats]:
        hashes = wanted.hashes[wanted.bounds[string] : wanted.bounds[string + 1]]
        table = np.zeros(_BUCKET_MASK + 1, bool)
        table[hashes & _BUCKET_MASK] = True
        shared = range_totals(table[buckets], starts, stops)
        return shared / lengths, np.minimum(shared / max(len(hashes), 1), 1)

    # A title often adds the site's name, so a headline need not cover all of it.
    like_title = np.maximum(*(own**2 * np.sqrt(theirs) for own, theirs in map(shared_with, (0, 1))))
    document = blocks.document
    scores = (
        like_title
        + H1_BONUS * document.inside(document.tags == tags.IDS["h1"])[blocks.starts]
        + HEADING_BONUS * tags.HEADING[blocks.tags]
        - LINK_PENALTY * blocks.linked_sizes / blocks.sizes
    ) * np.minimum(0.4 + blocks.sizes / 30, 1)
    best = (-scores).argsort(kind="stable")[:MOST_CANDIDATES].tolist()
    block = next((n for n in best if scores[n] >= LEAST_SCORE and not is_logo(blocks, n)), None)
    return Headline(block, declared, like_title, shared_with(2)[0])


def is_logo(blocks: Blocks, block: int) -> bool:
    """Tell a site's name, which is often an ``h1``: it is named so, or links to the front page."""
    document, markup = blocks.document, blocks.markup
    holder = document.holders[blocks.starts[block]]
    names = (markup.names[markup.named[node]].lower() for node in (blocks.owners[block], holder))
    if any(map(_LOGO_NAME.search, names)):
        return True
    around = [document.elements[holder], *document.elements[holder].iterancestors("a")]
    return not blocks.plain_sizes[block] and any(_HOME.fullmatch(a.get("href", "")) for a in around)
