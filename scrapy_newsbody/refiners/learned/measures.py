"""The named numbers by which the learned refiner knows a page, its blocks and its containers.

A model file stores these names, so a change to them asks for a new model.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Ints, Mask, group_sizes, group_total
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.refiners.learned.survey import Survey
from scrapy_newsbody.stages.clusters.pruning import number_paths
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.urls import names_a_listing

# Larger amounts count as these, so that a huge page looks like the large ones seen in training.
LARGEST_SIZE = 5000
LARGEST_COUNT = 60
DATE_DIGITS = 4
MOST_FRAMES = 2
QUOTED_SHARE = 0.6
TEASER_LINK_SIZE = 25
NEAR_RUNS = 40
_PATH_WORD = re.compile(r"[^\W_]+")

Columns = Mapping[str, Callable[[Survey], Any]]


@dataclass(frozen=True)
class Measures:
    sizes: Columns
    counts: Columns
    shares: Columns
    """From 0 to 1, or true and false."""

    @property
    def names(self) -> list[str]:
        return [*self.sizes, *self.counts, *self.shares]

    def table(self, page: Survey, rows: int) -> Floats:
        """Return a column for each measure, all of like scale."""
        measures = [*self.sizes.values(), *self.counts.values(), *self.shares.values()]
        columns = np.empty((len(measures), rows), np.float32)
        for index, measure in enumerate(measures):
            columns[index] = measure(page)
        counts_start, shares_start = len(self.sizes), len(self.sizes) + len(self.counts)
        sizes, counts = columns[:counts_start], columns[counts_start:shares_start]
        np.minimum(sizes, LARGEST_SIZE, out=sizes)
        np.minimum(counts, LARGEST_COUNT, out=counts)
        columns[:shares_start] = np.log(columns[:shares_start] + 1) / 2
        return columns.T


def _prose_to_headline(page: Survey) -> Floats:
    between: Floats = page.prose_before[:-1] - page.prose_before[page.anchor]
    return abs(between)


def _levels_above_headline(page: Survey) -> Floats:
    """Count the containers around the headline that a block is outside."""
    around = page.around_anchor
    levels: Floats = around.sum() - page.inherit(around)
    return levels


def _character_share(page: Survey, kind: Kind) -> Floats:
    return page.blocks.counts[:, kind.value] / page.blocks.sizes


def _like_opening(page: Survey, groups: Ints) -> Mask:
    alike: Mask = groups == groups[page.opening]
    return alike


def _marked_as_body(page: Survey) -> Mask:
    markup = page.blocks.markup
    is_body = np.array(["#articleBody" in name for name in markup.names])
    return page.blocks.inside(is_body[markup.name_ids])


def _in_copy_of_frame(page: Survey) -> Mask:
    """Mark what is in a node styled like one that holds headline and opening: a further story."""
    document, starts = page.document, page.blocks.starts
    around = document.around(starts[page.anchor], starts[page.opening])
    is_distinct = (page.blocks.markup.name_ids > 0) | (document.tags == tags.IDS["article"])
    frames = page.node_styles[around & is_distinct][-MOST_FRAMES:]
    copies = (page.node_styles == frames[:, None]).any(axis=0)
    return page.blocks.inside(copies & (document.opens > starts[page.opening]))


def _past_second_headline(page: Survey) -> Mask:
    """Mark all from the next line that is set as the headline is: a further story."""
    blocks, anchor, document = page.blocks, page.anchor, page.document
    classes = page.node_classes[blocks.owners]
    is_twin = classes == classes[anchor]
    if not classes[anchor]:  # Then its place tells. A lesser heading beside it is a subheading.
        places = number_paths(blocks, tags.BREAKS_TEXT[document.tags], page.node_classes)
        boxes = document.parents[blocks.owners]
        heads_other_box = tags.HEADING[blocks.tags] & (boxes != boxes[anchor])
        is_twin = (places == places[anchor]) & heads_other_box
        is_twin |= page.styled == page.styled[anchor]
    is_twin &= blocks.text_hashes != blocks.text_hashes[anchor]
    is_twin &= (page.index > page.opening) & (page.headline.block is not None)
    return np.logical_or.accumulate(is_twin)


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
        "levels_above_headline": _levels_above_headline,
        "recurring_words": lambda page: page.recurring_words,
        "media_before": lambda page: page.media_between[:-1],
        "tags_before": lambda page: page.tags_between[:-1],
        "tags_after": lambda page: page.tags_between[1:],
        "cluster_blocks": lambda page: group_sizes(page.clusters.strict),
        "styled_cluster_blocks": lambda page: group_sizes(page.styled),
    },
    shares={
        "linked": lambda page: page.blocks.linked_sizes / page.blocks.sizes,
        "ends_in_link": lambda page: page.blocks.markup.linked[page.blocks.stops - 1],
        "ends_in_stop": lambda page: page.blocks.is_sentence,
        "digits": lambda page: _character_share(page, Kind.DIGIT),
        "han": lambda page: _character_share(page, Kind.HAN),
        "on_topic": lambda page: page.recurring_words / (page.telling_words + 2),
        "marked_by_rules": lambda page: page.clusters.marked,
        "named_as_clutter": lambda page: page.clusters.clutter.named,
        "kept_by_stages": lambda page: page.clusters.verdicts == Verdict.KEPT.value,
        "in_fold": lambda page: page.blocks.inside(page.blocks.markup.revealed),
        "marked_as_body": _marked_as_body,
        "in_copy_of_frame": _in_copy_of_frame,
        "past_second_headline": _past_second_headline,
        "record_discount": lambda page: page.discounts,
        "is_headline": lambda page: page.index == page.headline.block,
        "after_headline": lambda page: page.index > page.anchor,
        "in_openings_cluster": lambda page: _like_opening(page, page.clusters.merged),
        "styled_as_opening": lambda page: _like_opening(page, page.styled),
        "like_title": lambda page: page.headline.like_title,
        "in_description": lambda page: page.headline.in_description,
        "headline_like_title": lambda page: page.headline.like_title[page.anchor],
    },
)


def _prose_since_headline(page: Survey) -> Floats:
    passed: Floats = page.prose_before[page.containers.starts] - page.prose_before[page.anchor]
    return np.maximum(passed, 0)


def _share_of(page: Survey, values: Floats) -> Floats:
    """Return each container's share of the page's *values*."""
    held = page.held(values)
    share: Floats = held / (held[0] + 1)
    return share


def _described(page: Survey) -> Floats:
    """The page's description often quotes the story's lead, and never its neighbours."""
    is_quoted = page.headline.in_description > QUOTED_SHARE
    return _share_of(page, page.blocks.prose_sizes * is_quoted)


def _signed_siblings(page: Survey) -> Floats:
    """Count the siblings that open, as comments do, with a short line that has a date or link."""
    blocks, containers = page.blocks, page.containers
    has_sign = blocks.counts[:, Kind.DIGIT.value] + blocks.links > 0
    is_signature = has_sign & (blocks.plain_sizes < PROSE_SIZE)
    is_signed = (is_signature & ~tags.HEADING[blocks.tags])[containers.starts]
    return group_total(containers.parents, is_signed) * is_signed


def _dated_lines(page: Survey) -> Floats:
    """A flat thread has no containers to count, but a dated line for each comment."""
    blocks, containers = page.blocks, page.containers
    is_dated = (blocks.counts[:, Kind.DIGIT.value] >= DATE_DIGITS) & (blocks.sizes < PROSE_SIZE)
    share: Floats = page.held(is_dated) / (containers.stops - containers.starts)
    return share


def _repeats_story_frame(page: Survey) -> Mask:
    """Mark the containers that are styled as one around the opening is."""
    frames, styles = page.holding(page.opening), page.container_styles
    repeats: Mask = (group_total(styles, frames) > 0) & ~frames
    return repeats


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
        "media": lambda page: page.container_media,
        "siblings_of_its_shape": lambda page: page.container_records,
        "signed_siblings": _signed_siblings,
        "others_of_its_shape": lambda page: group_sizes(page.container_shapes),
    },
    shares={
        "of_parent_prose": lambda page: (
            page.container_prose / (page.container_prose[page.containers.parents] + 1)
        ),
        "of_winning_cluster": lambda page: _share_of(
            page, page.clusters.weights * page.clusters.winners
        ),
        "of_described_text": _described,
        "dated_lines": _dated_lines,
        "holds_headline": lambda page: page.around_anchor,
        "holds_opening": lambda page: page.holding(page.opening),
        "after_headline": lambda page: page.containers.starts > page.anchor,
        "repeats_story_frame": _repeats_story_frame,
        "starts_with_heading": lambda page: tags.HEADING[page.blocks.tags[page.containers.starts]],
    },
)


def _teaser_links(page: Survey) -> Mask:
    """Mark the runs that link a headline. Most of a listing's went with the menus in stage 2."""
    runs = page.document.runs
    return page.blocks.markup.linked[runs.slots] & (runs.sizes >= TEASER_LINK_SIZE)


def _teaser_links_below_headline(page: Survey) -> int:
    start = page.blocks.first_runs[page.anchor]
    return int(_teaser_links(page)[start : start + NEAR_RUNS].sum())


PAGE = Measures(
    sizes={
        "headline_size": lambda page: page.blocks.sizes[page.anchor],
        "link_lines": lambda page: page.clusters.marked.sum(),
        "teaser_links": lambda page: _teaser_links(page).sum(),
    },
    counts={
        "teaser_links_below_headline": _teaser_links_below_headline,
        "path_words": lambda page: len(_PATH_WORD.findall(page.own_path or "")),
        "path_digits": lambda page: sum(map(str.isdigit, page.own_path or "")),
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
    },
)
