"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.refiners.learned.confidence import estimate_confidence
from scrapy_newsbody.refiners.learned.features import describe
from scrapy_newsbody.refiners.learned.model import load_model
from scrapy_newsbody.refiners.refinement import Refinement
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.urls import has_id_or_long_slug, is_listing_url, names_a_listing

# This is below a half, since a lost paragraph does more harm than a stray line.
KEPT_PROBABILITY = 0.4
# A page is taken for a listing only on strong evidence: a dropped article is lost for good.
ARTICLE_PROBABILITY = 0.1
ARTICLE_PROBABILITY_AT_STORY_URL = 0.02
ARTICLE_PROBABILITY_AT_SECTION_URL = 0.25
ARTICLE_PROBABILITY_AT_LISTING_URL = 0.5


def classify(clusters: Clusters, options: Options) -> Refinement:
    """Keep the likely blocks. If no block is likely, keep those that come close to the best."""
    scores = load_model(options.model).score(describe(clusters))
    probabilities, article = scores.body[:, 0], float(scores.article[0, 0])
    kept = probabilities >= min(KEPT_PROBABILITY, probabilities.max() / 2)
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT.value, Verdict.UNLIKELY.value, earlier)
    is_listing = _is_listing(article, clusters.headline.declared.fetched_url)
    return Refinement(
        verdicts=np.where(kept, Verdict.KEPT.value, removed),
        counted=kept & (not is_listing),
        confidence=estimate_confidence(clusters, scores, kept),
        is_listing=is_listing,
    )


def _is_listing(article: float, url: str | None) -> bool:
    """Most pages are likely enough to be an article at any URL, so their URL is not parsed."""
    return article < ARTICLE_PROBABILITY_AT_LISTING_URL and article < _least_probability(url)


def _least_probability(url: str | None) -> float:
    """Return the probability of being an article that a page at *url* needs to be kept."""
    if not url:
        return ARTICLE_PROBABILITY
    if has_id_or_long_slug(url):
        return ARTICLE_PROBABILITY if names_a_listing(url) else ARTICLE_PROBABILITY_AT_STORY_URL
    if names_a_listing(url):
        return ARTICLE_PROBABILITY_AT_LISTING_URL
    return ARTICLE_PROBABILITY_AT_SECTION_URL if is_listing_url(url) else ARTICLE_PROBABILITY
