"""Judge lines by their wording: by the short runs of characters in them, in any script."""

from collections.abc import Sequence

import numpy as np

from scrapy_newsbody.page.arrays import Floats, Ints, running_total
from scrapy_newsbody.page.blocks import Blocks

# Wording changes the odds that a line is body by at most this factor, either way.
LARGEST_FACTOR = 20.0

# Model files depend on these values.
FIRST_CHARACTERS = 120
LAST_CHARACTERS = 60
LONGEST_NGRAM = 4
HASH_BITS = 17
_MULTIPLIER = np.uint32(0x9E3779B1)

# No n-gram reaches across this, so a line has the same n-grams beside any other line.
_GAP = "\n" * (LONGEST_NGRAM - 1)


def thresholds(weights: Floats, blocks: Blocks, body: Floats, least: float) -> Floats:
    """Return the probability that each block needs to be kept: *least*, moved by its wording.

    Only the doubtful blocks are read, since no wording could change what becomes of the others.
    """
    odds = least / (1 - least)
    lowest, highest = odds / (odds + LARGEST_FACTOR), odds / (odds + 1 / LARGEST_FACTOR)
    doubtful = ((lowest < body) & (body < highest)).nonzero()[0]
    needed = np.full(len(body), least)
    if len(doubtful):
        scores = score_wording(weights, [blocks.text(block) for block in doubtful.tolist()])
        needed[doubtful] = np.clip(odds / (odds + np.exp(scores)), lowest, highest)
    return needed


def hash_ngrams(lines: Sequence[str]) -> tuple[Ints, Ints]:
    """Return a row of hashed n-grams for each n, and the bounds of each line's columns."""
    parts = [_GAP + _ends(line).lower() for line in lines]
    joined = "".join([*parts, _GAP]).encode("utf-32-le", "replace")
    codes = np.frombuffer(joined, np.uint32)
    bounds = running_total(np.array([len(part) for part in parts]))
    hashes = np.empty((LONGEST_NGRAM, bounds[-1]), np.uint32)
    shorter = np.ones(1, np.uint32)
    for offset in range(LONGEST_NGRAM):
        characters = codes[offset : offset + bounds[-1]]
        shorter = np.multiply(shorter + characters, _MULTIPLIER, out=hashes[offset])
    return hashes >> (32 - HASH_BITS), bounds


def score_wording(weights: Floats, lines: Sequence[str]) -> Floats:
    """Return how much each line's wording adds to the log odds that it is body."""
    ngrams, bounds = hash_ngrams(lines)
    totals = np.add.reduceat(weights.take(ngrams).sum(0), bounds[:-1])
    scores: Floats = totals / np.sqrt(np.diff(bounds))
    return scores


def _ends(line: str) -> str:
    """Cut the middle out of a long line. A label stands at its start, and a credit at its end."""
    return line[:FIRST_CHARACTERS] + line[FIRST_CHARACTERS:][-LAST_CHARACTERS:]
