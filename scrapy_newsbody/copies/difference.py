"""Find the words that one text has and another lacks, from the sketches of the two."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import ne
from typing import Final, Literal, NamedTuple

import numpy as np

from scrapy_newsbody.page.arrays import Mask

MATCH_WORDS: Final = 4
"""A word counts as shared if it is part of this many words in a row that both texts have."""
PASSAGE_WORDS = 8
"""This many words in a row that the other text lacks are a passage. Fewer are an edit."""
OPENING_WORDS = 15
SHORT_STORY_WORDS = 30


class Replacement(NamedTuple):
    """A place at which each of two texts has words of its own."""

    added: frozenset[str]
    """The words that only the new text has here."""
    novel: frozenset[str]
    """Those of `added` that are nowhere in the part that the texts share."""
    removed: frozenset[int]
    """The sketch's bytes for the words that only the old text has here."""
    is_edit: bool
    """Whether both sides are too short to be passages."""
    position: int
    """The index of its first word in the new text."""


def shared_words(sketch: bytes, other: bytes, in_a_row: Literal[4, 8] = MATCH_WORDS) -> Mask:
    """Mark the words of *sketch* that *other* has too, at least *in_a_row* of them together."""
    if min(len(sketch), len(other)) < in_a_row:
        return np.full(len(sketch), sketch in other)
    ours, others = _shingles(sketch, in_a_row), np.sort(_shingles(other, in_a_row))
    return _spread(others.take(others.searchsorted(ours), mode="clip") == ours, in_a_row)


class Difference:
    """What the text of *sketch* has and the text of *other* lacks.

    Sizes are in words, each of which takes *word_length* bytes of a sketch.
    """

    def __init__(self, sketch: bytes, other: bytes, word_length: float) -> None:
        self.sketch = sketch
        self.is_own = is_own = ~shared_words(sketch, other)
        span = int(PASSAGE_WORDS * word_length)
        self.in_passage = _spread(np.convolve(is_own, np.ones(span, int), "valid") == span, span)
        # A common phrase may break a short story into pieces that are too small to be passages.
        own_nearby = np.convolve(is_own, np.ones(int(SHORT_STORY_WORDS * word_length), int))
        opening = slice(int(OPENING_WORDS * word_length))

        self.words = len(sketch) / word_length
        self.passage_words = int(self.in_passage.sum()) / word_length
        self.edited_words = int(is_own.sum()) / word_length - self.passage_words
        self.most_in_one_place = int(own_nearby.max()) / word_length
        self.has_own_opening = bool(self.in_passage[opening].any() or is_own[opening].mean() > 0.5)

    def replacements(self, old: "Difference", words: Sequence[str]) -> Iterator[Replacement]:
        """Yield the places at which this text, whose *words* these are, replaces some of *old*."""
        shared = set(compress(words, (~self.is_own).tolist()))
        for ours, its in self._paired_runs(old):
            our_bytes, its_bytes = self.sketch[ours], old.sketch[its]
            if len(our_bytes) == len(its_bytes):
                # Compare word by word, since 1.2 and 2.1 have the same two words.
                is_added = is_removed = list(map(ne, our_bytes, its_bytes))
            elif ours.stop == len(self.sketch) or its.stop == len(old.sketch):
                continue  # The texts end in different credits.
            else:
                is_added = [byte not in its_bytes for byte in our_bytes]
                is_removed = [byte not in our_bytes for byte in its_bytes]
            added = frozenset(compress(words[ours], is_added))
            removed = frozenset(compress(its_bytes, is_removed))
            is_edit = not (self.in_passage[ours.start] or old.in_passage[its.start])
            if added and removed:
                yield Replacement(added, added - shared, removed, is_edit, ours.start)

    def _paired_runs(self, old: "Difference") -> Iterator[tuple[slice, slice]]:
        """Pair each run of own words with a run of *old* that has the same words beside it."""
        old_runs = {context: run for run in old._runs() for context in old._contexts(run)}
        for run in self._runs():
            for context in self._contexts(run):
                if old_run := old_runs.pop(context, None):
                    yield run, old_run
                    break

    def _runs(self) -> Iterator[slice]:
        edges = np.flatnonzero(np.diff(self.is_own, prepend=False, append=False)).tolist()
        return map(slice, edges[::2], edges[1::2])

    def _contexts(self, run: slice) -> list[tuple[str, bytes]]:
        before = self.sketch[max(run.start - MATCH_WORDS, 0) : run.start]
        after = self.sketch[run.stop : run.stop + MATCH_WORDS]
        return [context for context in (("before", before), ("after", after)) if context[1]]


def _shingles(sketch: bytes, length: int) -> np.ndarray:
    """Read the *length* bytes that start at each word as one number."""
    return np.ndarray(len(sketch) - length + 1, f"u{length}", sketch, strides=1)


def _spread(starts: Mask, length: int) -> Mask:
    """Mark *length* words from each of *starts* on."""
    return np.convolve(starts, np.ones(length, int)) > 0
