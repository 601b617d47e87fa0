"""What several features of a page have in common, worked out once."""

import re

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    Mask,
    group_sizes,
    numbered,
    range_totals,
    running_total,
    sums_by,
)
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import LONGEST_VALUE
from scrapy_newsbody.refiners.learned.containers import find_containers, inherited
from scrapy_newsbody.stages.clusters.pruning import Clusters, number_paths
from scrapy_newsbody.stages.verdicts import Verdict

# Any number of containers of one shape, such as a thread's comments, weigh as this many.
MOST_RECORDS = 8
_BUCKETS = 2**14
_MEDIA = tags.tag_set("img picture video audio iframe object")
_HOST = re.compile(r"^(?:\w+:)?//[^/?]*")


def _own_path(declared: Declarations) -> str | None:
    """Return the path and query at which the page says that it is, wherever it was fetched."""
    url = next(declared.links("canonical"), None) or next(declared.meta(["og:url"]), None)
    return None if url is None else _HOST.sub("", url[:LONGEST_VALUE], count=1).strip("/")


class Survey:
    """A page that has at least one block. Arrays are by block, unless their names say otherwise."""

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
        """The headline, or what stands in for it."""
        is_prose = (blocks.plain_sizes >= PROSE_SIZE) & ~clusters.clutter.any
        self.opening = int((is_prose & (self.index >= self.anchor)).argmax())
        """The first prose after it. That is mostly of the body, and shows what the rest is like."""
        self.around_anchor = self.holding(self.anchor)

        self.node_classes = self._classes()
        self.node_styles = styles = self.node_classes * len(tags.NAMES) + document.tags
        self.styled = number_paths(blocks, tags.BREAKS_TEXT[document.tags], styles)
        """Clusters whose paths agree in class names as well as tags."""
        self.same_style = numbered(styles[blocks.owners])
        self.container_styles = numbered(styles[containers.nodes])
        self.container_shapes = shapes = self._shapes()
        self.container_records = group_sizes(numbered(shapes * len(shapes) + containers.parents))

        surplus = np.log(np.maximum(self.container_records / MOST_RECORDS, 1))
        self.discounts = np.exp(-self.inherit(surplus))
        prose = blocks.prose_sizes * self.discounts
        self.prose_before = running_total(prose)
        self.container_prose = self.held(prose)

        # From each block's end to the next one's start, and at both ends of the page.
        gap_starts = np.concatenate([[0], blocks.stops])
        gap_stops = np.concatenate([blocks.starts + 1, [len(document.texts)]])
        self.tags_between = gap_stops - gap_starts
        media = document.opens[_MEDIA[document.tags]]
        self.media_between = media.searchsorted(gap_stops) - media.searchsorted(gap_starts)
        opens, closes = document.opens[containers.nodes], document.closes[containers.nodes]
        self.container_media = media.searchsorted(closes) - media.searchsorted(opens)
        self.telling_words, self.recurring_words = self._cohesion()

    def holding(self, block: int) -> Mask:
        """Mark the containers around a block."""
        return (self.containers.starts <= block) & (block < self.containers.stops)

    def held(self, values: Floats | Mask) -> Floats:
        """For each container, the sum of its blocks' values."""
        return range_totals(values, self.containers.starts, self.containers.stops)

    def inherit(self, values: Floats | Mask) -> Floats:
        """For each block, the sum of the values of the containers around it."""
        containers = self.containers
        totals = inherited(values.astype(float), containers.opens, containers.closes)
        return totals[containers.of_blocks]

    def _classes(self) -> Ints:
        """Number the nodes by class, with 0 for none. An id would set each comment apart."""
        markup, numbers = self.blocks.markup, dict[str, int]()
        classes = (name.partition(" #")[0] for name in markup.names)
        class_ids = np.array([numbers.setdefault(name, len(numbers)) for name in classes])
        by_node: Ints = class_ids[markup.name_ids]
        return by_node

    def _shapes(self) -> Ints:
        """Number the containers by their tag and the way to their first text, not by name."""
        document, nodes = self.document, self.containers.nodes
        holders = document.holders[self.blocks.starts[self.containers.starts]]
        levels = document.depths[holders] - document.depths[nodes]
        count = len(tags.NAMES)
        return numbered((levels * count + document.tags[holders]) * count + document.tags[nodes])

    def _cohesion(self) -> tuple[Ints, Floats]:
        """Count each block's telling words, and those that recur elsewhere in the likely body."""
        blocks, clusters = self.blocks, self.clusters
        words = blocks.document.runs.words
        places = words.telling.nonzero()[0]
        owners = blocks.word_ranges[1][:-1].searchsorted(places, "right")
        buckets = (words.hashes[places] % _BUCKETS).astype(np.intp)
        likely = clusters.verdicts == Verdict.KEPT.value
        likely[self.anchor] = True
        sources = likely[owners]
        first, last = np.full((2, _BUCKETS), -1, np.int32)
        last[buckets[sources]] = owners[sources]
        first[buckets[sources][::-1]] = owners[sources][::-1]
        first, last = first[buckets], last[buckets]
        recurs = (first >= 0) & ((first != owners) | (last != owners))
        return np.bincount(owners, minlength=len(blocks)), sums_by(owners, recurs, len(blocks))
