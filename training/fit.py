"""Fit the network to examples."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch.optim import AdamW, Optimizer
from torch.optim.lr_scheduler import LambdaLR

from scrapy_newsbody.refiners.learned.model import Model
from training.batches import augment, batch_of
from training.examples import Example
from training.loss import loss
from training.muon import Muon
from training.network import TrainableNetwork
from training.vocabulary import name_vocabulary, word_vocabulary
from training.wording import fit_wording

STEPS = 20_000
PAGES_A_STEP = 16
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.05
HIDDEN_RATE = 0.01
HIDDEN_DECAY = 0.2
# How often a page is drawn. Modern news is what users crawl.
KIND_DRAWS = {"real": 2.5, "variant": 0.5, "invented": 0.45}
SMALLEST_SET = 60  # a smaller set is drawn as often as one of this many pages
SITE_PAGES = 5  # The pages of a site that has more than this many are each drawn less often.
USUAL_BLOCKS = 100  # A larger page takes longer and teaches little more, so it is drawn less often.
GROUP_DRAWS = {
    "broad-news": 4.0,
    "asian-news": 4.5,
    "hard-news": 4.0,
    "other-pages": 4.5,
    "wide-news": 3.0,
    "site-runs": 3.0,
    "sections": 1.5,
    "world-news": 2.5,
    "english-news": 1.5,
    "selector-news": 1.5,
    "chinese-modern": 2.0,
    "chinese-raw": 1.5,
    "fronts": 2.0,
    "not-articles": 2.5,
    "snippets": 0.6,
    "blogs": 1.0,
    "older-news": 0.6,
    "chinese-news": 1.0,
}


def fit(examples: Sequence[Example], seed: int, steps: int = STEPS) -> dict[str, np.ndarray]:
    """Return the arrays of a model file."""
    torch.set_num_threads(1)  # More threads would change the order of sums, and so the result.
    torch.backends.mkldnn.enabled = False  # It is slower on matrices this small.
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    real = [example for example in examples if example.kind == "real"]
    (names, name_cues), (words, word_cues) = name_vocabulary(real), word_vocabulary(real)
    hashes = {"name_hashes": names, "word_hashes": words}
    pages = list(map(Model(hashes).look_up, (example.features for example in examples)))
    cues = dict.fromkeys(["words", "openings", "endings", "closings"], word_cues)
    network = TrainableNetwork({"names": name_cues, **cues})
    network.score(batch_of(pages[:1]))

    optimizers = _optimizers(network)
    schedules = [LambdaLR(optimizer, partial(_rate_factor, steps)) for optimizer in optimizers]
    draws = _draws(examples)
    for drawn in random.choice(len(examples), (steps, PAGES_A_STEP), p=draws / draws.sum()):
        batch = batch_of([augment(pages[n], random) for n in drawn])
        loss([examples[n] for n in drawn], network.score(batch)).backward()
        torch.nn.utils.clip_grad_norm_(network.weights.values(), 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return network.arrays() | hashes | {"wording": fit_wording(real, random)}


def _draws(examples: Sequence[Example]) -> np.ndarray:
    """Weigh the examples. A set of a few pages, such as a user's own, must not go unseen."""
    pages = Counter(example.group for example in examples if example.kind == "real")
    by_group = {
        group: GROUP_DRAWS.get(group, 1.0) * max(1, SMALLEST_SET / count)
        for group, count in pages.items()
    }
    sites = Counter((e.group, e.site) for e in examples if e.kind == "real")
    by_site = {
        (group, site): by_group[group] * min(1, (SITE_PAGES / count) ** 0.5)
        for (group, site), count in sites.items()
    }
    draws = np.array([by_site[e.group, e.site] * KIND_DRAWS[e.kind] for e in examples])
    blocks = np.array([len(example.sizes) for example in examples])
    return draws * np.minimum(1, USUAL_BLOCKS / blocks) ** 0.5


def _rate_factor(steps: int, step: int) -> float:
    """Warm up, and then fall in a straight line to nothing."""
    return min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))


def _optimizers(network: TrainableNetwork) -> list[Optimizer]:
    """Muon, on the hidden layers, fits unseen sites better than AdamW alone does."""
    hidden = [network.weights[name] for name in network.hidden]
    rest = [weight for name, weight in network.weights.items() if name not in network.hidden]
    return [
        Muon(hidden, HIDDEN_RATE, HIDDEN_DECAY),
        AdamW(rest, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True),
    ]
