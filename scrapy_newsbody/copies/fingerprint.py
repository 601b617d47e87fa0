"""A short summary of a body, which its near copies mostly share.

Stores hold these hashes, so a change to what they are needs a new store format.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from scrapy_newsbody.page.arrays import changes
from scrapy_newsbody.text import words as split_words

SHINGLE_WORDS = 4
OPENING_SHINGLES = 30
OPENING_PARTS = 2
BODY_PARTS = 7
PART_DIGITS = 8
LONGEST_READ = 1_000_000  # characters


def words_of(body: str) -> list[str]:
    """Split a body into words, blind to letter case, punctuation and layout."""
    return split_words(body[:LONGEST_READ])


def fingerprint(body: str) -> str | None:
    """Return ten parts of eight hex digits, or None for a body without words."""
    words = words_of(body)
    return "".join(f"{part:0{PART_DIGITS}x}" for part in parts_of(words)) or None


def parts_of(words: Sequence[str]) -> list[int]:
    """Return a hash of all the words, then a bottom-k MinHash of the opening and of the whole.

    The opening has its own, since a long disclaimer may outweigh a short story in the whole.
    """
    if not words:
        return []
    shifted = (islice(words, start, None) for start in range(min(SHINGLE_WORDS, len(words))))
    texts = map(" ".join, zip(*shifted, strict=False))
    shingles = np.fromiter(map(hash_of, texts), np.uint64)
    hashes = [
        hash_of(" ".join(words)),
        *_smallest(shingles[:OPENING_SHINGLES], OPENING_PARTS),
        *_smallest(shingles, BODY_PARTS),
    ]
    # The low bits, since the high bits of the smallest hashes are all zero.
    return [value % 16**PART_DIGITS for value in hashes]


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def _smallest(hashes: NDArray[np.uint64], count: int) -> list[int]:
    ordered = np.sort(hashes)
    smallest: list[int] = ordered[changes(ordered)][:count].tolist()
    return smallest + smallest[-1:] * (count - len(smallest))
