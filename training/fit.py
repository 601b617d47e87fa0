"""Fit the network to examples."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim import AdamW, Muon, Optimizer
from torch.optim.lr_scheduler import OneCycleLR

from scrapy_newsbody.extraction.refiners.learned.model import Model
from training.batches import blur, join_pages
from training.examples import Example
from training.network import TrainableNetwork
from training.vocabulary import name_vocabulary, word_vocabulary

STEPS = 1500
PAGES_A_STEP = 12
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
HIDDEN_RATE = 0.01
HIDDEN_DECAY = 0.2
# How often a set's pages are drawn. Modern news is scarce in the corpus, and common in crawls.
KIND_DRAWS = {"real": 1.0, "variant": 0.35, "invented": 0.4}
GROUP_DRAWS = {
    "world-news": 3.0,
    "chinese-raw": 2.0,
    "not-articles": 2.0,
    "snippets": 0.7,
    "older-news": 0.8,
}
F1_WEIGHT = 0.2
FIRST_WEIGHT = 0.3
TRUSTED_LOSS = 0.4
ARTICLE_WEIGHT = 0.15


def fit(examples: Sequence[Example], seed: int, steps: int = STEPS) -> dict[str, np.ndarray]:
    """Return the arrays of a model file."""
    torch.set_num_threads(1)  # more would change the order of sums, and so the result
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    real = [example for example in examples if example.kind == "real"]
    (names, name_cues), (words, word_cues) = name_vocabulary(real), word_vocabulary(real)
    hashes = {"name_hashes": names, "word_hashes": words}
    pages = list(map(Model(hashes).look_up, (example.features for example in examples)))
    network = TrainableNetwork({"names": name_cues, "words": word_cues, "openings": word_cues})
    network.score(join_pages(pages[:1]))

    optimizers = _optimizers(network)
    schedules = [
        OneCycleLR(optimizer, optimizer.defaults["lr"], steps, pct_start=0.1, cycle_momentum=False)
        for optimizer in optimizers
    ]
    draws = np.array([GROUP_DRAWS.get(e.group, 1.0) * KIND_DRAWS[e.kind] for e in examples])
    for drawn in random.choice(len(examples), (steps, PAGES_A_STEP), p=draws / draws.sum()):
        batch = join_pages([blur(pages[n], random) for n in drawn])
        _loss([examples[n] for n in drawn], *network.score(batch)).backward()
        torch.nn.utils.clip_grad_norm_(network.weights.values(), 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return network.arrays() | hashes


def _optimizers(network: TrainableNetwork) -> list[Optimizer]:
    """Muon, on the hidden layers, fits unseen sites better than AdamW alone does."""
    hidden = [network.weights[name] for name in network.hidden]
    rest = [weight for name, weight in network.weights.items() if name not in network.hidden]
    return [
        Muon(hidden, HIDDEN_RATE, HIDDEN_DECAY, adjust_lr_fn="match_rms_adamw"),
        AdamW(rest, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True),
    ]


def _loss(examples: Sequence[Example], first: Tensor, final: Tensor, article: Tensor) -> Tensor:
    def joined(parts: list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(parts)).float()

    lengths = torch.tensor([len(example.sizes) for example in examples])
    page = torch.arange(len(examples)).repeat_interleave(lengths)

    def by_page(values: Tensor) -> Tensor:
        return torch.zeros(len(examples)).index_add(0, page, values)

    targets = joined([example.targets for example in examples])
    sizes = joined([example.sizes for example in examples]) * ~targets.isnan()
    targets = targets.nan_to_num()
    sizes *= by_page(targets)[page] > 0  # which text is the body is only asked of articles
    # A block counts by its size, as in F1, but not so much that short lines count for nothing.
    roots = sizes.sqrt()
    weights = roots / (by_page(roots * targets) + 0.25 * by_page(roots) + 10)[page]
    kept = final[:, 0].sigmoid() * sizes
    f1 = (2 * by_page(kept * targets) + 1) / (by_page(kept + sizes * targets) + 1)
    losses = F1_WEIGHT * (1 - f1)
    for score, weight in (first, FIRST_WEIGHT), (final, 1):
        errors = binary_cross_entropy_with_logits(score[:, 0], targets, weights, reduction="none")
        losses = losses + by_page(errors) * weight
    # Some pages are labelled quite wrongly, so a large loss counts for less than its size.
    loss = (TRUSTED_LOSS * torch.log1p(losses / TRUSTED_LOSS)).sum()

    is_article = torch.tensor([float(example.is_article) for example in examples])
    errors = binary_cross_entropy_with_logits(article[:, 0], is_article, reduction="sum")
    return (loss + ARTICLE_WEIGHT * errors) / len(examples)
