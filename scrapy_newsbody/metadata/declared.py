"""What a page declares for machines: meta tags, JSON-LD and microdata."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import SplitResult, urlsplit

import numpy as np

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.values import MOST_VALUES, plain, text_of
from scrapy_newsbody.page.jsonld import linked_data
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import tag_set

Thing = dict[str, Any]

MOST_THINGS = 10_000

_ARTICLE_TYPE = re.compile(r"article|(?<!job)posting|blogpost|report\b|recipe|review\b|howto\b")
_PAGE_TYPE = re.compile(r"page\b|\bblog\b|creativework")
_VALUE_HOLDER = tag_set("span time")


class Declared:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._document = extraction.page.blocks.document

    def meta(self, names: Iterable[str]) -> Iterator[str]:
        """Yield the contents of the meta tags with these lower-case *names*, in their order."""
        for name in names:
            for element in self._metas.get(name, ())[:MOST_VALUES]:
                if content := plain(element.get("content")):
                    yield content

    def linked(self, key: str) -> Iterator[str]:
        """Yield the JSON-LD values of *key* for the article, and then for its page."""
        for subject in self._subjects:
            yield from self._strings(subject.get(key))

    def linked_lists(self, key: str) -> Iterator[list[str]]:
        """Yield the same values, in a list for each object that has them."""
        return (self._strings(subject.get(key)) for subject in self._subjects)

    def microdata(self, name: str) -> Iterator[str]:
        """Yield the values of an ``itemprop`` that are about this article."""
        for element in self._properties.get(name.lower(), ())[:MOST_VALUES]:
            if self._describes_article(element) and (value := _property_value(element)):
                yield value

    def scripted(self, key: str) -> Iterator[str]:
        """Yield the value of *key* in malformed JSON-LD or a script's data, if they agree on it."""
        pattern = re.compile(rf'{key}\\?"\s?:\s?\\?"([^"\\]{{1,50}})')
        parsed = {script for script, _ in self._linked_data}
        scripts = (s.text or "" for s in self._skipped if s.tag == "script" and s not in parsed)
        values = {value for text in scripts for value in pattern.findall(text)}
        if len(values) == 1:
            yield plain(values.pop())

    @cached_property
    def url(self) -> SplitResult:
        try:
            return urlsplit(self._extraction.url or next(self.meta(["og:url"]), ""))
        except ValueError:
            return urlsplit("")

    @property
    def window_title(self) -> str:
        return plain(self._extraction.headline.declared.title)

    @property
    def is_news(self) -> bool:
        return any("news" in _type_of(subject) for subject in self._subjects)

    @cached_property
    def site_names(self) -> list[str]:
        sites = [thing for _, thing in self._linked_data if thing.get("@type") == "WebSite"]
        metas = self.meta(["og:site_name", "application-name", "sitename"])
        return [*metas, *self.linked("publisher"), *self._strings(sites)]

    @cached_property
    def _skipped(self) -> list[Element]:
        return [self._document.elements[node] for node in self._document.skipped]

    @cached_property
    def _metas(self) -> dict[str, list[Element]]:
        metas = defaultdict(list)
        for element in self._skipped:
            if element.tag == "meta":
                for key, name in element.items():
                    if key in {"name", "property", "http-equiv"}:
                        metas[name.strip().lower()].append(element)
        return metas

    @cached_property
    def _linked_data(self) -> list[tuple[Element, Thing]]:
        return list(islice(linked_data(self._document), MOST_THINGS))

    @cached_property
    def _subjects(self) -> list[Thing]:
        """The objects that describe this page, and not a teaser, comment or picture on it."""
        articles, pages = [], []
        listed: set[int] = set()
        for _, thing in self._linked_data:
            for key in "itemListElement", "item", "hasPart", "liveBlogUpdate", "citation", "review":
                if key in thing:
                    listed.update(map(id, _as_list(thing[key])))
            kind = _type_of(thing)
            if id(thing) in listed:
                continue
            if _ARTICLE_TYPE.search(kind):
                articles.append(thing)
            elif _PAGE_TYPE.search(kind):
                pages.append(thing)
        return articles[:MOST_VALUES] + pages[:MOST_VALUES]

    @cached_property
    def _by_id(self) -> dict[str, Thing]:
        named = (thing for _, thing in self._linked_data if "name" in thing)
        return {thing["@id"]: thing for thing in named if isinstance(thing.get("@id"), str)}

    def _strings(self, values: object) -> list[str]:
        return list(filter(None, map(self._string, _as_list(values)[:MOST_VALUES])))

    def _string(self, value: object) -> str:
        if isinstance(value, dict):
            if "name" not in value and isinstance(reference := value.get("@id"), str):
                value = self._by_id.get(reference, value)
            names = _as_list(value.get("name") or value.get("@value"))
            parts = names[:1] if any(names) else (value.get("givenName"), value.get("familyName"))
            return " ".join(map(plain, parts)).strip()
        return plain(value)

    @cached_property
    def _properties(self) -> dict[str, list[Element]]:
        document, markup = self._document, self._extraction.page.blocks.markup
        named = np.array(["#" in name for name in markup.names])[markup.named]
        # Stage 2 names only the nodes that hold text. These hold their values in attributes.
        unnamed = (markup.named == 0) & _VALUE_HOLDER[document.tags]
        metas = document.mask([n for n in document.skipped if document.elements[n].tag == "meta"])
        holders = named | unnamed | metas | document.mask(document.parents[metas])
        properties = defaultdict(list)
        for element in map(document.elements.__getitem__, holders.nonzero()[0].tolist()):
            for name in element.get("itemprop", "").lower().split():
                properties[name].append(element)
        return properties

    def _describes_article(self, element: Element) -> bool:
        scope = next((up for up in element.iterancestors() if "itemscope" in up.attrib), None)
        if scope is None or scope in self._around_article:
            return True
        # Some pages keep their article's microdata in an element of its own, which shows nothing.
        is_article = _ARTICLE_TYPE.search(plain(scope.get("itemtype")).lower())
        return bool(is_article) and not text_of(scope)

    @cached_property
    def _around_article(self) -> set[Element]:
        extraction = self._extraction
        blocks, kept = extraction.page.blocks, extraction.page.kept
        anchors = [extraction.headline.block, kept[len(kept) // 2] if len(kept) else None]
        elements = [self._document.elements[blocks.owners[a]] for a in anchors if a is not None]
        return {up for element in elements for up in (element, *element.iterancestors())}


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _type_of(thing: Thing) -> str:
    kinds = _as_list(thing.get("@type"))
    return " ".join([kind for kind in kinds if isinstance(kind, str)]).lower()


def _property_value(element: Element) -> str:
    inside = islice(element.iterdescendants(), MOST_VALUES)
    element = next((child for child in inside if child.get("itemprop") == "name"), element)
    return plain(element.get("content") or element.get("datetime")) or text_of(element)
