"""When the article was published, and when it was last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from scrapy_newsbody.metadata.dates.datelines import DateLines
from scrapy_newsbody.metadata.dates.datetext import read_date
from scrapy_newsbody.metadata.language import Language
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import plain


class Event(NamedTuple):
    """How pages declare one kind of date."""

    properties: str
    """In JSON-LD and microdata, the most trusted first."""
    meta_names: str


PUBLICATION = Event(
    "datePublished dateCreated",
    """article:published_time og:article:published_time og:published_time article:published
    datepublished article.published published_time publishdate publish_date publish-date pubdate
    og:pubdate publication_date parsely-pub-date sailthru.date cxenseparse:recs:publishtime
    citation_publication_date citation_date dc.date.issued dcterms.issued dc.date.created
    dcterms.created bytedance:published_time og:release_date firstpublishedtime dc.date
    dcterms.date date""",
)
CHANGE = Event(
    "dateModified",
    """article:modified_time og:article:modified_time og:updated_time article:modified datemodified
    article.updated dc.date.modified dcterms.modified bytedance:updated_time lastmodifiedtime
    lastmod""",
)

NEAREST_LINES = 8
"""A date in this many lines around the headline is surely the article's own."""

_IN_URL = re.compile(r"(?<![\da-z])t?((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?![\da-z])")


class Dates:
    def __init__(
        self,
        declared: Declarations,
        microdata: Microdata,
        lines: Lines,
        language: Language,
        title: str,
    ) -> None:
        self._declared = declared
        self._microdata = microdata
        self._lines = lines
        self._language = language
        self._shown = DateLines(language, title)

    @cached_property
    def published(self) -> str | None:
        found = _first(self._publications())
        # Sites stamp their metadata anew when they are rebuilt, and go on showing the true date.
        shown = next(self._shown.sure_publications(self._lines.opening[:NEAREST_LINES]), None)
        return shown if found and shown and _is_surely_before(shown, found) else found

    @cached_property
    def modified(self) -> str | None:
        return _first(self._changes())

    def _publications(self) -> Iterator[str]:
        yield from self._read(self._declarations(PUBLICATION))
        yield from self._shown.publications(self._lines.opening)
        yield from self._read(map("".join, _IN_URL.findall(self._declared.url.path)))
        yield from self._shown.publications(self._lines.closing)
        timed = list(self._shown.publications(self._lines.timed))
        if len(set(map(_day, timed))) == 1:
            yield from timed
        yield from self._read(_scripted(self._declared, "datePublished"))

    def _changes(self) -> Iterator[str]:
        yield from self._read(self._declarations(CHANGE))
        yield from self._shown.changes(self._lines.opening)
        yield from self._shown.changes(self._lines.closing)

    def _declarations(self, event: Event) -> Iterator[str]:
        first, *others = event.properties.split()
        yield from self._declared.linked(first)
        yield from self._declared.meta(event.meta_names.split())
        yield from self._microdata.values(first)
        for name in others:
            yield from self._declared.linked(name)
            yield from self._microdata.values(name)

    def _read(self, values: Iterable[str]) -> Iterator[str]:
        return filter(None, (read_date(value, self._language) for value in values))


def _scripted(declared: Declarations, key: str) -> Iterator[str]:
    """Yield the value of *key* in malformed JSON-LD or a script's data, if they agree on it."""
    pattern = re.compile(rf'{key}\\?"\s?:\s?\\?"([^"\\]{{1,50}})')
    scripts = (s.text or "" for s in declared.scripts if s not in declared.graph.parsed)
    values = {value for text in scripts for value in pattern.findall(text)}
    if len(values) == 1:
        yield plain(values.pop())


def _first(dates: Iterator[str]) -> str | None:
    """Return the first date. If it is a bare day, a later one may give its time."""
    first = next(dates, None)
    if first is None or "T" in first:
        return first
    return next((other for other in dates if other.startswith(f"{first}T")), first)


def _is_surely_before(early: str, late: str) -> bool:
    """Time zones can explain a day's difference, and 06/09 may have been read the wrong way."""
    a, b = _day(early), _day(late)
    return (b - a).days > 1 and (a.year, a.month, a.day) != (b.year, b.day, b.month)


def _day(iso: str) -> date:
    return date.fromisoformat(iso.partition("T")[0])
