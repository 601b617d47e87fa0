"""What the two untrained refiners share: text density, and the rules that keep sparse blocks."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Mask, group_total, spanned
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import Verdict

TAG_SIZE = 10  # A tag counts as much as this many characters of link text.
MOST_TAGS_BEFORE = 8  # Any further tags belong to an advert or a picture, and not to the block.
# A sparse block stays if this share of the text with its structure path is dense.
DENSE_CLUSTER_SHARE = 0.5
LONG_PARAGRAPH = 4 * PROSE_SIZE  # A dense block of this size stays wherever it is.

_STRUCTURE = tags.LIST | tags.tag_set("table blockquote pre")


def densities(clusters: Clusters) -> Floats:
    """Return the logarithm of the ratio between each block's plain text and its markup."""
    blocks = clusters.blocks
    before = np.minimum(blocks.starts + 1 - np.append(1, blocks.stops[:-1]), MOST_TAGS_BEFORE)
    markup = TAG_SIZE * (before + np.sqrt(blocks.stops - blocks.starts)) + blocks.linked_sizes
    density: Floats = np.log((blocks.plain_sizes + 1) / markup)
    return density


def keep_dense(clusters: Clusters, dense: Mask) -> Refinement:
    """Keep the winning cluster's dense blocks, and the headings, lists and sentences among them."""
    blocks, document = clusters.blocks, clusters.blocks.document
    kept = clusters.verdicts == Verdict.KEPT.value
    sizes = blocks.sizes * kept
    share = group_total(clusters.strict, sizes * dense) / (group_total(clusters.strict, sizes) + 1)
    sentence = blocks.is_sentence
    alike = kept & clusters.winners & (share >= DENSE_CLUSTER_SHARE)
    core = np.flatnonzero(alike & dense)
    if not len(core):
        return unrefined(clusters)

    index = np.arange(len(blocks))
    structures = _STRUCTURE[document.tags] & (blocks.totals(alike & dense) < len(core))
    structure = blocks.inside(structures) | tags.HEADING[blocks.tags]
    # A list or a table may end the body, if it is a sibling of the last paragraph.
    closing = structures & (document.parents == document.parents[blocks.owners[core[-1]]])
    stays = spanned(alike & dense) & (alike | structure | dense & sentence)
    stays |= sentence & (alike | (index < core[0]))
    stays |= dense & (blocks.plain_sizes >= LONG_PARAGRAPH)
    stays |= blocks.inside(closing) & (index > core[-1])
    return unrefined(clusters, np.where(kept & ~stays, Verdict.SPARSE, clusters.verdicts))
