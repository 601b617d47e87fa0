"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

import numpy as np

from scrapy_newsbody.extraction.clusters import Clusters
from scrapy_newsbody.extraction.refiners.features import describe
from scrapy_newsbody.extraction.refiners.model import shipped_model
from scrapy_newsbody.extraction.refiners.refinement import Refinement
from scrapy_newsbody.extraction.verdicts import Verdict

KEPT_CHANCE = 0.5
# Text is taken for a listing's teasers only on strong evidence: a dropped article is lost for good.
COUNTED_CHANCE = 0.15


def refine(clusters: Clusters) -> Refinement:
    chances, in_article = shipped_model().predict(describe(clusters))
    kept = chances >= min(KEPT_CHANCE, chances.max() / 2)
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT, Verdict.UNLIKELY, earlier)
    return Refinement(np.where(kept, Verdict.KEPT, removed), in_article >= COUNTED_CHANCE)
