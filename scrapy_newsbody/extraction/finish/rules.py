"""Rules that hold for every body, whichever refiner chose its blocks."""

from collections.abc import Collection

import numpy as np

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.extraction.finish.repeats import find_repeats
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask, group_total
from scrapy_newsbody.page.blocks import Blocks

# No node holds text from both sides of a stray </html>, so a mere scrap on one side is left out.
STRAY_SHARE = 0.1


def finish(clusters: Clusters, verdicts: Ints) -> Ints:
    blocks, verdicts = clusters.blocks, verdicts.copy()

    def remove(unwanted: Mask, verdict: Verdict) -> None:
        verdicts[unwanted & (verdicts == Verdict.KEPT.value)] = verdict

    verdicts[_completed(blocks, verdicts == Verdict.KEPT.value)] = Verdict.KEPT
    remove(clusters.verdicts == Verdict.NEXT_STORY.value, Verdict.NEXT_STORY)
    if blocks.markup.revealed.any():
        remove(_minority(blocks, verdicts, blocks.inside(blocks.markup.revealed)), Verdict.HIDDEN)
    remove(find_repeats(clusters, verdicts == Verdict.KEPT.value), Verdict.REPEATED)
    if len(blocks.document.roots) > 1:
        roots = blocks.document.nearest(blocks.document.depths == 1)[blocks.owners]
        sizes = blocks.sizes * (verdicts == Verdict.KEPT.value)
        remove(group_total(roots, sizes) < STRAY_SHARE * sizes.sum(), Verdict.OUTSIDE)
    return verdicts


def exclude_lines(blocks: Blocks, verdicts: Ints, lines: Collection[str]) -> Ints:
    if not lines:
        return verdicts
    kept = (verdicts == Verdict.KEPT.value).nonzero()[0]
    listed = np.zeros(len(blocks), bool)
    listed[kept] = [blocks.text(block) in lines for block in kept.tolist()]
    return np.where(_minority(blocks, verdicts, listed), Verdict.EXCLUDED, verdicts)


def _minority(blocks: Blocks, verdicts: Ints, some: Mask) -> Mask:
    """Return *some* blocks, or none if they are most of the body."""
    sizes = blocks.sizes * (verdicts == Verdict.KEPT.value)
    return some & bool(2 * sizes[some].sum() <= sizes.sum())


def _completed(blocks: Blocks, kept: Mask) -> Mask:
    """Mark every block of the data tables and lists that are mostly kept."""
    document = blocks.document
    sizes, held = blocks.totals(blocks.sizes), blocks.totals(blocks.sizes * kept)
    firsts, stops = blocks.of_nodes
    items = np.bincount(document.parents, minlength=len(sizes))
    lists = tags.LIST[document.tags] & (stops - firsts <= 2 * items)  # not a list of whole posts
    whole = (lists | blocks.data_tables) & (2 * held > sizes) & (held < held[0])
    return blocks.inside(whole)
