"""How much of a story a page shows: all of it, an opening, or nothing."""

from dataclasses import dataclass
from functools import cached_property

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.pagekind.notices import is_notice
from scrapy_newsbody.pagekind.topic import LEAST_RELEVANCE, SURE_RELEVANCE, Topic
from scrapy_newsbody.refiners.refinement import Refinement
from scrapy_newsbody.stages.clusters.headline import Headline
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.urls import is_listing_url

TEASER_PARAGRAPHS = 2
LARGEST_TEASER = 1000
"""Below this size a body may be a teaser, however many paragraphs and key points it has."""
# A passage is a run of this many paragraphs, with at most this many other blocks among them.
PASSAGE_PARAGRAPHS, MOST_INTERRUPTIONS = 4, 2
# A story starts within this many blocks of its headline, unless it is longer than any sidebar.
NEAR_HEADLINE = 40
LONG_STORY = 3000
OPENING_BLOCKS = 8
DESCRIBED_SHARE = 0.5
"""A paragraph belongs to the story if the page's description has this share of its words."""
SURE_CONFIDENCE = 0.95


@dataclass(frozen=True)
class ShownPage:
    """What the stages and the refiner found in the text that a page shows."""

    url: str | None
    clusters: Clusters
    refinement: Refinement
    refined: Mask
    """The blocks of the body before ``exclude_lines`` was applied. The page is judged by these."""
    content: Content
    is_selected: bool
    """Whether ``content_selector`` chose the body."""

    @property
    def blocks(self) -> Blocks:
        return self.content.blocks

    @property
    def headline(self) -> Headline:
        return self.clusters.headline

    @property
    def declared(self) -> Declarations:
        return self.headline.declared

    @cached_property
    def topic(self) -> Topic:
        return Topic(self.blocks, self.headline)

    @cached_property
    def is_notice(self) -> bool:
        return not self.is_selected and is_notice(self.blocks, self.headline, self.refined)

    @property
    def is_listing(self) -> bool:
        return self.refinement.is_listing and not self.is_notice

    @cached_property
    def size(self) -> int:
        """The size of the text that may be a story. It is 0 for a notice or a listing."""
        counted = self.refined & self.refinement.counted
        return 0 if self.is_notice else round(float(self.blocks.plain_sizes[counted].sum()))

    @property
    def is_sure(self) -> bool:
        """Whether the refiner has no doubt that the body is a story, whatever words it has."""
        return not self.is_notice and (self.refinement.confidence or 0) >= SURE_CONFIDENCE

    @cached_property
    def paragraphs(self) -> Ints:
        """The body's blocks below the headline that are long enough to be paragraphs."""
        kept, headline = self.content.kept, self.headline.block
        kept = kept[self.blocks.plain_sizes[kept] >= PROSE_SIZE]
        return kept if headline is None else kept[kept > headline]

    @cached_property
    def opening(self) -> list[str]:
        """The first paragraphs below the headline, if they are about what the headline says."""
        paragraphs = self.paragraphs
        if not self.size or not len(paragraphs) or not self._is_near_headline(paragraphs[0]):
            return []
        opening = self.texts(paragraphs[paragraphs < paragraphs[0] + OPENING_BLOCKS])
        return opening if self._relevance(opening) >= LEAST_RELEVANCE else []

    @cached_property
    def is_full_story(self) -> bool:
        """Whether the body is surely this page's story, and longer than most teasers."""
        if self.size < LARGEST_TEASER or not self._has_passage:
            return False
        if self.headline.in_description[self.paragraphs].max() >= DESCRIBED_SHARE:
            return True
        is_long = self.size >= LONG_STORY
        return (is_long and (self.is_sure or bool(self.opening))) or self._is_on_topic

    @property
    def is_longer_than_teaser(self) -> bool:
        if self._has_passage or len(self.opening) > TEASER_PARAGRAPHS:
            return True
        is_long = len(self.paragraphs) > OPENING_BLOCKS or self.size >= LONG_STORY
        return bool(self.opening) and is_long

    @property
    def seems_whole(self) -> bool:
        """Whether the body is more likely a short story than a teaser or some other text."""
        is_story = bool(self.opening) and (self._has_passage or self._is_on_topic)
        return is_story and self.is_longer_than_teaser

    @property
    def has_story_url(self) -> bool:
        """Whether the page's URL and its canonical URL could both be a story's, or are unknown."""
        canonical = self.declared.canonical or ""
        urls = [self.url]
        if any(canonical.split("/", 3)[3:]):  # A shell often gives the front page as canonical.
            urls.append(canonical)
        return not any(map(is_listing_url, filter(None, urls)))

    @cached_property
    def declares_story(self) -> bool:
        """Whether the page has a date in a meta tag, or JSON-LD that calls it an article."""
        claims = self.declared.claims
        subjects = self.declared.subjects if claims.linked_article and not claims.dated else []
        return claims.dated or any(subject.kind is SchemaKind.ARTICLE for subject in subjects)

    @cached_property
    def unfolded(self) -> Mask:
        """The blocks of the body that the page hides until the reader clicks."""
        blocks, headline = self.blocks, self.headline.block
        folds = blocks.markup.revealed
        # A hidden element that contains the headline is only waiting for JavaScript.
        if headline is not None and folds.any():
            start = blocks.starts[headline]
            folds = folds & ~blocks.document.around(start, start)
        return blocks.inside(folds) & self.content.is_kept

    def texts(self, blocks: Ints) -> list[str]:
        return list(map(self.blocks.text, blocks.tolist()))

    @cached_property
    def _is_on_topic(self) -> bool:
        return self._relevance(self.texts(self.paragraphs[:OPENING_BLOCKS])) >= SURE_RELEVANCE

    @cached_property
    def _has_passage(self) -> bool:
        """Whether several paragraphs stand together. They may still be comments or a sidebar."""
        firsts = self.paragraphs[: 1 - PASSAGE_PARAGRAPHS]
        lasts = self.paragraphs[PASSAGE_PARAGRAPHS - 1 :]
        starts = firsts[lasts - firsts < PASSAGE_PARAGRAPHS + MOST_INTERRUPTIONS]
        if not len(starts):
            return False
        return self.size >= LONG_STORY or self._is_near_headline(starts[0])

    def _relevance(self, texts: list[str]) -> float:
        relevance = self.topic.relevance(" ".join(texts))
        return 1 if relevance is None else relevance

    def _is_near_headline(self, block: int) -> bool:
        return self.headline.block is None or block - self.headline.block <= NEAR_HEADLINE
