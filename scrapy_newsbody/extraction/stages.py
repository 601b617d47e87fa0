"""The method, from a page to its article."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from scrapy_newsbody.extraction.clusters.headline import find_headline
from scrapy_newsbody.extraction.clusters.pruning import Clusters, prune_by_clusters
from scrapy_newsbody.extraction.finish.embedded import embedded_article
from scrapy_newsbody.extraction.finish.notices import is_notice
from scrapy_newsbody.extraction.finish.rules import exclude_lines, finish
from scrapy_newsbody.extraction.heuristic.grouping import group_blocks
from scrapy_newsbody.extraction.heuristic.pruning import prune_heuristically
from scrapy_newsbody.extraction.preprocess import preprocess
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.extraction.refiners import REFINERS
from scrapy_newsbody.extraction.refiners.refinement import unrefined
from scrapy_newsbody.extraction.rules.menus import find_menus
from scrapy_newsbody.extraction.rules.pruning import prune_by_rules
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Source

# A page that shows less than this, and under half of its embedded body, shows no article.
LARGEST_STUB = 400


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
        verdicts, size = np.where(chosen, Verdict.KEPT, Verdict.UNSELECTED), _size(blocks, chosen)
    else:
        verdicts, size = _refine(clusters, options)
    page = _content(blocks, verdicts, options)
    extraction = Extraction(
        url=source.url,
        page=page,
        headline=clusters.headline,
        clusters=clusters,
        body=page,
        element=document.elements[page.node],
        size=size,
        selector_missed=options.content_selector is not None and not by_selector,
    )
    return extraction if by_selector or size > LARGEST_STUB else _or_embedded(extraction, options)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _refine(clusters: Clusters, options: Options) -> tuple[Ints, int]:
    """Return the final verdict on each block, and the size of the winning cluster."""
    blocks = clusters.blocks
    refinement = (REFINERS[options.refiner] if len(blocks) else unrefined)(clusters)
    verdicts = finish(clusters, refinement.verdicts)
    counted = refinement.counted & (verdicts == Verdict.KEPT.value)
    return verdicts, 0 if is_notice(blocks, clusters.headline, counted) else _size(blocks, counted)


def _or_embedded(extraction: Extraction, options: Options) -> Extraction:
    """Put an embedded body in the place of a stub, if it says much more."""
    embedded = embedded_article(extraction.page.blocks.document)
    if embedded is None:
        return extraction
    element, html = embedded
    document = preprocess(Source(html).parse(len(html)))
    nothing = document.mask([])
    blocks = group_blocks(
        document, prune_heuristically(document, nothing, nothing, find_menus(document)), nothing
    )
    size = round(blocks.plain_sizes.sum())
    if size <= 2 * extraction.size:
        return extraction
    shown = extraction.page
    return replace(
        extraction,
        page=Content(shown.blocks, np.where(shown.verdicts, shown.verdicts, Verdict.OUTSIDE)),
        body=_content(blocks, np.zeros(len(blocks), np.intp), options),
        element=element,
        size=size,
    )


def _content(blocks: Blocks, verdicts: Ints, options: Options) -> Content:
    lines = options.exclude_lines
    return Content(blocks, exclude_lines(blocks, verdicts, lines) if lines else verdicts)


def _size(blocks: Blocks, counted: Mask) -> int:
    return round(float(blocks.plain_sizes[counted].sum()))


def _select(document: Document, selectors: Collection[str]) -> Mask:
    if not selectors:
        return document.mask([])
    from scrapy_newsbody.page.selectors import select  # parsel is slow to import

    matches = select(document.roots, selectors)
    return np.array([element in matches for element in document.elements])
