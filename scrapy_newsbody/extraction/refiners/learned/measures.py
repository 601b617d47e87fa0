"""The named numbers by which the learned refiner knows a page, its blocks and its containers.

A model file stores these names, so a change to them asks for a new model.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scrapy_newsbody.extraction.refiners.learned.survey import Survey
from scrapy_newsbody.extraction.verdicts import Verdict
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Ints, Mask, group_sizes, group_total, numbered
from scrapy_newsbody.page.characters import Kind

# Larger amounts count as these, so that a huge page looks like the large ones seen in training.
LARGEST_SIZE = 5000
LARGEST_COUNT = 100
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


def _character_share(page: Survey, kind: Kind) -> Floats:
    return page.blocks.counts[:, kind.value] / page.blocks.sizes


def _prose_share(page: Survey, groups: Ints) -> Floats:
    share: Floats = group_total(groups, page.prose) / page.total_prose
    return share


def _since_headline(page: Survey, blocks: Mask) -> Ints:
    return (blocks & (page.index > page.anchor)).cumsum()


def _marked_as_body(page: Survey) -> Mask:
    markup = page.blocks.markup
    is_body = np.array(["#articleBody" in name for name in markup.names])
    return page.blocks.inside(is_body[markup.named])


BLOCK = Measures(
    sizes={
        "size": lambda page: page.blocks.sizes,
        "plain_size": lambda page: page.blocks.plain_sizes,
        "prose_to_headline": lambda page: abs(
            page.prose_before[:-1] - page.prose_before[page.anchor]
        ),
    },
    counts={
        "links": lambda page: page.blocks.links,
        "tags": lambda page: page.blocks.stops - page.blocks.starts,
        "full_stops": lambda page: page.blocks.counts[:, Kind.STOP.value],
        "commas": lambda page: page.blocks.counts[:, Kind.COMMA.value],
        "copies": lambda page: group_sizes(page.blocks.text_hashes),
        "blocks_to_headline": lambda page: abs(page.index - page.anchor),
        "levels_down_from_headline": lambda page: page.inherit(~page.around_anchor),
        "levels_up_from_headline": lambda page: (
            page.around_anchor.sum() - page.inherit(page.around_anchor).round()
        ),
        "further_headlines": lambda page: _since_headline(
            page, page.styled == page.styled[page.anchor]
        ),
        "further_h1s": lambda page: _since_headline(page, page.blocks.tags == tags.IDS["h1"]),
        "recurring_words": lambda page: page.recurring_words,
        "media_before": lambda page: page.gaps["media"][:-1],
        "media_after": lambda page: page.gaps["media"][1:],
        "controls_before": lambda page: page.gaps["controls"][:-1],
        "controls_after": lambda page: page.gaps["controls"][1:],
        "breaks_before": lambda page: page.gaps["breaks"][:-1],
        "breaks_after": lambda page: page.gaps["breaks"][1:],
        "containers_before": lambda page: page.gaps["containers"][:-1],
        "containers_after": lambda page: page.gaps["containers"][1:],
        "links_before": lambda page: page.gaps["links"][:-1],
        "links_after": lambda page: page.gaps["links"][1:],
        "end_tags_before": lambda page: page.gaps["end_tags"][:-1],
        "end_tags_after": lambda page: page.gaps["end_tags"][1:],
        "cluster_blocks": lambda page: group_sizes(page.clusters.strict),
        "styled_cluster_blocks": lambda page: group_sizes(page.styled),
        "same_style_blocks": lambda page: group_sizes(page.same_style),
    },
    shares={
        "linked": lambda page: page.blocks.linked_sizes / page.blocks.sizes,
        "starts_in_link": lambda page: page.blocks.markup.linked[page.blocks.starts],
        "ends_in_link": lambda page: page.blocks.markup.linked[page.blocks.stops - 1],
        "first_run": lambda page: (
            page.document.runs.sizes[page.blocks.first_runs] / page.blocks.sizes
        ),
        "ends_in_stop": lambda page: page.last_kinds == Kind.STOP.value,
        "ends_in_symbol": lambda page: page.last_kinds == Kind.SYMBOL.value,
        "ends_in_digit": lambda page: page.last_kinds == Kind.DIGIT.value,
        "symbols": lambda page: _character_share(page, Kind.SYMBOL),
        "capitals": lambda page: _character_share(page, Kind.CAPITAL),
        "digits": lambda page: _character_share(page, Kind.DIGIT),
        "han": lambda page: _character_share(page, Kind.HAN),
        "on_topic": lambda page: page.recurring_words / (page.telling_words + 2),
        "marked_by_rules": lambda page: page.clusters.marked,
        "named_as_clutter": lambda page: page.clusters.clutter.named,
        "in_teaser": lambda page: page.clusters.clutter.teasers,
        "in_winning_cluster": lambda page: page.clusters.winners,
        "kept_by_stages": lambda page: page.clusters.verdicts == Verdict.KEPT.value,
        "in_fold": lambda page: page.blocks.inside(page.blocks.markup.revealed),
        "marked_as_body": _marked_as_body,
        "record_discount": lambda page: page.discounts,
        "is_headline": lambda page: page.index == page.headline.block,
        "after_headline": lambda page: page.index > page.anchor,
        "from_opening": lambda page: page.index >= page.opening,
        "in_openings_cluster": lambda page: (
            page.clusters.merged == page.clusters.merged[page.opening]
        ),
        "styled_as_opening": lambda page: page.styled == page.styled[page.opening],
        "like_title": lambda page: page.headline.like_title,
        "in_description": lambda page: page.headline.in_description,
        "cluster_prose": lambda page: _prose_share(page, page.clusters.strict),
        "styled_cluster_prose": lambda page: _prose_share(page, page.styled),
        "has_headline": lambda page: page.headline.block is not None,
        "headline_like_title": lambda page: page.headline.like_title[page.anchor],
    },
)

CONTAINER = Measures(
    sizes={
        "prose": lambda page: page.container_prose,
        "first_size": lambda page: page.blocks.sizes[page.containers.starts],
        "last_size": lambda page: page.blocks.sizes[page.containers.stops - 1],
        "prose_since_headline": lambda page: np.maximum(
            page.prose_before[page.containers.starts] - page.prose_before[page.anchor], 0
        ),
    },
    counts={
        "blocks": lambda page: page.containers.stops - page.containers.starts,
        "headings": lambda page: page.held(tags.HEADING[page.blocks.tags]),
        "h1s": lambda page: page.held(page.blocks.tags == tags.IDS["h1"]),
        "dated_labels": lambda page: page.held(page.is_dated_label),
        "media": lambda page: page.container_media,
        "controls": lambda page: page.container_controls,
        "siblings": lambda page: group_sizes(page.containers.parents),
        "siblings_of_its_style": lambda page: page.container_twins,
        "siblings_of_its_shape": lambda page: page.container_records,
        "others_of_its_style": lambda page: group_sizes(numbered(page.container_styles)),
        "others_of_its_shape": lambda page: group_sizes(page.container_shapes),
    },
    shares={
        "of_page_prose": lambda page: page.container_prose / page.total_prose,
        "of_parent_prose": lambda page: (
            page.container_prose / (page.container_prose[page.containers.parents] + 1)
        ),
        "prose_density": lambda page: (
            page.held(page.blocks.prose_sizes) / page.held(page.blocks.sizes)
        ),
        "linked": lambda page: page.held(page.blocks.linked_sizes) / page.held(page.blocks.sizes),
        "of_winning_cluster": lambda page: (
            page.held(page.clusters.weights * page.clusters.winners)
            / (page.clusters.weights @ page.clusters.winners + 1)
        ),
        "holds_headline": lambda page: page.around_anchor,
        "holds_opening": lambda page: page.holding(page.opening),
        "after_headline": lambda page: page.containers.starts > page.anchor,
        "styled_as_story_frame": lambda page: (
            np.isin(page.container_styles, page.container_styles[page.holding(page.opening)])
            & ~page.holding(page.opening)
        ),
        "starts_in_link": lambda page: page.blocks.markup.linked[
            page.blocks.starts[page.containers.starts]
        ],
        "starts_with_heading": lambda page: tags.HEADING[page.blocks.tags[page.containers.starts]],
        "opens_parent": lambda page: (
            page.containers.starts == page.containers.starts[page.containers.parents]
        ),
        "closes_parent": lambda page: (
            page.containers.stops == page.containers.stops[page.containers.parents]
        ),
    },
)

PAGE = Measures(
    sizes={
        "prose": lambda page: page.total_prose / 10,
        "largest_block": lambda page: page.blocks.prose_sizes.max(),
        "links": lambda page: page.gaps["links"].sum(),
        "media": lambda page: page.container_media[0],
    },
    counts={
        "path_words": lambda page: len(_PATH_WORD.findall(page.own_path or "")),
        "path_digits": lambda page: sum(map(str.isdigit, page.own_path or "")),
        "linked_headings": lambda page: (
            tags.HEADING[page.blocks.tags] & page.clusters.marked
        ).sum(),
    },
    shares={
        "og_article": lambda page: page.claims.og_article,
        "has_own_url": lambda page: page.own_path is not None,
        "og_other": lambda page: page.claims.og_other,
        "dated": lambda page: page.claims.dated,
        "linked_article": lambda page: page.claims.linked_article,
        "linked_listing": lambda page: page.claims.linked_listing,
        "has_headline": lambda page: page.headline.block is not None,
        "headline_like_title": lambda page: page.headline.like_title[page.anchor],
        "headline_size": lambda page: min(page.blocks.sizes[page.anchor] / 60, 1),
    },
)
