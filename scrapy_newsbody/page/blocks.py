"""The text that survives stage 2, grouped into the lines that a reader sees."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    Mask,
    numbered,
    range_totals,
)
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.markup import Markup
from scrapy_newsbody.page.whitespace import clean_code, clean_line

# A table cell with more text than this is a column of the page's layout, and holds no data.
LARGEST_DATA_CELL = 600


@dataclass(frozen=True)
class Blocks:
    """A page's blocks. A block is the text between two line breaks, or a whole ``pre``.

    Each array has one entry for each block, unless its description says otherwise. `Document`
    explains nodes, slots and runs.
    """

    document: Document
    markup: Markup
    texts: list[str]
    """For each slot, its text. Removed text is left out, and lines of code end in a newline."""
    marked_texts: list[str]
    """The same for formats with markup: "10<sup>6</sup>" has "6" here, and "⁶" in `texts`."""
    runs: Ints
    """The numbers of the document's runs that stage 2 kept, in order."""
    of_run: Ints
    """For each of `runs`, its block."""
    first_runs: Ints
    last_runs: Ints
    starts: Ints
    """The first slot with text."""
    stops: Ints
    """One past the last slot with text."""
    owners: Ints
    """The closest node around the block that breaks lines: a ``p``, ``li`` or ``div``, say."""
    first_holders: Ints
    last_holders: Ints
    """The nodes that the block's first and last text are directly in."""
    code: Mask
    counts: Floats
    """A column for each `Kind` of character."""
    sizes: Floats
    linked_sizes: Floats
    links: Floats
    _cleaned: dict[int, str] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def plain_sizes(self) -> Floats:
        """The size of the text that is not in links."""
        return self.sizes - self.linked_sizes

    @cached_property
    def prose_sizes(self) -> Floats:
        """The plain size, reduced for short lines, since these are as often labels as prose."""
        return self.plain_sizes**2 / (self.plain_sizes + PROSE_SIZE)

    @cached_property
    def containers(self) -> Ints:
        """The closest container around the block: a ``div``, ``ul`` or ``td``, say."""
        return self.document.nearest(tags.CONTAINER[self.document.tags])[self.owners]

    @cached_property
    def tags(self) -> Ints:
        return self.document.tags[self.owners]

    @cached_property
    def is_sentence(self) -> Mask:
        """Whether the block ends in a full stop, a question mark or an exclamation mark."""
        stopped: Mask = self.document.runs.last_kinds[self.last_runs] == Kind.STOP.value
        return stopped

    @cached_property
    def data_tables(self) -> Mask:
        """Mark the ``table`` nodes that hold data: rows of small cells, and no inner table."""
        document = self.document
        if not document.has_tag("table"):
            return document.mask([])
        tables: Mask = document.tags == tags.IDS["table"]
        sizes = self.totals(self.sizes)
        cells = tags.CELL[document.tags] & (sizes > 0)
        rows = (document.tags == tags.IDS["tr"]) & (sizes > 0)
        layout = (tables & (sizes > 0)) | (cells & (sizes > LARGEST_DATA_CELL))
        count = document.count
        tables &= (count(layout) == 1) & (count(cells) > count(rows))
        return tables

    def text(self, block: int) -> str:
        """Return a block's text as a reader sees it."""
        if block not in self._cleaned:
            self._cleaned[block] = self._clean(block)
        return self._cleaned[block]

    def _clean(self, block: int) -> str:
        if not self.code[block]:
            return clean_line("".join(self.texts[self.starts[block] : self.stops[block]]))
        # The first line's indentation may be in a slot that has only white space.
        document, owner = self.document, self.owners[block]
        return clean_code("".join(self.texts[document.opens[owner] : document.closes[owner]]))

    @cached_property
    def of_nodes(self) -> tuple[Ints, Ints]:
        """For each node, the first block that starts in it, and one past the last."""
        return self.document.ranges(self.starts)

    @cached_property
    def word_ranges(self) -> tuple[Ints, Ints]:
        """For each block, its first word among the document's, and one past its last."""
        bounds = self.document.runs.words.bounds
        return bounds[self.first_runs], bounds[self.last_runs + 1]

    @cached_property
    def text_hashes(self) -> Ints:
        """For each block, a number that it shares with the blocks that have the same words."""
        return numbered(range_totals(self.document.runs.words.hashes, *self.word_ranges))

    def totals(self, values: Floats | Mask) -> Floats:
        """For each node, the sum of the *values* of the blocks that start in it."""
        return range_totals(values, *self.of_nodes)

    def inside(self, nodes: Mask) -> Mask:
        """For each block, whether all of it is within one of *nodes*."""
        if not np.count_nonzero(nodes):
            return np.zeros(len(self.starts), bool)
        within = self.document.within(nodes)
        return within[self.first_holders] & within[self.last_holders]

    def inside_name(self, text: str) -> Mask:
        """For each block, whether all of it is within a node that has *text* in its name."""
        names = self.markup.names
        if text not in " ".join(names):
            return np.zeros(len(self.starts), bool)
        return self.inside(np.array([text in name for name in names])[self.markup.name_ids])
