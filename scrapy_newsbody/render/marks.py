"""Find the links and emphasis within the body's blocks."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, changes
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.render.links import link_url
from scrapy_newsbody.render.tree import Path
from scrapy_newsbody.stages.record import Content

_MARKS = {
    **{tag: tag for tag in ("a", "strong", "em", "code")},
    "b": "strong",
    "i": "em",
    "kbd": "code",
    "samp": "code",
}
_MAY_MARK = tags.tag_set(" ".join(tag if tag in tags.IDS else "?" for tag in _MARKS))


class Marks:
    """Cuts blocks into spans of text, each with the marks around it.

    A mark is an inline element that the output keeps, such as a link, bold type or code.
    """

    def __init__(self, content: Content, base: str, *, include_links: bool) -> None:
        self._blocks = blocks = content.blocks
        document = blocks.document
        slots = document.runs.slots[blocks.runs[content.is_kept[blocks.of_run]]]
        notation = blocks.markup.notation
        marks = _MAY_MARK[document.tags] | document.mask(list(notation))
        marks &= document.totals(slots) > 0
        nearest = document.nearest(marks)

        self._paths: dict[int, Path] = {0: ()}
        nodes = marks.nonzero()[0]
        outers = nearest[document.parents[nodes]]
        for node, outer in zip(nodes.tolist(), outers.tolist(), strict=True):
            element = document.elements[node]
            path = _extend(self._paths[outer], notation.get(node))
            if element.tag != "a":
                path = _extend(path, _MARKS.get(str(element.tag)))
            elif include_links and (url := link_url(element, base)):
                path = _extend(path, "a", href=url)
            self._paths[node] = path

        of_slot = nearest[document.holders]
        self._of_slot: list[int] = of_slot.tolist()
        self._changes: list[bool] = changes(of_slot).tolist()
        is_marked = of_slot[document.runs.slots[blocks.runs]] > 0
        self.marked: Mask = (np.bincount(blocks.of_run, is_marked) > 0) & ~blocks.code
        """For each block, this says whether it has any marks."""

    @cached_property
    def urls(self) -> set[str | None]:
        """The URLs that the body's links lead to."""
        paths = self._paths.values()
        return {attributes.get("href") for path in paths for _, _, attributes in path}

    def spans(self, block: int) -> Iterator[tuple[Path, str]]:
        """Yield the block's text, spaced as the body has it. No mark starts or ends in a space."""
        blocks = self._blocks
        start, stop = int(blocks.starts[block]), int(blocks.stops[block])
        text = clean_line("".join(blocks.marked_texts[start:stop]))
        cuts = [start, *(slot for slot in range(start + 1, stop) if self._changes[slot]), stop]
        position = 0
        previous: Path = ()
        for first, last in pairwise(cuts):
            piece = clean_line("".join(blocks.marked_texts[first:last]))
            if not piece:
                continue
            path = self._paths[self._of_slot[first]]
            if text.startswith(" ", position):
                yield tuple(step for step in previous if step in path), " "
                position += 1
            end = _advance(text, position, len(piece) - piece.count(" "))
            yield path, text[position:end]
            position, previous = end, path


def _extend(path: Path, tag: str | None, **attributes: str) -> Path:
    """Add a mark unless the path has one of its kind. Code is always the innermost."""
    if tag is None or any(tag == other for _, other, _ in path):
        return path
    step = 0, tag, attributes
    is_in_code = bool(path) and path[-1][1] == "code"
    return (*path[:-1], step, path[-1]) if is_in_code else (*path, step)


def _advance(text: str, position: int, count: int) -> int:
    """Return the position after *count* more characters that are not spaces."""
    while count:
        position, count = position + count, text.count(" ", position, position + count)
    return position
