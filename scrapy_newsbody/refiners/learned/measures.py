"""The named numeric features of a page, its blocks and its containers.

A model file lists the features that it was trained on, and only those are computed for it. Users
keep their files, so a released feature keeps its meaning. If it is dropped, it moves to `retired`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import (
    Floats,
    Ints,
    Mask,
    changes,
    group_sizes,
    group_total,
    range_totals,
)
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.page.source import MAX_DEPTH
from scrapy_newsbody.refiners.learned.analysis import Analysis
from scrapy_newsbody.refiners.learned.legal import count_legal_words
from scrapy_newsbody.stages.clusters.headline import FULL_SIZE
from scrapy_newsbody.stages.clusters.pruning import number_paths
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.urls import names_a_listing

# Larger amounts count as these, so that a huge page looks like the large ones seen in training.
LARGEST_SIZE = 5000
LARGEST_COUNT = 60
DATE_DIGITS = 4
HEAD_BLOCKS = 3  # A section's name or a date may stand above a headline.
TEASER_LINK_SIZE = 25
NEAR_RUNS = 40
_TOP_HEADING = tags.tag_set("h1 h2")
_PATH_WORD = re.compile(r"[^\W_]+")

Columns = Mapping[str, Callable[[Analysis], Any]]


@dataclass(frozen=True)
class Measures:
    """Features by name, in three groups that are scaled differently."""

    sizes: Columns
    counts: Columns
    shares: Columns
    """From 0 to 1, or true and false."""

    @property
    def names(self) -> list[str]:
        return [*self.sizes, *self.counts, *self.shares]

    def select(self, names: Sequence[str], others: Self) -> Self:
        """Return the features with these *names*, from among these and some *others*."""

        def group(*known: Columns) -> Columns:
            return {name: one[name] for name in names for one in known if name in one}

        return type(self)(
            group(self.sizes, others.sizes),
            group(self.counts, others.counts),
            group(self.shares, others.shares),
        )

    def tables(self, pages: Sequence[Analysis], rows: Sequence[int]) -> list[Floats]:
        """Return a table of so many *rows* for each page, with a scaled column for each measure."""
        measures = [*self.sizes.values(), *self.counts.values(), *self.shares.values()]
        columns = np.empty((len(measures), sum(rows)), np.float32)
        parts = [columns[:, start:stop] for start, stop in pairwise([0, *accumulate(rows)])]
        tables = list(zip(pages, parts, strict=True))
        for index, measure in enumerate(measures):
            for page, part in tables:
                part[index] = measure(page)
        counts_start, shares_start = len(self.sizes), len(self.sizes) + len(self.counts)
        sizes, counts = columns[:counts_start], columns[counts_start:shares_start]
        np.minimum(sizes, LARGEST_SIZE, out=sizes)
        np.minimum(counts, LARGEST_COUNT, out=counts)
        columns[:shares_start] = np.log(columns[:shares_start] + 1) / 2
        return [part.T for part in parts]


class FeatureSet(NamedTuple):
    page: Measures
    blocks: Measures
    containers: Measures


def _prose_to_headline(page: Analysis) -> Floats:
    between: Floats = page.prose_before[:-1] - page.prose_before[page.anchor]
    return abs(between)


def _character_share(page: Analysis, kind: Kind) -> Floats:
    return page.blocks.counts[:, kind.value] / page.blocks.sizes


def _in_headed_copy(page: Analysis) -> Mask | bool:
    """Mark the blocks in a later copy of a node around the lead, if it starts with a headline.

    A further story has one. The next part of the same story has none, or a small subheading.
    """
    blocks, document, start = page.blocks, page.document, page.blocks.starts[page.lead]
    is_headline = _TOP_HEADING[blocks.tags] & (blocks.sizes >= FULL_SIZE)
    if not np.count_nonzero(is_headline[page.lead :]):
        return False
    styles = page.node_styles * MAX_DEPTH + document.depths
    firsts, stops = blocks.of_nodes
    is_headed = range_totals(is_headline, firsts, np.minimum(stops, firsts + HEAD_BLOCKS)) > 0
    later = (is_headed & (document.opens > start)).nonzero()[0]
    frames = set(styles[document.around(start, start)].tolist())
    copies = later[[style in frames for style in styles[later].tolist()]]
    return blocks.inside(document.mask(copies))


def _after(marked: Mask) -> Mask:
    """Mark the blocks that come right after a *marked* one."""
    return np.concatenate([[False], marked[:-1]])


def _is_wrapped(page: Analysis) -> Mask:
    """Mark the blocks whose whole text is in one inline element, such as ``<em>``."""
    blocks, holders = page.blocks, page.blocks.first_holders
    wrapped: Mask = (holders == blocks.last_holders) & (holders != blocks.owners)
    return wrapped


def _paragraphs_left(page: Analysis) -> Ints:
    """Count the blocks in the lead's style from each block on. A sign-off is among the last."""
    is_paragraph: Mask = page.styled == page.styled[page.lead]
    return is_paragraph[::-1].cumsum()[::-1]


