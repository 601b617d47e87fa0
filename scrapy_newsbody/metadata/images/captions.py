"""Find the caption of an image."""

import re
from functools import cache

import numpy as np

from scrapy_newsbody.page import names, tags
from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.stages.record import Content

LARGEST_CAPTION = 800
MOST_CAPTION_LINES = 5
DEEPEST_CAPTION_MARKUP = 6
# A line with no caption markup is judged by its wording or its centring, up to this size.
LARGEST_UNMARKED_CAPTION = 250

_CAPTION_NAME = re.compile(
    "|".join([*sorted(names.CAPTION), r"(?:im(?:g|age)|pic|photo)[_-]{0,2}(?:desc|te?xt|info)"])
)
_CAPTION_WORDING = re.compile(
    r"^[▲△↑]|^[图圖][为為片说說\d:：]|[资資]料[图圖]|供[图圖]|[图圖]源|[摄攝]影?[)）]?$|[图圖攝摄][/／]"
    r"|©|\b(?:photo(?:graph)?|foto|image|bild|fot|фото|credit)s? ?[:.]|\bphoto by\b|\bgetty\b",
    re.IGNORECASE,
)


class Captions:
    """The captions of some *images*, which are nodes of the document of *content*."""

    def __init__(self, content: Content, images: Ints) -> None:
        self._blocks = blocks = content.blocks
        self._document = document = blocks.document
        self._text = cache(blocks.text)  # A gallery has one caption for many images.
        self._kept = content.is_kept
        self._image_slots = np.append(document.opens[images], len(document.texts))
        self._boxes = document.nearest(blocks.totals(blocks.sizes) > 0)
        self._figures = document.nearest(document.tags == tags.IDS["figure"])

    def of(self, image: int) -> str | None:
        figure, box = self._figures[image], self._boxes[image]
        lines = (
            (figure and self._in_box(figure, is_figure=True))
            or self._in_box(box, is_figure=False)
            or self._below(image)
        )
        return " ".join(dict.fromkeys(map(self._text, lines))) or None

    def _in_box(self, box: int, is_figure: bool) -> list[int]:
        """Return the lines that share a small node with the image, if they are its caption."""
        blocks, document = self._blocks, self._document
        start, stop = blocks.starts.searchsorted([document.opens[box], document.closes[box]])
        if stop - start > MOST_CAPTION_LINES or blocks.sizes[start:stop].sum() > LARGEST_CAPTION:
            return []
        lines = range(start, stop)
        marked = [line for line in lines if self._is_marked(line, box)]
        if is_figure:
            return marked or [line for line in lines if blocks.plain_sizes[line]]
        return marked if len(marked) == len(lines) or not self._kept[start:stop].any() else []

    def _below(self, image: int) -> list[int]:
        """Return the line under the image, if it looks like a caption."""
        blocks, slot = self._blocks, self._document.opens[image]
        line = int(blocks.starts.searchsorted(slot))
        next_image = self._image_slots[self._image_slots.searchsorted(slot, "right")]
        if line == len(blocks) or blocks.starts[line] >= next_image:
            return []
        if blocks.sizes[line] > LARGEST_CAPTION or tags.HEADING[blocks.tags[line]]:
            return []
        if self._is_marked(line, self._boxes[image]):
            return [line]
        if blocks.sizes[line] > LARGEST_UNMARKED_CAPTION or not blocks.plain_sizes[line]:
            return []
        is_caption = self._is_centred(line) or _CAPTION_WORDING.search(self._text(line))
        return [line] if is_caption else []

    def _is_marked(self, line: int, box: int) -> bool:
        """Return True if an element around the line's first words is marked as a caption."""
        document, markup = self._document, self._blocks.markup
        node = document.holders[self._blocks.starts[line]]
        for _ in range(DEEPEST_CAPTION_MARKUP):
            name = markup.name(node)
            if document.tags[node] == tags.IDS["figcaption"] or _CAPTION_NAME.search(name):
                return True
            if node <= box:
                break
            node = document.parents[node]
        return False

    def _is_centred(self, line: int) -> bool:
        owner = self._document.elements[self._blocks.owners[line]]
        alignment = f"{owner.tag} {owner.get('align')} {owner.get('style')}"
        return "center" in alignment.lower()
