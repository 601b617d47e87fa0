"""Labelled pages as the network sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from random import Random

import numpy as np
from lxml import etree

from corpus.pages import response_of
from corpus.score import Page, Record
from scrapy_newsbody import Options
from scrapy_newsbody.method import prune
from scrapy_newsbody.page.arrays import Floats, Mask, spanned
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Element, Source
from scrapy_newsbody.refiners.learned.features import Features, describe
from scrapy_newsbody.stages.clusters.pruning import Clusters
from training.invented.pages import Inventor
from training.invented.writer import BODY_MARK, FEWEST_SENTENCES, LOOSE, sentences_of
from training.labels import UNKNOWN, label_blocks
from training.variants import Variant

# The least share of a labelled body that must be on the page, for the page to teach anything.
LEAST_FOUND = 0.5
VARIANTS = 6
LISTING_VARIANTS = 2
FRONT_VARIANTS = 0.4
INVENTIONS = 4
SECTION_FRONTS = 0.1
# Labellers differ on these. They are no part of a body as this project defines it.
_DISCLAIMER = re.compile(r"\W?(?:免[责責]|版[权權])[声聲]明")
_OPTIONS = Options()

Labelled = tuple[Clusters, Floats, bool]  # with its targets, and whether it is an article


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
    if label["article"] and "body" not in label and "with" not in label:
        return []  # It has labels for its metadata alone.

    def example(kind: str, clusters: Clusters, targets: Floats, is_article: bool) -> Example:
        features, sizes = _compact(describe(clusters)), clusters.blocks.sizes
        return Example(page.group, label["site"], kind, is_article, features, targets, sizes)

    source = Source.of(response_of(page))
    clusters = prune(_parse(source), source.url, _OPTIONS)
    texts = _texts(clusters.blocks)
    targets = label_blocks(texts, label)
    if not texts or not _is_found(texts, targets, label):
        return []
    targets[[bool(_DISCLAIMER.match(text)) for text in texts]] = 0
    targets[clusters.headline.lines] = 0
    if "body" in label:
        targets[spanned(targets > 0.5) & _quoted_posts(clusters.blocks)] = 1
    real = clusters, targets, label["article"]
    examples = [example("real", *real)]
    if "with" not in label:
        examples += [example("variant", *made) for made in _variants(source, real, random)]
    if "body" in label:
        examples += [example("invented", *made) for made in _inventions(page, random)]
    return examples


def _variants(source: Source, real: Labelled, random: Random) -> Iterator[Labelled]:
    clusters, targets, is_article = real
    by_text: dict[str, float] = {}
    for text, target in zip(_texts(clusters.blocks), targets, strict=True):
        by_text[text] = target if by_text.get(text, target) == target else UNKNOWN
    for _ in range(VARIANTS if is_article else LISTING_VARIANTS):
        variant = Variant(clusters, targets, _parse(source), random)
        variant.vary()
        varied = prune(variant.roots, source.url, _OPTIONS)
        known = np.array([by_text.get(text, UNKNOWN) for text in _texts(varied.blocks)])
        known[_within(varied.blocks, variant.added)] = 0
        known[_within(varied.blocks, variant.subheadings)] = 1
        if len(known) and (known > 0.5).any() == is_article:
            yield varied, known, is_article
    if is_article and random.random() < FRONT_VARIANTS:
        variant = Variant(clusters, targets, _parse(source), random)
        if variant.make_front() and len((front := prune(variant.roots, None, _OPTIONS)).blocks):
            yield front, np.zeros(len(front.blocks)), False


def _inventions(page: Page, random: Random) -> Iterator[Labelled]:
    sentences = sentences_of(page.label["body"])
    for _ in range(INVENTIONS if len(sentences) >= FEWEST_SENTENCES else 0):
        inventor, is_article = Inventor(sentences, random), random.random() > SECTION_FRONTS
        html = inventor.any_article_page() if is_article else inventor.section_front()
        roots = _parse(Source(html))
        clusters = prune(roots, None, _OPTIONS)
        targets = _within(clusters.blocks, set(roots[0].xpath(f"//*[@{BODY_MARK}]")))
        if LOOSE in html:
            for root in roots:
                etree.strip_tags(root, LOOSE)
            clusters = prune(roots, None, _OPTIONS)
        if len(targets) == len(clusters.blocks) and targets.any() == is_article:
            yield clusters, targets.astype(float), is_article


def _quoted_posts(blocks: Blocks) -> Mask:
    """Labellers differ on these too. They are part of a body."""
    is_post = np.array(["twitter-tweet" in name for name in blocks.markup.names])
    return blocks.inside(is_post[blocks.markup.name_ids])


def _parse(source: Source) -> list[Element]:
    return source.parse(_OPTIONS.max_page_size)


def _texts(blocks: Blocks) -> list[str]:
    return list(map(blocks.text, range(len(blocks))))


def _within(blocks: Blocks, elements: set[Element]) -> Mask:
    nodes = np.array([element in elements for element in blocks.document.elements])
    return blocks.document.inside(nodes)[blocks.starts]


def _is_found(texts: list[str], targets: Floats, label: Record) -> bool:
    found = np.nansum(targets * list(map(len, texts)))
    return bool(found >= LEAST_FOUND * sum(map(len, label.get("body", ()))))


def _compact(features: Features) -> Features:
    """Halve a page's memory: training holds tens of thousands."""
    smaller = {"f": np.float16, "i": np.int32, "u": np.uint32}
    arrays = (getattr(features, field.name) for field in fields(Features))
    return Features(*(array.astype(smaller[array.dtype.kind]) for array in arrays))
