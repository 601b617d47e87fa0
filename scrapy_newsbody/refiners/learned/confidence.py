"""Estimate how likely the body that the network chose is to be right and complete."""

import re

import numpy as np

from scrapy_newsbody.page.arrays import Floats, Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.refiners.finishing import completed
from scrapy_newsbody.refiners.learned.network import Scores
from scrapy_newsbody.stages.clusters.pruning import Clusters

# Text that looked like body before the region was chosen may be the rest of a cut story. This
# share of its first probability still counts as missing.
LEFT_OUT_SHARE = 0.5
# On a new site, the network is too sure about text in a style of its own, such as a box or a list,
# and about the prose that it leaves out of the body. Such a block is wrong at least this often.
LEAST_DOUBT = 0.1
NEAR_BLOCKS = 3
# Short lines together weigh at most this much, or the cells of one long table would decide.
MOST_SHORT_TEXT = 1000
# Sites count words in their own ways, so only a body below this share of their count is short.
LEAST_DECLARED_SHARE = 0.6

_WORD_COUNT = re.compile(r'"wordCount"\s*:\s*"?(\d{1,7})')


def estimate_confidence(clusters: Clusters, styles: Ints, scores: Scores, kept: Mask) -> float:
    """Return a number from 0 to 1. It is low for a likely listing, and for a likely cut story.

    Blocks with the same number in *styles* have the same path of tags and classes.
    """
    body, first = scores.body[:, 0], scores.first[:, 0]
    probabilities = np.where(kept, body, np.maximum(body, LEFT_OUT_SHARE * first))
    is_doubtful = _doubtful(clusters.blocks, styles, kept)
    probabilities[is_doubtful] = probabilities[is_doubtful].clip(LEAST_DOUBT, 1 - LEAST_DOUBT)
    if np.count_nonzero(clusters.blocks.data_tables):  # The rest of a kept table is not missing.
        probabilities[completed(clusters.blocks, kept) & ~kept] = 0
    expected_f1 = _expected_f1(probabilities, kept, clusters.blocks.sizes)
    return float(scores.article[0, 0]) * expected_f1 * _completeness(clusters, kept)


def _doubtful(blocks: Blocks, styles: Ints, kept: Mask) -> Mask:
    """Mark the kept blocks outside the body's main style, and the prose left out beside them."""
    is_main_style = styles == np.bincount(styles, blocks.sizes * kept).argmax()
    places = kept.nonzero()[0]
    is_near = np.zeros(len(kept), bool)
    is_near[places[0] : places[-1] + 1 + NEAR_BLOCKS] = True
    return np.where(kept, ~is_main_style, is_near & (blocks.plain_sizes >= PROSE_SIZE))


def _expected_f1(probabilities: Floats, kept: Mask, sizes: Floats) -> float:
    is_short = sizes < PROSE_SIZE
    short_text = sizes @ (probabilities * is_short)
    if short_text > MOST_SHORT_TEXT:
        sizes = np.where(is_short, sizes * MOST_SHORT_TEXT / short_text, sizes)
    right, wanted = sizes @ (probabilities * kept), sizes @ probabilities
    return min(float(2 * right / (sizes @ kept + wanted)), 1)


def _completeness(clusters: Clusters, kept: Mask) -> float:
    """Return less than 1 if the page's JSON-LD declares far more words than the body has."""
    scripts = clusters.headline.declared.linked_scripts.values()
    counts = [int(count) for script in scripts for count in _WORD_COUNT.findall(script)]
    # Teasers may declare counts of their own. The smallest one is the safest.
    if not (declared := min(counts, default=0)):
        return 1
    starts, stops = clusters.blocks.word_ranges
    return min(float((stops - starts) @ kept) / (LEAST_DECLARED_SHARE * declared), 1)
