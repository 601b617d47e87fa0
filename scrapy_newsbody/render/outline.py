"""The body's structure, built once for Markdown and HTML."""

import re

import numpy as np

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.extraction.source import Element
from scrapy_newsbody.metadata.images import Image, place_images
from scrapy_newsbody.render.frames import Frames
from scrapy_newsbody.render.marks import Marks
from scrapy_newsbody.render.text import _separators
from scrapy_newsbody.render.tree import Attributes, Node, Path, TreeBuilder
from scrapy_newsbody.render.urls import base_url

_BREAK = Node("br", {}, [])
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?-|brush: ?|highlight-(?:source-)?)([a-z][a-z0-9+#-]{0,19})(?![^\s;])"
)


def outline(extraction: Extraction) -> Node:
    """Return the body's tree. It is kept with the record, as a cached property would be."""
    cache = vars(extraction)
    if "outline" not in cache:
        cache["outline"] = _Outliner(extraction).build()
    return cache["outline"]  # type: ignore[no-any-return]


class _Outliner:
    def __init__(self, extraction: Extraction) -> None:
        self._content = extraction.body
        self._images = place_images(extraction)
        self._frames = Frames(self._content)
        self._marks = Marks(self._content, base_url(extraction))
        self._tree = TreeBuilder()

    def build(self) -> Node:
        content, frames, tree = self._content, self._frames, self._tree
        blocks, kept = content.blocks, content.kept
        holders = frames.nearest[blocks.owners[kept]]
        # Images and empty cells, last first, each with the number of kept blocks before it.
        nodes = np.union1d(frames.empty_cells, np.array(list(self._images), np.intp))[::-1]
        places = blocks.starts[kept].searchsorted(blocks.document.opens[nodes])
        textless = list(zip(places.tolist(), nodes.tolist(), strict=True))

        columns = kept, holders, frames.cells[holders], self._marks.marked[kept]
        rows = zip(
            *(c.tolist() for c in columns), _kinds(content), _separators(content), strict=True
        )
        path: Path = ()
        last_holder, last_kind = -1, ""
        for index, (block, holder, in_cell, marked, kind, separator) in enumerate(rows):
            while textless and textless[-1][0] == index:
                self._add_textless(textless.pop()[1])
                last_holder = last_holder if in_cell else -1
            if holder == last_holder and kind == last_kind != "pre" and separator in "\n ":
                tree.at(path).append(_BREAK)
            elif kind == "pre":
                path = (
                    *frames.paths[holder],
                    (block, kind, {}),
                    (0, "code", self._language(block)),
                )
            else:
                path = (
                    frames.paths[holder] if in_cell else (*frames.paths[holder], (block, kind, {}))
                )
            if marked:
                for marks, text in self._marks.spans(block):
                    tree.at(path + marks).append(text)
            else:
                tree.at(path).append(blocks.text(block))
            last_holder, last_kind = holder, kind
        for _, node in reversed(textless):
            self._add_textless(node)
        return tree.root

    def _add_textless(self, node: int) -> None:
        holder = self._frames.nearest[node]
        path = self._frames.paths[holder]
        if node not in self._images:
            self._tree.at(path)
            return
        if not self._frames.cells[holder]:
            path = (*path, (-node, "p", {}))
        self._tree.at(path).append(_image(self._images[node]))

    def _language(self, block: int) -> Attributes:
        """Read the language of code from the classes that highlighters put on it or around it."""
        blocks = self._content.blocks
        document = blocks.document
        pre = blocks.owners[block]
        wrapper = document.parents[pre]
        for node in min(pre + 1, len(document.tags) - 1), pre, wrapper, document.parents[wrapper]:
            if match := _LANGUAGE.search(_declared_language(document.elements[node])):
                return {"class": f"language-{match[1]}"}
        return {}


def _declared_language(element: Element) -> str:
    return f"lang-{element.get('data-lang', '')} {element.get('class', '')[:200]}".lower()


def _kinds(content: Content) -> list[str]:
    """Return the tag of each kept block: a heading's, ``pre`` or ``p``."""
    blocks = content.blocks
    document = blocks.document
    owners = blocks.owners[content.kept]
    headings = document.nearest(tags.HEADING[document.tags])[owners]
    # A heading that was left unclosed has the paragraphs that follow it inside it.
    is_heading = (headings == owners) | (document.totals(blocks.starts)[headings] == 1)
    kinds = np.where(is_heading & (headings > 0), document.tags[headings], tags.IDS["p"])
    kinds[blocks.code[content.kept]] = tags.IDS["pre"]
    return list(map(tags.NAMES.__getitem__, kinds.tolist()))


def _image(image: Image) -> Node:
    """A caption is no part of the body's text, so it becomes the image's title."""
    attributes = {"src": image["url"], "alt": image["alt"] or ""}
    if image["caption"]:
        attributes["title"] = image["caption"]
    return Node("img", attributes, [])
