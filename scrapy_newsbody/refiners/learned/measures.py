"""The named numeric features of a page, its blocks and its containers.

A model file lists the features that it was trained on, and ignores any that were added later.
Users keep their files, so a feature must keep its meaning once it has been released.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Ints, Mask, group_sizes, group_total
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.refiners.learned.analysis import Analysis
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
TITLE_WORD_RATE = 0.1  # About this share of a story's topic words are in its title or description.
_BOLD = tags.tag_set("b strong")
_ITALIC = tags.tag_set("i em")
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


def _prose_to_headline(page: Analysis) -> Floats:
    between: Floats = page.prose_before[:-1] - page.prose_before[page.anchor]
    return abs(between)


def _levels_above_headline(page: Analysis) -> Floats:
    """Count the containers around the headline that a block is outside."""
    around = page.around_anchor
    levels: Floats = np.count_nonzero(around) - page.inherit(around)
    return levels


def _character_share(page: Analysis, kind: Kind) -> Floats:
    return page.blocks.counts[:, kind.value] / page.blocks.sizes


def _like_opening(page: Analysis, groups: Ints) -> Mask:
    alike: Mask = groups == groups[page.opening]
    return alike


def _marked_as_body(page: Analysis) -> Mask | bool:
    markup = page.blocks.markup
    if "#articleBody" not in " ".join(markup.names):
        return False
    is_body = np.array(["#articleBody" in name for name in markup.names])
    return page.blocks.inside(is_body[markup.name_ids])


def _in_copy_of_frame(page: Analysis) -> Mask:
    """Mark the blocks in a later node with the tag and class of the story's own frame.

    The frame holds the headline and the opening, so a copy of it is often a further story.
    """
    document, starts = page.document, page.blocks.starts
    around = document.around(starts[page.anchor], starts[page.opening])
    is_distinct = (page.blocks.markup.name_ids > 0) | (document.tags == tags.IDS["article"])
    frames = page.node_styles[around & is_distinct][-MOST_FRAMES:]
    copies = document.mask([])
    for style in frames.tolist():
        copies |= page.node_styles == style
    return page.blocks.inside(copies & (document.opens > starts[page.opening]))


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
        "levels_above_headline": _levels_above_headline,
        "recurring_words": lambda page: page.recurring_words,
        "media_before": lambda page: page.media_between[:-1],
        "tags_before": lambda page: page.tags_between[:-1],
        "tags_after": lambda page: page.tags_between[1:],
        "cluster_blocks": lambda page: group_sizes(page.clusters.strict),
        "styled_cluster_blocks": lambda page: group_sizes(page.styled),
        "commas": lambda page: page.blocks.counts[:, Kind.COMMA.value],
        "symbols": lambda page: page.blocks.counts[:, Kind.SYMBOL.value],
        "title_words": lambda page: page.title_words,
        "media_after": lambda page: page.media_between[1:],
        "media_in_wrapper": lambda page: page.media_in(page.wrappers) * page.is_wrapped,
    },
    shares={
        "linked": lambda page: page.blocks.linked_sizes / page.blocks.sizes,
        "ends_in_link": lambda page: page.blocks.markup.linked[page.blocks.stops - 1],
        "ends_in_stop": lambda page: page.blocks.is_sentence,
        "digits": lambda page: _character_share(page, Kind.DIGIT),
        "han": lambda page: _character_share(page, Kind.HAN),
        "on_topic": lambda page: page.recurring_words / (page.topic_words + 2),
        "marked_by_rules": lambda page: page.clusters.marked,
        "named_as_clutter": lambda page: page.clusters.clutter.named,
        "kept_by_stages": lambda page: page.clusters.verdicts == Verdict.KEPT.value,
        "in_fold": lambda page: page.blocks.inside(page.blocks.markup.revealed),
        "marked_as_body": _marked_as_body,
        "in_copy_of_frame": _in_copy_of_frame,
        "past_second_headline": _past_second_headline,
        "record_discount": lambda page: page.discounts,
        "is_headline": lambda page: (page.index == page.anchor) & (page.headline.block is not None),
        "after_headline": lambda page: page.index > page.anchor,
        "in_openings_cluster": lambda page: _like_opening(page, page.clusters.merged),
        "styled_as_opening": lambda page: _like_opening(page, page.styled),
        "like_title": lambda page: page.headline.like_title,
        "in_description": lambda page: page.headline.in_description,
        "headline_like_title": lambda page: page.headline.like_title[page.anchor],
        "starts_with_link": lambda page: page.blocks.markup.linked[page.blocks.starts],
        "bold": lambda page: page.blocks.inside(_BOLD[page.document.tags]),
        "italic": lambda page: page.blocks.inside(_ITALIC[page.document.tags]),
        "capitals": lambda page: _character_share(page, Kind.CAPITAL),
    },
)


def _prose_since_headline(page: Analysis) -> Floats:
    passed: Floats = page.prose_before[page.containers.starts] - page.prose_before[page.anchor]
    return np.maximum(passed, 0)


def _share_of(page: Analysis, values: Floats) -> Floats:
    """Return each container's share of the page's *values*."""
    held = page.held(values)
    share: Floats = held / (held[0] + 1)
    return share


def _described(page: Analysis) -> Floats:
    """Return each container's share of the text that the description quotes: often the lead."""
    is_quoted = page.headline.in_description > QUOTED_SHARE
    return _share_of(page, page.blocks.prose_sizes * is_quoted)


def _on_title_topic(page: Analysis) -> Floats:
    """Return how much a container's text uses the title's words. Other stories seldom do."""
    found, usual = page.held(page.title_words), TITLE_WORD_RATE * page.held(page.topic_words)
    share: Floats = found / np.add(found, usual + 1)
    return share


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


def _repeats_story_frame(page: Analysis) -> Mask:
    """Mark the containers with the tag and class of one that holds the opening."""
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
        "media": lambda page: page.media_in(page.containers.nodes),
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
        "on_title_topic": _on_title_topic,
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
