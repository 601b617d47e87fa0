"""Sort the schema.org types of JSON-LD and microdata into a few kinds."""

import re
from enum import Enum, auto
from functools import lru_cache


class SchemaKind(Enum):
    ARTICLE = auto()
    LISTING = auto()
    PAGE = auto()
    """A web page or a creative work whose type says nothing more."""
    SITE = auto()
    OTHER = auto()


# The first match wins, so a CollectionPage is a listing and not a page.
_TYPE_NAMES = {
    SchemaKind.ARTICLE: r"article|(?<!job)posting|blogpost\b|\b(?:report|recipe|howto)\b|review\b",
    SchemaKind.LISTING: r"collectionpage|itemlist|searchresultspage",
    SchemaKind.PAGE: r"page\b|\bblog\b|creativework\b",
    SchemaKind.SITE: r"website\b",
}
_PATTERNS = {kind: re.compile(names) for kind, names in _TYPE_NAMES.items()}


@lru_cache(256)
def kind_of(types: str) -> SchemaKind:
    """Return the kind of some type names or type URLs, which are separated by spaces."""
    types = types.lower()
    return next((kind for kind in _PATTERNS if _PATTERNS[kind].search(types)), SchemaKind.OTHER)
