"""Rules that hold for every body, whichever refiner chose its blocks."""

from collections.abc import Collection

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask, range_totals, running_total
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.refiners.repeats import find_repeats
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import Verdict

# A long table or list is judged by its start, since text far from the headline gets low scores.
JUDGED_BLOCKS = 300


def finish(clusters: Clusters, verdicts: Ints) -> Ints:
    """Complete lists and tables, and remove the headline, further stories and repeated text."""
    blocks, verdicts = clusters.blocks, verdicts.copy()

    def remove(unwanted: Mask, verdict: Verdict) -> None:
        verdicts[unwanted & (verdicts == Verdict.KEPT.value)] = verdict.value

    verdicts[completed(blocks, verdicts == Verdict.KEPT.value)] = Verdict.KEPT.value
    if headline := clusters.headline.lines:
        copies = blocks.text_hashes == blocks.text_hashes[headline[0]]
        copies[headline] = True
        if (verdicts[~copies] == Verdict.KEPT.value).any():  # A headline may be the whole story.
            remove(copies, Verdict.HEADLINE)
    remove(clusters.verdicts == Verdict.NEXT_STORY.value, Verdict.NEXT_STORY)
    remove(find_repeats(clusters, verdicts == Verdict.KEPT.value), Verdict.REPEATED)
    return verdicts


def exclude_lines(blocks: Blocks, verdicts: Ints, lines: Collection[str]) -> Ints:
    """Remove the blocks whose text is one of *lines*, unless they are most of the body."""
    if not lines:
        return verdicts
    kept = (verdicts == Verdict.KEPT.value).nonzero()[0]
    listed = np.zeros(len(blocks), bool)
    listed[kept] = [blocks.text(block) in lines for block in kept.tolist()]
    if 2 * blocks.sizes[listed].sum() > blocks.sizes[kept].sum():
        return verdicts
    return np.where(listed, Verdict.EXCLUDED, verdicts)


def completed(blocks: Blocks, kept: Mask) -> Mask:
    """Mark every block of the data tables and lists that are mostly kept."""
    document, kept_sizes = blocks.document, blocks.sizes * kept
    firsts, stops = blocks.of_nodes
    nodes = (tags.LIST[document.tags] | blocks.data_tables).nonzero()[0]
    kept_before = running_total(kept_sizes)
    nodes = nodes[kept_before[stops[nodes]] > kept_before[firsts[nodes]]]
    if not len(nodes):
        return np.zeros(len(blocks), bool)

    firsts, stops = firsts[nodes], stops[nodes]
    judged = firsts, np.minimum(stops, firsts + JUDGED_BLOCKS)
    is_mostly_kept = 2 * range_totals(kept_sizes, *judged) > range_totals(blocks.sizes, *judged)
    items = np.bincount(document.parents, minlength=len(document.parents))[nodes]
    # A list of whole posts is left out.
    is_simple = blocks.data_tables[nodes] | (stops - firsts <= 2 * items)
    is_part = kept_before[stops] - kept_before[firsts] < kept_before[-1]
    return blocks.inside(document.mask(nodes[is_simple & is_mostly_kept & is_part]))
