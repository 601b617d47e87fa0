"""The body as plain text."""

import numpy as np

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.arrays import Ints, Mask, changes, running_total
from scrapy_newsbody.extraction.record import Content
from scrapy_newsbody.extraction.tables import data_tables

_ITEM = tags.tag_set("li dt dd")


def render_text(content: Content) -> str:
    """Part paragraphs by a blank line, list items and rows by a line break, cells by a tab."""
    lines = map(content.blocks.text, content.kept.tolist())
    return "".join(map(str.__add__, _separators(content), lines))


def _separators(content: Content) -> list[str]:
    """Return what goes before each kept block."""
    blocks, kept = content.blocks, content.kept
    if not len(kept):
        return []
    document = blocks.document
    owners = blocks.owners[kept]

    def shares(nodes: Mask) -> Mask:
        """Mark the blocks that are in the same one of *nodes* as the block before."""
        nearest = document.nearest(nodes)[owners]
        return ~changes(nearest) & (nearest > 0)

    def since_previous(nodes: Mask) -> Ints:
        """Count the *nodes* that start between each block and the one before."""
        totals = running_total(nodes)
        seen = totals[document.opens.searchsorted(blocks.starts[kept], "right")]
        return seen - totals[document.opens.searchsorted(np.roll(blocks.stops[kept], 1))]

    separators = np.full(len(kept), "\n\n", object)
    one_break = since_previous(tags.BREAKS_TEXT[document.tags]) == 1
    after_br = since_previous(document.tags == tags.IDS["br"]) == 1
    separators[one_break & after_br & ~changes(owners)] = "\n"
    items = _ITEM[document.tags[owners]]
    separators[1:][items[1:] & items[:-1]] = "\n"

    tables = data_tables(blocks)
    if tables.any():
        in_table, cells = shares(tables), tags.CELL[document.tags]
        separators[in_table] = "\n"
        in_row = in_table & shares(document.tags == tags.IDS["tr"])
        separators[in_row] = [
            "\t" * count or " " for count in since_previous(cells)[in_row].tolist()
        ]
    separators[0] = ""
    return list(separators)
