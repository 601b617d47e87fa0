"""Fit the weights of character n-grams that tell a body's lines from the stray lines among them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scrapy_newsbody.page.arrays import Floats
from scrapy_newsbody.refiners.learned.wording import HASH_BITS, hash_ngrams, score_wording
from training.examples import LOOSE_SETS, OLD_SETS, Example
from training.invented import phrases

# The lines this close to a body are the kind that the network is in doubt about.
LINES_BEFORE = 4
LINES_AFTER = 6
LOOSE_LABEL_WEIGHT = 0.4
SHORTEST_LENGTH, LONGEST_LENGTH = 4, 256

EPOCHS = 2
LINES_A_STEP = 512
LEARNING_RATE = 0.2
# The network has already read some of a line's words, so the n-grams count for less than in full.
STRENGTH = 0.75

_PLACEHOLDER = re.compile(r"{\w+}|</?a>")


class Line(NamedTuple):
    text: str
    is_body: bool
    weight: float


def fit_wording(examples: Sequence[Example], random: np.random.Generator) -> Floats:
    """Return a weight for each hashed n-gram, by logistic regression with AdaGrad."""
    lines = [*_real_lines(examples), *_phrases()]
    is_body = np.array([line.is_body for line in lines])
    line_weights = _balanced(lines)
    weights, squares = np.zeros(2**HASH_BITS), np.ones(2**HASH_BITS)
    for _ in range(EPOCHS):
        order = random.permutation(len(lines))
        for start in range(0, len(lines), LINES_A_STEP):
            drawn = order[start : start + LINES_A_STEP]
            texts = [lines[number].text for number in drawn]
            probabilities = 1 / (1 + np.exp(-score_wording(weights, texts)))
            gradient = _gradient(texts, (probabilities - is_body[drawn]) * line_weights[drawn])
            squares += gradient**2
            weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return (STRENGTH * weights).astype(np.float16)


def _gradient(texts: Sequence[str], errors: Floats) -> Floats:
    """Share out each line's error among its n-grams, as `score_wording` weighs them."""
    ngrams, bounds = hash_ngrams(texts)
    lengths = np.diff(bounds)
    shares = (errors / np.sqrt(lengths)).repeat(lengths)
    return sum(np.bincount(row, shares, 2**HASH_BITS) for row in ngrams)


def _real_lines(examples: Sequence[Example]) -> Iterator[Line]:
    """Yield the labelled lines in and beside each body. A site's repeated line comes once."""
    seen = set()
    for example in examples:
        body = (example.targets > 0.5).nonzero()[0]
        if example.kind != "real" or example.group in OLD_SETS or not len(body):
            continue
        weight = LOOSE_LABEL_WEIGHT if example.group in LOOSE_SETS else 1
        near = slice(max(body[0] - LINES_BEFORE, 0), body[-1] + 1 + LINES_AFTER)
        for text, target in zip(example.texts[near], example.targets[near], strict=True):
            if not np.isnan(target) and (example.site, text) not in seen:
                seen.add((example.site, text))
                yield Line(text, target > 0.5, weight)


def _phrases() -> Iterator[Line]:
    """Yield the lines of invented pages, which cover languages that the corpus lacks."""
    for kinds in phrases.BY_LANGUAGE.values():
        for kind, texts in kinds.items():
            yield from (Line(_PLACEHOLDER.sub("", text), kind == "body", 1) for text in texts)


def _balanced(lines: Sequence[Line]) -> Floats:
    """Weigh the lines so that body and other text count the same, among lines of like length.

    The network already knows that a long line is likely body. The n-grams must not say so again.
    """
    lengths = np.clip([len(line.text) + 1 for line in lines], SHORTEST_LENGTH, LONGEST_LENGTH)
    bands = np.log2(lengths).astype(int)
    classes = 2 * bands + [line.is_body for line in lines]
    weights = np.array([line.weight for line in lines])
    in_band, in_class = np.bincount(bands, weights), np.bincount(classes, weights)
    balanced: Floats = weights * (in_band[bands] / 2 + 1) / (in_class[classes] + 1)
    return balanced
