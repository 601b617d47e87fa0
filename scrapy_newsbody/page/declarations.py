"""What a page says of itself in its head, as far as that helps to find its body."""

import re
from dataclasses import dataclass

from scrapy_newsbody.page.document import Document

_FIELDS = {
    "og:title": "social_title",
    "twitter:title": "social_title",
    "articletitle": "social_title",
    "description": "description",
    "og:description": "description",
    "og:type": "og_type",
    "article:published_time": "published",
    "pubdate": "published",
    "publishdate": "published",
    "date": "published",
}
_ARTICLE_TYPE = re.compile(r'"@type"\s*:[\s\[]*"\w{0,30}(?:Article|Posting)"')
_LISTING_TYPE = re.compile(r'"@type"\s*:[\s\[]*"(?:CollectionPage|ItemList|SearchResultsPage)"')


@dataclass(frozen=True)
class Declarations:
    title: str = ""
    social_title: str = ""
    description: str = ""
    og_type: str = ""
    published: str = ""
    linked_data: str = ""

    @property
    def claims(self) -> list[bool]:
        """Whether it claims, in several ways, to be an article or a listing. Any may be false."""
        return [
            self.og_type.lower() == "article",
            self.og_type.lower() not in ("", "article"),
            bool(self.published),
            bool(_ARTICLE_TYPE.search(self.linked_data)),
            bool(_LISTING_TYPE.search(self.linked_data)),
        ]


def read_declarations(document: Document) -> Declarations:
    found: dict[str, str] = {}
    scripts = []
    for element in map(document.elements.__getitem__, document.skipped):
        tag = element.tag
        if tag == "meta":
            name = element.get("property") or element.get("name") or ""
            if field := _FIELDS.get(name.lower()):
                found.setdefault(field, element.get("content", ""))
        elif tag == "script":
            if "ld+json" in element.get("type", "").lower():
                scripts.append(element.text or "")
        elif tag == "title":
            found.setdefault("title", element.text or "")
    return Declarations(**found, linked_data=" ".join(scripts))
