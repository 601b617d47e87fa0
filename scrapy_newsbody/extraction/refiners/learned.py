"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

import numpy as np

from scrapy_newsbody.extraction.clusters import Clusters
from scrapy_newsbody.extraction.refiners.features import describe
from scrapy_newsbody.extraction.refiners.model import shipped_model
from scrapy_newsbody.extraction.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.extraction.verdicts import Verdict

# The classifier was trained on no larger page, and the largest cluster is a safe guess on one.
MOST_BLOCKS = 5000
# Below a half, since a lost paragraph does more harm than a stray line.
KEPT_CHANCE = 0.4
# Text is taken for a listing's teasers only on strong evidence: a dropped article is lost for good.
ARTICLE_CHANCE = 0.15


def refine(clusters: Clusters) -> Refinement:
    if len(clusters.blocks) > MOST_BLOCKS:
        return unrefined(clusters)
    chances, article = shipped_model().predict(describe(clusters))
    kept = chances >= min(KEPT_CHANCE, chances.max() / 2)
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT.value, Verdict.UNLIKELY, earlier)
    return Refinement(np.where(kept, Verdict.KEPT, removed), kept & (article >= ARTICLE_CHANCE))
