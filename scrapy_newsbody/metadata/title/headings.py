"""The lines of a page that could be its headline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scrapy_newsbody.extraction.clusters.headline import is_logo
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.metadata.lines import ShownLine
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.blocks import Blocks

LONGEST_HEADLINE = 250
MOST_LINES = 4
"""A heading of more lines than this was left unclosed."""
MOST_OF_A_KIND = 3
LEAST_LIKENESS = 0.5
STORY_SIZE = 100
"""The story starts at its first block with this much text."""
NEAR_BLOCKS = 10

_TITLE_NAME = re.compile(r"title|headline|biaoti|tit\b|bt\b")


class Heading(NamedTuple):
    text: str
    pieces: list[str]
    """All the text of its heading element, parted at the tags."""
    block: int
    is_h1: bool
    is_marked: bool
    """Whether its tag or its class says that it is a heading."""
    blocks_to_story: int
    """Negative where it comes after the story's start."""


def find_headings(extraction: Extraction) -> Iterator[Heading]:
    """Yield the ``h1``, the lines most like the declared title, and headings above the story."""
    blocks, headline = extraction.page.blocks, extraction.headline
    document = blocks.document
    owners = document.nearest(tags.HEADING[document.tags])[blocks.owners]
    is_h1 = document.tags[owners] == tags.IDS["h1"]
    story = _story_start(extraction.page)
    alike = (headline.like_title > LEAST_LIKENESS).nonzero()[0]
    alike = alike[np.argsort(-headline.like_title[alike], kind="stable")]
    named = _named_as_titles(blocks, story)
    candidates = {
        *is_h1.nonzero()[0][:MOST_OF_A_KIND].tolist(),
        *alike[:MOST_OF_A_KIND].tolist(),
        *owners[:story].nonzero()[0][-MOST_OF_A_KIND:].tolist(),
        *named,
        *([] if headline.block is None else [headline.block]),
    }
    for block in sorted(candidates):
        members = (owners == owners[block]).nonzero()[0].tolist() if owners[block] else [block]
        members = members if len(members) <= MOST_LINES else [block]
        lines = [ShownLine(blocks, member) for member in members]
        if sum(line.size for line in lines) <= LONGEST_HEADLINE and not is_logo(blocks, members[0]):
            yield Heading(
                text=" ".join(
                    blocks.text(b) for b in members if blocks.owners[b] == blocks.owners[block]
                ),
                pieces=[piece for line in lines for piece in line.text.split("\t")],
                block=block,
                is_h1=bool(is_h1[block]),
                is_marked=bool(owners[block]) or block in named,
                blocks_to_story=story - block,
            )


def _story_start(page: Content) -> int:
    if not len(page.kept):
        return 0
    return int(page.kept[(page.blocks.plain_sizes[page.kept] >= STORY_SIZE).argmax()])


def _named_as_titles(blocks: Blocks, story: int) -> list[int]:
    lines = (ShownLine(blocks, block) for block in range(max(story - NEAR_BLOCKS, 0), story))
    return [line.block for line in lines if _TITLE_NAME.search(line.own_names)]
