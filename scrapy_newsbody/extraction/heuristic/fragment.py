"""Read HTML that is known to be all body, such as a script holds."""

from scrapy_newsbody.extraction.heuristic.grouping import group_blocks
from scrapy_newsbody.extraction.heuristic.pruning import prune_heuristically
from scrapy_newsbody.extraction.preprocess import preprocess
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Source


def blocks_of(html: str) -> Blocks:
    document = preprocess(Source(html).parse(len(html)))
    nothing = document.mask([])
    return group_blocks(document, prune_heuristically(document, nothing, nothing))
