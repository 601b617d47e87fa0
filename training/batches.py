"""Join pages into one large page, for a step of training."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
import torch

from scrapy_newsbody.refiners.learned.features import Features

# The network must also work on unknown class names, and in languages that the corpus lacks.
WORD_DROPOUT = 0.2
NAMELESS_PAGES = 0.35
WORDLESS_PAGES = 0.2
MEASURE_NOISE = 0.05

# What each field of indexes points into: a field, and how many places each row of that has.
_POINTS_INTO = {
    **dict.fromkeys(("neighbours", "span_starts", "span_stops"), ("blocks", 1)),
    **dict.fromkeys(("container_starts", "container_stops"), ("blocks", 1)),
    **dict.fromkeys(("lineage", "roots", "parents"), ("containers", 1)),
    **dict.fromkeys(("opens", "closes"), ("containers", 2)),
    **dict.fromkeys(("block_chains", "container_chains"), ("chain_starts", 1)),
    **dict.fromkeys(("chain_starts", "chain_stops"), ("node_tags", 1)),
    **dict.fromkeys(("word_starts", "word_stops"), ("words", 1)),
    **dict.fromkeys(("name_starts", "name_stops"), ("name_words", 1)),
    "name_ids": ("name_starts", 1),
    "groups": ("blocks", 4),
}


def augment(page: Features, random: np.random.Generator) -> Features:
    """Hide some of a page's words and class names, and add noise to its measures."""

    def shifted(table: np.ndarray) -> np.ndarray:
        return table + MEASURE_NOISE * random.standard_normal(table.shape[1], np.float32)

    def thinned(rows: np.ndarray) -> np.ndarray:
        return rows * (random.random(rows.shape, np.float32) > WORD_DROPOUT)

    has_names, has_words = random.random(2) > (NAMELESS_PAGES, WORDLESS_PAGES)
    return replace(
        page,
        name_words=thinned(page.name_words) * has_names,
        words=thinned(page.words) * has_words,
        last_words=thinned(page.last_words) * has_words,
        blocks=shifted(page.blocks),
        containers=shifted(page.containers),
    )


def join_pages(pages: Sequence[Features]) -> Features:
    joined = {}
    for field in fields(Features):
        parts = [getattr(page, field.name) for page in pages]
        if field.name in _POINTS_INTO:
            target, places = _POINTS_INTO[field.name]
            offsets = np.cumsum([0, *(len(getattr(page, target)) * places for page in pages[:-1])])
            parts = [part + offset for part, offset in zip(parts, offsets, strict=True)]
        kind = np.float32 if parts[0].dtype.kind == "f" else np.int64
        joined[field.name] = torch.from_numpy(
            np.ascontiguousarray(np.concatenate(parts, dtype=kind))
        )
    return Features(**joined)
