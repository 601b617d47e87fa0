"""The method, from a page to its article."""

from collections.abc import Collection

import numpy as np

from scrapy_newsbody.extraction.arrays import Mask
from scrapy_newsbody.extraction.blocks import group_blocks
from scrapy_newsbody.extraction.clusters import prune_by_clusters
from scrapy_newsbody.extraction.document import Document
from scrapy_newsbody.extraction.headline import find_headline
from scrapy_newsbody.extraction.heuristics import prune_heuristically
from scrapy_newsbody.extraction.preprocess import preprocess
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.extraction.rules import prune_by_rules
from scrapy_newsbody.extraction.source import Source
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.options import Options


def run_stages(source: Source, options: Options) -> Extraction:
    document = preprocess(source.parse(options.max_page_size))
    selected = _select(document, [options.content_selector] if options.content_selector else [])
    markup = prune_heuristically(document, _select(document, options.exclude_selectors), selected)
    blocks = group_blocks(document, markup, selected)
    headline = find_headline(blocks)
    marked = prune_by_rules(blocks, options.link_ratio)
    clusters = prune_by_clusters(blocks, headline, marked, np.zeros(len(blocks), bool))
    verdicts = clusters.verdicts.copy()
    chosen = blocks.inside(selected)
    if chosen.any():
        verdicts = np.where(chosen, Verdict.KEPT, Verdict.UNSELECTED)
    if options.exclude_lines:
        kept = (verdicts == 0).nonzero()[0]
        lines = [block for block in kept if blocks.text(block) in options.exclude_lines]
        if 2 * blocks.sizes[lines].sum() <= blocks.sizes[kept].sum():
            verdicts[lines] = Verdict.EXCLUDED
    page = Content(blocks, verdicts)
    size = round(blocks.plain_sizes[page.kept].sum())
    missed = bool(options.content_selector) and not chosen.any()
    element = document.elements[page.node]
    return Extraction(source.url, page, headline, clusters, page, element, size, missed)


def _select(document: Document, selectors: Collection[str]) -> Mask:
    if not selectors:
        return document.mask([])
    from scrapy_newsbody.extraction.selectors import select  # parsel is slow to import

    matches = select(document.roots, selectors)
    return np.array([element in matches for element in document.elements])
