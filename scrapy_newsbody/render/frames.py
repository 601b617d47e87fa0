"""Find the quotes, lists and tables around the body's blocks."""

import re

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.render.tree import Attributes, Path
from scrapy_newsbody.stages.record import Content

# A quote counts as one level and a list as two. Deeper levels are flattened, because indentation
# would grow with the square of the depth, and Markdown parsers give up at about 20.
DEEPEST_NESTING = 16

_ITEM = tags.tag_set("li dt dd")
_NUMBER = re.compile(r"\s*([0-9]{1,8})")
_NO_ATTRIBUTES: Attributes = {}


class Frames:
    """Tells which quotes, list items and table cells enclose each node of the page.

    These are called frames. Other containers, such as ``div``, leave no trace in the output.
    """

    def __init__(self, content: Content) -> None:
        self._document = document = content.blocks.document
        held = document.totals(content.blocks.starts[content.kept])
        # An item, quote, row or cell that holds the whole body only lays out the page.
        partial = held < len(content.kept)
        tables = content.blocks.data_tables
        rows = (document.tags == tags.IDS["tr"]) & (held > 0) & partial
        rows &= document.within(tables)
        row_of = document.nearest(rows)
        cells = tags.CELL[document.tags] & (row_of > 0) & partial
        cells &= document.inherited(cells)[document.opens] == 1

        quotes = document.tags == tags.IDS["blockquote"]
        nests = tags.LIST[document.tags] | (partial & (quotes | _ITEM[document.tags]))
        nests &= (held > 0) & ~document.within(cells)

        self.cells: Mask = cells
        self.empty_cells: Ints = (cells & (held == 0)).nonzero()[0]
        self.nearest: Ints = document.nearest(nests | cells)
        """For each node, this has the innermost frame around it, which is a key of `paths`."""
        self.paths: dict[int, Path] = {0: ()}
        self._last_items: dict[int, Path] = {}
        self._add_nests(nests.nonzero()[0])
        if cells.any():
            self._add_cells(cells.nonzero()[0], row_of, document.nearest(tables))

    def _add_nests(self, nodes: Ints) -> None:
        document = self._document
        outers = self.nearest[document.parents[nodes]]
        for node, outer in zip(nodes.tolist(), outers.tolist(), strict=True):
            path, tag = self.paths[outer], tags.NAMES[document.tags[node]]
            if tags.LIST[document.tags[node]]:
                # A list straight inside a list belongs to the item before it.
                path = self._last_items.get(outer, path)
            elif tag == "blockquote":
                path = self._deepen(path, ((node, tag, _NO_ATTRIBUTES),))
            else:
                path = self._deepen(path, self._item(node, tag, outer))
                if tags.LIST[document.tags[outer]]:
                    self._last_items[outer] = path
            self.paths[node] = path

    @staticmethod
    def _deepen(path: Path, steps: Path) -> Path:
        return path + steps if len(path) + len(steps) <= DEEPEST_NESTING else path

    def _item(self, node: int, tag: str, outer: int) -> Path:
        """Return the steps to an item and its list, which the page may have left out."""
        element = self._document.elements[outer]
        if tag == "li" and element.tag == "ol":
            return (outer, "ol", _numbers(element, "start")), (node, tag, _NO_ATTRIBUTES)
        return (outer, "ul" if tag == "li" else "dl", _NO_ATTRIBUTES), (node, tag, _NO_ATTRIBUTES)

    def _add_cells(self, cells: Ints, row_of: Ints, table_of: Ints) -> None:
        elements, paths = self._document.elements, self.paths
        tables = table_of[cells]
        columns = cells, row_of[cells], tables, self.nearest[tables]
        for cell, row, table, outer in zip(*(column.tolist() for column in columns), strict=True):
            if row not in paths:
                steps = (table, "table", _NO_ATTRIBUTES), (row, "tr", _NO_ATTRIBUTES)
                paths[row] = paths[outer] + steps
            element = elements[cell]
            spans = _numbers(element, "colspan", "rowspan") if element.keys() else _NO_ATTRIBUTES
            paths[cell] = (*paths[row], (cell, str(element.tag), spans))


def _numbers(element: Element, *names: str) -> Attributes:
    return {name: match[1] for name in names if (match := _NUMBER.match(element.get(name, "")))}
