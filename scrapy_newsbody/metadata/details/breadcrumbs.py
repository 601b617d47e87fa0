"""The trail from the front page down to the story."""

import re
from collections.abc import Iterator
from itertools import islice

from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import absolute

NODES_ABOVE_HEADLINE = 200
MOST_STEPS = 7

_ARROWS = {">", ">>", "»", "›", "＞", "→", "->"}
_ORIGIN_AND_QUERY = re.compile(r"^https?://[^/]*|[?#].*")
_TOOL = re.compile(r"\b(?:search|suche|back to|zurück|retour|volver)\b|搜索|返回", re.IGNORECASE)
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\w+){0,2}$")


def breadcrumbs(extraction: Extraction, declared: Declarations, base: str) -> Iterator[str]:
    """Yield the steps' names from the last up, without the front page, the story and dates."""
    own_path = declared.url.path.rstrip("/")
    for trail in _linked(declared), _shown(extraction):
        for name, address in reversed(list(trail)):
            url = absolute(address, base) or ""
            path = _ORIGIN_AND_QUERY.sub("", url).rstrip("/")
            if path and path != own_path and not _ARCHIVE.search(path) and not _TOOL.search(name):
                yield name


def _linked(declared: Declarations) -> Iterator[tuple[str, str]]:
    graph = declared.graph
    trails = (entity.properties for entity in graph.entities if "BreadcrumbList" in entity.types)
    for step in graph.values(next(trails, {}), "itemListElement"):
        if isinstance(step, dict):
            names = graph.strings(step, "name") or graph.strings(step, "item")
            target = next(iter(graph.values(step, "item")), None)
            address = target.get("@id") or target.get("url") if isinstance(target, dict) else target
            if names and isinstance(address, str):
                yield names[0], address


def _shown(extraction: Extraction) -> Iterator[tuple[str, str]]:
    if extraction.headline.block is None:
        return
    blocks = extraction.page.blocks
    headline = blocks.owners[extraction.headline.block]
    above = blocks.document.elements[max(1, headline - NODES_ABOVE_HEADLINE) : headline]
    for element in filter(_is_trail, above):
        links = list(islice(element.iter("a"), MOST_STEPS + 1))
        if 1 < len(links) <= MOST_STEPS:
            yield from ((text_of(link), link.get("href", "")) for link in links)
            return


def _is_trail(element: Element) -> bool:
    if any("crumb" in element.get(name, "").lower() for name in ("class", "id", "aria-label")):
        return True
    first = next(element.iterchildren("a"), None)
    return first is not None and (first.tail or "").strip() in _ARROWS
