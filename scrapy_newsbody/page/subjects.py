"""Choose the JSON-LD entities that describe this page, and leave out those of other pages."""

from collections.abc import Iterable
from typing import NamedTuple

from scrapy_newsbody.page.identity import Match, compare_any, compare_headlines, compare_urls
from scrapy_newsbody.page.jsonld import Entity, Graph, url_of
from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.text import words

SITE_NAME_WORDS = 4
"""Titles with no more words than this may be only the site's name, as on an empty shell."""


class _Comparison(NamedTuple):
    """How an entity compares with the page, by its headline alone and by its URL alone."""

    entity: Entity
    headline: Match | None
    """None if the entity has no headline."""
    url: Match


def find_subjects(graph: Graph, urls: Iterable[str], titles: Iterable[str]) -> list[Entity]:
    """Return the articles, and then the pages, that have the page's *urls* or *titles*."""
    kinds = SchemaKind.ARTICLE, SchemaKind.PAGE
    entities = [entity for entity in graph.entities if entity.kind in kinds]
    if not entities:
        return []
    titles, urls = set(titles), set(urls)
    may_be_shell = len(set(words(" ".join(titles)))) <= SITE_NAME_WORDS

    def compare(entity: Entity) -> _Comparison:
        names = graph.strings(entity.properties, "headline")
        names = names or graph.strings(entity.properties, "name")
        headline = compare_any(compare_headlines, titles, names[:1]) if names else None
        if may_be_shell and headline is Match.DIFFERENT:
            headline = Match.UNKNOWN
        return _Comparison(entity, headline, compare_any(compare_urls, urls, _urls_of(entity)))

    compared = list(map(compare, entities))
    of_each_kind = ([one for one in compared if one.entity.kind is kind] for kind in kinds)
    return [one.entity for group in of_each_kind for one in _best(group)]


def _best(compared: list[_Comparison]) -> list[_Comparison]:
    """Return the entities that match the page best. Several plugins may each describe the page."""
    here = [one for one in compared if one.url is Match.SAME]
    named = [one for one in compared if one.headline is Match.SAME]
    unplaced = [one for one in compared if one.url is Match.UNKNOWN]
    if any(one.headline is Match.SAME for one in here):
        # The next story and the entries of a live blog may have the page's URL too.
        here = [one for one in here if one.headline is None]
        return [one for one in named if one.url is not Match.DIFFERENT] + here
    proven = [one for one in named if one.url is Match.UNKNOWN] + here
    return proven or named[:1] or [one for one in unplaced if one.headline is not Match.DIFFERENT]


def _urls_of(entity: Entity) -> set[str]:
    values = map(entity.properties.get, ("url", "mainEntityOfPage", "@id"))
    return {url for url in map(url_of, values) if "/" in url}
