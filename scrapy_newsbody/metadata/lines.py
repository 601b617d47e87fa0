"""Find the lines around the headline and at the story's end, which hold bylines and dates."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from scrapy_newsbody.page import names
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS, NAMES, tag_set
from scrapy_newsbody.page.values import LONGEST_VALUE, MOST_VALUES, text_of
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.text import letters

PARAGRAPH_SIZE = 160
"""A block with this much text outside links is prose, however it ends."""
SENTENCE_SIZE = 50
"""A sentence of this size is prose too, so that a date in it is not taken for the story's."""
LINES_BELOW = 25
LINES_ABOVE = 5
LAST_LINES = 3
LINES_AFTER = 10
ABOVE_DISTANCE = 3
"""A line above the headline counts as this many times further from it than one below."""
ADJACENT_LINES = 3
LEVELS_CHECKED = 8
TEASER_LINES = 4
"""After the story, a box of so few lines that links to another story is its teaser."""

_SENTENCE_END = re.compile(r"(?<![.\s]\w)[.!?]\W?$|[！？]")  # It does not match "p.m.".
# A standfirst may be named "teaser", a byline "credit", and a story "has-comments".
_ASIDE_WORDS = (names.RELATED | names.CAPTION) - {"teaser", "credit"}
ASIDE_NAME = re.compile(
    rf"{'|'.join(_ASIDE_WORDS)}|photo-?credit|(?<![a-z-])(?:{'|'.join(names.COMMENTS)})(?![a-z])"
    r"|most-?(?:read|viewed)|(?:latest|recent)[-_]?(?:news|posts|stories|entries)"
)
# Between the headline and the story's end, these may hold the story's own byline.
_FRAME_NAME = re.compile(r"(?<![a-z-])sidebar|current-?date|todays?-?date|top-?bar")
_STORY_TITLE = re.compile(r"(?: \S+){3}|[\u3040-\u9fff]{8}")  # It is longer than a name.
_NO_STORY_URL = re.compile(
    r"^(?:#.|javascript:|mailto:)|/(?:auth?or|tag|categor|topic|people|staff|profile|section)\w*/"
)
_DATE_NAME = re.compile(r"(?:post|entry|article|news|publish(?:ed)?|pub)[-_]{0,2}[dD]ate")
_RIGHT_ALIGNED = re.compile(r"align(?:: ?|-)right|text-right")
_ITEM = tag_set("li article")
_STORY_FRAME = tag_set("article main")
_FOOTER_NAME = re.compile(r"foot(?!ball|note)|copyright|colophon|contentinfo")
_STORY_NAME = re.compile(r"post|entry|article|story|news(?!letter)|detail")
# A site's imprint dates its licence or its founding.
_IMPRINT = re.compile(
    r"all rights reserved|[©ⓒ]\s?\d{4}\s?[-–]|版[权權]所有|ICP|발행인|등록번호|창간|giấy phép"
    r"|свидетельств|регистрац",
    re.IGNORECASE,
)


class Anchors(NamedTuple):
    """Three blocks that locate the article. An aside never contains the first two."""

    headline: int
    middle: int
    end: int


NO_ANCHORS = Anchors(0, 0, 0)


