"""Prepare the pages of one training step."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import torch

from scrapy_newsbody.refiners.learned.features import Features, join_pages
from scrapy_newsbody.refiners.learned.measures import BLOCK

# The network must also work on unknown class names, and in languages that the corpus lacks.
WORD_DROPOUT = 0.2
NAMELESS_PAGES = 0.5
WORDLESS_PAGES = 0.3
MEASURE_NOISE = 0.05
# In a language with many endings, a story's paragraphs share few whole words with each other.
# A network that always sees these features takes such paragraphs for another story, and cuts them.
OFF_TOPIC_PAGES = 0.3
OFF_TOPIC_BLOCKS = 0.5
_TOPIC_COLUMNS = [
    BLOCK.names.index(name) for name in ("recurring_words", "on_topic", "title_words")
]


def augment(page: Features, random: np.random.Generator) -> Features:
    """Hide some of a page's words, class names and topic features, and add noise to the rest."""

    def shifted(table: np.ndarray) -> np.ndarray:
        return table + MEASURE_NOISE * random.standard_normal(table.shape[1], np.float32)

    def thinned(rows: np.ndarray) -> np.ndarray:
        return rows * (random.random(rows.shape, np.float32) > WORD_DROPOUT)

    has_names, has_words = random.random(2) > (NAMELESS_PAGES, WORDLESS_PAGES)
    blocks = page.blocks.copy()
    if random.random() <= OFF_TOPIC_PAGES:
        blocks[:, _TOPIC_COLUMNS] *= random.random((len(blocks), 1)) > OFF_TOPIC_BLOCKS
    return replace(
        page,
        name_words=thinned(page.name_words) * has_names,
        words=thinned(page.words) * has_words,
        last_words=thinned(page.last_words) * has_words,
        blocks=shifted(blocks),
        containers=shifted(page.containers),
    )


def batch_of(pages: Sequence[Features]) -> Features:
    """Lay pages end to end, with tensors in place of their arrays."""
    joined = join_pages(pages)
    return Features(*(_tensor(getattr(joined, field.name)) for field in fields(Features)))


def _tensor(array: np.ndarray) -> Any:
    kind = np.float32 if array.dtype.kind == "f" else np.int64
    return torch.from_numpy(np.array(array, kind, order="C"))
