"""Further stories, which endless pages print in full below the one that was asked for."""

import numpy as np

from scrapy_newsbody.extraction.clusters.headline import Headline
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE


def find_next_stories(blocks: Blocks, headline: Headline, paths: Ints) -> Mask:
    """Mark all from a second ``h1`` on, if it opens a copy of the frame that the headline opens."""
    later, first = np.zeros(len(blocks), bool), headline.block
    if first is None or blocks.tags[first] != tags.IDS["h1"]:
        return later
    twins = (paths == paths[first]) & (blocks.owners > blocks.owners[first])
    twins &= blocks.text_hashes != blocks.text_hashes[first]
    second = int(twins.argmax())
    if not first < second < len(blocks) - 1:
        return later

    document, (starts, stops) = blocks.document, blocks.of_nodes
    frames = (starts <= first) & (first < stops) & (stops <= second)
    told = blocks.plain_sizes[first + 1 : stops[frames].max(initial=0)].sum()
    # Sections of one story may each have an h1 too. They are no `article`, and have no byline.
    is_article = (document.tags[frames] == tags.IDS["article"]).any()
    byline = (
        (paths == paths[first + 1]) & (blocks.sizes < PROSE_SIZE) & (blocks.tags != tags.IDS["p"])
    )
    later[second:] = told >= PROSE_SIZE and (is_article or byline[[first + 1, second + 1]].all())
    return later