def _past_second_headline(page: Analysis) -> Mask | bool:
    """Mark every block from the next line that is styled like the headline."""
    blocks, anchor, document = page.blocks, page.anchor, page.document
    if page.headline.block is None:
        return False
    classes = page.node_classes[blocks.owners]
    is_twin = classes == classes[anchor]
    if not classes[anchor]:
        # The headline has no class, so match by DOM path. A heading in the same parent element
        # is only a subheading.
        places = number_paths(blocks, tags.BREAKS_TEXT[document.tags], page.node_classes)
        boxes = document.parents[blocks.owners]
        heads_other_box = tags.HEADING[blocks.tags] & (boxes != boxes[anchor])
        is_twin = (places == places[anchor]) & heads_other_box
        is_twin |= page.styled == page.styled[anchor]
    is_twin &= blocks.text_hashes != blocks.text_hashes[anchor]
    is_twin &= page.index > page.opening
    is_past: Mask = np.logical_or.accumulate(is_twin)
    return is_past


BLOCK = Measures(
    sizes={
        "size": lambda page: page.blocks.sizes,
        "plain_size": lambda page: page.blocks.plain_sizes,
        "prose_to_headline": _prose_to_headline,
    },
    counts={
        "links": lambda page: page.blocks.links,
        "full_stops": lambda page: page.blocks.counts[:, Kind.STOP.value],
        "copies": lambda page: group_sizes(page.blocks.text_hashes),
        "blocks_to_headline": lambda page: abs(page.index - page.anchor),
        "recurring_words": lambda page: page.recurring_words,
        "media_before": lambda page: page.media_between[:-1],
        "tags_before": lambda page: page.tags_between[:-1],
        "tags_after": lambda page: page.tags_between[1:],
        "cluster_blocks": lambda page: group_sizes(page.clusters.strict),
        "styled_cluster_blocks": lambda page: page.styled_counts,
        "commas": lambda page: page.blocks.counts[:, Kind.COMMA.value],
        "symbols": lambda page: page.blocks.counts[:, Kind.SYMBOL.value],
        "title_words": lambda page: page.title_words,
        "legal_words": lambda page: count_legal_words(page.blocks),
        "paragraphs_left": _paragraphs_left,
    },
    shares={
        "linked": lambda page: page.blocks.linked_sizes / page.blocks.sizes,
        "ends_in_link": lambda page: page.blocks.markup.linked[page.blocks.stops - 1],
        "ends_in_stop": lambda page: page.blocks.is_sentence,
        "digits": lambda page: _character_share(page, Kind.DIGIT),
        "han": lambda page: _character_share(page, Kind.HAN),
        "capitals": lambda page: _character_share(page, Kind.CAPITAL),
        "wrapped": _is_wrapped,
        "starts_in_link": lambda page: page.blocks.markup.linked[page.blocks.starts],
        "in_teaser": lambda page: page.clusters.clutter.teasers,
        "on_topic": lambda page: page.recurring_words / (page.topic_words + 2),
        "marked_by_rules": lambda page: page.clusters.marked,
        "named_as_clutter": lambda page: page.clusters.clutter.named,
        "kept_by_stages": lambda page: page.clusters.verdicts == Verdict.KEPT.value,
        "in_fold": lambda page: page.blocks.inside(page.blocks.markup.revealed),
        "marked_as_body": lambda page: page.blocks.inside_name("#articleBody"),
        "past_second_headline": _past_second_headline,
        "record_discount": lambda page: page.discounts,
        "is_headline": lambda page: (page.index == page.anchor) & (page.headline.block is not None),
        "after_headline": lambda page: page.index > page.anchor,
        "styled_as_lead": lambda page: page.styled == page.styled[page.lead],
        "like_title": lambda page: page.headline.like_title,
        "in_description": lambda page: page.headline.in_description,
        "headline_like_title": lambda page: page.headline.like_title[page.anchor],
        "in_headed_copy": _in_headed_copy,
        "before_lead": lambda page: page.index < page.lead,
        # What comes before each block of a style tells a gallery, a list story and running text.
        "style_is_pictured": lambda page: page.share_in_style(page.is_pictured),
        "style_follows_heading": lambda page: page.share_in_style(
            _after(tags.HEADING[page.blocks.tags])
        ),
        "style_follows_itself": lambda page: page.share_in_style(~changes(page.styled)),
    },
)


