"""Turn a labelled page into examples: the page itself, variants of it, and invented pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from random import Random
from typing import Literal, NamedTuple

import numpy as np
import py3langid
from lxml import etree

from corpus.pages import response_of
from corpus.score import Page, Record
from scrapy_newsbody import Options
from scrapy_newsbody.method import prune
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Mask, spanned
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Element, Source
from scrapy_newsbody.refiners.learned.analysis import Analysis
from scrapy_newsbody.refiners.learned.features import Features, describe
from scrapy_newsbody.stages.clusters.pruning import Clusters
from training.invented.pages import Inventor
from training.invented.writer import BODY_MARK, FEWEST_SENTENCES, LOOSE, sentences_of
from training.labels import UNKNOWN, label_blocks
from training.variants import vary_frame, vary_story
from training.variants.listings import make_listing
from training.variants.tree import Variant

LEAST_FOUND = 0.5  # A page is left out if less than this share of its labelled body is on it.
VARIANTS = 5
OLD_PAGE_VARIANTS = 1
OLD_SETS = ("older-news", "chinese-news")  # These are less like the pages that users crawl.
# The labels of these sets often keep a caption, a byline or a promotion as part of the body.
LOOSE_SETS = (
    *OLD_SETS,
    *("world-news", "english-news", "selector-news", "chinese-modern"),
    *("chinese-raw", "blogs", "snippets"),
)
LISTING_VARIANTS = 4
LISTING_CHANCE = 0.4
INVENTIONS = 3
INVENTED_LISTING_CHANCE = 0.18

_DISCLAIMER = re.compile(r"\W?(?:免[责責]|版[权權])[声聲]明")
_LIVE_BLOG = re.compile(r"live-?(?:blog|ticker|updates)|news-?(?:blog|ticker)|/live/", re.I)
_OPTIONS = Options()

Kind = Literal["real", "variant", "invented"]


class Labelled(NamedTuple):
    clusters: Clusters
    targets: Floats
    is_article: bool


@dataclass(frozen=True)
class Example:
    group: str
    site: str
    """The site of the real page that it was made from, which decides its fold."""
    kind: Kind
    is_article: bool
    features: Features
    targets: Floats
    """For each block, the share of it that is body, or `UNKNOWN`."""
    sizes: Floats
    texts: Sequence[str] = ()
    """The text of each block. Only a real page has it."""


def examples_of(page: Page, seed: int) -> list[Example]:
    label, random = page.label, Random(f"{seed} {page.label['id']}")
    if label["article"] and "body" not in label and "with" not in label:
        return []  # Only its metadata is labelled.
    source = Source.of(response_of(page))
    if (real := _labelled(source, label)) is None:
        return []

    def example(kind: Kind, made: Labelled) -> Example:
        features, sizes = _compact(*describe([made.clusters])), made.clusters.blocks.sizes
        return Example(
            page.group, label["site"], kind, made.is_article, features, made.targets, sizes
        )

    examples = [replace(example("real", real), texts=_texts(real.clusters.blocks))]
    if "with" in label:  # Most of its blocks have no label.
        return examples
    sentences = sentences_of(label.get("body", ()))
    language = label.get("language") or py3langid.classify(" ".join(sentences[:8]))[0]
    count = OLD_PAGE_VARIANTS if page.group in OLD_SETS else VARIANTS
    by_text = _targets_by_text(real)
    for number in range(count if real.is_article else LISTING_VARIANTS):
        writer = Inventor(sentences, language, random) if len(sentences) > 2 else None
        variant = Variant(real.clusters, real.targets, _parse(source), random)
        examples += [example("variant", made) for made in _varied(variant, writer, by_text)]
        if writer and number == 0 and variant.maybe(LISTING_CHANCE):
            variant = Variant(real.clusters, real.targets, _parse(source), random)
            examples += [example("variant", made) for made in _listing(variant, writer)]
    random = Random(f"{seed} {label['id']} invented")
    for _ in range(INVENTIONS if len(sentences) >= FEWEST_SENTENCES else 0):
        inventor = Inventor(sentences, language, random)
        examples += [example("invented", made) for made in _invented(inventor)]
    return examples


def _labelled(source: Source, label: Record) -> Labelled | None:
    """Label a real page's blocks. Where labellers differ, follow our definition of a body."""
    clusters = _prune(_parse(source), source.url)
    blocks, texts = clusters.blocks, _texts(clusters.blocks)
    targets = label_blocks(texts, label)
    found = np.nansum(targets * list(map(len, texts)))
    if not texts or found < LEAST_FOUND * sum(map(len, label.get("body", ()))):
        return None
    targets[[bool(_DISCLAIMER.match(text)) for text in texts]] = 0
    targets[clusters.headline.lines] = 0
    if "body" in label:
        if not (is_body := targets > 0.5).any():
            return None
        targets[spanned(is_body) & blocks.inside_name("twitter-tweet")] = 1
        is_caption = blocks.inside(blocks.document.tags == tags.IDS["figcaption"])
        is_caption |= blocks.inside_name("#center") & Analysis(clusters).is_pictured
        targets[is_body & is_caption] = UNKNOWN
        if _LIVE_BLOG.search(label["url"]):  # Its label often holds the introduction alone.
            targets[np.logical_or.accumulate(is_body) & ~is_body & blocks.is_sentence] = UNKNOWN
    return Labelled(clusters, targets, label["article"])


