"""Find the box in which a paywall makes its offer."""

import re

import numpy as np

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.pagekind.paywall.filler import names_around
from scrapy_newsbody.pagekind.paywall.wording import find_demands, is_selling
from scrapy_newsbody.pagekind.shown import ShownPage

# An offer stands within this many blocks of the body's start, or of its end.
AFTER_START, BEFORE_END, AFTER_END = 10, 4, 8
LARGEST_DEMAND = 350
LARGEST_OFFER = 3000
LARGEST_OFFER_HEAD = 200
"""An offer has at most this much text, such as a title, before its demand."""
MOST_LEVELS = 6

_PAYWALL_NAME = re.compile("(?:pay|reg|sub)-?wall", re.IGNORECASE)
_OFFER_NAME = re.compile(rf"{_PAYWALL_NAME.pattern}|offer|barrier|piano|\bgate\b", re.IGNORECASE)


def find_offer(shown: ShownPage, *, is_declared: bool) -> Mask | None:
    """Mark the blocks of the offer. If a paywall *is_declared*, vaguer words are enough."""
    blocks = shown.blocks
    near = _near_body(shown)
    slots = map(slice, blocks.starts[near].tolist(), blocks.stops[near].tolist())
    lines = ["".join(blocks.texts[part]) for part in slots]
    demands = find_demands(lines)
    if not demands and not is_declared:
        return None
    offer = np.zeros(len(blocks), bool)
    for index, block in enumerate(near.tolist()):
        if index in demands:
            offer[_box_around(blocks, block)] = True
        elif is_declared and is_selling(lines[index]):
            box = _box_around(blocks, block)
            # A line that stands alone may be a paragraph of the story.
            if box.stop - box.start > 1 and _OFFER_NAME.search(_names(blocks, block)):
                offer[box] = True
    return offer if offer.any() else None


def has_paywall_box(shown: ShownPage) -> bool:
    """Return True if an offer in an element that is named as a paywall follows the body.

    Free stories have such elements too, so this counts only where the body is known to be cut.
    """
    blocks, kept = shown.blocks, shown.content.kept
    if not shown.opening or _PAYWALL_NAME.search(_names(blocks, int(kept[0]))):
        return False
    following = range(kept[-1] + 1, min(kept[-1] + AFTER_END, len(blocks)))
    named = (block for block in following if _PAYWALL_NAME.search(_names(blocks, block)))
    # On a line of its own, the class marks that line as paid content and not as the offer.
    in_box = (
        one for one in named if not _PAYWALL_NAME.search(names_around(blocks, one, ("class",), 0))
    )
    return any(is_selling(blocks.text(block)) for block in in_box)


def _near_body(shown: ShownPage) -> Ints:
    """Return the short blocks at the start of the body, and around its end."""
    blocks, kept, headline = shown.blocks, shown.content.kept, shown.headline.block
    near = np.zeros(len(blocks), bool)
    if len(kept):
        first, last = int(kept[0]), int(kept[-1])
        near[first : min(first + AFTER_START, last)] = True
        near[max(last - BEFORE_END, first) : last + AFTER_END] = True
    if headline is not None:
        near[headline + 1 : headline + AFTER_START] |= shown.size <= LARGEST_OFFER
        near[headline] = False
    return (near & (blocks.sizes <= LARGEST_DEMAND)).nonzero()[0]


def _names(blocks: Blocks, block: int) -> str:
    return names_around(blocks, block, ("class", "id"), MOST_LEVELS)


def _box_around(blocks: Blocks, line: int) -> slice:
    """Return the blocks of the largest element that starts near *line* and is all offer."""
    firsts, stops = blocks.of_nodes
    node, box = blocks.owners[line], slice(line, line + 1)
    for _ in range(MOST_LEVELS):
        first, stop = int(firsts[node]), int(stops[node])
        head, whole = blocks.sizes[first:line].sum(), blocks.sizes[first:stop].sum()
        if head > LARGEST_OFFER_HEAD or whole > LARGEST_OFFER:
            break
        prose = [n for n in range(first, stop) if blocks.plain_sizes[n] >= PROSE_SIZE]
        story = [n for n in prose if n != line and not is_selling(blocks.text(n))]
        if story and (story[0] < line or 2 * len(story) > len(prose)):
            break
        node, box = blocks.document.parents[node], slice(first, stop)
    return box
