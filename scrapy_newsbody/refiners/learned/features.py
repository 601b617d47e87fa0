"""Describe a page as the arrays that the network reads. Crawls and training both use this."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.arrays import Floats, Ints, changes, running_total
from scrapy_newsbody.refiners.learned.analysis import Analysis
from scrapy_newsbody.refiners.learned.measures import CURRENT, FeatureSet
from scrapy_newsbody.stages.clusters.pruning import Clusters

MOST_WORDS = 24  # The first words of a block are enough to recognise a disclaimer or a label.
LAST_WORDS = 8  # A caption often ends in a credit, and a sign-off in an address.
WINDOW = 4
LINK_WEIGHT = 0.2
SIZE_UNIT = 500


@dataclass(frozen=True)
class Features:
    """The network's input. It is one page, or several that `join_pages` has laid end to end."""

    page: Floats
    """A row of `measures.PAGE` for each page."""

    blocks: Floats
    """A row of `measures.BLOCK` for each block."""
    weights: Floats
    """The amount of text in each block, with less weight for links and long runs of records."""
    tags: Ints
    block_chains: Ints
    lineage: Ints
    """For each block, its container and that one's parent."""
    neighbours: Ints
    """The blocks before and after each."""
    groups: Ints
    """Each block's number in each of several clusterings."""
    span_starts: Ints
    span_stops: Ints
    """For each block, the ranges of blocks of `_spans`."""
    words: NDArray[Any]
    word_starts: Ints
    word_stops: Ints
    """For each block, its range of `words`."""
    last_words: NDArray[Any]
    """For each block, a row of its last words. A shorter block repeats its first word."""

    containers: Floats
    """A row of `measures.CONTAINER` for each container."""
    container_chains: Ints
    roots: Ints
    """For each container, the one that is the whole page."""
    parents: Ints
    container_starts: Ints
    container_stops: Ints
    """For each container, two ranges of blocks: its own, and those from the headline to it."""
    opens: Ints
    closes: Ints

    chain_starts: Ints
    chain_stops: Ints
    """For each chain, its range in `node_tags` and `name_ids`."""
    node_tags: Ints
    name_ids: Ints
    name_words: NDArray[Any]
    name_starts: Ints
    name_stops: Ints
    """For each distinct name, its range of `name_words`."""

    @property
    def styles(self) -> Ints:
        """Each block's number in the clustering by tags and class names."""
        return self.groups[:, 2]

    @cached_property
    def block_ranges(self) -> list[slice]:
        """For each page, its rows of `blocks`."""
        return _ranges(self.span_starts[:, 0])

    @cached_property
    def container_ranges(self) -> list[slice]:
        """For each page, its rows of `containers`."""
        return _ranges(self.roots)


def _ranges(pages: Ints) -> list[slice]:
    bounds = [*changes(pages).nonzero()[0].tolist(), len(pages)]
    return [slice(start, stop) for start, stop in pairwise(bounds)]


# What each field of indexes points into: a field, and how many places each row of that has.
_POINTS_INTO = {
    **dict.fromkeys(("neighbours", "span_starts", "span_stops"), ("blocks", 1)),
    **dict.fromkeys(("container_starts", "container_stops"), ("blocks", 1)),
    **dict.fromkeys(("lineage", "roots", "parents"), ("containers", 1)),
    **dict.fromkeys(("opens", "closes"), ("containers", 2)),
    **dict.fromkeys(("block_chains", "container_chains"), ("chain_starts", 1)),
    **dict.fromkeys(("chain_starts", "chain_stops"), ("node_tags", 1)),
    **dict.fromkeys(("word_starts", "word_stops"), ("words", 1)),
    **dict.fromkeys(("name_starts", "name_stops"), ("name_words", 1)),
    "name_ids": ("name_starts", 1),
    "groups": ("blocks", 4),
}


def join_pages(pages: Sequence[Features]) -> Features:
    """Lay pages end to end, so that the network reads them all in one pass."""
    if len(pages) == 1:
        return pages[0]
    parts = {
        field.name: [getattr(page, field.name) for page in pages] for field in fields(Features)
    }
    lengths = {name: list(map(len, arrays)) for name, arrays in parts.items()}
    joined = {name: np.concatenate(arrays) for name, arrays in parts.items()}
    for name, (target, places) in _POINTS_INTO.items():
        offsets = places * np.array([0, *accumulate(lengths[target][:-1])])
        joined[name] = (joined[name].T + offsets.repeat(lengths[name])).T
    return Features(**joined)


