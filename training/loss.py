"""The loss that training minimises."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from scrapy_newsbody.page.arrays import range_totals
from scrapy_newsbody.refiners.learned.network import Scores
from training.examples import LOOSE_SETS, Example

F1_WEIGHT = 0.2
LINE_WEIGHT = 0.2
FEW_LINES = 2
BODY_WEIGHT = 1.5  # A lost paragraph does more harm than a stray one.
FIRST_WEIGHT = 0.3
REGION_WEIGHT = 0.05
ARTICLE_WEIGHT = 0.35
TRUSTED_LOSS = {"real": 1.5, "variant": 2.0, "invented": 6.0}
# The chance that a loose label keeps a stray line. Allowing for it lets the network leave out a
# kind of line that the careful labels leave out, even if many loose ones keep it.
STRAY_KEPT = 0.4
# A region is judged by F-beta with this beta, since text outside the region cannot be recovered.
RECALL_WEIGHT = 4
REGION_TOLERANCE = 0.02
EPSILON = 1e-5


def loss(examples: Sequence[Example], scores: Scores) -> Tensor:
    targets = _joined([example.targets for example in examples])
    sizes = _joined([example.sizes for example in examples]) * ~targets.isnan()
    targets = targets.nan_to_num()
    page = _pages([len(example.sizes) for example in examples])

    def by_page(values: Tensor, pages: Tensor = page) -> Tensor:
        return torch.zeros(len(examples)).index_add(0, pages, values)

    has_body = by_page(targets) > 0  # A listing only teaches whether a page is an article.
    kept = scores.body[:, 0] * sizes
    f1 = (2 * by_page(kept * targets) + 1) / (by_page(kept + sizes * targets) + 1)
    losses = F1_WEIGHT * (1 - f1)

    # A block counts by its size, as in F1, but not so much that short lines count for nothing.
    roots = sizes.sqrt()
    scale = by_page(roots * targets)
    scale = scale + (0.25 * by_page(roots)).minimum(2 * scale + 50) + 10
    roots = roots * (1 + (BODY_WEIGHT - 1) * targets)
    is_loose = torch.tensor([e.group in LOOSE_SETS and e.kind != "invented" for e in examples])
    stray_kept = STRAY_KEPT * targets * is_loose[page]
    for probabilities, weight in (scores.first[:, 0], FIRST_WEIGHT), (scores.body[:, 0], 1):
        errors = _cross_entropy(probabilities + (1 - probabilities) * stray_kept, targets)
        losses = losses + weight * by_page(errors * roots) / scale

    # For an exact body every line counts alike. The logarithm favours pages with few wrong ones.
    line_errors = by_page(errors * (sizes > 0))
    losses = losses + LINE_WEIGHT * torch.log1p(line_errors / FEW_LINES)

    merits = _joined(list(map(_region_merits, examples)))
    container_page = _pages([len(example.features.containers) for example in examples])
    merit = by_page(scores.regions[:, 0] * merits, container_page)
    region_losses = -merit.clamp(min=EPSILON**2).log() * has_body

    # Some real pages are labelled quite wrongly, so a large loss counts for less than its size.
    trusted = torch.tensor([TRUSTED_LOSS[example.kind] for example in examples])
    total = (trusted * torch.log1p(losses * has_body / trusted)).sum()
    total = total + REGION_WEIGHT * region_losses.sum()
    is_article = torch.tensor([float(example.is_article) for example in examples])
    total = total + ARTICLE_WEIGHT * _cross_entropy(scores.article[:, 0], is_article).sum()
    return total / len(examples)


def _region_merits(example: Example) -> np.ndarray:
    """Give the best container 1. Those that miss body text or add other text get less."""
    page, is_known = example.features, ~np.isnan(example.targets)
    sizes = example.sizes * is_known
    starts, stops = page.container_starts[:, 0], page.container_stops[:, 0]
    body = range_totals(np.nan_to_num(example.targets) * sizes, starts, stops)
    text = range_totals(sizes, starts, stops)
    f_beta = (1 + RECALL_WEIGHT**2) * body / (RECALL_WEIGHT**2 * body[0] + text + 1)
    return np.exp((f_beta - f_beta.max()) / REGION_TOLERANCE)


def _cross_entropy(probabilities: Tensor, targets: Tensor) -> Tensor:
    inside = EPSILON + (1 - 2 * EPSILON) * probabilities.clamp(0, 1)
    return binary_cross_entropy(inside, targets, reduction="none")


def _joined(parts: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(parts)).float()


def _pages(lengths: list[int]) -> Tensor:
    return torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
