"""The method, from a page to its article."""

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Element, Source
from scrapy_newsbody.pagekind.notices import is_notice
from scrapy_newsbody.pagekind.paywall import mark_paywall
from scrapy_newsbody.refiners import refine
from scrapy_newsbody.refiners.finishing import exclude_lines, finish
from scrapy_newsbody.refiners.refinement import Refinement
from scrapy_newsbody.scriptstate import complete
from scrapy_newsbody.stages.clusters.headline import find_headline
from scrapy_newsbody.stages.clusters.pruning import Clusters, prune_by_clusters
from scrapy_newsbody.stages.heuristic.grouping import group_blocks
from scrapy_newsbody.stages.heuristic.pruning import prune_heuristically
from scrapy_newsbody.stages.preprocess import preprocess
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.rules import prune_by_rules
from scrapy_newsbody.stages.verdicts import DropReason, Verdict


def run_stages(source: Source, options: Options) -> Extraction:
    shown = read_shown(source, options)
    if options.content_selector and not shown.selector_missed:
        return mark_paywall(shown)
    return complete(shown, options, read_shown)


def read_shown(source: Source, options: Options) -> Extraction:
    """Find the body among the text that a page shows."""
    clusters = prune(source.parse(options.max_page_size), source.url, options)
    blocks = clusters.blocks
    chosen = blocks.inside(blocks.markup.selected)
    if by_selector := bool(chosen.any()):
        refinement = Refinement(np.where(chosen, Verdict.KEPT, Verdict.UNSELECTED), chosen)
        verdicts = refinement.verdicts
    else:
        refinement = refine(clusters, options)
        verdicts = finish(clusters, refinement.verdicts)

    kept = verdicts == Verdict.KEPT.value
    size = round(float(blocks.plain_sizes[kept & refinement.counted].sum()))
    confidence = refinement.confidence
    drop_reason = DropReason.LISTING if refinement.is_listing else DropReason.TOO_SHORT
    if not by_selector and is_notice(blocks, clusters.headline, kept):
        size, confidence, drop_reason = 0, 0.0, DropReason.NOTICE
    page = Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines))
    return Extraction(
        url=source.url,
        page=page,
        headline=clusters.headline,
        clusters=clusters,
        body=page,
        element=page.element,
        size=size,
        confidence=confidence,
        drop_reason=drop_reason,
        selector_missed=options.content_selector is not None and not by_selector,
    )


def prune(roots: list[Element], url: str | None, options: Options) -> Clusters:
    """Run the four stages."""
    document = preprocess(roots)

    selected = _select(document, options.content_selector)
    excluded = _select(document, *options.exclude_selectors)
    blocks = group_blocks(document, prune_heuristically(document, excluded, selected))

    marked = prune_by_rules(blocks, options.link_ratio)

    headline = find_headline(blocks, url, _select(document, options.title_selector))
    return prune_by_clusters(blocks, headline, marked)


def _select(document: Document, *selectors: str | None) -> Mask:
    if not any(selectors):
        return document.mask([])
    from scrapy_newsbody.page.selectors import select  # parsel is slow to import

    matches = select(document.roots, filter(None, selectors))
    return np.array([element in matches for element in document.elements])