def _prose_since_headline(page: Analysis) -> Floats:
    passed: Floats = page.prose_before[page.containers.starts] - page.prose_before[page.anchor]
    return np.maximum(passed, 0)


def _signed_siblings(page: Analysis) -> Floats:
    """Count the siblings that open, as comments do, with a short line that has a date or link."""
    blocks, containers = page.blocks, page.containers
    has_sign = blocks.counts[:, Kind.DIGIT.value] + blocks.links > 0
    is_signature = has_sign & (blocks.plain_sizes < PROSE_SIZE)
    is_signed = (is_signature & ~tags.HEADING[blocks.tags])[containers.starts]
    return group_total(containers.parents, is_signed) * is_signed


def _dated_lines(page: Analysis) -> Floats:
    """Return the share of short lines with a date. A thread has one for each comment."""
    blocks, containers = page.blocks, page.containers
    is_dated = (blocks.counts[:, Kind.DIGIT.value] >= DATE_DIGITS) & (blocks.sizes < PROSE_SIZE)
    share: Floats = page.held(is_dated) / (containers.stops - containers.starts)
    return share


CONTAINER = Measures(
    sizes={
        "prose": lambda page: page.container_prose,
        "first_size": lambda page: page.blocks.sizes[page.containers.starts],
        "last_size": lambda page: page.blocks.sizes[page.containers.stops - 1],
        "prose_since_headline": _prose_since_headline,
    },
    counts={
        "blocks": lambda page: page.containers.stops - page.containers.starts,
        "headings": lambda page: page.held(tags.HEADING[page.blocks.tags]),
        "media": lambda page: page.media_in(page.containers.nodes),
        "siblings_of_its_shape": lambda page: page.container_records,
        "signed_siblings": _signed_siblings,
        "others_of_its_shape": lambda page: group_sizes(page.container_shapes),
    },
    shares={
        "of_parent_prose": lambda page: (
            page.container_prose / (page.container_prose[page.containers.parents] + 1)
        ),
        "of_winning_cluster": lambda page: page.share_held(
            page.clusters.weights * page.clusters.winners
        ),
        "dated_lines": _dated_lines,
        "holds_headline": lambda page: page.around_anchor,
        "after_headline": lambda page: page.containers.starts > page.anchor,
        "starts_with_heading": lambda page: tags.HEADING[page.blocks.tags[page.containers.starts]],
    },
)


def _teaser_links(page: Analysis) -> Mask:
    """Mark the runs that are links as long as a headline, including those removed as menus."""
    runs = page.document.runs
    return page.blocks.markup.linked[runs.slots] & (runs.sizes >= TEASER_LINK_SIZE)


def _teaser_links_below_headline(page: Analysis) -> int:
    start = page.blocks.first_runs[page.anchor]
    return int(np.count_nonzero(_teaser_links(page)[start : start + NEAR_RUNS]))


PAGE = Measures(
    sizes={
        "headline_size": lambda page: page.blocks.sizes[page.anchor],
        "link_lines": lambda page: np.count_nonzero(page.clusters.marked),
        "teaser_links": lambda page: np.count_nonzero(_teaser_links(page)),
        "pictures": lambda page: page.document.count_tags("img"),
        "form_controls": lambda page: page.document.count_tags("input", "select", "button"),
    },
    counts={
        "teaser_links_below_headline": _teaser_links_below_headline,
        "path_words": lambda page: len(_PATH_WORD.findall(page.own_path or "")),
        "path_digits": lambda page: sum(map(str.isdigit, page.own_path or "")),
        "article_tags": lambda page: page.document.count_tags("article"),
        "time_tags": lambda page: page.document.count_tags("time"),
    },
    shares={
        "has_own_url": lambda page: page.own_path is not None,
        "listing_path": lambda page: bool(page.own_path) and names_a_listing(f"/{page.own_path}"),
        "has_headline": lambda page: page.headline.block is not None,
        "og_article": lambda page: page.claims.og_article,
        "og_other": lambda page: page.claims.og_other,
        "dated": lambda page: page.claims.dated,
        "linked_article": lambda page: page.claims.linked_article,
        "linked_listing": lambda page: page.claims.linked_listing,
        "has_author": lambda page: any(page.headline.declared.meta(["author", "article:author"])),
    },
)

CURRENT = FeatureSet(PAGE, BLOCK, CONTAINER)
"""The features that training uses."""
