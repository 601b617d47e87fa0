"""The scrambled text that stands, blurred, in the place of what a paywall hides."""

import re
from collections import Counter
from itertools import pairwise
from math import log

import numpy as np

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks

# Of real paragraphs 0.5% score less, and of shuffled or shifted ones 95% do.
LEAST_LIKELIHOOD = -0.1
# A list of names may score as low, but it is a small part of its story.
LEAST_FILLER_SHARE = 0.4
FEWEST_PAIRS = 60
FEWEST_SAMPLE_PAIRS = 150
SAMPLE_SIZE, SAMPLE_BLOCKS = 1200, 40
JUDGED_SIZE, JUDGED_BLOCKS = 300, 100

# Ideographs and syllables have too many pairs to learn from one page.
_WORD = re.compile(r"[^\W\d_\u0e00-\uffff]+")
_PLACEHOLDER = re.compile(r"lorem ipsum dolor|consectetur adipi|consetetur sadip")


def find_filler(blocks: Blocks, body: Ints) -> Mask:
    """Mark a *body* from where its letters stop spelling the page's language."""
    filler = np.zeros(len(blocks), bool)
    if len(body) < 2:
        return filler
    above = range(max(body[0] - SAMPLE_BLOCKS, 0), body[0] + 1)
    spelling = _Spelling(" ".join(map(blocks.text, above))[-SAMPLE_SIZE:])
    rest = body[1:JUDGED_BLOCKS]
    texts = [blocks.text(block)[:JUDGED_SIZE].lower() for block in rest.tolist()]
    start = next((n for n, text in enumerate(texts) if _PLACEHOLDER.search(text)), len(body))
    sizes = blocks.sizes[rest]
    # Filler is much of a body, so one look at its second half rules it out.
    longest = int(np.where(sizes.cumsum() >= sizes.sum() / 2, sizes, 0).argmax())
    if spelling.rejects(texts[longest]):
        scrambled = np.array(list(map(spelling.rejects, texts)))
        if sizes[scrambled].sum() >= LEAST_FILLER_SHARE * sizes.sum():
            start = min(start, int(scrambled.argmax()))
    filler[body[1 + start :]] = True
    return filler


class _Spelling:
    """Which letter follows which, in a sample of a language."""

    def __init__(self, sample: str) -> None:
        pairs = _pairs(sample.lower())
        self._pairs, self._letters = Counter(pairs), Counter(first for first, _ in pairs)
        self._total = len(pairs)

    def rejects(self, text: str) -> bool:
        """Tell text whose letters are in an order that chance explains better than the sample."""
        pairs = _pairs(text)
        if len(pairs) < FEWEST_PAIRS or self._total < FEWEST_SAMPLE_PAIRS:
            return False
        return sum(log(self._ratio(*pair)) for pair in pairs) / len(pairs) < LEAST_LIKELIHOOD

    def _ratio(self, first: str, second: str) -> float:
        by_chance = (self._letters[first] + 1) * (self._letters[second] + 1) / self._total
        return (self._pairs[first, second] + 0.5) / (by_chance + 0.5)


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(" ".join(["", *_WORD.findall(text), ""])))
