"""The address that the page gives as the story's own."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.urls import LONGEST_URL, Address, absolute

_SECTION_PATH = re.compile(r"[a-z/]*")  # a story's own path has a number or several words
# A host with no scheme before it, or a value that a template left unfilled.
_MISTAKE = re.compile(r"^www\.|[{}]|\b(?:undefined|null)$|//localhost\b")


def find_canonical_url(declared: Declarations, base: str) -> Sourced[str | None]:
    for address, source in _candidates(declared):
        url = None if _MISTAKE.search(address) else absolute(address, base)
        if url and not _is_above(url, declared.fetched_url):
            return Sourced(url.partition("#")[0], source)
    return Sourced(None, None)


def _candidates(declared: Declarations) -> Iterator[tuple[str, str]]:
    yield from ((href, "canonical link") for href in declared.links("canonical"))
    yield from ((url, "meta tag") for url in declared.meta(["og:url"], LONGEST_URL))
    for key in "mainEntityOfPage", "url":
        for value in declared.linked_values(key):
            url = value.get("@id") if isinstance(value, dict) else value
            if isinstance(url, str) and url.startswith("http"):
                yield url, "JSON-LD"


def _is_above(url: str, fetched_url: str | None) -> bool:
    """Tell whether *url* is the front page or a section: some sites name one on every page."""
    target, page = Address.of(url), Address.of(absolute(fetched_url, "") or "")
    if target.query or target == page:
        return False
    is_parent = page.path.startswith(f"{target.path}/") and not page.path.endswith("/print")
    return not target.path or (is_parent and bool(_SECTION_PATH.fullmatch(target.path)))
