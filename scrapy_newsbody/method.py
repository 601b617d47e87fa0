"""The method: how the article is found in a page, step by step.

Four stages prune the page down to its content node (`prune`). A refiner then chooses the body's
lines (`read_shown`). Last, `run_stages` looks for a paywall and for a story that the page holds
without showing it, and decides what kind of page this is.
"""

from collections.abc import Sequence

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Element, Source
from scrapy_newsbody.pagekind.decision import decide
from scrapy_newsbody.pagekind.paywall import find_paywall
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.refiners import refine
from scrapy_newsbody.refiners.finishing import exclude_lines, finish
from scrapy_newsbody.refiners.refinement import Refinement
from scrapy_newsbody.scriptstate.choice import find_embedded_story
from scrapy_newsbody.stages.clusters.headline import find_headline
from scrapy_newsbody.stages.clusters.pruning import Clusters, prune_by_clusters
from scrapy_newsbody.stages.heuristic.grouping import group_blocks
from scrapy_newsbody.stages.heuristic.pruning import prune_heuristically
from scrapy_newsbody.stages.preprocess import preprocess
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.rules import prune_by_rules
from scrapy_newsbody.stages.verdicts import Verdict


def run_stages(sources: Sequence[Source], options: Options) -> list[Extraction]:
    """Run the whole method on a batch of pages, and return the record of each.

    The refiner reads all the pages at once. A page's record is the same in any batch.
    """
    return [_conclude(shown, options) for shown in read_shown(sources, options)]


def read_shown(sources: Sequence[Source], options: Options) -> list[ShownPage]:
    """Find the body among the text that each page shows."""
    pages = [prune(source.parse(options.max_page_size), source.url, options) for source in sources]
    selections = [_selection(clusters.blocks) for clusters in pages]
    unselected = [page for page, selection in zip(pages, selections, strict=True) if not selection]
    refinements = iter(refine(unselected, options))
    return [
        _shown(source, clusters, selection or next(refinements), options, bool(selection))
        for source, clusters, selection in zip(sources, pages, selections, strict=True)
    ]


def prune(roots: list[Element], url: str | None, options: Options) -> Clusters:
    """Run the four stages on a parsed page."""
    # Stage 1, preprocessing: walk the tree once into arrays, and count its characters.
    document = preprocess(roots)

    # Stage 2, heuristic pruning: remove scripts, menus and hidden text, and form blocks of text.
    selected = _select(document, options.content_selector)
    excluded = _select(document, *options.exclude_selectors)
    blocks = group_blocks(document, prune_heuristically(document, excluded, selected))

    # Stage 3, rule pruning: mark the containers that have too many links for their text.
    marked = prune_by_rules(blocks, options.link_ratio)

    # Stage 4, cluster pruning: group the blocks by their paths, and keep the best cluster's node.
    headline = find_headline(blocks, url, _select(document, options.title_selector))
    return prune_by_clusters(blocks, headline, marked)


def _shown(
    source: Source, clusters: Clusters, refinement: Refinement, options: Options, is_selected: bool
) -> ShownPage:
    blocks = clusters.blocks
    verdicts = refinement.verdicts if is_selected else finish(clusters, refinement.verdicts)
    return ShownPage(
        url=source.url,
        clusters=clusters,
        refinement=refinement,
        refined=verdicts == Verdict.KEPT.value,
        content=Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines)),
        is_selected=is_selected,
    )


def _conclude(shown: ShownPage, options: Options) -> Extraction:
    paywall = find_paywall(shown)
    # Scripts are not read if a paywall withholds the story, or if the user has selected the body.
    may_read_scripts = paywall is None and not shown.is_selected
    embedded = find_embedded_story(shown, options, read_shown) if may_read_scripts else None
    return decide(shown, paywall, embedded, options)


def _selection(blocks: Blocks) -> Refinement | None:
    """Return the body that ``content_selector`` has chosen, which needs no refiner."""
    selected = blocks.inside(blocks.markup.selected)
    if not np.count_nonzero(selected):
        return None
    return Refinement(np.where(selected, Verdict.KEPT, Verdict.UNSELECTED), selected)


def _select(document: Document, *selectors: str | None) -> Mask:
    """Mark the nodes that any of the user's *selectors* matches."""
    if not any(selectors):
        return document.mask([])
    from scrapy_newsbody.page.selectors import select  # Importing parsel is slow.

    matches = select(document.roots, filter(None, selectors))
    return np.array([element in matches for element in document.elements])
