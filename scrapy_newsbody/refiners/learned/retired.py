"""Features that model files of version 1 name, and that training no longer uses."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Ints, Mask, group_total, numbered
from scrapy_newsbody.refiners.learned.analysis import Analysis
from scrapy_newsbody.refiners.learned.measures import FeatureSet, Measures

MOST_FRAMES = 2
QUOTED_SHARE = 0.6


def _like_opening(page: Analysis, groups: Ints) -> Mask:
    alike: Mask = groups == groups[page.opening]
    return alike


def _levels_above_headline(page: Analysis) -> Floats:
    """Count the containers around the headline that a block is outside."""
    around = page.around_anchor
    levels: Floats = np.count_nonzero(around) - page.inherit(around)
    return levels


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


def _described(page: Analysis) -> Floats:
    """Return each container's share of the text that the description quotes: often the lead."""
    is_quoted = page.headline.in_description > QUOTED_SHARE
    return page.share_held(page.blocks.prose_sizes * is_quoted)


def _repeats_story_frame(page: Analysis) -> Mask:
    """Mark the containers with the tag and class of one that holds the opening."""
    frames, styles = page.holding(page.opening), numbered(page.node_styles[page.containers.nodes])
    repeats: Mask = (group_total(styles, frames) > 0) & ~frames
    return repeats


RETIRED = FeatureSet(
    page=Measures(sizes={}, counts={}, shares={}),
    blocks=Measures(
        sizes={},
        counts={"levels_above_headline": _levels_above_headline},
        shares={
            "in_copy_of_frame": _in_copy_of_frame,
            "in_openings_cluster": lambda page: _like_opening(page, page.clusters.merged),
            "styled_as_opening": lambda page: _like_opening(page, page.styled),
        },
    ),
    containers=Measures(
        sizes={},
        counts={},
        shares={
            "of_described_text": _described,
            "holds_opening": lambda page: page.holding(page.opening),
            "repeats_story_frame": _repeats_story_frame,
        },
    ),
)
