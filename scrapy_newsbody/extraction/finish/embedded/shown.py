"""How much of a story a page shows: all of it, an opening, or nothing."""

import re
from functools import cached_property

from scrapy_newsbody.extraction.finish.embedded.identity import LEAST_RELEVANCE, Identity
from scrapy_newsbody.extraction.record import SMALLEST_PARAGRAPH, Extraction
from scrapy_newsbody.extraction.verdicts import DropReason
from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.page.schema import SchemaKind

TEASER_PARAGRAPHS = 2
# More than any teaser has: this many paragraphs, with few other blocks among them.
STORY_PARAGRAPHS = 4
STORY_SIZE = 400
MOST_INTERRUPTIONS = 2
# A story starts within this many blocks of its headline, unless it is longer than any sidebar.
NEAR_HEADLINE = 40
LONG_STORY = 3000
OPENING_BLOCKS = 8
LARGEST_EMPTY_PAGE = 1000
SURE_SIGNS = 2

# A long number, or words from a headline.
_STORY_SLUG = re.compile(r"\d{5}|(?:[^-_]+[-_]){3}|[^\x00-\x7f]{8}")


def shows_story(extraction: Extraction) -> bool:
    """Tell most whole stories from their blocks' sizes alone, so that no script need be read."""
    if extraction.size < STORY_SIZE:
        return False
    paragraphs = _paragraphs(extraction)
    firsts, lasts = paragraphs[: 1 - STORY_PARAGRAPHS], paragraphs[STORY_PARAGRAPHS - 1 :]
    starts = firsts[lasts - firsts < STORY_PARAGRAPHS + MOST_INTERRUPTIONS]
    return len(starts) > 0 and (extraction.size >= LONG_STORY or _is_near(extraction, starts[0]))


class Shown:
    """What a page shows, where that may be less than its story."""

    def __init__(self, extraction: Extraction) -> None:
        self.extraction = extraction
        self.identity = Identity(extraction)
        self._paragraphs = _paragraphs(extraction)

    @cached_property
    def opening(self) -> list[str]:
        """The paragraphs that follow the headline, if they are about what it says."""
        extraction, paragraphs = self.extraction, self._paragraphs
        if not extraction.size or not len(paragraphs) or not _is_near(extraction, paragraphs[0]):
            return []
        first = paragraphs[paragraphs < paragraphs[0] + OPENING_BLOCKS]
        opening = list(map(extraction.page.blocks.text, first.tolist()))
        relevance = self.identity.relevance(" ".join(opening))
        return opening if relevance is None or relevance >= LEAST_RELEVANCE else []

    @property
    def seems_whole(self) -> bool:
        """Whether it is likelier a short story than a teaser."""
        is_long = len(self._paragraphs) > OPENING_BLOCKS or self.extraction.size >= LONG_STORY
        return len(self.opening) > TEASER_PARAGRAPHS or (bool(self.opening) and is_long)

    @cached_property
    def is_declared_story(self) -> bool:
        declared = self.extraction.headline.declared
        claims = declared.claims
        if claims.dated:
            return True
        return claims.linked_article and any(
            s.kind is SchemaKind.ARTICLE for s in declared.subjects
        )

    @cached_property
    def signs_of_story(self) -> int:
        """From 0 to `SURE_SIGNS`: how surely it is a story's page. Listings have long texts too."""
        if self.opening or self.is_declared_story:
            return SURE_SIGNS
        claims = self.extraction.headline.declared.claims
        if claims.linked_listing and not claims.og_article:
            return 0
        if self.extraction.page.blocks.sizes.sum() <= LARGEST_EMPTY_PAGE:
            return SURE_SIGNS
        is_listing = self.extraction.drop_reason is DropReason.LISTING
        has_slug = any(map(_STORY_SLUG.search, self.identity.slugs))
        return min(claims.og_article + has_slug + (not is_listing), SURE_SIGNS)


def _paragraphs(extraction: Extraction) -> Ints:
    """Return the kept blocks that are prose, from the headline on."""
    kept = extraction.page.kept
    kept = kept[extraction.page.blocks.plain_sizes[kept] >= SMALLEST_PARAGRAPH]
    headline = extraction.headline.block
    return kept if headline is None else kept[kept > headline]


def _is_near(extraction: Extraction, block: int) -> bool:
    headline = extraction.headline.block
    return headline is None or block - headline <= NEAR_HEADLINE
