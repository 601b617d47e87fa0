"""What the learned refiner knows of a page. Crawls and training both use this code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.extraction.clusters.pruning import LABEL_SIZE, Clusters, number_paths
from scrapy_newsbody.extraction.refiners.learned.measures import (
    OPENING_SIZE,
    measure_blocks,
    measure_nodes,
    measure_page,
)
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    numbered,
)

ANCESTORS = 3
WINDOWS = (1, 4)


@dataclass(frozen=True)
class Features:
    """A page's blocks, and the nodes in which blocks start, numbered afresh."""

    blocks: Floats
    """A row of measures for each block."""
    page: Floats
    """One row of measures for the whole page."""
    shares: Floats
    """Each block's share of the page's text."""
    neighbours: Ints
    """The blocks before and after each."""
    groups: Ints
    """Each block's number in each of several clusterings."""
    span_starts: Ints
    span_stops: Ints
    """For each block, ranges of blocks: the page, the way to the headline, and its surroundings."""
    lineage: Ints
    """For each block, the node of its first text, its owner, and its first shared ancestor."""
    words: NDArray[Any]
    word_starts: Ints
    word_stops: Ints

    nodes: Floats
    """A row of measures for each node."""
    tags: Ints
    roots: Ints
    """For each node, the node that holds the page."""
    node_starts: Ints
    node_stops: Ints
    """For each node, the range of its blocks."""
    opens: Ints
    closes: Ints
    """For each node, the places of its start and end tags among those of all nodes."""
    named: Ints
    name_words: NDArray[Any]
    name_starts: Ints
    name_stops: Ints


def describe(clusters: Clusters) -> Features:
    """Describe a page that has at least one block."""
    blocks, headline = clusters.blocks, clusters.headline
    document, markup = blocks.document, blocks.markup
    firsts, stops = blocks.of_nodes
    used = stops > firsts
    nodes, numbers = used.nonzero()[0], used.cumsum() - 1
    firsts, stops, parents = firsts[nodes], stops[nodes], numbers[document.parents[nodes]]
    is_tag = np.empty(len(document.texts), bool)
    is_tag[document.opens] = is_tag[document.closes] = used
    places = is_tag.cumsum() - 1

    # Wrappers around a single child say nothing of what belongs together, so climb past them.
    counts = stops - firsts
    forks = np.where(counts[parents] > counts, np.arange(len(nodes)), parents)
    forks = parents[document.climb(forks)]
    owners = numbers[blocks.owners]
    ancestors = [np.where(counts[owners] > 1, owners, forks[owners])]
    while len(ancestors) < ANCESTORS:
        ancestors.append(forks[ancestors[-1]])

    styles = markup.named * len(tags.NAMES) + document.tags
    styled = number_paths(blocks, tags.BREAKS_TEXT[document.tags], styles)
    groups = np.array([clusters.strict, clusters.merged, styled, numbered(styles[blocks.owners])])
    plain = blocks.plain_sizes
    prose = plain * plain / (plain + 2 * LABEL_SIZE)
    start = headline.block if headline.block is not None else int(clusters.winners.argmax())

    index, count = np.arange(len(blocks)), len(blocks)
    # The first prose after the headline is mostly of the body, and shows what the rest is like.
    opening = int(((index >= start) & (plain >= OPENING_SIZE) & ~clusters.clutter).argmax())
    spans = [(0 * index, 0 * index + count)]
    spans += [(np.minimum(index + 1, start), np.maximum(index, start)), (0 * index, index)]
    spans += [(index - width, index) for width in WINDOWS]
    spans += [(index + 1, index + 1 + width) for width in WINDOWS]
    spans += [(firsts[ancestor], stops[ancestor]) for ancestor in ancestors]
    bounds = np.minimum(np.maximum(spans, 0), count)
    name_bounds = markup.name_words.bounds
    return Features(
        blocks=measure_blocks(clusters, start, opening, prose, groups),
        page=measure_page(clusters, prose),
        shares=((plain + 0.2 * blocks.sizes) / (plain + 0.2 * blocks.sizes).sum()).astype("f4"),
        neighbours=np.array([np.maximum(index - 1, 0), np.minimum(index + 1, count - 1)]).T,
        groups=(groups + count * np.arange(len(groups))[:, None]).T,
        span_starts=bounds[:, 0].T,
        span_stops=bounds[:, 1].T,
        lineage=np.array([numbers[document.holders[blocks.starts]], owners, ancestors[0]]).T,
        words=document.runs.words.hashes,
        word_starts=blocks.word_ranges[0],
        word_stops=blocks.word_ranges[1],
        nodes=measure_nodes(clusters, start, opening, prose, nodes, parents, styles[nodes]),
        tags=document.tags[nodes],
        roots=0 * nodes,
        node_starts=firsts,
        node_stops=stops,
        opens=places[document.opens[nodes]],
        closes=places[document.closes[nodes]],
        named=markup.named[nodes],
        name_words=markup.name_words.hashes,
        name_starts=name_bounds[:-1],
        name_stops=name_bounds[1:],
    )
