"""Join pages into one large page, for a step of training."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
import torch

from scrapy_newsbody.extraction.refiners.learned.features import Features

# Sites name things in their own ways, or not at all, and most languages are not in the corpus.
WORD_DROPOUT = 0.15
NAMELESS_PAGES = 0.2
WORDLESS_PAGES = 0.15
MEASURE_NOISE = 0.15

# What each field of indexes points into: a field, and how many places each entry of it has.
_POINTS_INTO = {
    **dict.fromkeys(("neighbours", "span_starts", "span_stops"), ("shares", 1)),
    **dict.fromkeys(("node_starts", "node_stops"), ("shares", 1)),
    **dict.fromkeys(("lineage", "roots"), ("tags", 1)),
    **dict.fromkeys(("opens", "closes"), ("tags", 2)),
    **dict.fromkeys(("word_starts", "word_stops"), ("words", 1)),
    **dict.fromkeys(("name_starts", "name_stops"), ("name_words", 1)),
    "named": ("name_starts", 1),
    "groups": ("groups", 1),
}


def blur(page: Features, random: np.random.Generator) -> Features:
    """Forget some of a page's words, and shift its measures."""

    def shifted(table: np.ndarray) -> np.ndarray:
        return table + MEASURE_NOISE * random.standard_normal(table.shape[1], np.float32)

    def thinned(rows: np.ndarray, chance_of_all: float) -> np.ndarray:
        return rows * (random.random(len(rows)) > WORD_DROPOUT) * (random.random() > chance_of_all)

    names, words = thinned(page.name_words, NAMELESS_PAGES), thinned(page.words, WORDLESS_PAGES)
    return replace(
        page, name_words=names, words=words, blocks=shifted(page.blocks), nodes=shifted(page.nodes)
    )


def join_pages(pages: Sequence[Features]) -> Features:
    joined = {}
    for field in fields(Features):
        parts = [getattr(page, field.name) for page in pages]
        if field.name in _POINTS_INTO:
            target, places = _POINTS_INTO[field.name]
            offsets = np.cumsum([0, *(getattr(page, target).size * places for page in pages[:-1])])
            parts = [part + offset for part, offset in zip(parts, offsets, strict=True)]
        joined[field.name] = torch.from_numpy(np.ascontiguousarray(np.concatenate(parts)))
    return Features(**joined)