def describe(batch: Sequence[Clusters], wanted: FeatureSet = CURRENT) -> list[Features]:
    """Describe pages that have at least one block each."""
    pages = list(map(Analysis, batch))
    tables = (
        wanted.page.tables(pages, [1] * len(pages)),
        wanted.blocks.tables(pages, [len(page.blocks) for page in pages]),
        wanted.containers.tables(pages, [len(page.containers.nodes) for page in pages]),
    )
    return list(map(_features, pages, *tables))


def _features(
    page: Analysis, of_page: Floats, of_blocks: Floats, of_containers: Floats
) -> Features:
    clusters, blocks, chains, containers = page.clusters, page.blocks, page.chains, page.containers
    count, index, markup = len(blocks), page.index, blocks.markup
    lineage = np.array([containers.of_blocks, containers.parents[containers.of_blocks]])
    groups = np.array([clusters.strict, clusters.merged, page.styled, page.same_style])
    groups += count * np.arange(len(groups))[:, None]  # No two clusterings may share a number.
    spans = np.array(list(_spans(page, lineage).values()))
    words, word_bounds = _first_words(page)
    sizes = blocks.plain_sizes + LINK_WEIGHT * blocks.sizes
    return Features(
        page=of_page,
        blocks=of_blocks,
        weights=(sizes * page.discounts / SIZE_UNIT).astype(np.float32)[:, None],
        tags=blocks.tags,
        block_chains=chains.of_blocks,
        lineage=lineage.T,
        neighbours=np.array([np.maximum(index - 1, 0), np.minimum(index + 1, count - 1)]).T,
        groups=groups.T,
        span_starts=spans[:, 0].T,
        span_stops=spans[:, 1].T,
        words=words,
        word_starts=word_bounds[:-1],
        word_stops=word_bounds[1:],
        last_words=_last_words(page),
        containers=of_containers,
        container_chains=containers.chains,
        roots=np.zeros(len(containers.nodes), np.intp),
        parents=containers.parents,
        container_starts=np.array(
            [containers.starts, np.minimum(containers.starts, page.anchor)]
        ).T,
        container_stops=np.array([containers.stops, containers.starts]).T,
        opens=containers.opens,
        closes=containers.closes,
        chain_starts=chains.starts,
        chain_stops=chains.stops,
        node_tags=page.document.tags[chains.nodes],
        name_ids=markup.name_ids[chains.nodes],
        name_words=markup.name_words.hashes,
        name_starts=markup.name_words.bounds[:-1],
        name_stops=markup.name_words.bounds[1:],
    )


def _spans(page: Analysis, lineage: Ints) -> dict[str, tuple[Ints, Ints]]:
    """Return, for each block, the ranges of other blocks that the network compares it with."""
    index, following = page.index, page.index + 1
    zeros = np.zeros(len(index), np.intp)
    ends = zeros + len(index)
    starts, stops = page.containers.starts[lineage], page.containers.stops[lineage]
    return {
        "page": (zeros, ends),
        "to_headline": (np.minimum(following, page.anchor), np.maximum(index, page.anchor)),
        "before": (zeros, index),
        "just_before": (np.maximum(index - WINDOW, 0), index),
        "just_after": (following, np.minimum(following + WINDOW, ends)),
        "container": (starts[0], stops[0]),
        "parent": (starts[1], stops[1]),
    }


def _first_words(page: Analysis) -> tuple[NDArray[np.uint32], Ints]:
    starts, stops = page.blocks.word_ranges
    lengths = np.minimum(stops - starts, MOST_WORDS)
    bounds = running_total(lengths)
    places = np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)
    return page.document.runs.words.hashes[places], bounds


def _last_words(page: Analysis) -> NDArray[np.uint32]:
    starts, stops = page.blocks.word_ranges
    places = np.maximum(stops[:, None] + np.arange(-LAST_WORDS, 0), starts[:, None])
    hashes: NDArray[np.uint32] = page.document.runs.words.hashes[places]
    return hashes
