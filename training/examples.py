"""Labelled pages as the network sees them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.score import Page, Record
from scrapy_newsbody import Options
from scrapy_newsbody.extraction.arrays import Floats
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.extraction.refiners.features import Features, describe
from scrapy_newsbody.extraction.source import Source
from scrapy_newsbody.extraction.stages import run_stages
from training.labels import label_blocks

# The least share of a labelled body that must be on the page, for the page to teach anything.
LEAST_FOUND = 0.5


@dataclass(frozen=True)
class Example:
    group: str
    site: str
    is_article: bool
    features: Features
    targets: Floats
    sizes: Floats


def source_of(page: Page) -> Source:
    charset = page.label.get("encoding")
    return Source(page.html(), page.label["url"], charset and f"text/html; charset={charset}")


def examples_of(page: Page) -> Iterator[Example]:
    extraction = run_stages(source_of(page), Options(refiner="none"))
    blocks = extraction.page.blocks
    if len(blocks):
        texts = list(map(blocks.text, range(len(blocks))))
        targets = label_blocks(texts, page.label)
        if "body" not in page.label or _is_found(texts, targets, page.label):
            yield example(page.group, page.label, extraction, targets)


def _is_found(texts: list[str], targets: Floats, label: Record) -> bool:
    found = np.nansum(targets * list(map(len, texts)))
    return bool(found >= LEAST_FOUND * sum(map(len, label["body"])))


def example(group: str, label: Record, extraction: Extraction, targets: Floats) -> Example:
    headline = extraction.headline.block
    if headline is not None and label["article"] and np.isnan(targets[headline]):
        targets[headline] = 0
    features = describe(extraction.clusters)
    sizes = extraction.page.blocks.sizes
    return Example(group, label["site"], label["article"], features, targets, sizes)
