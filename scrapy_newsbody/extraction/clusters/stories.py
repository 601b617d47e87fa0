"""Further stories, which endless pages print in full below the one that was asked for."""

import numpy as np

from scrapy_newsbody.extraction.clusters.headline import Headline
from scrapy_newsbody.extraction.rules.pruning import PROSE_SIZE
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks


def find_next_stories(blocks: Blocks, headline: Headline, paths: Ints) -> Mask:
    """Mark all from a second ``h1`` on, if it opens a copy of the frame that the headline opens."""
    index, first = np.arange(len(blocks)), headline.block
    if first is None or blocks.tags[first] != tags.IDS["h1"]:
        return index < 0
    twins = (paths == paths[first]) & (blocks.owners > blocks.owners[first])
    twins &= blocks.likenesses != blocks.likenesses[first]
    second = int(twins.argmax())
    if not first < second < len(blocks) - 1:
        return index < 0

    document, (starts, stops) = blocks.document, blocks.of_nodes
    frames = (starts <= first) & (first < stops) & (stops <= second)
    told = blocks.plain_sizes[first + 1 : stops[frames].max(initial=0)].sum()
    # Sections of one story may each have an h1 too. They are no `article`, and have no byline.
    is_article = (document.tags[frames] == tags.IDS["article"]).any()
    byline = (
        (paths == paths[first + 1]) & (blocks.sizes < PROSE_SIZE) & (blocks.tags != tags.IDS["p"])
    )
    is_story = told >= PROSE_SIZE and (is_article or byline[[first + 1, second + 1]].all())
    return index >= (second if is_story else len(blocks))
