"""Find further stories, which pages with endless scrolling print in full below the first one."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE, Kind
from scrapy_newsbody.stages.clusters.headline import Headline, is_titled


def find_next_stories(blocks: Blocks, headline: Headline, paths: Ints) -> Mask:
    """Mark every block from the headline of a second story to the end of the page."""
    later = np.zeros(len(blocks), bool)
    if (first := headline.block) is not None:
        second = _second_h1(blocks, first, paths) or _second_frame(blocks, first)
        later[second or len(blocks) :] = True
    return later


def _second_h1(blocks: Blocks, first: int, paths: Ints) -> int | None:
    """Find another ``h1`` with the headline's path, after an element that holds a whole story."""
    if blocks.tags[first] != tags.IDS["h1"] or len(blocks.document.tagged("h1")) == 1:
        return None
    same_path = (paths == paths[first]) & (blocks.owners > blocks.owners[first])
    if not same_path.any():
        return None
    second = int((same_path & (blocks.text_hashes != blocks.text_hashes[first])).argmax())
    if not first < second < len(blocks) - 1:
        return None
    starts, stops = blocks.of_nodes
    frames = (starts <= first) & (first < stops) & (stops <= second)
    told = blocks.plain_sizes[first + 1 : stops[frames].max(initial=0)].sum()
    # Each section of one story may have an h1 too, but it has no `article` tag and no byline.
    is_article = (blocks.document.tags[frames] == tags.IDS["article"]).any()
    have_bylines = paths[first + 1] == paths[second + 1] and _have_bylines(blocks, first, second)
    return second if told >= PROSE_SIZE and (is_article or have_bylines) else None


def _second_frame(blocks: Blocks, first: int) -> int | None:
    """Find a title and a byline in a later element with the same class as the story's own."""
    document, name_ids = blocks.document, blocks.markup.name_ids
    opening = first + int((blocks.plain_sizes[first:] >= PROSE_SIZE).argmax())
    frame = document.around(blocks.starts[first], blocks.starts[opening]).nonzero()[0][-1]
    after = document.ends[frame]
    copies = after + (name_ids[after:] == name_ids[frame]).nonzero()[0]
    if opening == first or not name_ids[frame] or not len(copies):
        return None
    starts, stops = blocks.of_nodes
    second, stop = int(starts[copies[0]]), stops[copies[0]]
    text_boxes = name_ids[blocks.containers]
    has_text = (text_boxes[second + 2 : stop] == text_boxes[opening]).any()
    is_story = has_text and is_titled(blocks, second) and _have_bylines(blocks, first, second)
    return second if is_story else None


def _have_bylines(blocks: Blocks, *headlines: int) -> bool:
    """Return True if each headline is followed by a short line with a date or a link."""
    lines = np.array(headlines) + 1
    is_label = (blocks.sizes[lines] < PROSE_SIZE) & (blocks.tags[lines] != tags.IDS["p"])
    is_signed = blocks.counts[lines, Kind.DIGIT.value] + blocks.links[lines] > 0
    return bool((is_label & is_signed).all())
