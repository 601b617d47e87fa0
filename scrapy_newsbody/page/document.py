"""A page's tree as flat arrays, which the stages share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.arrays import Floats, Ints, Mask, range_totals, running_total
from scrapy_newsbody.page.characters import Words
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS, NAMES


@dataclass(frozen=True)
class Runs:
    """A run is a slot that holds more than white space. Each array has an entry for each run."""

    slots: Ints
    counts: Floats
    """A column for each `Kind` of character."""
    sizes: Floats
    """The number of characters other than white space, weighted by script."""
    last_kinds: Ints
    words: Words


@dataclass(frozen=True)
class Document:
    """A page's elements as *nodes*, numbered in document order. Node 0 is above the root elements.

    Every start tag and every end tag is followed by one *slot* of text, often empty. So
    ``texts[opens[n]:closes[n]]`` is all the text in node ``n``, and ``texts[closes[n]]`` its tail.
    """

    roots: list[Element]
    elements: list[Element]
    tags: Ints
    parents: Ints
    opens: Ints
    closes: Ints
    texts: list[str]
    runs: Runs
    skipped: list[int]
    """Nodes that are never content. They count as empty, and their children have no number."""
    is_streamed: bool
    """Whether streamed segments were read at their placeholders, out of the order of the tree."""

    @cached_property
    def nodes(self) -> Ints:
        """The number of each node."""
        return np.arange(len(self.opens))

    @cached_property
    def holders(self) -> Ints:
        """For each slot, the node that its text is directly in."""
        holders = np.empty(len(self.texts), np.intp)
        holders[self.opens] = self.nodes
        holders[self.closes] = self.parents
        return holders

    @cached_property
    def run_holders(self) -> Ints:
        """For each run, the node that its text is directly in."""
        return self.holders[self.runs.slots]

    @cached_property
    def depths(self) -> Ints:
        return 2 * self.nodes - self.opens

    @cached_property
    def ends(self) -> Ints:
        """For each node, one past its last descendant."""
        return (self.closes + self.depths + 1) // 2

    @cached_property
    def run_ranges(self) -> tuple[Ints, Ints]:
        """For each node, its first run, and one past its last."""
        return self.ranges(self.runs.slots)

    @cached_property
    def sizes(self) -> Floats:
        """For each node, the size of all the text in it."""
        return range_totals(self.runs.sizes, *self.run_ranges)

    def ranges(self, slots: Ints) -> tuple[Ints, Ints]:
        """For each node, the range of the ascending *slots* that are within it."""
        before = running_total(np.bincount(slots, minlength=len(self.texts)))
        return before[self.opens], before[self.closes]

    def inherited(self, values: NDArray[Any]) -> Ints:
        """For each slot, the sum of the integer *values* of the nodes around it."""
        values = values.astype(np.intp, copy=False)
        steps = np.empty(len(self.texts), np.intp)
        steps[self.opens] = values
        steps[self.closes] = -values
        return np.add.accumulate(steps)

    def within(self, nodes: Mask) -> Mask:
        """For each node, whether it or one of its ancestors is among *nodes*."""
        if not np.count_nonzero(nodes):
            return np.zeros(len(nodes), bool)
        last_close: Ints = np.maximum.accumulate(self.closes * nodes)
        return last_close > self.opens

    def inside(self, nodes: Mask) -> Mask:
        """For each slot, whether it is within one of *nodes*."""
        return self.within(nodes)[self.holders]

    def runs_inside(self, nodes: Mask) -> Mask:
        """For each run, whether it is within one of *nodes*."""
        return self.within(nodes)[self.run_holders]

    def totals(self, slots: Ints, values: NDArray[Any] | None = None) -> Floats:
        """For each node, the sum of the *values* that stand at *slots* within it."""
        return range_totals(np.bincount(slots, values, len(self.texts)), self.opens, self.closes)

    def count(self, nodes: Mask) -> Ints:
        """For each node, how many of *nodes* are itself or within it."""
        before = running_total(nodes)
        counts: Ints = before[self.ends] - before[:-1]
        return counts

    def nearest(self, nodes: Mask) -> Ints:
        """For each node, the closest of *nodes* among itself and its ancestors, or else node 0."""
        steps: Ints = np.where(nodes, self.nodes, self.parents)
        for _ in range(self._doublings):
            steps = steps[steps]
        return steps

    @cached_property
    def _doublings(self) -> int:
        return int(self.depths.max()).bit_length()

    def around(self, first: int, last: int) -> Mask:
        """Mark the nodes that hold both of two slots."""
        return (self.opens <= first) & (self.closes > last)

    def mask(self, nodes: Ints | list[int]) -> Mask:
        """Turn a list of node numbers into a mask over all nodes."""
        mask = np.zeros(len(self.elements), bool)
        if len(nodes):
            mask[nodes] = True
        return mask

    def tagged(self, name: str) -> list[int]:
        """Return the nodes that have a tag, which must be one of `tags.NAMES`."""
        if not self.has_tag(name):
            return []
        nodes: list[int] = (self.tags == IDS[name]).nonzero()[0].tolist()
        return nodes

    def has_tag(self, name: str) -> bool:
        return bool(self.tag_counts[IDS[name]])

    def count_tags(self, *names: str) -> int:
        """Count the nodes that have one of these tags."""
        return sum(self.tag_counts[IDS[name]] for name in names)

    @cached_property
    def tag_counts(self) -> list[int]:
        """For each tag number, how many nodes have it."""
        counts: list[int] = np.bincount(self.tags, minlength=len(NAMES)).tolist()
        return counts
