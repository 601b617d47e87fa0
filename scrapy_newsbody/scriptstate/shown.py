"""How much of a story a page shows: all of it, an opening, or nothing."""

from functools import cached_property

from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.scriptstate.identity import (
    LEAST_RELEVANCE,
    SURE_RELEVANCE,
    Identity,
)
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.stages.verdicts import DropReason
from scrapy_newsbody.urls import is_listing_url

TEASER_PARAGRAPHS = 2
LARGEST_TEASER = 1000
"""With its standfirst and key points, a teaser may have as many paragraphs as a story."""
# A passage has this many paragraphs, with few other blocks among them.
STORY_PARAGRAPHS = 4
MOST_INTERRUPTIONS = 2
# A story starts within this many blocks of its headline, unless it is longer than any sidebar.
NEAR_HEADLINE = 40
LONG_STORY = 3000
OPENING_BLOCKS = 8
JUDGED_PARAGRAPHS = 8
DESCRIBED_SHARE = 0.5
"""A paragraph with this share of its words in the page's description is the story's."""
LARGEST_EMPTY_PAGE = 1000
SURE_SIGNS = 2
SURE_CONFIDENCE = 0.95


class Shown:
    """What a page shows of its story."""

    def __init__(self, extraction: Extraction) -> None:
        self.extraction = extraction
        kept, headline = extraction.page.kept, extraction.headline.block
        kept = kept[extraction.page.blocks.plain_sizes[kept] >= PROSE_SIZE]
        self._paragraphs = kept if headline is None else kept[kept > headline]

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.extraction)

    @property
    def is_whole(self) -> bool:
        """Whether it is surely more than a teaser, so that no script need be read."""
        if self.extraction.size < LARGEST_TEASER or not self._has_passage:
            return False
        if self.extraction.headline.in_description[self._paragraphs].max() >= DESCRIBED_SHARE:
            return True
        is_long = self.extraction.size >= LONG_STORY
        if is_long and self.is_sure:
            return True
        return self.relevance >= SURE_RELEVANCE or (is_long and bool(self.opening))

    @property
    def is_sure(self) -> bool:
        """Whether the refiner has no doubt that the body is a story, whatever words it has."""
        return (self.extraction.confidence or 0) >= SURE_CONFIDENCE

    @cached_property
    def relevance(self) -> float:
        return self._relevance(self._texts(self._paragraphs[:JUDGED_PARAGRAPHS]))

    @cached_property
    def _has_passage(self) -> bool:
        """Whether several paragraphs stand together. They may be comments, or a sidebar."""
        size, paragraphs = self.extraction.size, self._paragraphs
        firsts, lasts = paragraphs[: 1 - STORY_PARAGRAPHS], paragraphs[STORY_PARAGRAPHS - 1 :]
        starts = firsts[lasts - firsts < STORY_PARAGRAPHS + MOST_INTERRUPTIONS]
        if not len(starts):
            return False
        return size >= LONG_STORY or self._is_near(starts[0])

    @cached_property
    def opening(self) -> list[str]:
        """The paragraphs that follow the headline, if they are about what it says."""
        paragraphs = self._paragraphs
        if not self.extraction.size or not len(paragraphs) or not self._is_near(paragraphs[0]):
            return []
        opening = self._texts(paragraphs[paragraphs < paragraphs[0] + OPENING_BLOCKS])
        return opening if self._relevance(opening) >= LEAST_RELEVANCE else []

    @property
    def is_longer_than_teaser(self) -> bool:
        is_long = len(self._paragraphs) > OPENING_BLOCKS or self.extraction.size >= LONG_STORY
        if self._has_passage or len(self.opening) > TEASER_PARAGRAPHS:
            return True
        return bool(self.opening) and is_long

    @property
    def seems_whole(self) -> bool:
        """Whether it is likelier a short story than a teaser, or than other text."""
        is_story = bool(self.opening) and (self._has_passage or self.relevance >= SURE_RELEVANCE)
        return is_story and self.is_longer_than_teaser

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
        shown_size = self.extraction.page.blocks.sizes.sum()
        if shown_size <= LARGEST_EMPTY_PAGE:
            return SURE_SIGNS - claims.linked_listing
        is_listing = claims.linked_listing or self.extraction.drop_reason is DropReason.LISTING
        may_be_story = claims.og_article and self.has_story_url
        if is_listing and not may_be_story and shown_size >= LONG_STORY:
            return 0
        return min(claims.og_article + self.has_story_url + (not is_listing), SURE_SIGNS)

    @property
    def has_story_url(self) -> bool:
        """Whether its URL and its canonical one could be a story's, or are unknown."""
        canonical = next(self.extraction.headline.declared.links("canonical"), "")
        urls = [self.extraction.url]
        if any(canonical.split("/", 3)[3:]):  # A shell may name the front page.
            urls.append(canonical)
        return not any(map(is_listing_url, filter(None, urls)))

    def _texts(self, blocks: Ints) -> list[str]:
        return list(map(self.extraction.page.blocks.text, blocks.tolist()))

    def _relevance(self, texts: list[str]) -> float:
        relevance = self.identity.relevance(" ".join(texts))
        return 1 if relevance is None else relevance

    def _is_near(self, block: int) -> bool:
        headline = self.extraction.headline.block
        return headline is None or block - headline <= NEAR_HEADLINE
