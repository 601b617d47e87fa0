"""Let the trained classifier choose the blocks. It may overrule stages 3 and 4."""

from collections.abc import Sequence

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.arrays import Floats, Mask
from scrapy_newsbody.refiners.learned.confidence import estimate_confidence
from scrapy_newsbody.refiners.learned.features import Features, describe
from scrapy_newsbody.refiners.learned.model import Model, load_model
from scrapy_newsbody.refiners.learned.network import Scores
from scrapy_newsbody.refiners.learned.wording import thresholds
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
_ARTICLE_THRESHOLDS = (
    ARTICLE_PROBABILITY,
    ARTICLE_PROBABILITY_AT_STORY_URL,
    ARTICLE_PROBABILITY_AT_SECTION_URL,
    ARTICLE_PROBABILITY_AT_LISTING_URL,
)

CONFIDENCE_DIGITS = 3
ROUNDING_MARGIN = 2e-5
"""The other pages of a batch change how sums are rounded, and so move a score by less than this."""


def classify(pages: Sequence[Clusters], options: Options) -> list[Refinement]:
    """Refine pages that have at least one block each, with one pass of the network for them all.

    No page's result depends on the others: one that is a close call is scored again by itself.
    """
    if not pages:
        return []
    model = load_model(options.model)
    features = describe(pages, model.features)
    refinements = []
    for clusters, page, scores in zip(pages, features, model.score_together(features), strict=True):
        margins, confidence = _choose(model, clusters, page, scores)
        if len(pages) > 1 and _is_close_call(scores, margins, confidence):
            margins, confidence = _choose(model, clusters, page, scores := model.score(page))
        article = float(scores.article[0, 0])
        refinements.append(_refinement(clusters, margins >= 0, confidence, article))
    return refinements


def _choose(
    model: Model, clusters: Clusters, page: Features, scores: Scores
) -> tuple[Floats, float]:
    """Return how far each block is above its threshold, and the confidence in that choice."""
    body = scores.body[:, 0]
    # If no block is likely, those that come close to the best are kept.
    least = min(KEPT_PROBABILITY, float(body.max()) / 2)
    margins = body - least
    if model.wording is not None:
        revised = body - thresholds(model.wording, clusters.blocks, body, least)
        margins = revised if revised.max() >= 0 else margins
    return margins, estimate_confidence(clusters, page.styles, scores, margins >= 0)


def _is_close_call(scores: Scores, margins: Floats, confidence: float) -> bool:
    """Return True if a change of `ROUNDING_MARGIN` in the *scores* could change the result."""
    distances = [
        float(abs(margins).min()),
        *(abs(float(scores.article[0, 0]) - threshold) for threshold in _ARTICLE_THRESHOLDS),
    ]
    lowest, highest = confidence - ROUNDING_MARGIN, confidence + ROUNDING_MARGIN
    is_rounded_alike = round(lowest, CONFIDENCE_DIGITS) == round(highest, CONFIDENCE_DIGITS)
    return min(distances) < ROUNDING_MARGIN or not is_rounded_alike


def _refinement(clusters: Clusters, kept: Mask, confidence: float, article: float) -> Refinement:
    earlier = clusters.verdicts
    removed = np.where(earlier == Verdict.KEPT.value, Verdict.UNLIKELY.value, earlier)
    url = clusters.headline.declared.fetched_url
    # A listing links to its entries, however unlike a story a page without links may look.
    has_links = clusters.blocks.document.has_tag("a")
    is_listing = has_links and article < _least_probability(url)
    return Refinement(
        verdicts=np.where(kept, Verdict.KEPT.value, removed),
        counted=kept & (not is_listing),
        confidence=round(confidence, CONFIDENCE_DIGITS),
        is_listing=is_listing,
    )


def _least_probability(url: str | None) -> float:
    """Return the probability of being an article that a page at *url* needs to be kept."""
    if not url:
        return ARTICLE_PROBABILITY
    if has_id_or_long_slug(url):
        return ARTICLE_PROBABILITY if names_a_listing(url) else ARTICLE_PROBABILITY_AT_STORY_URL
    if names_a_listing(url):
        return ARTICLE_PROBABILITY_AT_LISTING_URL
    return ARTICLE_PROBABILITY_AT_SECTION_URL if is_listing_url(url) else ARTICLE_PROBABILITY
