"""Count the characters and hash the words of many strings at once, in any writing system."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.arrays import Floats, Ints, Mask, running_total


class Kind(IntEnum):
    """Kinds of character. Only ``LETTER`` and the kinds after it join into longer words."""

    SPACE = 0
    STOP = 1
    COMMA = 2
    SYMBOL = 3
    HAN = 4
    SYLLABLE = 5  # kana and Hangul
    UNSPACED = 6  # Thai and its neighbours, which have neither spaces nor full stops
    LETTER = 7
    CAPITAL = 8
    DIGIT = 9


# The size of a character of each kind: how many Latin letters it takes to say as much.
WEIGHTS = np.array([0, 1, 1, 1, 2.5, 1.75, 1, 1, 1, 1], np.float32)

PROSE_SIZE = 60
"""Text of this size is about a sentence long. Shorter text is often a label."""

# The first and last code point of each range. Later entries win. Word hashes depend on these
# ranges, and model files store the hashes, so the ranges must not change.
_RANGES = {
    Kind.SYMBOL: [
        *[(0x21, 0x2F), (0x3A, 0x40), (0x5B, 0x60), (0x7B, 0x7E), (0xA1, 0xBF)],  # Latin-1
        (0x2010, 0x2BFF),  # punctuation, arrows and shapes
        (0x3001, 0x303F),  # CJK punctuation
        (0xE000, 0xF8FF),  # private use, as by icon fonts
        (0xFE10, 0xFE6F),  # vertical and small forms
        *[(0xFF01, 0xFF0F), (0xFF1A, 0xFF20), (0xFF3B, 0xFF40), (0xFF5B, 0xFF65)],  # full width
        (0xFFE0, 0xFFFF),
    ],
    Kind.HAN: [(0x3400, 0x9FFF), (0xF900, 0xFAFF)],
    Kind.SYLLABLE: [(0x3040, 0x30FF), (0xAC00, 0xD7AF)],  # kana; Hangul
    Kind.UNSPACED: [(0x0E00, 0x109F), (0x1780, 0x17FF)],  # Thai to Myanmar; Khmer
    Kind.SPACE: [
        *[(0x00, 0x20), (0x7F, 0xA0), (0xAD, 0xAD)],  # controls, spaces and the soft hyphen
        *[(0x2000, 0x200F), (0x2028, 0x202F), (0x205F, 0x206F)],  # typographic and invisible
        *[(0x3000, 0x3000), (0xFEFF, 0xFEFF)],
    ],
}
LONGEST_COMMON_WORD = 5
_STOPS = ".!?。！？｡؟۔।॥።։။។"
_COMMAS = ",;，；、،؛፣"


@dataclass(frozen=True)
class Words:
    """The words of some strings, in order.

    A punctuation mark counts as a word. In scripts without spaces, so does each pair of
    neighbouring characters.
    """

    hashes: NDArray[np.uint32]
    """Letter case does not change a hash, and all digits hash alike."""

    topical: Mask
    """The words that may show what a text is about: long words, and pairs of ideographs."""

    bounds: Ints
    """String ``i`` has the words ``bounds[i]`` up to ``bounds[i + 1]``."""


class Characters:
    """Some strings, laid end to end in one array."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._lengths = np.fromiter(map(len, strings), np.intp, len(strings)) + 1
        self._offsets = running_total(self._lengths)
        joined = " ".join([*strings, ""]).encode("utf-32-le", "replace")
        # Characters past the table's end are mostly emoji. They count as its last entry does.
        self._entries = _table().take(np.frombuffer(joined, np.uint32), mode="clip")
        self._kinds = self._entries.astype(np.uint8) & 0xF

    def counts(self) -> Floats:
        """Return a row for each string, with its number of characters of each `Kind`."""
        cells = len(self._lengths) * len(Kind)
        cell = np.arange(0, cells, len(Kind)).repeat(self._lengths)
        cell += self._kinds
        return np.bincount(cell, minlength=cells).reshape(-1, len(Kind)).astype(np.float32)

    def last_kinds(self) -> Ints:
        kinds: Ints = self._kinds[self._offsets[1:] - 2]
        return kinds

    def words(self, *, camel_case: bool = False) -> Words:
        kinds = self._kinds
        joins = kinds >= Kind.LETTER.value
        continues = joins[1:] & joins[:-1]
        if camel_case:
            continues &= kinds[1:] <= kinds[:-1]
        starts = kinds != Kind.SPACE.value
        starts[1:] &= ~continues
        first = starts.nonzero()[0]

        # A word's hash is a sum over its pairs of neighbouring letters, so their order matters.
        unspaced = (kinds >= Kind.HAN.value) & ~joins
        continues |= unspaced[1:] & unspaced[:-1]
        codes = self._entries >> 4
        neighbour = codes[1:] >> 5
        neighbour *= continues
        neighbour |= 1
        codes[:-1] *= neighbour
        hashes = np.add.reduceat(codes, first, dtype=np.uint32)
        topical = unspaced[first]
        topical[:-1] |= first[1:] - first[:-1] > LONGEST_COMMON_WORD + 1
        return Words(hashes, topical, first.searchsorted(self._offsets))


@cache
def _table() -> NDArray[np.uint32]:
    """Return a hash for each character up to U+FFFF, with its `Kind` in the lowest four bits."""
    codes = np.arange(0x10000, dtype=np.uint32)
    kinds = np.full(len(codes), Kind.LETTER, np.uint32)
    for code in np.strings.isupper(codes.view("U1")).nonzero()[0].tolist():
        kinds[code], codes[code] = Kind.CAPITAL, ord(chr(code).lower()[0])
    digits = np.strings.isdecimal(codes.view("U1"))
    kinds[digits], codes[digits] = Kind.DIGIT, ord("0")
    for kind, ranges in _RANGES.items():
        for first, last in ranges:
            kinds[first : last + 1] = kind
    kinds[list(map(ord, _STOPS))] = Kind.STOP
    kinds[list(map(ord, _COMMAS))] = Kind.COMMA
    for multiplier in 0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35:
        codes *= multiplier
        codes ^= codes >> 15
    codes[kinds == Kind.SPACE] = 0
    return (codes << 4 | kinds).astype(np.uint32)
