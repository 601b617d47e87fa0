"""Tell the JSON-LD entities that describe this page from those of other pages."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from scrapy_newsbody.page.jsonld import Entity, Graph
from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.page.values import plain

SAME_HEADLINE = 0.6
"""The share of a headline's words that the page's titles have, if it is the page's own."""
RELATED_HEADLINE = 0.2
"""With less, it is not even the same story under a title for search engines."""
SITE_NAME_WORDS = 4

_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{2}}|[^\W{_UNSPACED}]+")
_PATH_AND_QUERY = re.compile(r"(?:(?:\w+:)?//[^/?#]*)?([^?#]*)\??([^#]*)")


class _Address(NamedTuple):
    """A URL without its host, since one story is served from several."""

    path: str
    query: str

    def matches(self, other: "_Address") -> bool:
        # Beside a path, a query that only one of them has is for tracking.
        is_tracked = self.path and not (self.query and other.query)
        return self.path == other.path and bool(is_tracked or self.query == other.query)


class _Evidence(NamedTuple):
    entity: Entity
    is_here: bool | None
    """Whether its URL is the page's. None where either is unknown."""
    likeness: float | None
    """The share of its headline's words in the page's titles. None where either is unknown."""

    @property
    def is_named(self) -> bool:
        return self.likeness is not None and self.likeness >= SAME_HEADLINE


def find_subjects(graph: Graph, urls: Iterable[str], titles: Iterable[str]) -> list[Entity]:
    """Return the article that has these *urls* and *titles*, and then its page."""
    articles = [entity for entity in graph.entities if entity.kind is SchemaKind.ARTICLE]
    pages = [entity for entity in graph.entities if entity.kind is SchemaKind.PAGE]
    if not articles and not pages:
        return []
    addresses = list(filter(any, map(_address, urls)))
    title = " ".join(titles).casefold()

    def weigh(entity: Entity) -> _Evidence:
        address = _address_of(entity)
        is_here = any(map(address.matches, addresses)) if address and addresses else None
        names = graph.strings(entity.properties, "headline")
        names = names or graph.strings(entity.properties, "name")
        return _Evidence(entity, is_here, _likeness(names[0], title) if names else None)

    # An empty shell is titled with the site's name, which rules out no headline.
    least = RELATED_HEADLINE if len(set(_WORD.findall(title))) > SITE_NAME_WORDS else 0
    return [*_own(list(map(weigh, articles)), least), *_own(list(map(weigh, pages)), least)]


def _own(candidates: list[_Evidence], least_likeness: float) -> list[Entity]:
    """Keep the candidates with the best evidence. A site's plugins often each describe the page."""
    here = [one for one in candidates if one.is_here]
    # Next stories and the entries of a live blog may have the page's URL, but not its headline.
    if any(one.is_named for one in here):
        own = [one for one in candidates if one.is_here is not False and one.is_named]
        own += [one for one in here if one.likeness is None]
    else:
        own = here + [one for one in candidates if one.is_named and one.is_here is None]
    own = own or [one for one in candidates if one.is_named][:1]
    if not own:
        unplaced = [one for one in candidates if one.is_here is None]
        own = [one for one in unplaced if one.likeness is None or one.likeness >= least_likeness]
    return [one.entity for one in sorted(own, key=lambda one: -(one.likeness or 0))]


def _likeness(headline: str, title: str) -> float | None:
    words = _WORD.findall(headline.casefold())
    if not words or not title.strip():
        return None
    return sum(len(word) for word in words if word in title) / sum(map(len, words))


def _address_of(entity: Entity) -> _Address | None:
    for key in "url", "mainEntityOfPage", "@id":
        url = entity.properties.get(key)
        if isinstance(url, dict):
            url = url.get("@id") or url.get("url")
        # The front page's URL, or a bare "#article", says nothing.
        if isinstance(url, str) and "/" in url and any(address := _address(plain(url))):
            return address
    return None


def _address(url: str) -> _Address:
    match = _PATH_AND_QUERY.match(url.strip())
    assert match  # every part is optional
    return _Address(unquote(match[1]).strip("/").lower(), match[2])
