"""Read the section of the site that the story is filed under."""

import re
from collections.abc import Iterator
from itertools import islice

from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.jsonld import url_of
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.text import letters
from scrapy_newsbody.urls import Address, absolute

NODES_ABOVE_HEADLINE = 200
MOST_BREADCRUMBS = 7
LONGEST_SECTION = 40

_META_NAMES = ("article:section", "og:article:section", "section", "parsely-section", "columnname")
# These name the front page, the story itself, its rank, or WordPress's default category.
_NO_CATEGORY = name_set(
    """home homepage frontpage startseite accueil inicio início portada главная anasayfa
    首页 首頁 网站首页 主页 ホーム トップ top article articles artikel story post posts detail 正文
    tags featured latest topstory null none undefined default uncategorized uncategorised allgemein
    unkategorisiert nonclassé sincategoría semcategoria senzacategoria bezkategorii безрубрики
    未分类 未分類"""
)
_MACHINE_VALUE = re.compile(r"^[\W\d]*$|^/|://|[{}=_]|[0-9a-f]{8}-[0-9a-f]{4}")
_LIST_MARK = re.compile(r"[|>\t]|,(?! )")
_ARROWS = {">", ">>", "»", "›", "＞", "→", "->"}
_TOOL = re.compile(r"\b(?:search|suche|back to|zurück|retour|volver)\b|搜索|返回", re.IGNORECASE)
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\w+){0,2}$")


def read_section(page: Evidence) -> Iterator[Sourced[str]]:
    for names, source in _candidates(page):
        name = _LIST_MARK.split(names)[0].strip()
        if len(name) <= LONGEST_SECTION and is_category(name, page):
            yield Sourced(name, source)


def is_category(name: str, page: Evidence) -> bool:
    """Return True if *name* can be a section or a tag, and is not the title or the site's name."""
    key = letters(name)
    others = map(letters, [page.title.value, *page.declared.site_names])
    return key not in _NO_CATEGORY and key not in others and not _MACHINE_VALUE.search(name)


def _candidates(page: Evidence) -> Iterator[tuple[str, str]]:
    declared = page.declared
    yield from ((name, "meta tag") for name in declared.meta(_META_NAMES))
    yield from ((name, "JSON-LD") for name in declared.linked("articleSection"))
    yield from ((name, "microdata") for name in page.microdata.values("articleSection"))
    for name in _breadcrumbs(page):
        if not declared.site.is_named(name) and not _TOOL.search(name):
            yield name, "breadcrumbs"


def _breadcrumbs(page: Evidence) -> Iterator[str]:
    """Yield the breadcrumbs from the last one up, without the front page, the story and dates."""
    own_path = page.declared.address.path
    for trail in _linked_trail(page.declared), _shown_trail(page.extraction):
        for name, href in reversed(list(trail)):
            path = Address.exact(absolute(href, page.declared.base_url) or "").path
            if path and path != own_path and not _ARCHIVE.search(path):
                yield name


def _linked_trail(declared: Declarations) -> Iterator[tuple[str, str]]:
    graph = declared.graph
    trails = (entity.properties for entity in graph.entities if "BreadcrumbList" in entity.types)
    for step in graph.values(next(trails, {}), "itemListElement"):
        if isinstance(step, dict):
            names = graph.strings(step, "name") or graph.strings(step, "item")
            urls = map(url_of, graph.values(step, "item"))
            yield from zip(names[:1], urls, strict=False)


def _shown_trail(extraction: Extraction) -> Iterator[tuple[str, str]]:
    if extraction.headline.block is None:
        return
    blocks = extraction.page.blocks
    headline = blocks.owners[extraction.headline.block]
    above = blocks.document.elements[max(1, headline - NODES_ABOVE_HEADLINE) : headline]
    for element in filter(_is_trail, above):
        links = list(islice(element.iter("a"), MOST_BREADCRUMBS + 1))
        if 1 < len(links) <= MOST_BREADCRUMBS:
            yield from ((text_of(link), link.get("href", "")) for link in links)
            return


def _is_trail(element: Element) -> bool:
    if any("crumb" in element.get(name, "").lower() for name in ("class", "id", "aria-label")):
        return True
    first = next(element.iterchildren("a"), None)
    return first is not None and (first.tail or "").strip() in _ARROWS
