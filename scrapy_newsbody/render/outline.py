"""Build the body's structure once, for both Markdown and HTML."""

import re

import numpy as np

from scrapy_newsbody.metadata.embeds import place_embeds
from scrapy_newsbody.metadata.images.choice import Image, place_images
from scrapy_newsbody.options import Options
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.render.frames import Frames
from scrapy_newsbody.render.marks import Marks
from scrapy_newsbody.render.text import separators
from scrapy_newsbody.render.tree import Attributes, Node, Path, TreeBuilder
from scrapy_newsbody.stages.record import Content, Extraction

_IN_CELL = "td"
_BREAK = Node("br", {}, [])
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?-|brush: ?|highlight-(?:source-)?)([a-z][a-z0-9+#-]{0,19})(?![^\s;])"
)


def outline(extraction: Extraction, options: Options) -> Node:
    """Return the body as a tree of paragraphs, lists, quotes and tables."""
    return _Outliner(extraction, options).build()


class _Outliner:
    def __init__(self, extraction: Extraction, options: Options) -> None:
        self._content = extraction.body
        self._frames = Frames(self._content)
        base = extraction.declared.base_url
        self._marks = Marks(self._content, base, include_links=options.include_links)
        embeds = place_embeds(extraction) if options.include_links else {}
        images = place_images(extraction) if options.include_images else {}
        # An embed needs no link if the text has one to it, as a quoted post does.
        self._media = {
            node: _link(url) for node, url in embeds.items() if url not in self._marks.urls
        }
        self._media |= {node: _image(image) for node, image in images.items()}
        self._tree = TreeBuilder()

    def build(self) -> Node:
        content, tree = self._content, self._tree
        kept = content.kept
        holders = self._frames.nearest[content.blocks.owners[kept]]
        kinds = _kinds(content, self._frames.cells[holders])
        gaps = separators(content)
        textless = self._textless()
        path: Path = ()
        previous = None
        for index, (block, holder) in enumerate(zip(kept.tolist(), holders.tolist(), strict=True)):
            kind = kinds[index]
            while textless and textless[-1][0] == index:
                self._add_textless(textless.pop()[1])
                previous = previous if kind == _IN_CELL else None
            if (holder, kind) == previous and kind != "pre" and gaps[index] != "\n\n":
                tree.at(path).append(_BREAK)
            else:
                path = self._frames.paths[holder] + self._paragraph(block, kind)
            if self._marks.marked[block]:
                for marks, text in self._marks.spans(block):
                    tree.at(path + marks).append(text)
            else:
                tree.at(path).append(content.blocks.text(block))
            previous = holder, kind
        for _, node in reversed(textless):
            self._add_textless(node)
        return tree.root

    def _paragraph(self, block: int, kind: str) -> Path:
        if kind == "pre":
            return (block, kind, {}), (0, "code", self._language(block))
        return () if kind == _IN_CELL else ((block, kind, {}),)

    def _textless(self) -> list[tuple[int, int]]:
        """List the images, embeds and empty cells, from the last to the first.

        Each entry has the number of kept blocks before the node, and then the node.
        """
        blocks, kept = self._content.blocks, self._content.kept
        nodes = sorted([*self._frames.empty_cells.tolist(), *self._media], reverse=True)
        places = blocks.starts[kept].searchsorted(blocks.document.opens[nodes])
        return list(zip(places.tolist(), nodes, strict=True))

    def _add_textless(self, node: int) -> None:
        holder = self._frames.nearest[node]
        path = self._frames.paths[holder]
        if node not in self._media:
            self._tree.at(path)
            return
        if not self._frames.cells[holder]:
            path = (*path, (-node, "p", {}))
        self._tree.at(path).append(self._media[node])

    def _language(self, block: int) -> Attributes:
        """Read the language of a code block from the names that syntax highlighters give it."""
        blocks = self._content.blocks
        document, markup = blocks.document, blocks.markup
        pre = blocks.owners[block]
        own = [pre + 1, pre] if len(document.elements[pre]) else [pre]
        wrappers = [document.parents[pre], document.parents[document.parents[pre]]]
        hints = [f"lang-{document.elements[node].get('data-lang', '')}" for node in own]
        hints += map(markup.name, own + wrappers)
        match = _LANGUAGE.search(" ".join(hints).lower())
        return {"class": f"language-{match[1]}"} if match else {}


def _kinds(content: Content, in_cell: Mask) -> list[str]:
    """Return the tag to write for each kept block: a heading, ``pre``, ``p`` or ``td``."""
    blocks = content.blocks
    document = blocks.document
    owners = blocks.owners[content.kept]
    headings = document.nearest(tags.HEADING[document.tags])[owners]
    # A heading that was left unclosed has the paragraphs that follow it inside it.
    is_heading = (headings == owners) | (document.totals(blocks.starts)[headings] == 1)
    kinds = np.where(is_heading & (headings > 0), document.tags[headings], tags.IDS["p"])
    kinds[in_cell] = tags.IDS[_IN_CELL]
    kinds[blocks.code[content.kept]] = tags.IDS["pre"]
    return list(map(tags.NAMES.__getitem__, kinds.tolist()))


def _image(image: Image) -> Node:
    """Return an image with its caption as its title, since a caption is not body text."""
    attributes = {"src": image["url"], "alt": image["alt"] or ""}
    if image["caption"]:
        attributes["title"] = image["caption"]
    return Node("img", attributes, [])


def _link(url: str) -> Node:
    return Node("a", {"href": url}, [url])
