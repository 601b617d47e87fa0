"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

import numpy as np

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.extraction.refiners.learned.features import describe
from scrapy_newsbody.extraction.refiners.learned.measures import STYLED
from scrapy_newsbody.extraction.refiners.learned.model import load_model
from scrapy_newsbody.extraction.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.extraction.rules.pruning import PROSE_SIZE
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Ints, Mask, group_total, numbered_pairs, spanned

# The classifier saw next to no larger pages, and the largest cluster is a safe guess on one.
MOST_BLOCKS = 3000
# Below a half, since a lost paragraph does more harm than a stray line.
KEPT_CHANCE = 0.45
# This is enough for a block that stands between kept ones, or is styled as they are.
DOUBTFUL_CHANCE = 0.2
LONGER_THAN_CLUTTER = 400
LONG_RUN = 20
# Text is taken for a listing's teasers only on strong evidence: a dropped article is lost for good.
ARTICLE_CHANCE = 0.25


def refine(clusters: Clusters, options: Options) -> Refinement:
    if len(clusters.blocks) > MOST_BLOCKS:
        return unrefined(clusters)
    page = describe(clusters)
    chances, article = load_model(options.model).predict(page)
    kept = chances >= min(KEPT_CHANCE, chances.max() / 2)
    kept |= _continued(clusters, page.groups[:, STYLED], kept)
    kept |= _spoken_for(clusters, page.groups[:, STYLED], kept, chances >= DOUBTFUL_CHANCE)
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT.value, Verdict.UNLIKELY, earlier)
    sizes, is_listing = clusters.blocks.sizes, article < ARTICLE_CHANCE
    expected_f1 = 2 * (chances * kept) @ sizes / ((chances + kept) @ sizes)
    verdicts = np.where(kept, Verdict.KEPT, removed)
    return Refinement(verdicts, kept & (not is_listing), float(article * expected_f1), is_listing)


def _continued(clusters: Clusters, styles: Ints, kept: Mask) -> Mask:
    """Mark the rest of a very long text or list: the classifier saw few, and gives up early."""
    blocks = clusters.blocks
    siblings = numbered_pairs(blocks.document.parents[blocks.owners], styles)
    rest: Mask = ~kept & ~clusters.marked & ~clusters.clutter
    rest &= (group_total(siblings, kept) >= LONG_RUN) & (group_total(siblings, rest) >= LONG_RUN)
    return rest


def _spoken_for(clusters: Clusters, styles: Ints, kept: Mask, doubtful: Mask) -> Mask:
    """Mark the blocks that their place among the *kept* ones keeps, so that a body has no holes."""
    blocks = clusters.blocks
    usual = styles == np.bincount(styles, blocks.sizes * kept).argmax()
    usual &= blocks.is_sentence & (blocks.links == 0) | (blocks.plain_sizes >= PROSE_SIZE)
    sure = usual | blocks.code | (blocks.plain_sizes >= LONGER_THAN_CLUTTER)
    found: Mask = spanned(kept) & (sure | doubtful) | usual & doubtful
    return found & ~clusters.marked & ~clusters.clutter
