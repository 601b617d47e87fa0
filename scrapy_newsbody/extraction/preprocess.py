"""Stage 1: walk the tree once into flat arrays, and count its text in bulk."""

from itertools import repeat

import numpy as np
from lxml import etree

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.characters import WEIGHTS, Characters
from scrapy_newsbody.extraction.document import Document, Runs
from scrapy_newsbody.extraction.heuristics import NEVER_CONTENT, swallowed_article
from scrapy_newsbody.extraction.source import Element


def preprocess(roots: list[Element]) -> Document:
    elements, names, parents = [etree.Element("document")], ["html"], [0]
    opens, closes, texts, skipped = [0], [0], [""], []

    # The hot loop of the package. It cannot recurse, as pages nest deeper than Python does.
    element: Element | None = roots[0]
    parent = 0
    while element is not None:
        node, name = len(elements), element.tag
        elements.append(element)
        names.append(name)  # type: ignore[arg-type]
        parents.append(parent)
        opens.append(len(texts))
        closes.append(0)
        if name in NEVER_CONTENT and not swallowed_article(element):
            skipped.append(node)
            texts.append("")
        else:
            texts.append(element.text or "")
            if len(element):
                parent, element = node, element[0]
                continue
        while True:
            closes[node] = len(texts)
            texts.append(element.tail or "")
            element = element.getnext()
            if element is not None or not parent:
                break
            node, element, parent = parent, elements[parent], parents[parent]
    closes[0] = len(texts)
    texts.append("")

    return Document(
        roots=roots,
        elements=elements,
        tags=np.fromiter(map(tags.IDS.get, names, repeat(0)), np.intp, len(names)),
        parents=np.array(parents, np.intp),
        opens=np.array(opens, np.intp),
        closes=np.array(closes, np.intp),
        texts=texts,
        runs=_count(texts),
        skipped=skipped,
    )


def _count(texts: list[str]) -> Runs:
    stripped = list(map(str.strip, texts))
    slots = np.frombuffer(bytes(map(bool, stripped)), bool).nonzero()[0]
    characters = Characters(list(filter(None, stripped)))
    counts = characters.counts()
    return Runs(slots, counts, counts @ WEIGHTS, characters.last_kinds(), characters.words())
