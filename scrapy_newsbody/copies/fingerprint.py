"""Reduce a body to hashes: a fingerprint to find its copies by, and a sketch to compare them by.

Stores hold both, so a change to either needs a new store format.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from scrapy_newsbody.page.arrays import changes
from scrapy_newsbody.text import words

SHINGLE_WORDS = 4
OPENING_SHINGLES = 30
OPENING_PARTS = 2
BODY_PARTS = 7
PART_DIGITS = 8
LONGEST_READ = 1_000_000
"""Only this many characters of a body are read."""
IS_NUMBER = 0x80
"""This bit of a sketch's byte is set for a word that starts with a digit."""


def fingerprint(body: str) -> str | None:
    """Return ten parts of eight hex digits, or None for a body without words."""
    return "".join(f"{part:0{PART_DIGITS}x}" for part in parts_of(words_of(body))) or None


def digest(body: str) -> int:
    """Return a hash that bodies with the same words share. A fingerprint starts with it too."""
    return xxh3_64_intdigest(" ".join(words_of(body)).encode())


@lru_cache(maxsize=16)  # A crawl asks for a body's words for its health, and again for its copies.
def words_of(body: str) -> Sequence[str]:
    """Return the words that the fingerprint and the sketch of *body* are made from."""
    return words(body[:LONGEST_READ])


def parts_of(body_words: Sequence[str]) -> list[int]:
    """Return a hash of all the words, then bottom-k MinHashes of the opening and of the whole.

    The opening has its own parts, because a long disclaimer may outweigh a short story.
    """
    if not body_words:
        return []
    text = " ".join(body_words).encode()
    encoded = text.split(b" ")
    shifted = [encoded[start:] for start in range(min(SHINGLE_WORDS, len(encoded)))]
    shingles = map(b" ".join, zip(*shifted, strict=False))
    hashes = np.fromiter(map(xxh3_64_intdigest, shingles), np.uint64)
    parts = [
        xxh3_64_intdigest(text),
        *_smallest(hashes[:OPENING_SHINGLES], OPENING_PARTS),
        *_smallest(hashes, BODY_PARTS),
    ]
    # The high bits of the smallest hashes are all zero, so the low bits are kept.
    return [part % 16**PART_DIGITS for part in parts]


def sketch_of(body_words: Sequence[str]) -> bytes:
    """Return a byte for each word: seven bits of its hash, and the bit `IS_NUMBER`."""
    hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, body_words)), np.uint64)
    is_number = np.frombuffer(bytes([word[0].isdecimal() for word in body_words]), np.uint8)
    return (hashes.astype(np.uint8) % IS_NUMBER + IS_NUMBER * is_number).tobytes()


def _smallest(hashes: NDArray[np.uint64], count: int) -> list[int]:
    """Return the *count* smallest distinct hashes. If there are too few, the last is repeated."""
    ordered = np.sort(hashes)
    smallest: list[int] = ordered[changes(ordered)][:count].tolist()
    return smallest + smallest[-1:] * (count - len(smallest))
