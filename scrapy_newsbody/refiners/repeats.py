"""Find text that a page prints twice: pull quotes, and copies for other screen sizes."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, changes, group_total
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.stages.clusters.pruning import Clusters

SHORTEST_PULL_QUOTE = 30
MOST_PULL_QUOTES = 30  # This bounds the time, since each is searched for in the whole body.

_MAY_REPEAT = tags.tag_set("pre li")
_SET_APART = tags.tag_set("blockquote aside")
_QUOTE_MARKS = "\"'“”„‘’«»「」.,。… "


def find_repeats(clusters: Clusters, kept: Mask) -> Mask:
    """Mark the *kept* blocks whose text is also in other kept blocks."""
    copies = _copies(clusters, kept)
    return copies | _pull_quotes(clusters.blocks, kept & ~copies)


def _copies(clusters: Clusters, kept: Mask) -> Mask:
    """Mark all but one of each set of equal blocks. The one in the largest cluster stays."""
    blocks = clusters.blocks
    alike = kept & (group_total(blocks.text_hashes, kept) > 1)
    # Shorter lines repeat for good reasons: speakers' names, refrains, a comparison's headings.
    long = blocks.sizes >= PROSE_SIZE
    copies = np.zeros(len(blocks), bool)
    if not np.count_nonzero(alike & long):
        return copies
    alike &= ~blocks.inside(_MAY_REPEAT[blocks.document.tags] | blocks.data_tables)
    standing = group_total(clusters.strict, blocks.sizes * kept)
    seen = set()
    for block in sorted(alike.nonzero()[0].tolist(), key=lambda block: -standing[block]):
        text = blocks.text(block)
        copies[block] = text in seen
        seen.add(text)
    # A short line is a copy only as part of a copied passage.
    passages = changes(copies).cumsum()
    return copies & (group_total(passages, long) > 0)


def _pull_quotes(blocks: Blocks, kept: Mask) -> Mask:
    apart = kept & blocks.inside(_SET_APART[blocks.document.tags])
    quotes = (apart & (blocks.sizes >= SHORTEST_PULL_QUOTE)).nonzero()[0][:MOST_PULL_QUOTES]
    pulled = np.zeros(len(blocks), bool)
    if len(quotes):
        rest = "\n".join(map(blocks.text, np.flatnonzero(kept & ~apart).tolist())).lower()
        texts = map(blocks.text, quotes.tolist())
        pulled[quotes] = [text.strip(_QUOTE_MARKS).lower() in rest for text in texts]
    return pulled
