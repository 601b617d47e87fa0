"""Text that its markup shows to be a comment, caption, teaser or notice, however long it is."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.extraction.clusters.headline import Headline
from scrapy_newsbody.extraction.rules.pruning import PROSE_SIZE
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, group_total, range_totals
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import Characters

_CLUTTER_TAGS = tags.tag_set("aside footer nav figcaption dialog label")
_CLUTTER_NAMES = """comment comments commentlist kommentare komentarze respond reply disqus
    caption credit byline bio related recommended teaser promo newsletter subscribe share sharing
    breadcrumb footer copyright disclaimer cookie cookies consent gdpr cmp privacy modal popup"""

# A teaser opens with a link that is a line of its own, is short, and stands among its like.
LARGEST_TEASER = 500
FEWEST_TEASERS = 3
FEWEST_BODY_PARAGRAPHS = 3


def find_clutter(blocks: Blocks, headline: Headline) -> Mask:
    """Mark the blocks that are within clutter. No node around the headline is clutter."""
    document, markup = blocks.document, blocks.markup
    words = markup.name_words
    cues = _cues()
    is_cue = cues.take(cues.searchsorted(words.hashes), mode="clip") == words.hashes
    named = range_totals(is_cue, words.bounds[:-1], words.bounds[1:]) > 0
    nodes = named[markup.named] | _CLUTTER_TAGS[document.tags] | _teasers(blocks)
    nodes &= document.tags > tags.IDS["body"]
    if headline.block is not None:
        start = blocks.starts[headline.block]
        nodes &= ~document.around(start, start)
        # Names such as "has-comments" also mark bodies: those hold the first prose after it.
        prose = (blocks.plain_sizes >= PROSE_SIZE) & (blocks.starts > start)
        opening = blocks.starts[prose.argmax()]
        large = blocks.totals(prose) >= FEWEST_BODY_PARAGRAPHS
        nodes &= ~(document.around(opening, opening) & large)
    return blocks.inside(nodes)


def _teasers(blocks: Blocks) -> Mask:
    firsts, stops = blocks.of_nodes
    is_link = np.concatenate([blocks.plain_sizes == 0, [False]])
    sizes = blocks.totals(blocks.plain_sizes)
    cards: Mask = is_link[firsts] & (stops - firsts > 1) & (sizes < LARGEST_TEASER)
    return group_total(blocks.document.parents, cards) * cards >= FEWEST_TEASERS


@cache
def _cues() -> NDArray[np.uint32]:
    return np.sort(Characters([_CLUTTER_NAMES]).words().hashes)
