"""Read the microdata of the article, and leave out that of teasers, comments and pictures."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile

from lxml import etree

from scrapy_newsbody.metadata.lines import ASIDE_NAME
from scrapy_newsbody.page.schema import SchemaKind, kind_of
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import MOST_VALUES, lines_of, plain, text_of
from scrapy_newsbody.stages.record import Extraction

_ITEMPROPS = etree.XPath("descendant::*/@itemprop")
_NAME_PARTS = ("givenName", "familyName")


class Microdata:
    """The ``itemprop`` values of one page."""

    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction

    def values(self, name: str) -> Iterator[str]:
        """Yield the values of an ``itemprop``. An item, such as a person, gives its name."""
        for element in self._properties.get(name.lower(), ())[:MOST_VALUES]:
            if self._describes_article(element) and (value := _name(element) or value_of(element)):
                yield value

    @cached_property
    def _properties(self) -> dict[str, list[Element]]:
        properties = defaultdict(list)
        for root in self._extraction.page.blocks.document.roots:
            for names in _ITEMPROPS(root):
                for name in names.lower().split():
                    properties[name].append(names.getparent())
        return properties

    def _describes_article(self, element: Element) -> bool:
        scope = _scope(element)
        if scope is None or scope in self._extraction.around_story:
            return not self._is_aside(element)
        # Some pages keep their article's microdata in an element of its own, which shows nothing.
        is_article = kind_of(plain(scope.get("itemtype"))) is SchemaKind.ARTICLE
        is_nested = scope.get("itemprop", "mainEntity") != "mainEntity"
        return is_article and not is_nested and not text_of(scope)

    def _is_aside(self, element: Element) -> bool:
        """Return True if *element* is in a teaser or a comment that has no ``itemscope``."""
        story = self._extraction.around_story
        around = takewhile(lambda up: up not in story, element.iterancestors())
        return any(
            ASIDE_NAME.search(f"{up.get('class', '')} {up.get('id', '')}".lower()) for up in around
        )


def value_of(element: Element) -> str:
    """Return the ``content`` or ``datetime`` attribute, or else the lines, joined by tabs."""
    return plain(element.get("content") or element.get("datetime")) or "\t".join(lines_of(element))


def _scope(element: Element) -> Element | None:
    return next((up for up in element.iterancestors() if "itemscope" in up.attrib), None)


def _name(item: Element) -> str:
    """Return the name of an item, and not that of an item nested in it, such as an employer."""
    scopes = item, _scope(item)  # Many pages leave out the inner itemscope.
    inside = islice(item.iterdescendants(), MOST_VALUES)
    parts = {
        part.get("itemprop"): part
        for part in reversed(list(inside))
        if part.get("itemprop") in ("name", *_NAME_PARTS) and _scope(part) in scopes
    }
    keys = ["name"] if "name" in parts else _NAME_PARTS
    return " ".join(value_of(parts[key]) for key in keys if key in parts)
