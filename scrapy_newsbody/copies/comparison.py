"""Decide whether a story is a near-duplicate of an earlier one, and not an update or other news.

The share of common text is not enough: the flood warnings for two towns share more text than a
story shares with its edited copy. So the kind of difference decides. An editor changes scattered
words, whereas news adds a passage or changes a name or a figure.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

from scrapy_newsbody.copies.difference import PASSAGE_WORDS, Difference, Replacement, shared_words
from scrapy_newsbody.copies.fingerprint import IS_NUMBER, parts_of, sketch_of, words_of
from scrapy_newsbody.page.identity import Match, compare_headlines
from scrapy_newsbody.text import TermIndex, is_unspaced, terms

MOST_ADDED_ON_SITE = 18
"""A copy on the same site may add this many words, such as a credit. More are a new paragraph."""
# Another site's template may add more, such as a caption, its own appeal or an author's biography.
MOST_ADDED_WORDS, MOST_ADDED_ELSEWHERE = 35, 120
MOST_ADDED_SHARE_ELSEWHERE = 0.15
MOST_REPLACED_WORDS = 13
"""If more words are replaced in one place, the texts may be two short stories with one footer."""
MOST_EDITED_SHARE = 0.12
MOST_NEW_SHARE = 0.25
LEAST_KEPT_SHARE = 0.4
LEAST_WORDS_FOR_EDITS = 50
"""In a shorter text, any replaced word may be the news."""
LONGEST_STOCK_TEXT = 150
"""A text of up to this many words may be a form or an offer that several sites use."""
LEAST_HEADLINE_SUPPORT = 0.5
FIRST_PARAGRAPH_WORDS = 50
MOST_NOTES = 10
SUBJECT_WORDS = 6
"""A report made from a form names its place within this many words of its start."""
WORDS_PER_CORRECTION = 200
CHARACTERS_PER_WORD = 1.6
"""This holds for the scripts without spaces, where a sketch has a byte for each character."""

_CORRECTION = re.compile(
    r"""^\W{0,3}(?:correct\w+|clarification|update(?=\s?:)|editor.s\ note|korrektur|berichtigung
    |correç\w+|corrección|rectifica\w+|errat\w+|rettifica|sprostowanie|düzeltme|ralat
    |исправление|поправка|تصحيح|更正|[订訂]正|정정)\b.*""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMERALS = frozenset("〇零一二两三四五六七八九十百千万亿")
_SKETCHED_NUMERALS = frozenset(sketch_of(sorted(_NUMERALS)))


