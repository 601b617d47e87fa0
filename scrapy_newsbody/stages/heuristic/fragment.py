"""Read HTML that is known to be all body, such as a story found in a script."""

from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.stages.heuristic.grouping import group_blocks
from scrapy_newsbody.stages.heuristic.pruning import prune_heuristically
from scrapy_newsbody.stages.preprocess import preprocess


def blocks_of(html: str) -> Blocks:
    document = preprocess(Source(html).parse(len(html)))
    nothing = document.mask([])
    return group_blocks(document, prune_heuristically(document, nothing, nothing))
