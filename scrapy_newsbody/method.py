"""The method: how the article is found in a page, step by step.

Four stages prune the page down to its content node (`prune`). A refiner then chooses the body's
lines (`read_shown`). Last, `run_stages` looks for a paywall and for a story that the page holds
without showing it, and decides what kind of page this is.

Each step runs on all the pages of a batch before the next step starts. Its code then stays in the
processor's cache, which saves more time than keeping one page's data there does.
"""

from collections.abc import Sequence
from itertools import repeat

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

    A page's record is the same in any batch.
    """
    pages = read_shown(sources, options)
    paywalls = list(map(find_paywall, pages))
    # Scripts are not read if a paywall withholds the story, or if the user has selected the body.
    embedded = [
        None if paywall or page.is_selected else find_embedded_story(page, options, read_shown)
        for page, paywall in zip(pages, paywalls, strict=True)
    ]
    return list(map(decide, pages, paywalls, embedded, repeat(options)))


def read_shown(sources: Sequence[Source], options: Options) -> list[ShownPage]:
    """Find the body among the text that each page shows."""
    trees = [source.parse(options.max_page_size) for source in sources]
    pages = prune(trees, [source.url for source in sources], options)
    selections = [_selection(clusters.blocks) for clusters in pages]
    unselected = [page for page, selection in zip(pages, selections, strict=True) if not selection]
    refinements = iter(refine(unselected, options))
    return [
        _shown(source, clusters, selection or next(refinements), options, bool(selection))
        for source, clusters, selection in zip(sources, pages, selections, strict=True)
    ]


def prune(
    trees: Sequence[list[Element]], urls: Sequence[str | None], options: Options
) -> list[Clusters]:
    """Run the four stages on parsed pages. Each of the *trees* is a page's root elements."""
    # Stage 1, preprocessing: walk the tree once into arrays, and count its characters.
    documents = list(map(preprocess, trees))

    # Stage 2, heuristic pruning: remove scripts, menus and hidden text, and form blocks of text.
    selected = [_select(document, options.content_selector) for document in documents]
    excluded = [_select(document, *options.exclude_selectors) for document in documents]
    markups = list(map(prune_heuristically, documents, excluded, selected))
    blocks = list(map(group_blocks, documents, markups))

    # Stage 3, rule pruning: mark the containers that have too many links for their text.
    marked = list(map(prune_by_rules, blocks, repeat(options.link_ratio)))

    # Stage 4, cluster pruning: group the blocks by their paths, and keep the best cluster's node.
    titles = [_select(document, options.title_selector) for document in documents]
    headlines = list(map(find_headline, blocks, urls, titles))
    return list(map(prune_by_clusters, blocks, headlines, marked))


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
