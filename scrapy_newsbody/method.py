"""The method: how the article is found in a page, step by step.

Four stages prune the page down to its content node (`prune`). A refiner then chooses the body's
lines (`read_shown`). Last, `run_stages` looks for a paywall and for a story that the page holds
without showing it, and decides what kind of page this is.
"""

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Mask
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


def run_stages(source: Source, options: Options) -> Extraction:
    """Run the whole method on one page, and return the record that every result is read from."""
    shown = read_shown(source, options)
    paywall = find_paywall(shown)
    # Scripts are not read if a paywall withholds the story, or if the user has selected the body.
    may_read_scripts = paywall is None and not shown.is_selected
    embedded = find_embedded_story(shown, options, read_shown) if may_read_scripts else None
    return decide(shown, paywall, embedded, options)


def read_shown(source: Source, options: Options) -> ShownPage:
    """Find the body among the text that a page shows."""
    clusters = prune(source.parse(options.max_page_size), source.url, options)
    blocks = clusters.blocks

    selected = blocks.inside(blocks.markup.selected)
    if is_selected := bool(np.count_nonzero(selected)):
        refinement = Refinement(np.where(selected, Verdict.KEPT, Verdict.UNSELECTED), selected)
        verdicts = refinement.verdicts
    else:
        refinement = refine(clusters, options)
        verdicts = finish(clusters, refinement.verdicts)

    return ShownPage(
        url=source.url,
        clusters=clusters,
        refinement=refinement,
        refined=verdicts == Verdict.KEPT.value,
        content=Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines)),
        is_selected=is_selected,
    )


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


def _select(document: Document, *selectors: str | None) -> Mask:
    """Mark the nodes that any of the user's *selectors* matches."""
    if not any(selectors):
        return document.mask([])
    from scrapy_newsbody.page.selectors import select  # Importing parsel is slow.

    matches = select(document.roots, filter(None, selectors))
    return np.array([element in matches for element in document.elements])
