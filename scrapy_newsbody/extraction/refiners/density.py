"""What the two untrained refiners share: a measure of density, and the use of its verdict."""

import numpy as np

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.arrays import Floats, Mask, group_total
from scrapy_newsbody.extraction.characters import Kind
from scrapy_newsbody.extraction.clusters import Clusters
from scrapy_newsbody.extraction.refiners.refinement import Refinement
from scrapy_newsbody.extraction.verdicts import Verdict

TAG_SIZE = 10  # a tag costs as much as this many characters of anchor text
MOST_TAGS_BEFORE = 8  # more than this is an advert or a picture, and not the block's own markup
# A sparse block stays if this share of the text with its structure path is dense.
DENSE_CLUSTER_SHARE = 0.5

_STRUCTURE = tags.HEADING | tags.LIST | tags.tag_set("table blockquote pre")


def densities(clusters: Clusters) -> Floats:
    """Return the logarithm of each block's plain text against the markup that it took."""
    blocks = clusters.blocks
    before = np.minimum(blocks.starts + 1 - np.append(1, blocks.stops[:-1]), MOST_TAGS_BEFORE)
    markup = TAG_SIZE * (before + np.sqrt(blocks.stops - blocks.starts)) + blocks.linked_sizes
    return np.log((blocks.plain_sizes + 1) / markup)


def keep_dense(clusters: Clusters, dense: Mask) -> Refinement:
    """Keep the dense blocks, and the sparse ones whose context speaks for them."""
    blocks = clusters.blocks
    kept = clusters.verdicts == Verdict.KEPT
    dense = dense & kept
    if not dense.any():
        return Refinement(clusters.verdicts, ~clusters.clutter)

    sizes = blocks.sizes * kept
    alike = group_total(clusters.strict, sizes * dense)
    alike = alike >= DENSE_CLUSTER_SHARE * group_total(clusters.strict, sizes)
    structure = blocks.inside(_STRUCTURE[blocks.document.tags] & ~_holds(clusters, dense))
    core = (
        (dense & clusters.winners).nonzero()[0]
        if (dense & clusters.winners).any()
        else dense.nonzero()[0]
    )
    index = np.arange(len(blocks))
    enclosed = (core[0] <= index) & (index <= core[-1])
    sentence = blocks.document.runs.last_kinds[blocks.last_runs] == Kind.STOP
    stays = np.where(
        enclosed,
        dense | alike | structure,
        (dense | sentence)
        & (clusters.winners | structure | (index < core[0]))
        & (alike | structure),
    )
    return Refinement(np.where(kept & ~stays, Verdict.SPARSE, clusters.verdicts), ~clusters.clutter)


def _holds(clusters: Clusters, dense: Mask) -> Mask:
    """Mark the nodes that hold all of the dense blocks."""
    held = clusters.blocks.totals(dense)
    return held == held[0]  # type: ignore[no-any-return]