class ShownLine:
    """One block of the page, whether or not it was kept in the body."""

    def __init__(self, blocks: Blocks, block: int, anchors: Anchors = NO_ANCHORS) -> None:
        self._blocks = blocks
        self._document = blocks.document
        self.block = block
        self._anchors = anchors

    @cached_property
    def text(self) -> str:
        """The text, with a tab at each tag. A style sheet may show the pieces apart."""
        return self._text(self._blocks.starts[self.block], self._blocks.stops[self.block])

    @property
    def text_above(self) -> str:
        return ShownLine(self._blocks, self.block - 1).text if self.block else ""

    @property
    def text_below(self) -> str:
        below = self.block + 1
        return ShownLine(self._blocks, below).text if below < len(self._blocks) else ""

    @property
    def size(self) -> float:
        return float(self._blocks.sizes[self.block])

    @property
    def has_digits(self) -> bool:
        return bool(self._blocks.counts[self.block, Kind.DIGIT.value])

    @property
    def is_headline(self) -> bool:
        return self.block == self._anchors.headline

    @property
    def is_link(self) -> bool:
        return bool(
            self._blocks.links[self.block] == 1 and not self._blocks.plain_sizes[self.block]
        )

    @property
    def is_right_aligned(self) -> bool:
        owner = self._document.elements[self._blocks.owners[self.block]]
        style = f"text-align:{owner.get('align')} {owner.get('style')} {owner.get('class')}"
        return bool(_RIGHT_ALIGNED.search(style.lower()))

    @property
    def is_quoted(self) -> bool:
        owner = self._document.elements[self._blocks.owners[self.block]]
        return any(up.tag in ("blockquote", "figure") for up in (owner, *owner.iterancestors()))

    @property
    def own_names(self) -> str:
        """The names of the line's element, and of the innermost one around its first text."""
        holder = self._document.holders[self._blocks.starts[self.block]]
        return f"{self.name(self._blocks.owners[self.block])} {self.name(holder)}"

    @cached_property
    def is_prose(self) -> bool:
        size = self._blocks.plain_sizes[self.block]
        if size >= PARAGRAPH_SIZE or "。" in self.text:
            return True
        return bool(size >= SENTENCE_SIZE and _SENTENCE_END.search(self.text))

    @cached_property
    def is_aside(self) -> bool:
        """Whether the line is about something else: another story, a comment or a picture."""
        document, anchors = self._document, self._blocks.starts[list(self._anchors[:2])].tolist()
        node = self._blocks.owners[self.block]
        # A byline may also have a class such as "caption" or "comments".
        below = self.block - self._anchors.headline
        may_be_byline = 0 < below <= ADJACENT_LINES and self.size < SENTENCE_SIZE
        is_after_story = self.block > self._anchors.end
        is_outside = is_after_story or below < 0
        for _ in range(LEVELS_CHECKED):
            if any(document.opens[node] <= slot < document.closes[node] for slot in anchors):
                break
            tag, name = document.tags[node], self.name(node)
            if tag == IDS["figcaption"] or (not may_be_byline and ASIDE_NAME.search(name)):
                return True
            is_sidebar = tag == IDS["aside"] and not (below < 0 and self._is_note(node))
            if is_outside and (is_sidebar or _FRAME_NAME.search(name)):
                return True
            is_item = _ITEM[tag] or "teaser" in name or (is_after_story and self._is_small(node))
            if is_item and self._links_to_story(node):
                return True
            node = document.parents[node]
        return False

    @property
    def is_in_site_footer(self) -> bool:
        """Whether the line is in the footer of the whole site, and not in that of the story."""
        if self.block <= self._anchors.end:
            return False
        if _IMPRINT.search(self.text):
            return True
        document, story = self._document, self._blocks.starts[self._anchors.middle]
        around = document.around(self._blocks.starts[self.block], self._blocks.starts[self.block])
        if (around & _STORY_FRAME[document.tags]).any():
            return False
        nodes = (around & ~document.around(story, story)).nonzero()[0].tolist()
        names = " ".join(f"{NAMES[document.tags[node]]} {self.name(node)}" for node in nodes)
        return bool(_FOOTER_NAME.search(names)) and not _STORY_NAME.search(names)

    def elements(self) -> Iterator[tuple[int, Element]]:
        """Yield the nodes that start after the previous line's text and before this one's end."""
        stops, node_at = self._blocks.stops, self._document.opens.searchsorted
        first = int(node_at(stops[self.block - 1])) if self.block else 0
        stop = int(node_at(stops[self.block]))
        first = max(first, stop - MOST_VALUES)
        return enumerate(self._document.elements[first:stop], first)

    def name(self, node: int) -> str:
        """Return a node's class, id, itemprop and role."""
        return self._blocks.markup.name(node)

    def text_in(self, node: int) -> str:
        return self._text(self._document.opens[node], self._document.closes[node])

    def _text(self, start: int, stop: int) -> str:
        slots = self._blocks.texts[start : min(stop, start + MOST_VALUES)]
        pieces = [clean_line(piece[:LONGEST_VALUE]) for piece in map(str.strip, slots) if piece]
        return "\t".join(filter(None, pieces))[:LONGEST_VALUE]

    def _is_small(self, node: int) -> bool:
        firsts, stops = self._blocks.of_nodes
        return bool(stops[node] - firsts[node] <= TEASER_LINES)

    def _is_note(self, node: int) -> bool:
        """Return True for an ``aside`` with the article's date or author, and no other stories."""
        in_article = self._document.tags[self._document.parents[node]] == IDS["article"]
        return bool(in_article) and self._is_small(node) and not self._links_to_story(node)

    def _links_to_story(self, node: int) -> bool:
        links = islice(self._document.elements[node].iter("a"), LEVELS_CHECKED)
        stories = (link for link in links if not _NO_STORY_URL.search(link.get("href", "")))
        others = (text for text in map(text_of, stories) if letters(text) != letters(self.text))
        return any(map(_STORY_TITLE.search, others))


