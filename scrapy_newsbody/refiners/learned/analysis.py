"""Intermediate results that several features need, computed once for each page."""

import re

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    Mask,
    group_sizes,
    group_total,
    numbered,
    range_totals,
    running_total,
    sums_by,
)
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import LONGEST_VALUE
from scrapy_newsbody.refiners.learned.containers import find_containers, inherited
from scrapy_newsbody.stages.clusters.pruning import Clusters, number_paths
from scrapy_newsbody.stages.verdicts import Verdict

# Any number of containers of one shape, such as a thread's comments, weigh as this many.
MOST_RECORDS = 8
PASSAGE_SIZE = 250  # A standfirst or a byline seldom has this much text.
_BUCKETS = 2**14
_MEDIA = tags.tag_set("img picture video audio iframe object")
_HOST = re.compile(r"^(?:\w+:)?//[^/?]*")


def _own_path(declared: Declarations) -> str | None:
    """Return the path and query of the page's canonical URL, if it declares one."""
    url = declared.canonical or next(declared.meta(["og:url"]), None)
    return None if url is None else _HOST.sub("", url[:LONGEST_VALUE], count=1).strip("/")


class Analysis:
    """A page with at least one block. Arrays are by block, unless named for nodes or containers."""

    def __init__(self, clusters: Clusters) -> None:
        self.clusters, self.headline = clusters, clusters.headline
        self.blocks = blocks = clusters.blocks
        self.document = document = blocks.document
        self.chains, containers = find_containers(blocks)
        self.containers = containers
        self.claims = self.headline.declared.claims
        self.own_path = _own_path(self.headline.declared)
        self.index = np.arange(len(blocks))

        block = self.headline.block
        self.anchor = int(clusters.winners.argmax()) if block is None else block
        """The headline's block. Without a headline, it is the winning cluster's first block."""
        is_prose = (blocks.plain_sizes >= PROSE_SIZE) & ~clusters.clutter.any
        self.opening = int((is_prose & (self.index >= self.anchor)).argmax())
        """The first prose from the anchor on. It may be a long headline, or a standfirst."""
        self.around_anchor = self.holding(self.anchor)

        self.node_classes = self._classes()
        self.node_styles = styles = self.node_classes * len(tags.NAMES) + document.tags
        self.styled = number_paths(blocks, tags.BREAKS_TEXT[document.tags], styles)
        """Clusters whose paths agree in class names as well as tags."""
        self.styled_counts = group_sizes(self.styled)
        self.same_style = numbered(styles[blocks.owners])
        self.container_shapes = shapes = self._shapes()
        self.container_records = group_sizes(numbered(shapes * len(shapes) + containers.parents))

        surplus = np.log(np.maximum(self.container_records / MOST_RECORDS, 1))
        self.discounts = np.exp(-self.inherit(surplus))
        """The factor by which a block's weight is reduced, under `MOST_RECORDS`."""
        prose = blocks.prose_sizes * self.discounts
        self.prose_before = running_total(prose)
        self.container_prose = self.held(prose)

        # The gaps between neighbouring blocks, and those at both ends of the page.
        gap_starts = np.concatenate([[0], blocks.stops])
        gap_stops = np.concatenate([blocks.starts + 1, [len(document.texts)]])
        self.tags_between = gap_stops - gap_starts
        self._media_slots = media = document.opens[_MEDIA[document.tags]]
        media_before = media.searchsorted(gap_starts)
        self.media_between = media.searchsorted(gap_stops) - media_before
        self.is_pictured = media_before[1:] > media_before[:-1]
        """Whether a picture or a player stands right before the block, or within it."""

        self.lead = self._find_lead(
            is_prose & (self.index >= self.anchor + len(self.headline.lines))
        )
        """The block that is most likely the body's first paragraph."""

        words = document.runs.words
        places = words.topical.nonzero()[0]
        # A word between two blocks, as in a menu, counts for the later one.
        bounds = np.concatenate([[0], places.searchsorted(blocks.word_ranges[1])])
        bounds[-1] = len(places)
        self.topic_words = bounds[1:] - bounds[:-1]
        self._word_blocks = self.index.repeat(self.topic_words)
        self._word_buckets = (words.hashes[places] & (_BUCKETS - 1)).astype(np.intp)
        self.recurring_words = self._count_recurring_words()
        self.title_words = self._count_title_words()

    def media_in(self, nodes: Ints) -> Ints:
        """Count the pictures and players in each of *nodes*."""
        media, document = self._media_slots, self.document
        return media.searchsorted(document.closes[nodes]) - media.searchsorted(
            document.opens[nodes]
        )

    def holding(self, block: int) -> Mask:
        """Mark the containers around a block."""
        return (self.containers.starts <= block) & (block < self.containers.stops)

    def held(self, values: Floats | Ints | Mask) -> Floats:
        """For each container, the sum of its blocks' values."""
        return range_totals(values, self.containers.starts, self.containers.stops)

    def share_held(self, values: Floats) -> Floats:
        """For each container, its share of the sum of the blocks' values."""
        held = self.held(values)
        share: Floats = held / (held[0] + 1)
        return share

    def inherit(self, values: Floats | Mask) -> Floats:
        """For each block, the sum of the values of the containers around it."""
        containers = self.containers
        totals = inherited(values.astype(float), containers.opens, containers.closes)
        return totals[containers.of_blocks]

    def share_in_style(self, marked: Mask) -> Floats:
        """For each block, the share of the blocks in its `styled` cluster that are *marked*."""
        share: Floats = group_total(self.styled, marked) / self.styled_counts
        return share

    def _find_lead(self, is_prose: Mask) -> int:
        """Find the first of the prose blocks that is not a standfirst, byline or caption.

        Such a line is the only one in its style, or it follows a picture. If no style has much
        text, the story is short, and a ``p`` element is the best guess.
        """
        blocks = self.blocks
        has_sentence = is_prose & (blocks.counts[:, Kind.STOP.value] > 0)
        has_sentence &= ~tags.HEADING[blocks.tags]
        running = has_sentence & ~self.is_pictured
        in_style = group_total(self.styled, blocks.plain_sizes * running)
        is_paragraph = blocks.tags == tags.IDS["p"]
        rank = is_prose + has_sentence * np.where(in_style >= PASSAGE_SIZE, 3, 1 + is_paragraph)
        return int(rank.argmax())

    def _classes(self) -> Ints:
        """Number the nodes by class, with 0 for none. Ids are ignored, since each is unique."""
        markup, numbers = self.blocks.markup, dict[str, int]()
        classes = [name.partition(" #")[0] for name in markup.names]
        class_ids = np.array([numbers.setdefault(name, len(numbers)) for name in classes])
        by_node: Ints = class_ids[markup.name_ids]
        return by_node

    def _shapes(self) -> Ints:
        """Number the containers by their tag, and the depth and tag of their first text."""
        document, nodes = self.document, self.containers.nodes
        holders = self.blocks.first_holders[self.containers.starts]
        levels = document.depths[holders] - document.depths[nodes]
        count = len(tags.NAMES)
        return numbered((levels * count + document.tags[holders]) * count + document.tags[nodes])

    def _count_recurring_words(self) -> Floats:
        """Count each block's topic words that another block of the likely body has too."""
        owners, buckets = self._word_blocks, self._word_buckets
        likely = self.clusters.verdicts == Verdict.KEPT.value
        likely[self.anchor] = True
        sources = likely[owners]
        source_buckets, source_owners = buckets[sources], owners[sources]
        first, last = np.full((2, _BUCKETS), -1, np.int32)
        last[source_buckets] = source_owners
        first[source_buckets[::-1]] = source_owners[::-1]
        first, last = first[buckets], last[buckets]
        recurs = (first >= 0) & ((first != owners) | (last != owners))
        return sums_by(owners, recurs, len(self.blocks))

    def _count_title_words(self) -> Floats:
        """Count each block's topic words that the headline, a title or the description has."""
        owners, buckets = self._word_blocks, self._word_buckets
        is_title_word = np.zeros(_BUCKETS, bool)
        is_title_word[self.headline.declared_words.hashes % _BUCKETS] = True
        if self.headline.block is not None:
            is_title_word[buckets[owners == self.headline.block]] = True
        return sums_by(owners, is_title_word[buckets], len(self.blocks))
