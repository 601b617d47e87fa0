"""A page's tree, cut down to the nodes that group its blocks."""

from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page.arrays import Floats, Ints, changes, ranks
from scrapy_newsbody.page.blocks import Blocks


@dataclass(frozen=True)
class Chains:
    """A chain is a series of nested nodes that hold the same blocks, as in ``<div><div><p>``."""

    nodes: Ints
    """The document's nodes in which blocks start. Each chain is a range of these."""
    starts: Ints
    stops: Ints
    of_blocks: Ints
    """For each block, the innermost chain around its first text."""


@dataclass(frozen=True)
class Containers:
    """The chains that hold several blocks, in document order. The first is the whole page."""

    chains: Ints
    nodes: Ints
    """The outermost node of each."""
    parents: Ints
    starts: Ints
    stops: Ints
    """The range of blocks in each."""
    opens: Ints
    closes: Ints
    """The positions of each one's start tag and end tag, among the tags of all containers."""
    of_blocks: Ints
    """For each block, the innermost container around it."""


def find_containers(blocks: Blocks) -> tuple[Chains, Containers]:
    document = blocks.document
    firsts, stops = blocks.of_nodes
    nodes = (stops > firsts).nonzero()[0]
    is_head = changes(firsts[nodes]) | changes(stops[nodes])
    bounds = np.concatenate([is_head.nonzero()[0], [len(nodes)]])
    heads = nodes[is_head]
    chain_of_node = np.zeros(len(firsts), np.intp)
    chain_of_node[nodes] = ranks(is_head)
    chains = Chains(nodes, bounds[:-1], bounds[1:], chain_of_node[blocks.first_holders])

    is_container = stops[heads] - firsts[heads] > 1
    is_container[0] = True
    numbers = ranks(is_container)
    parents = numbers[chain_of_node[document.parents[heads]]]
    outermost = heads[is_container]
    places = np.concatenate([document.opens[outermost], document.closes[outermost]])
    opens, closes = places.argsort().argsort().reshape(2, -1)
    return chains, Containers(
        chains=is_container.nonzero()[0],
        nodes=outermost,
        parents=parents[is_container],
        starts=firsts[outermost],
        stops=stops[outermost],
        opens=opens,
        closes=closes,
        of_blocks=np.where(is_container, numbers, parents)[chains.of_blocks],
    )


def inherited(values: Floats, opens: Ints, closes: Ints) -> Floats:
    """Give each container the sum of its own *values* and its ancestors'."""
    steps = np.empty((2 * len(values), *values.shape[1:]), values.dtype)
    steps[opens], steps[closes] = values, -values
    return steps.cumsum(axis=0).take(opens, axis=0)