def _targets_by_text(real: Labelled) -> dict[str, float]:
    """Map each line to its target. A line that is both in and outside the body gets none."""
    by_text: dict[str, float] = {}
    for text, target in zip(_texts(real.clusters.blocks), real.targets, strict=True):
        by_text[text] = target if by_text.get(text, target) == target else UNKNOWN
    return by_text


def _varied(
    variant: Variant, writer: Inventor | None, by_text: dict[str, float]
) -> Iterator[Labelled]:
    is_article = len(variant.body) > 0
    if writer and is_article:
        vary_story(variant, writer)
    vary_frame(variant)
    clusters = _prune(variant.roots)
    by_text = by_text | variant.line_labels
    blocks, document = clusters.blocks, clusters.blocks.document
    targets = np.array([by_text.get(text, UNKNOWN) for text in _texts(blocks)])
    # Nodes are in document order, so the label of an inner element overrules an outer one's.
    firsts, stops = blocks.of_nodes
    for node, element in enumerate(document.elements):
        if element in variant.labels:
            targets[firsts[node] : stops[node]] = variant.labels[element]
    if len(targets) and (targets > 0.5).any() == is_article:
        yield Labelled(clusters, targets, is_article)


def _listing(variant: Variant, writer: Inventor) -> Iterator[Labelled]:
    if len(variant.body) and make_listing(variant, writer):
        clusters = _prune(variant.roots)
        if len(clusters.blocks):
            yield Labelled(clusters, np.zeros(len(clusters.blocks)), is_article=False)


def _invented(inventor: Inventor) -> Iterator[Labelled]:
    is_article = not inventor.maybe(INVENTED_LISTING_CHANCE)
    html = inventor.any_article_page() if is_article else inventor.section_front()
    roots = _parse(Source(html))
    clusters = _prune(roots)
    targets = _within(clusters.blocks, set(roots[0].xpath(f"//*[@{BODY_MARK}]")))
    if LOOSE in html:
        for root in roots:
            etree.strip_tags(root, LOOSE)
        clusters = _prune(roots)
    if 0 < len(targets) == len(clusters.blocks) and targets.any() == is_article:
        yield Labelled(clusters, targets.astype(float), is_article)


def _parse(source: Source) -> list[Element]:
    return source.parse(_OPTIONS.max_page_size)


def _prune(roots: list[Element], url: str | None = None) -> Clusters:
    return prune([roots], [url], _OPTIONS)[0]


def _texts(blocks: Blocks) -> list[str]:
    return list(map(blocks.text, range(len(blocks))))


def _within(blocks: Blocks, elements: set[Element]) -> Mask:
    nodes = np.array([element in elements for element in blocks.document.elements])
    return blocks.document.inside(nodes)[blocks.starts]


def _compact(features: Features) -> Features:
    """Halve a page's memory, since training holds tens of thousands of pages."""
    smaller = {"f": np.float16, "i": np.int32, "u": np.uint32}
    arrays = (getattr(features, field.name) for field in fields(Features))
    return Features(*(array.astype(smaller[array.dtype.kind]) for array in arrays))
