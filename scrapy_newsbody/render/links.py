"""List the links in the body."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from scrapy_newsbody.page.emails import unmask_link
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.urls import LINK_SCHEMES, absolute, resolve


class BodyLink(TypedDict):
    """An entry of ``Article.links``."""

    url: str
    text: str


def find_links(extraction: Extraction) -> list[BodyLink]:
    """Return the body's links to other web pages, in order. An exact repeat is listed once."""
    base = extraction.declared.base_url
    own_urls = {url.partition("#")[0] for url in (base, extraction.url or "")}
    links = {}
    for anchor, text in _anchor_texts(extraction.body):
        url = absolute(unmask_link(anchor.get("href", "")), base)
        if url and text and url.partition("#")[0] not in own_urls:
            links[url, text] = BodyLink(url=url, text=text)
    return list(links.values())


def link_url(anchor: Element, base: str) -> str | None:
    """Return where an ``a`` element leads, or None if it is not safe to link there."""
    return resolve(unmask_link(anchor.get("href", "")), base, LINK_SCHEMES)


def _anchor_texts(body: Content) -> Iterator[tuple[Element, str]]:
    """Yield each link with its text. A link around several blocks gives the text of the first."""
    blocks, document = body.blocks, body.blocks.document
    anchors = document.nearest(blocks.markup.links)[document.run_holders[blocks.runs]]
    anchors *= body.is_kept[blocks.of_run]
    nodes, first_runs = np.unique(anchors, return_index=True)
    for node, run in zip(nodes.tolist(), first_runs.tolist(), strict=True):
        if node:
            start = document.runs.slots[blocks.runs[run]]
            stop = min(document.closes[node], blocks.stops[blocks.of_run[run]])
            yield document.elements[node], clean_line("".join(blocks.texts[start:stop]))