class Lines:
    """The groups of lines in which a page may show its metadata."""

    def __init__(self, page: Content, headline: int | None) -> None:
        self._blocks, self._kept = page.blocks, page.kept
        # If the page shows no headline, the first line of the story takes its place.
        self._top = int(self._kept[0]) if headline is None and len(self._kept) else headline

    @cached_property
    def opening(self) -> list[ShownLine]:
        """The lines from the headline down to the story, and just above it, the nearest first."""
        if (top := self._top) is None:
            return []
        below = self._kept[self._kept > top]
        paragraphs = below[self._blocks.plain_sizes[below] >= PARAGRAPH_SIZE]
        # The first paragraph may be a standfirst, with the byline below it.
        story = int(paragraphs[:2][-1]) if len(paragraphs) else self._anchors.end
        blocks = range(top - LINES_ABOVE, min(story, top + LINES_BELOW) + 1)
        return self._lines(
            sorted(blocks, key=lambda block: max(block - top, ABOVE_DISTANCE * (top - block)))
        )

    @cached_property
    def opening_text(self) -> str:
        """The text of the `opening` lines in lower case. It is quicker to search than each line."""
        if not (blocks := [line.block for line in self.opening]):
            return ""
        start, stop = self._blocks.starts[min(blocks)], self._blocks.stops[max(blocks)]
        return "".join(self._blocks.texts[start:stop]).lower()

    @cached_property
    def closing(self) -> list[ShownLine]:
        """The last lines of the story, and those just after it."""
        last = int(self._kept[-1]) if len(self._kept) else -LINES_AFTER - 1
        return self._lines(range(last - LAST_LINES + 1, last + LINES_AFTER + 1))

    @cached_property
    def signature(self) -> list[ShownLine]:
        """The short lines at the story's end that may be its author's name, and no speaker's."""
        lines = self.closing[: LAST_LINES + ADJACENT_LINES]
        prose = (line for line in lines if line.block <= self._kept[-1] and line.is_prose)
        start = max((line.block for line in prose), default=-1)
        short = (line for line in lines if line.block > start and line.size < SENTENCE_SIZE)
        return [line for line in short if not line.is_quoted]

    @cached_property
    def dated(self) -> list[ShownLine]:
        """The lines below the headline that have a ``time`` element, or one named as a date."""
        document, markup = self._blocks.document, self._blocks.markup
        is_date_name = np.array([bool(_DATE_NAME.search(name)) for name in markup.names])
        holders = (document.tags == IDS["time"]) | is_date_name[markup.name_ids]
        blocks = self._blocks.stops.searchsorted(document.opens[holders][:MOST_VALUES], "right")
        return self._lines(block for block in blocks.tolist() if block > (self._top or 0))

    @cached_property
    def outlying(self) -> list[ShownLine]:
        """The short lines with digits, from a little above the headline to after the story."""
        blocks, first = self._blocks, max((self._top or 0) - 2 * LINES_ABOVE, 0)
        may_be_date = (blocks.counts[:, Kind.DIGIT.value] > 0) & (blocks.sizes < PROSE_SIZE)
        found = first + np.flatnonzero(may_be_date[first : self._anchors.end + 2 * LINES_AFTER + 1])
        return self._lines(found[:MOST_VALUES].tolist())

    def _lines(self, blocks: Iterable[int]) -> list[ShownLine]:
        count = len(self._blocks)
        return [
            ShownLine(self._blocks, block, self._anchors) for block in blocks if 0 <= block < count
        ]

    @cached_property
    def _anchors(self) -> Anchors:
        top, kept = self._top or 0, self._kept
        if not len(kept):
            return Anchors(top, top, len(self._blocks))
        return Anchors(top, int(kept[len(kept) // 2]), max(int(kept[-1]), top + ADJACENT_LINES))
