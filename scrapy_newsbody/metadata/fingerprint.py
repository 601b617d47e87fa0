"""A short summary of a body, which its near copies mostly share.

Stores hold these hashes, so a change to what they are needs a new store format.
"""

import heapq
import re
import unicodedata
from collections.abc import Sequence

from xxhash import xxh3_64_intdigest

SHINGLE_WORDS = 4
OPENING_SHINGLES = 30
OPENING_PARTS = 2
BODY_PARTS = 7
PART_DIGITS = 8

# Thai to Myanmar, Khmer, kana and Han have no spaces, so each character stands for a word.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel signs of the Indic scripts.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(f"[{UNSPACED}]|(?:[^\\W{UNSPACED}]+|[{_INDIC}])+")


def words_of(body: str) -> list[str]:
    """Split a body into words, blind to letter case, punctuation and layout."""
    return _WORD.findall(unicodedata.normalize("NFKC", body).replace("\xad", "").casefold())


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
    starts = range(max(len(words) - SHINGLE_WORDS, 0) + 1)
    shingles = [hash_of(" ".join(words[start : start + SHINGLE_WORDS])) for start in starts]
    hashes = [
        hash_of(" ".join(words)),
        *_smallest(shingles[:OPENING_SHINGLES], OPENING_PARTS),
        *_smallest(shingles, BODY_PARTS),
    ]
    # The low bits, since the high bits of the smallest hashes are all zero.
    return [value % 16**PART_DIGITS for value in hashes]


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def _smallest(hashes: Sequence[int], count: int) -> list[int]:
    smallest = heapq.nsmallest(count, set(hashes))
    return smallest + smallest[-1:] * (count - len(smallest))
