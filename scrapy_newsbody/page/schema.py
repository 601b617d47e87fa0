"""What a schema.org type says of a page. JSON-LD and microdata are judged alike."""

import re
from enum import Enum, auto
from functools import lru_cache


class SchemaKind(Enum):
    ARTICLE = auto()
    LISTING = auto()
    PAGE = auto()
    """A page or a work, of no more telling type."""
    SITE = auto()
    OTHER = auto()


# In order: a CollectionPage is a listing before it is a page.
_TYPE_NAMES = {
    SchemaKind.ARTICLE: r"article|(?<!job)posting|blogpost\b|\b(?:report|recipe|howto)\b|review\b",
    SchemaKind.LISTING: r"collectionpage|itemlist|searchresultspage",
    SchemaKind.PAGE: r"page\b|\bblog\b|creativework\b",
    SchemaKind.SITE: r"website\b",
}
_PATTERNS = {kind: re.compile(names) for kind, names in _TYPE_NAMES.items()}


@lru_cache(256)
def kind_of(types: str) -> SchemaKind:
    """Judge some type names or URLs, with spaces between them."""
    types = types.lower()
    return next((kind for kind in _PATTERNS if _PATTERNS[kind].search(types)), SchemaKind.OTHER)
