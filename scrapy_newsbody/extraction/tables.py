"""Tell tables of data from tables that lay out a page."""

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.arrays import Floats, Mask
from scrapy_newsbody.extraction.blocks import Blocks

# A cell with more text than this is a column of a layout.
LARGEST_DATA_CELL = 600


def data_tables(blocks: Blocks) -> Mask:
    """Mark the ``table`` nodes that have text side by side, in small cells with no table inside."""
    document = blocks.document
    tables = document.tags == tags.IDS["table"]
    if not tables.any():
        return tables
    sizes = blocks.totals(blocks.sizes)
    cells = tags.CELL[document.tags] & (sizes > 0)
    rows = (document.tags == tags.IDS["tr"]) & (sizes > 0)
    layout = (tables & (sizes > 0)) | (cells & (sizes > LARGEST_DATA_CELL))

    def count(nodes: Mask) -> Floats:
        return document.totals(document.opens[nodes])

    return tables & (count(layout) == 1) & (count(cells) > count(rows))
