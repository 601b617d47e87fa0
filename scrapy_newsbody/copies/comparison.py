"""Tells a copy of a story from an update of it, and from another story that is much like it.

The share of text in common cannot: two flashes with one long disclaimer share more than a story
does with its edited copy. What tells is where they differ. Edits are scattered, and news comes
in passages.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from scrapy_newsbody.copies.fingerprint import hash_of, parts_of, words_of
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.text import UNSPACED

# A word is in both texts if MATCH_WORDS in a row are. A passage is PASSAGE_WORDS that are not.
PASSAGE_WORDS = 8
MATCH_WORDS = 4
OPENING_WORDS = 15
FLASH_WORDS = 30

# What a copy may add: a credit, a caption, an invitation to subscribe.
MOST_ADDED_WORDS = 35
# Another site's template may add more: its own appeal, its author's biography.
MOST_ADDED_ELSEWHERE = 120
MOST_ADDED_SHARE_ELSEWHERE = 0.15
# On one site, more words replaced in one place may be a flash beside the site's disclaimer.
MOST_REPLACED = 13
MOST_EDITED_SHARE = 0.12
MOST_NEW_SHARE = 0.25
LEAST_KEPT_SHARE = 0.4
# Reports that are made from a form differ in a name or some figures alone.
LEAST_WORDS_FOR_EDITS = 50
MOST_CHANGED_NUMBERS = 1
MOST_CHANGED_NUMBERS_SHARE = 0.2

CHARACTERS_PER_WORD = 1.6
_IS_NUMBER = 0x80
_UNSPACED = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Text:
    """A body, reduced to what finds its copies and what confirms them."""

    parts: list[int]
    """Those of its fingerprint."""
    sketch: bytes
    """A byte for each word: seven bits of its hash, and whether it is a number."""
    word_length: float
    """How many bytes of the sketch make a word. More than one in a script without spaces."""

    @classmethod
    def of(cls, body: str) -> Self:
        words = words_of(body)
        is_unspaced = 2 * len(_UNSPACED.findall(body)) > len(words)
        sketch = bytes(map(_byte_of, words))
        return cls(parts_of(words), sketch, CHARACTERS_PER_WORD if is_unspaced else 1)

    def is_copy_of(self, earlier: bytes, *, is_same_site: bool) -> bool:
        """Tell whether this says nothing that the text with the sketch *earlier* did not."""
        if self.sketch == earlier:
            return True
        if min(len(self.sketch), len(earlier)) < PASSAGE_WORDS * self.word_length:
            return False
        new = _Difference(self.sketch, earlier, self.word_length)
        old = _Difference(earlier, self.sketch, self.word_length)
        return (
            new.edited_words <= MOST_EDITED_SHARE * new.words
            and new.edited_words + new.passage_words <= MOST_NEW_SHARE * new.words
            and old.words - old.passage_words >= LEAST_KEPT_SHARE * old.words
            and not _has_grown(new, is_same_site=is_same_site)
            and not _tell_other_news(new, old, is_same_site=is_same_site)
        )


class _Difference:
    """What one text has that another lacks."""

    def __init__(self, sketch: bytes, other: bytes, word_length: float) -> None:
        shingles = _shingles(sketch)
        is_own = ~_spread(np.isin(shingles, _shingles(other)), MATCH_WORDS)
        span = int(PASSAGE_WORDS * word_length)
        in_passage = _spread(np.convolve(is_own, np.ones(span, int), "valid") == span, span)
        # A stock phrase may break a flash into pieces that are too short for passages.
        own_per_flash = np.convolve(is_own, np.ones(int(FLASH_WORDS * word_length), int))
        opening = slice(int(OPENING_WORDS * word_length))
        is_edited = is_own & ~in_passage
        is_number = np.frombuffer(sketch, np.uint8) >= _IS_NUMBER

        self.words = len(sketch) / word_length
        self.passage_words = int(in_passage.sum()) / word_length
        self.edited_words = int(is_edited.sum()) / word_length
        self.most_in_one_place = int(own_per_flash.max()) / word_length
        self.has_own_opening = bool(in_passage[opening].any() or is_own[opening].mean() > 0.5)
        self.numbers = int((is_number & ~in_passage).sum())
        self.edited_numbers = int((is_number & is_edited).sum())


def _has_grown(new: _Difference, *, is_same_site: bool) -> bool:
    from_template = min(MOST_ADDED_ELSEWHERE, MOST_ADDED_SHARE_ELSEWHERE * new.words)
    may_be_template = not is_same_site and not new.has_own_opening
    return new.passage_words > max(MOST_ADDED_WORDS, from_template if may_be_template else 0)


def _tell_other_news(new: _Difference, old: _Difference, *, is_same_site: bool) -> bool:
    """Tell whether each text has something in place of the other's that no mere edit would be."""
    if new.has_own_opening and old.has_own_opening:
        return True
    if is_same_site and min(new.most_in_one_place, old.most_in_one_place) > MOST_REPLACED:
        return True
    if new.words < LEAST_WORDS_FOR_EDITS and new.edited_words and old.edited_words:
        return True
    changed_numbers = min(new.edited_numbers, old.edited_numbers)
    return changed_numbers > max(MOST_CHANGED_NUMBERS, MOST_CHANGED_NUMBERS_SHARE * new.numbers)


@lru_cache(maxsize=50_000)
def _byte_of(word: str) -> int:
    return hash_of(word) % _IS_NUMBER + (_IS_NUMBER if word[0].isdecimal() else 0)


def _shingles(sketch: bytes) -> np.ndarray:
    """Read the `MATCH_WORDS` bytes from each word on as one number."""
    return np.ndarray(len(sketch) - MATCH_WORDS + 1, f"u{MATCH_WORDS}", sketch, strides=1)


def _spread(starts: Mask, length: int) -> Mask:
    """Mark the *length* words from each of *starts* on."""
    return np.convolve(starts, np.ones(length, int)) > 0
