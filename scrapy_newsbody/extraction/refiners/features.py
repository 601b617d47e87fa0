"""What the learned refiner knows of a page. Crawls and training both use this code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.arrays import (
    Floats,
    Ints,
    group_sizes,
    group_total,
    numbered,
    range_totals,
    running_total,
    sums_by,
)
from scrapy_newsbody.extraction.blocks import Blocks
from scrapy_newsbody.extraction.characters import Kind
from scrapy_newsbody.extraction.clusters import LABEL_SIZE, Clusters, number_paths

ANCESTORS = 3
WINDOWS = (1, 4)
OPENING_SIZE = 60
STYLED = 2  # of the groups: blocks whose paths agree in class names as well as tags
LARGEST_AMOUNT = 2_000  # so that a huge page looks like the largest ones seen in training
_BUCKETS = 2**14
_MEDIA = tags.tag_set("img picture video audio iframe object")
_CONTROLS = tags.tag_set("button input select textarea svg")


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
        blocks=_measure_blocks(clusters, start, opening, prose, groups),
        page=_measure_page(clusters, prose),
        shares=((plain + 0.2 * blocks.sizes) / (plain + 0.2 * blocks.sizes).sum()).astype("f4"),
        neighbours=np.array([np.maximum(index - 1, 0), np.minimum(index + 1, count - 1)]).T,
        groups=(groups + count * np.arange(len(groups))[:, None]).T,
        span_starts=bounds[:, 0].T,
        span_stops=bounds[:, 1].T,
        lineage=np.array([numbers[document.holders[blocks.starts]], owners, ancestors[0]]).T,
        words=document.runs.words.hashes,
        word_starts=blocks.word_ranges[0],
        word_stops=blocks.word_ranges[1],
        nodes=_measure_nodes(clusters, start, opening, prose, nodes, parents, styles[nodes]),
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


def _measure_page(clusters: Clusters, prose: Floats) -> Floats:
    blocks = clusters.blocks
    anchors = np.count_nonzero(blocks.document.tags == tags.IDS["a"])
    media = np.count_nonzero(_MEDIA[blocks.document.tags])
    amounts = [len(blocks), anchors, media, prose.sum(), prose @ clusters.winners, prose.max()]
    return np.array(
        [[*np.log1p(np.array(amounts)) / 3, *clusters.headline.declared.claims]], np.float32
    )


def _measure_blocks(
    clusters: Clusters, start: int, opening: int, prose: Floats, groups: Ints
) -> Floats:
    blocks, headline = clusters.blocks, clusters.headline
    document, runs = blocks.document, blocks.document.runs
    index, total = np.arange(len(blocks)), prose.sum() + 1
    prose_before = running_total(prose)[:-1]
    last_kinds = runs.last_kinds[blocks.last_runs]
    apart = document.inherited(~document.around(blocks.starts[start], blocks.starts[start]))
    between = _between(blocks)
    telling, on_topic = _cohesion(clusters, start)
    amounts = [
        blocks.sizes,
        blocks.plain_sizes,
        blocks.links,
        blocks.stops - blocks.starts,
        blocks.counts[:, Kind.STOP],
        blocks.counts[:, Kind.COMMA],
        group_sizes(blocks.likenesses),
        abs(index - start),
        abs(prose_before - prose_before[start]),
        apart[blocks.starts],
        ((groups[STYLED] == groups[STYLED, start]) & (index > start)).cumsum(),  # further headlines
        ((blocks.tags == tags.IDS["h1"]) & (index > start)).cumsum(),
        on_topic,
        *between[:, :-1],
        *between[:, 1:],
        *(group_sizes(group) for group in groups),
    ]
    ratios = [
        blocks.linked_sizes / blocks.sizes,
        blocks.markup.linked[blocks.starts],
        blocks.markup.linked[blocks.stops - 1],
        runs.sizes[blocks.first_runs] / blocks.sizes,
        blocks.is_sentence,
        last_kinds == Kind.SYMBOL.value,
        last_kinds == Kind.DIGIT.value,
        *(blocks.counts[:, _TELLING_KINDS].T / blocks.sizes),
        on_topic / (telling + 2),
        clusters.marked,
        clusters.clutter,
        clusters.winners,
        clusters.verdicts == 0,
        index == headline.block,
        index > start,
        index >= opening,
        *(groups[1:3] == groups[1:3, opening, None]),
        headline.like_title,
        headline.in_description,
        prose / total,
        prose_before / total,
        *(group_total(group, prose) / total for group in groups),
    ]
    page = [
        np.log(total) / 3,
        headline.block is not None,
        headline.like_title[start],
    ]
    return _table(amounts, ratios, page)


_TELLING_KINDS = np.array([Kind.SYMBOL, Kind.CAPITAL, Kind.DIGIT, Kind.HAN])


def _cohesion(clusters: Clusters, start: int) -> tuple[Ints, Floats]:
    """Count each block's telling words, and those that recur elsewhere in the likely article."""
    blocks = clusters.blocks
    words = blocks.document.runs.words
    places = words.telling.nonzero()[0]
    owners = blocks.word_ranges[1][:-1].searchsorted(places, "right")
    buckets = (words.hashes[places] % _BUCKETS).astype(np.intp)
    likely = clusters.verdicts == 0
    likely[start] = True
    sources = likely[owners]
    first, last = np.full((2, _BUCKETS), -1, np.int32)
    last[buckets[sources]] = owners[sources]
    first[buckets[sources][::-1]] = owners[sources][::-1]
    first, last = first[buckets], last[buckets]
    recurs = (first >= 0) & ((first != owners) | (last != owners))
    return np.bincount(owners, minlength=len(blocks)), sums_by(owners, recurs, len(blocks))


