"""Labelled pages as the network sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from corpus.pages import response_of
from corpus.score import Page, Record
from scrapy_newsbody import Options
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.extraction.refiners.learned.features import Features, describe
from scrapy_newsbody.extraction.stages import run_stages
from scrapy_newsbody.page.arrays import Floats
from scrapy_newsbody.page.source import Source
from training.invented.pages import Inventor
from training.invented.writer import BODY_MARK, FEWEST_SENTENCES, LOOSE, sentences_of
from training.labels import UNKNOWN, label_blocks
from training.variants import vary

# The least share of a labelled body that must be on the page, for the page to teach anything.
LEAST_FOUND = 0.5
VARIANTS = 2
INVENTIONS = 3
SECTION_FRONTS = 0.12
# Labellers differ on these. They are no part of a body as this project defines it.
_DISCLAIMER = re.compile(r"\W?(?:免[责責]|版[权權])[声聲]明")

Labelled = tuple[Extraction, Floats, bool]  # with its targets, and whether it is an article


@dataclass(frozen=True)
class Example:
    group: str
    site: str
    kind: str
    """One of "real", "variant" or "invented". `site` is that of the page it was made of."""
    is_article: bool
    features: Features
    targets: Floats
    sizes: Floats


def examples_of(page: Page, seed: int) -> list[Example]:
    label, random = page.label, Random(f"{seed} {page.label['id']}")

    def example(kind: str, extraction: Extraction, targets: Floats, is_article: bool) -> Example:
        features, sizes = describe(extraction.clusters), extraction.page.blocks.sizes
        return Example(page.group, label["site"], kind, is_article, features, targets, sizes)

    extraction, texts = _read(Source.of(response_of(page)))
    targets = label_blocks(texts, label)
    if not texts or not _is_found(texts, targets, label):
        return []
    targets[[bool(_DISCLAIMER.match(text)) for text in texts]] = 0
    headline = extraction.headline.block
    if headline is not None and label["article"] and np.isnan(targets[headline]):
        targets[headline] = 0
    examples = [example("real", extraction, targets, label["article"])]
    if "body" in label:
        examples += [example("variant", *made) for made in _variants(page, texts, targets, random)]
        examples += [example("invented", *made) for made in _inventions(page, random)]
    return examples


def _variants(page: Page, texts: list[str], targets: Floats, random: Random) -> Iterator[Labelled]:
    by_text: dict[str, float] = {}
    for text, target in zip(texts, targets, strict=True):
        by_text[text] = target if by_text.get(text, target) == target else UNKNOWN
    for _ in range(VARIANTS):
        fresh, _ = _read(Source.of(response_of(page)))
        variant, texts = _read(Source(vary(fresh, targets, random)))
        known = np.array([by_text.get(text, UNKNOWN) for text in texts])
        if (known > 0.5).any():
            yield variant, known, True


def _inventions(page: Page, random: Random) -> Iterator[Labelled]:
    sentences = sentences_of(page.label["body"])
    count = INVENTIONS * (2 if page.group.startswith("chinese") else 1)
    for _ in range(count if len(sentences) >= FEWEST_SENTENCES else 0):
        inventor, is_article = Inventor(sentences, random), random.random() > SECTION_FRONTS
        html = inventor.article_page() if is_article else inventor.section_front()
        blocks = _read(Source(html))[0].page.blocks
        marked = np.array([BODY_MARK in element.attrib for element in blocks.document.elements])
        invented, _ = _read(Source(re.sub(f"</?{LOOSE}[^>]*>", "", html)))
        yield invented, blocks.document.inside(marked)[blocks.starts].astype(float), is_article


def _read(source: Source) -> tuple[Extraction, list[str]]:
    extraction = run_stages(source, Options(refiner="none"))
    blocks = extraction.page.blocks
    return extraction, list(map(blocks.text, range(len(blocks))))


def _is_found(texts: list[str], targets: Floats, label: Record) -> bool:
    found = np.nansum(targets * list(map(len, texts)))
    return bool(found >= LEAST_FOUND * sum(map(len, label.get("body", ()))))