@dataclass(frozen=True)
class Text:
    """A story, reduced to what finds its copies and what confirms them. Make one with `of`.

    A store keeps `parts`, `sketch`, `title` and `published`. An earlier story that shares any
    part is a candidate, and `is_copy_of` decides.

    >>> earlier, text = Text.of("The bridge is shut."), Text.of("THE BRIDGE IS SHUT")
    >>> text.is_copy_of(earlier.sketch, is_same_site=False)
    True
    """

    body: str
    parts: list[int]
    """The parts of the body's fingerprint. A body without words has none."""
    sketch: bytes
    title: str | None = None
    published: str | None = None
    paywalled: bool | None = None

    @classmethod
    def of(
        cls,
        body: str,
        title: str | None = None,
        published: str | None = None,
        paywalled: bool | None = None,
    ) -> Self:
        """Reduce a story. The arguments are the results of the same names of an `Article`."""
        words = words_of(body)
        return cls(body, parts_of(words), sketch_of(words), title, published, paywalled)

    def is_copy_of(
        self,
        sketch: bytes,
        *,
        is_same_site: bool,
        title: str | None = None,
        published: str | None = None,
    ) -> bool:
        """Return True if this story says nothing that an earlier one did not.

        :param sketch: The earlier story's `sketch`.
        :param is_same_site: Whether the two stories come from one site.
        :param title: The earlier story's headline, if it is known.
        :param published: The earlier story's date, if it is known.
        """
        if self._is_stock_text(title, is_same_site=is_same_site):
            return False
        if self.sketch == sketch:
            return True
        if min(len(self.sketch), len(sketch)) < PASSAGE_WORDS * self._word_length:
            return False
        new = Difference(self.sketch, sketch, self._word_length)
        old = Difference(sketch, self.sketch, self._word_length)
        if not _is_mostly_the_same(new, old) or _has_grown(new, is_same_site=is_same_site):
            return False
        if _has_other_passage(new, old, is_same_site=is_same_site) or self._corrects(sketch):
            return False
        replacements = list(new.replacements(old, words_of(self.body)))
        if not is_same_site:
            # Each site has its own captions and promotions among the paragraphs.
            replacements = [one for one in replacements if one.is_edit]
        elif replacements and _are_other_times(self.published, published):
            return False
        return not (
            self._replaces_subject(replacements, title)
            or self._replaces_facts(replacements, is_same_site=is_same_site)
        )

    @cached_property
    def _word_length(self) -> float:
        is_mostly_unspaced = is_unspaced(self.body) and len(self.sketch) > 2 * self.body.count(" ")
        return CHARACTERS_PER_WORD if is_mostly_unspaced else 1

    @property
    def _is_short(self) -> bool:
        return len(self.sketch) <= LONGEST_STOCK_TEXT * self._word_length

    def _is_stock_text(self, title: str | None, *, is_same_site: bool) -> bool:
        """Return True if the body is one that a site puts under any headline, such as an offer.

        A story whose headline was rewritten also has one body and two headlines, but there the
        body has the words in which the headlines differ.
        """
        if not self.title:
            return False
        if not title:
            return bool(self.paywalled) and not self._is_about(terms(self.title))
        headline = compare_headlines(self.title, title)
        if headline is Match.SAME:
            return False
        if self.paywalled and self._is_short:
            return True
        is_unrelated = is_same_site and headline is Match.DIFFERENT
        may_be_stock = bool(self.paywalled) or self._is_short or is_unrelated
        ours, its = terms(self.title), terms(title)
        return may_be_stock and not (self._is_about(ours - its) or self._is_about(its - ours))

    def _corrects(self, sketch: bytes) -> bool:
        """Return True if this story has a note of correction that the earlier one lacks."""
        notes = (sketch_of(words_of(note)) for note in _CORRECTION.findall(self.body))
        return any(shared_words(note, sketch).mean() < 0.5 for note in islice(notes, MOST_NOTES))

    def _is_about(self, headline_terms: set[str]) -> bool:
        return TermIndex(self.body).overlap(" ".join(headline_terms)) >= LEAST_HEADLINE_SUPPORT

    def _replaces_subject(self, replacements: list[Replacement], title: str | None) -> bool:
        """Return True if a replaced word is one in which this headline differs from *title*."""
        ours, its = (set(words_of(one or "")) for one in (self.title, title))
        our_subject, its_subject = ours - its, set(sketch_of(list(its - ours)))
        return any(
            one.novel & our_subject or (one.added & our_subject and one.removed & its_subject)
            for one in replacements
        )

    def _replaces_facts(self, replacements: list[Replacement], *, is_same_site: bool) -> bool:
        """Return True if names or figures were replaced, as in reports made from one form.

        One is enough in the first paragraph. Further down a long story, a few are corrections.
        """
        # Each site has its own dateline, and its own way to write the names in a long story.
        replacements = [one for one in replacements if is_same_site or one.position]
        facts = set(filter(_is_figure, replacements))
        if is_same_site or self._is_short:
            facts.update(_names(replacements, self.body))
        if is_same_site and self._is_short:
            facts.update(filter(self._may_be_opening_name, replacements))
        is_early = any(one.position < FIRST_PARAGRAPH_WORDS * self._word_length for one in facts)
        most_corrections = len(self.sketch) / self._word_length // WORDS_PER_CORRECTION
        return is_early or len(facts) > most_corrections

    def _may_be_opening_name(self, replacement: Replacement) -> bool:
        """Return True for a new word that opens a story in a script without capitals."""
        has_no_case = any(word.isalpha() and not word.islower() for word in replacement.novel)
        return has_no_case and replacement.position < SUBJECT_WORDS * self._word_length


def _is_figure(replacement: Replacement) -> bool:
    if replacement.added & _NUMERALS and replacement.removed <= _SKETCHED_NUMERALS:
        return True
    adds_number = any(word[0].isdecimal() for word in replacement.added)
    return adds_number and max(replacement.removed) >= IS_NUMBER


def _names(replacements: list[Replacement], body: str) -> Iterator[Replacement]:
    """Yield the replacements that bring in a name which the earlier text never has.

    A name is a word that is nowhere in lower case. In a script without capitals, it shows only by
    replacing the same word more than once.
    """
    in_lower_case = set(filter(str.islower, _LETTERS.findall(body)))
    counts = Counter((one.novel, one.removed) for one in replacements)
    for one in replacements:
        has_capital = any(word.isalpha() and word.islower() for word in one.novel - in_lower_case)
        if has_capital or (one.novel and counts[one.novel, one.removed] > 1):
            yield one


def _is_mostly_the_same(new: Difference, old: Difference) -> bool:
    return (
        new.edited_words <= MOST_EDITED_SHARE * new.words
        and new.edited_words + new.passage_words <= MOST_NEW_SHARE * new.words
        and old.words - old.passage_words >= LEAST_KEPT_SHARE * old.words
    )


def _has_grown(new: Difference, *, is_same_site: bool) -> bool:
    if is_same_site:
        return new.passage_words > MOST_ADDED_ON_SITE
    from_template = min(MOST_ADDED_ELSEWHERE, MOST_ADDED_SHARE_ELSEWHERE * new.words)
    return new.passage_words > max(MOST_ADDED_WORDS, 0 if new.has_own_opening else from_template)


def _has_other_passage(new: Difference, old: Difference, *, is_same_site: bool) -> bool:
    """Return True if each text has more of its own than editing would explain."""
    if new.has_own_opening and old.has_own_opening:
        return True
    if is_same_site and min(new.most_in_one_place, old.most_in_one_place) > MOST_REPLACED_WORDS:
        return True
    return new.words < LEAST_WORDS_FOR_EDITS and new.edited_words > 0 and old.edited_words > 0


def _are_other_times(first: str | None, second: str | None) -> bool:
    """Compare two dates of one site to the minute, or to the day if either has no time."""
    length = min(len(first or ""), len(second or ""), len("2025-06-01T09:15"))
    return (first or "")[:length] != (second or "")[:length]