def _between(blocks: Blocks) -> Floats:
    """Count the markup before each block, and after the last: a row for each kind of markup."""
    document = blocks.document
    starts = np.concatenate([[0], blocks.stops])
    stops = np.concatenate([blocks.starts + 1, [len(document.texts)]])
    firsts, lasts = document.opens.searchsorted(starts), document.opens.searchsorted(stops)
    opened = range_totals(_BETWEEN.take(document.tags, 0), firsts, lasts).T
    closed = (stops - starts) - (lasts - firsts)
    return np.concatenate([opened, [closed]])


_BETWEEN = np.array([_MEDIA, _CONTROLS, tags.tag_set("br"), tags.CONTAINER]).T


def _measure_nodes(
    clusters: Clusters,
    start: int,
    opening: int,
    prose: Floats,
    nodes: Ints,
    parents: Ints,
    styles: Ints,
) -> Floats:
    blocks = clusters.blocks
    document = blocks.document
    firsts, stops = (bound[nodes] for bound in blocks.of_nodes)
    closes = document.closes[nodes]
    by_block: list[Any] = [
        prose,
        blocks.sizes,
        blocks.linked_sizes,
        clusters.weights * clusters.winners,
    ]
    by_block += [tags.HEADING[blocks.tags], blocks.tags == tags.IDS["h1"]]
    held, sizes, linked, winning, headings, h1s = range_totals(
        np.array(by_block).T, firsts, stops
    ).T
    ends = document.ends[nodes]
    media, controls = range_totals(_BETWEEN[:, :2].take(document.tags, 0), nodes, ends).T
    twins = numbered(parents * (styles.max() + 1) + styles)
    # Comments come in threads: siblings that each open with a short line that has a date.
    dated = (blocks.counts[firsts, Kind.DIGIT] > 0) & (blocks.sizes[firsts] < OPENING_SIZE)
    posts = dated & (stops - firsts > 1) & (firsts > opening)
    amounts = [sizes, stops - firsts, ends - nodes, headings, h1s, media, controls]
    amounts += [group_sizes(twins), group_sizes(parents), blocks.sizes[firsts]]
    amounts += [posts * group_total(parents, posts)]
    ratios = [
        held / (held[0] + 1),
        held / (held[parents] + 1),
        held / sizes,
        linked / sizes,
        winning / (winning[0] + 1),
        (firsts <= start) & (start < stops),
        firsts > start,
        (firsts <= opening) & (opening < stops),
        blocks.markup.linked[blocks.starts[firsts]],
        tags.HEADING[blocks.tags[firsts]],
        firsts == firsts[parents],
        stops == stops[parents],
        closes < blocks.stops[stops - 1],
        blocks.markup.revealed[nodes],
    ]
    return _table(amounts, ratios, [])


def _table(amounts: list[Any], ratios: list[Any], constants: list[Any]) -> Floats:
    """Make columns of like scale."""
    table = np.empty((len(amounts) + len(ratios) + len(constants), len(amounts[0])), np.float32)
    for row, values in enumerate((*amounts, *ratios, *constants)):
        table[row] = values
    table[: len(amounts)] = np.log(np.minimum(table[: len(amounts)], LARGEST_AMOUNT) + 1) / 2
    return table.T
