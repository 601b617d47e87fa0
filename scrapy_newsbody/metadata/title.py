"""The title: the headline that readers see, checked against the titles that the page declares."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.blocks import Blocks
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.declared import Declared
from scrapy_newsbody.metadata.site import Site
from scrapy_newsbody.metadata.values import LONGEST_VALUE, letters, plain

_META_NAMES = ("og:title", "twitter:title", "articletitle", "dc.title", "title")
_HAN = "\u3040-\u30ff\u3400-\u9fff"
# A bare hyphen or underscore parts a title only beside ideographs: not in "78-76" or "co_name".
_SEPARATOR = re.compile(
    rf"(\s(?:[-–—·•»«›>/~]+|::)\s|\s?[|｜]+\s?|(?<!\w-)--+|(?<=[{_HAN}）)”？！])\s?[-_－]\s?|\s?[-_－](?=[{_HAN}]))"
)

MOST_CANDIDATES = 6


class Title(NamedTuple):
    text: str | None
    block: int | None
    """Where the page shows it."""


def find_title(extraction: Extraction, declared: Declared, site: Site) -> Title:
    blocks = extraction.page.blocks
    titles = [*islice(declared.linked("headline"), 1), *declared.meta(_META_NAMES)]
    titles = list(dict.fromkeys(filter(None, [*titles, plain(extraction.headline.title)])))
    stripped = [text for title in titles if (text := _without_site(title, site))]
    keys = [letters(title) for title in stripped]
    best, best_score = Title(None, None), 0.0
    for block in _candidates(extraction):
        text = _heading_text(blocks, block)
        if not text or site.is_named(text):
            continue
        key = letters(text)
        share = max((len(key) / len(k) for k in keys if key and key in k), default=0)
        h1 = blocks.document.inside(blocks.document.tags == tags.IDS["h1"])[blocks.starts[block]]
        score = (
            share
            + 0.6 * h1
            + 0.2 * tags.HEADING[blocks.tags[block]]
            + 0.3 * (block == extraction.headline.block)
        )
        if score > best_score:
            best, best_score = Title(text, block), score
    if best_score > 0.7:
        return best
    return Title(stripped[0] if stripped else best.text, extraction.headline.block)


def _candidates(extraction: Extraction) -> Iterator[int]:
    blocks, headline = extraction.page.blocks, extraction.headline
    if headline.block is not None:
        yield headline.block
    yield from (blocks.tags == tags.IDS["h1"]).nonzero()[0][:MOST_CANDIDATES].tolist()


def _heading_text(blocks: Blocks, block: int) -> str:
    return blocks.text(block) if blocks.sizes[block] < LONGEST_VALUE else ""


def _without_site(title: str, site: Site) -> str:
    parts = _SEPARATOR.split(title)
    return max((p for p in parts[::2] if not site.is_named(p)), key=len, default="").strip()
