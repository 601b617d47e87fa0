"""The short lines around the headline and at the article's end, where bylines and dates stand."""

from functools import cached_property

from scrapy_newsbody.extraction.arrays import Ints
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.extraction.source import Element
from scrapy_newsbody.extraction.whitespace import clean_line
from scrapy_newsbody.metadata.values import LONGEST_VALUE, MOST_VALUES

PROSE_SIZE = 160
"""A kept block with this much text outside links is a paragraph of the story."""
LINES_BELOW = 25
LINES_ABOVE = 5
LINES_AT_END = 6


class Lines:
    def __init__(self, extraction: Extraction, headline: int | None) -> None:
        self.blocks = extraction.page.blocks
        self._kept = extraction.page.kept
        self._headline = headline
        self._texts: dict[int, str] = {}

    @cached_property
    def opening(self) -> list[int]:
        """The blocks from the headline down to the story, and then those just above it."""
        if self._headline is None:
            if not len(self._kept):
                return []
            first = int(self._kept[0])
            return [
                first,
                *range(first - 1, max(first - LINES_ABOVE, 0) - 1, -1),
                *self._kept[1:3].tolist(),
            ]
        top = self._headline
        prose = self._prose[self._prose > top]
        # The first paragraph may be a standfirst, with the byline below it.
        story = int(prose[:2][-1]) if len(prose) else len(self.blocks) - 1
        below = range(top + 1, min(story, top + LINES_BELOW) + 1)
        above = range(top - 1, max(top - LINES_ABOVE, 0) - 1, -1)
        return sorted([*below, *above], key=lambda block: max(block - top, 3 * (top - block)))

    @cached_property
    def closing(self) -> list[int]:
        """The last blocks of the story, and those just after it."""
        if not len(self._kept):
            return []
        last = int(self._kept[-1])
        blocks = range(max(last - 2, 0), min(last + LINES_AT_END + 1, len(self.blocks)))
        return [block for block in blocks if block not in self.opening and block != self._headline]

    def text(self, block: int) -> str:
        """Return a block's text, with a tab where a tag parts it: pages style such pieces apart."""
        if block not in self._texts:
            blocks = self.blocks
            slots = blocks.texts[blocks.starts[block] : blocks.stops[block]]
            is_short = blocks.sizes[block] <= LONGEST_VALUE
            self._texts[block] = "\t".join(filter(None, map(clean_line, slots))) if is_short else ""
        return self._texts[block]

    def is_prose(self, block: int) -> bool:
        return bool(self.blocks.plain_sizes[block] >= PROSE_SIZE)

    def nodes(self, block: int) -> range:
        """Return the nodes that start after the previous block's text, up to this one's end."""
        start = self.blocks.stops[block - 1] if block else 0
        first, stop = self.blocks.document.opens.searchsorted([start, self.blocks.stops[block]])
        return range(max(first, stop - MOST_VALUES), stop)

    def element(self, node: int) -> Element:
        return self.blocks.document.elements[node]

    def name(self, node: int) -> str:
        """Return a node's class, id, itemprop and role."""
        markup = self.blocks.markup
        return markup.names[markup.named[node]][:LONGEST_VALUE].lower()

    def node_text(self, node: int) -> str:
        document = self.blocks.document
        start, stop = document.opens[node], document.closes[node]
        slots = self.blocks.texts[start : min(stop, start + MOST_VALUES)]
        if sum(map(len, map(str.strip, slots))) > LONGEST_VALUE:
            return ""
        return "\t".join(filter(None, map(clean_line, slots)))

    @cached_property
    def _prose(self) -> Ints:
        return self._kept[self.blocks.plain_sizes[self._kept] >= PROSE_SIZE]
