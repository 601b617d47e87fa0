"""Turn a page's labelled body into a label for each of its blocks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from corpus.score import SHINGLE, Record, tokens
from scrapy_newsbody.page.arrays import Floats, range_totals

UNKNOWN = np.nan
MOST_COPIES = 20


def label_blocks(texts: Sequence[str], label: Record) -> Floats:
    """Return the share of each block's words that are body, or `UNKNOWN`."""
    if "body" in label:
        return _from_body(texts, label)
    targets = np.full(len(texts), UNKNOWN)
    for side, target in ("without", 0), ("with", 1):
        for snippet in label.get(side, ()):
            found = [n for n, text in enumerate(texts) if " ".join(snippet.split()) in text]
            if len(found) == 1 or not target:
                targets[found] = target
    return targets


def _from_body(texts: Sequence[str], label: Record) -> Floats:
    blocks, paragraphs = list(map(tokens, texts)), list(map(tokens, label["body"]))
    page = [word for block in blocks for word in block]
    body = [word for paragraph in paragraphs for word in paragraph]
    paragraph_of = np.repeat(np.arange(len(paragraphs)), list(map(len, paragraphs)))
    optional = np.append(np.isin(paragraph_of, label.get("optional", ())), False)
    places = _align(page, body)

    bounds = np.array([0, *accumulate(map(len, blocks))])
    lengths = np.diff(bounds)

    def share(words: np.ndarray) -> Floats:
        return range_totals(words, bounds[:-1], bounds[1:]) / np.maximum(lengths, 1)

    targets = share(places >= 0)
    # Paragraphs too short to align are looked for whole, within the body's extent.
    missed = {
        tuple(paragraphs[n]) for n in set(paragraph_of) - set(paragraph_of[places[places >= 0]])
    }
    if len(found := (targets > 0.5).nonzero()[0]):
        for block in range(found[0], found[-1]):
            if tuple(blocks[block]) in missed:
                targets[block] = 1
    targets[(share(optional[places]) > 0.5) | (lengths == 0)] = UNKNOWN
    return targets


def _align(page: list[str], body: list[str]) -> np.ndarray:
    """Give each word of the page its place in the body, or -1. Longer matches are made first."""
    where = defaultdict(list)
    for start in range(len(body) - SHINGLE + 1):
        where[tuple(body[start : start + SHINGLE])].append(start)
    matches: dict[tuple[int, int], int] = {}  # For two places, the length of their match.
    for here in range(len(page) - SHINGLE + 1):
        for there in where.get(tuple(page[here : here + SHINGLE]), ())[:MOST_COPIES]:
            matches[here, there] = matches.pop((here - 1, there - 1), SHINGLE - 1) + 1

    places, taken = np.full(len(page), -1), np.zeros(len(body), bool)
    for (here, there), length in sorted(matches.items(), key=lambda match: -match[1]):
        steps = np.arange(SHINGLE - length, SHINGLE)
        steps = steps[(places[here + steps] < 0) & ~taken[there + steps]]
        if len(steps) >= SHINGLE - 1:
            places[here + steps], taken[there + steps] = there + steps, True
    return places
