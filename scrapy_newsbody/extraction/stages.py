"""The method, from a page to its article."""

from collections.abc import Collection
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from scrapy_newsbody.extraction.clusters.headline import find_headline
from scrapy_newsbody.extraction.clusters.pruning import prune_by_clusters
from scrapy_newsbody.extraction.finish.embedded import complete
from scrapy_newsbody.extraction.finish.notices import is_notice
from scrapy_newsbody.extraction.finish.rules import exclude_lines, finish
from scrapy_newsbody.extraction.heuristic.grouping import group_blocks
from scrapy_newsbody.extraction.heuristic.pruning import prune_heuristically
from scrapy_newsbody.extraction.preprocess import preprocess
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.extraction.refiners import refine
from scrapy_newsbody.extraction.refiners.refinement import Refinement
from scrapy_newsbody.extraction.rules.menus import find_menus
from scrapy_newsbody.extraction.rules.pruning import prune_by_rules
from scrapy_newsbody.extraction.verdicts import DropReason, Verdict
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Source


def run_stages(source: Source, options: Options) -> Extraction:
    # On arrays this small, the threads of NumPy's BLAS gain nothing and double the CPU time.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return _run_stages(source, options)


def _run_stages(source: Source, options: Options) -> Extraction:
    document = preprocess(source.parse(options.max_page_size))
    selected = _select(document, [options.content_selector] if options.content_selector else [])
    menus = document.mask([]) if selected.any() else find_menus(document)
    excluded = _select(document, options.exclude_selectors)
    markup = prune_heuristically(document, excluded, selected, menus)
    blocks = group_blocks(document, markup, selected)
    marked = prune_by_rules(blocks, options.link_ratio)
    clusters = prune_by_clusters(blocks, find_headline(blocks), marked)

    chosen = blocks.inside(selected)
    if by_selector := bool(chosen.any()):
        refinement = Refinement(np.where(chosen, Verdict.KEPT, Verdict.UNSELECTED), chosen)
        verdicts = refinement.verdicts
    else:
        refinement = refine(clusters, options)
        verdicts = finish(clusters, refinement.verdicts)
    counted = refinement.counted & (verdicts == Verdict.KEPT.value)
    size = _size(blocks, counted)
    drop_reason = DropReason.LISTING if refinement.is_listing else DropReason.TOO_SHORT
    if not by_selector and is_notice(blocks, clusters.headline, counted):
        size, drop_reason = 0, DropReason.NOTICE
    page = Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines))
    extraction = Extraction(
        url=source.url,
        page=page,
        headline=clusters.headline,
        clusters=clusters,
        body=page,
        element=document.elements[page.node],
        size=size,
        confidence=refinement.confidence,
        drop_reason=drop_reason,
        selector_missed=options.content_selector is not None and not by_selector,
    )
    return extraction if by_selector else complete(extraction, options)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _size(blocks: Blocks, counted: Mask) -> int:
    return round(float(blocks.plain_sizes[counted].sum()))


def _select(document: Document, selectors: Collection[str]) -> Mask:
    if not selectors:
        return document.mask([])
    from scrapy_newsbody.page.selectors import select  # parsel is slow to import

    matches = select(document.roots, selectors)
    return np.array([element in matches for element in document.elements])
