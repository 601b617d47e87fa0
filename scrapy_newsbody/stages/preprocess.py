"""Stage 1: walk the tree once into flat arrays, and count its text in bulk."""

from typing import Any

import numpy as np
from lxml import etree

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.page.characters import WEIGHTS, Characters
from scrapy_newsbody.page.document import Document, Runs
from scrapy_newsbody.page.opaque import OPAQUE, shown_content, streamed_segments
from scrapy_newsbody.page.source import Element

_IS_OPAQUE = 0x80
# One look-up gives a tag's number, with this bit set if the tag is opaque.
_TAG_CODES = tags.IDS | {name: tags.IDS.get(name, 0) | _IS_OPAQUE for name in OPAQUE}


def preprocess(roots: list[Element]) -> Document:
    """Number the elements of a parsed page, and collect the text after each of their tags."""
    elements, codes = [etree.Element("document")], [tags.IDS["html"]]
    texts, starts, skipped = [""], [0], []
    segments = streamed_segments(roots)
    moved = set(segments.values())

    # This is the package's hottest loop. It does not recurse, since pages can be nested more
    # deeply than Python's recursion limit allows.
    element: Any = roots[0]
    ancestors: list[Element] = []
    while element is not None:
        code = _TAG_CODES.get(element.tag, 0)
        elements.append(element)
        codes.append(code)
        starts.append(len(texts))
        content = element
        if code >= _IS_OPAQUE:
            content = shown_content(element, segments)
        elif moved and element in moved:
            content = None
        if content is None:
            skipped.append(len(elements) - 1)
            texts.append("")
        else:
            texts.append(content.text or "")
            if len(content):
                ancestors.append(element)
                element = content[0]
                continue
        texts.append(element.tail or "")
        while (following := element.getnext()) is None and ancestors:
            element = ancestors.pop()
            texts.append(element.tail or "")
        element = following
    texts.append("")

    opens = np.fromiter(starts, np.intp, len(starts))
    closes, parents = _nest(opens)
    return Document(
        roots=roots,
        elements=elements,
        tags=(np.frombuffer(bytes(codes), np.uint8) & (_IS_OPAQUE - 1)).astype(np.intp),
        parents=parents,
        opens=opens,
        closes=closes,
        texts=texts,
        runs=_count(texts),
        skipped=skipped,
        is_streamed=bool(segments),
    )


def _nest(opens: Ints) -> tuple[Ints, Ints]:
    """Find each node's end tag and parent, from the slots of the start tags alone."""
    is_start = np.zeros(2 * len(opens), np.int16)
    is_start[opens] = 1
    levels = (2 * is_start - 1).cumsum(dtype=np.int16) - is_start
    # Within one level, start and end tags alternate.
    by_level = levels.argsort(kind="stable")
    numbers, node_at = np.arange(len(opens)), np.empty(len(is_start), np.intp)
    node_at[opens] = numbers
    nodes = node_at[by_level[::2]]
    closes, parents = np.empty((2, len(opens)), np.intp)
    closes[nodes] = by_level[1::2]
    # A first child comes right after its parent, and its siblings follow it in their level.
    is_first = is_start[by_level[::2] - 1]
    parents[nodes] = nodes[np.maximum.accumulate(numbers * is_first)] - 1
    parents[0] = 0
    return closes, parents


def _count(texts: list[str]) -> Runs:
    stripped = list(map(str.strip, texts))
    slots = np.frombuffer(bytes(map(bool, stripped)), bool).nonzero()[0]
    characters = Characters(list(filter(None, stripped)))
    counts = characters.counts()
    return Runs(slots, counts, counts @ WEIGHTS, characters.last_kinds(), characters.words())
