"""The numbers by which the learned refiner knows a page, its blocks and its nodes."""

from typing import Any

import numpy as np

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    group_sizes,
    group_total,
    numbered_pairs,
    range_totals,
    running_total,
    sums_by,
)
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import Kind

OPENING_SIZE = 60
STYLED = 2  # of the groups: blocks whose paths agree in class names as well as tags
LARGEST_AMOUNT = 2_000  # so that a huge page looks like the largest ones seen in training
_BUCKETS = 2**14
_MEDIA = tags.tag_set("img picture video audio iframe object")
_CONTROLS = tags.tag_set("button input select textarea svg")
_BETWEEN = np.array([_MEDIA, _CONTROLS, tags.tag_set("br"), tags.CONTAINER]).T
_TELLING_KINDS = np.array([Kind.SYMBOL, Kind.CAPITAL, Kind.DIGIT, Kind.HAN])


def measure_page(clusters: Clusters, prose: Floats) -> Floats:
    blocks = clusters.blocks
    anchors = np.count_nonzero(blocks.document.tags == tags.IDS["a"])
    media = np.count_nonzero(_MEDIA[blocks.document.tags])
    amounts = [len(blocks), anchors, media, prose.sum(), prose @ clusters.winners, prose.max()]
    return np.array(
        [[*np.log1p(np.array(amounts)) / 3, *clusters.headline.declared.claims]], np.float32
    )


def measure_blocks(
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


def measure_nodes(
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
    twins = numbered_pairs(parents, styles)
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
