"""Read where the story is published: the site's name and the story's canonical URL."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.jsonld import url_of
from scrapy_newsbody.page.site import LONGEST_NAME, title_parts
from scrapy_newsbody.text import letters
from scrapy_newsbody.urls import LONGEST_URL, Address, absolute

# A headline may mention the site, but a longer match means that the name is a copy of the headline.
LONGEST_NAME_IN_HEADLINE = 25
SHORTEST_LABEL = 4

# This matches a URL, an account, an unfilled template, and a part of a site.
_NO_NAME = re.compile(r"://|^@|[{}]|^\W*$|^(?:blog|home(?:page)?|news)$|[频頻]道$", re.IGNORECASE)
# A story's own path has a number or several words, and a section's has neither.
_SECTION_PATH = re.compile(r"[a-z/]*")
# This matches a host with no scheme before it, and a value that a template left unfilled.
_BROKEN_URL = re.compile(r"^www\.|[{}]|\b(?:undefined|null)$|//localhost\b")


def read_site_name(page: Evidence) -> Iterator[Sourced[str]]:
    headline = letters(page.title.value)
    for name, source in _names(page.declared):
        key = letters(name)
        is_in_headline = len(key) > LONGEST_NAME_IN_HEADLINE and key in headline
        is_headline = bool(headline and headline in key) or is_in_headline
        if len(name) <= LONGEST_NAME and not is_headline and not _NO_NAME.search(name):
            yield Sourced(name.partition("——")[0].strip(" -–—|"), source)


def read_canonical_url(page: Evidence) -> Iterator[Sourced[str]]:
    for address, source in _urls(page.declared):
        url = None if _BROKEN_URL.search(address) else absolute(address, page.declared.base_url)
        if url and not _is_above(url, page.declared.fetched_url):
            yield Sourced(url.partition("#")[0], source)


def _names(declared: Declarations) -> Iterator[tuple[str, str]]:
    for name in declared.site_names:
        yield title_parts(name)[0], "declared name"  # A motto may follow the name.
    parts = title_parts(declared.title)
    if len(parts) > 1:
        yield from ((part, "<title>") for part in reversed(parts) if declared.site.is_named(part))
        if declared.site.could_be_named(parts[-1]) or _echoes_host(parts[-1], declared):
            yield parts[-1], "<title>"


def _echoes_host(name: str, declared: Declarations) -> bool:
    """Return True for "DER SPIEGEL" on spiegel.de, and for "Sports Illustrated" on si.com."""
    initials = letters("".join(word[0] for word in name.split()))
    label = letters(declared.host.rpartition(".")[0].rpartition(".")[2])
    return label == initials or (len(label) >= SHORTEST_LABEL and label in letters(name))


def _urls(declared: Declarations) -> Iterator[tuple[str, str]]:
    yield from ((href, "canonical link") for href in declared.links("canonical"))
    yield from ((url, "meta tag") for url in declared.meta(["og:url"], LONGEST_URL))
    for key in "mainEntityOfPage", "url":
        urls = (url_of(value, ("@id",)) for value in declared.linked_values(key))
        yield from ((url, "JSON-LD") for url in urls if url.startswith("http"))


def _is_above(url: str, fetched_url: str | None) -> bool:
    """Return True if *url* is the front page or a section. Some sites name one on every page."""
    target, page = Address.of(url), Address.of(absolute(fetched_url, "") or "")
    if target.query or target == page:
        return False
    is_parent = page.path.startswith(f"{target.path}/") and not page.path.endswith("/print")
    return not target.path or (is_parent and bool(_SECTION_PATH.fullmatch(target.path)))
