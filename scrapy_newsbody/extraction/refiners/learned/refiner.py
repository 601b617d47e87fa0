"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

import numpy as np

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.extraction.refiners.learned.features import describe
from scrapy_newsbody.extraction.refiners.learned.model import load_model
from scrapy_newsbody.extraction.refiners.refinement import Refinement
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.options import Options

# Below a half, since a lost paragraph does more harm than a stray line.
KEPT_PROBABILITY = 0.35
# Text is taken for a listing's teasers only on strong evidence: a dropped article is lost for good.
ARTICLE_PROBABILITY = 0.15


def classify(clusters: Clusters, options: Options) -> Refinement:
    scores = load_model(options.model).score(describe(clusters))
    probabilities, article = scores.body[:, 0], float(scores.article[0, 0])
    kept = probabilities >= min(KEPT_PROBABILITY, probabilities.max() / 2)
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT.value, Verdict.UNLIKELY, earlier)
    sizes, is_listing = clusters.blocks.sizes, article < ARTICLE_PROBABILITY
    expected_f1 = 2 * (probabilities * kept) @ sizes / ((probabilities + kept) @ sizes)
    verdicts = np.where(kept, Verdict.KEPT, removed)
    return Refinement(verdicts, kept & (not is_listing), float(article * expected_f1), is_listing)
