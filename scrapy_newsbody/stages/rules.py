"""Stage 3: mark the containers that have too many links for their text."""

from typing import Literal

from scrapy_newsbody.page.arrays import Mask, group_total
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE

# With link_ratio="page", a container may have this multiple of the whole page's ratio.
PAGE_RATIO_FACTOR = 1.5
# ... but never less than this, or a page with no menus would lose paragraphs to a single link.
LEAST_PAGE_RATIO = 0.03
# A line that is mostly a link is marked in any container.
LINKED_LINE_SHARE = 0.7


def prune_by_rules(blocks: Blocks, link_ratio: float | Literal["page"]) -> Mask:
    """Mark the short blocks whose container has too many links, or that are mostly a link.

    A container is judged by the blocks directly in it, and not by those of inner containers.
    Otherwise a wrapper around the whole page would be marked because of its menus.
    """
    if link_ratio == "page":
        page_ratio = float(blocks.links.sum()) / max(float(blocks.plain_sizes.sum()), 1)
        link_ratio = max(PAGE_RATIO_FACTOR * page_ratio, LEAST_PAGE_RATIO)
    links = group_total(blocks.containers, blocks.links)
    plain = group_total(blocks.containers, blocks.plain_sizes)
    marked = (links > link_ratio * plain) | (blocks.linked_sizes > LINKED_LINE_SHARE * blocks.sizes)
    return marked & (blocks.plain_sizes < PROSE_SIZE)
