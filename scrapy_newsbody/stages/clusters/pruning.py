"""Cluster the blocks by their path of tags, and keep the node that holds the largest cluster."""

from dataclasses import dataclass
from hashlib import md5

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Ints, Mask, changes, numbered, ranks
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.source import MAX_DEPTH
from scrapy_newsbody.stages.clusters.clutter import Clutter, find_clutter
from scrapy_newsbody.stages.clusters.headline import Headline
from scrapy_newsbody.stages.clusters.stories import find_next_stories
from scrapy_newsbody.stages.verdicts import Verdict

# Two clusters merge if their paths are equal in these tags, whatever other tags they have.
_STRUCTURAL = tags.tag_set("html body div section article main aside header footer form table td")
CLUTTER_WEIGHT = 0.1
ENTRY_WEIGHT = 0.001  # Thousands of short table cells or list items must not outweigh prose.
# The content node is the deepest node that has this share of the winning cluster.
CONTENT_SHARE = 0.75
# A block weighs half when this many containers lie between it and the headline.
NEAR_CONTAINERS = 12
LEAST_NEARNESS = 0.08
BEFORE_HEADLINE = 0.5


@dataclass(frozen=True)
class Cluster:
    """A merged cluster, as shown to users."""

    name: str
    """The MD5 of `path`."""
    path: str
    """The structure path of its largest member."""
    size: int
    members: Ints


@dataclass(frozen=True)
class Clusters:
    """What the four stages found on a page. The refiners start from this."""

    blocks: Blocks
    headline: Headline
    strict: Ints
    """For each block, the number that it shares with the blocks of the same path."""
    merged: Ints
    """For each block, the number that it shares with the blocks of similar paths."""
    weights: Floats
    """For each block, what it adds to its cluster's weight. The heaviest cluster wins."""
    marked: Mask
    """The blocks that stage 3 marked."""
    clutter: Clutter
    winners: Mask
    """The blocks of the winning cluster."""
    verdicts: Ints
    """For each block, the verdict of stages 3 and 4."""

    def ranked(self, limit: int) -> list[Cluster]:
        """Return the clusters with the most content, largest first."""
        totals = np.bincount(self.merged, self.weights)
        numbers = (-totals).argsort(kind="stable")[:limit].tolist()
        return [self._describe(number) for number in numbers if totals[number]]

    def _describe(self, number: int) -> Cluster:
        members = ((self.merged == number) & (self.weights > 0)).nonzero()[0]
        sizes = self.blocks.plain_sizes[members]
        owner = self.blocks.document.elements[self.blocks.owners[members[sizes.argmax()]]]
        path = "/".join(str(element.tag) for element in reversed([owner, *owner.iterancestors()]))
        name = md5(path.encode(), usedforsecurity=False).hexdigest()
        return Cluster(name, path, round(sizes.sum()), members)


def prune_by_clusters(blocks: Blocks, headline: Headline, marked: Mask) -> Clusters:
    document = blocks.document
    strict = number_paths(blocks, tags.BREAKS_TEXT[document.tags], document.tags)
    merged = number_paths(blocks, _STRUCTURAL[document.tags], document.tags)
    clutter = find_clutter(blocks, headline)
    later = find_next_stories(blocks, headline, strict)

    sizes = _content_sizes(blocks, clutter) * ~(marked | later)
    weights = sizes if headline.block is None else sizes * _nearness(blocks, headline.block)
    winners = merged == np.bincount(merged, weights, minlength=1).argmax()
    node = _content_node(blocks, sizes * winners)

    verdicts = np.zeros(len(blocks), np.intp)
    verdicts[clutter.any & ~winners] = Verdict.CLUTTER.value
    verdicts[~blocks.inside(document.mask([node]))] = Verdict.OUTSIDE.value
    verdicts[marked] = Verdict.LINKS.value
    verdicts[later] = Verdict.NEXT_STORY.value
    verdicts[headline.lines] = Verdict.HEADLINE.value
    return Clusters(blocks, headline, strict, merged, weights, marked, clutter, winners, verdicts)


def _content_sizes(blocks: Blocks, clutter: Clutter) -> Floats:
    sizes = blocks.prose_sizes * np.where(clutter.any, CLUTTER_WEIGHT, 1)
    is_entry = blocks.inside(blocks.data_tables | tags.LIST[blocks.document.tags])
    sizes[is_entry & (blocks.plain_sizes < PROSE_SIZE)] *= ENTRY_WEIGHT
    return sizes


def _content_node(blocks: Blocks, winning_sizes: Floats) -> int:
    document, held = blocks.document, blocks.totals(winning_sizes)
    node = int((held >= CONTENT_SHARE * held[0]).nonzero()[0][-1]) if held[0] else 0
    return node if tags.CONTAINER[document.tags[node]] else int(document.parents[node])


def _nearness(blocks: Blocks, headline: int) -> Floats:
    """Weigh the blocks by their distance from the headline. Comments and teasers come later."""
    steps = ranks(changes(blocks.containers))
    nearness: Floats = NEAR_CONTAINERS**2 / (NEAR_CONTAINERS**2 + (steps - steps[headline]) ** 2)
    nearness = np.maximum(nearness, LEAST_NEARNESS)
    nearness[:headline] *= BEFORE_HEADLINE
    nearness[headline] = 0
    return nearness


def number_paths(blocks: Blocks, steps: Mask, labels: Ints) -> Ints:
    """Give the same number to blocks that have the same path from the root.

    A path consists of the *labels*, such as tag numbers, of the ancestors that *steps* marks.
    """
    document = blocks.document
    levels = document.inherited(steps)[document.opens]
    hashes = (labels * MAX_DEPTH + levels) * 0x2545F4914F6CDD1D  # This may overflow.
    hashes ^= hashes >> 29
    return numbered(document.inherited(hashes * steps)[blocks.starts])
