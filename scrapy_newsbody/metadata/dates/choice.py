"""Read when the article was published, and when it was last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import chain, islice
from typing import NamedTuple

from scrapy_newsbody.metadata.corrections import in_zone, selected_dates
from scrapy_newsbody.metadata.dates.datetext import WrittenDate, read_date
from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import MOST_VALUES, plain
from scrapy_newsbody.urls import LONGEST_URL


class Event(NamedTuple):
    """The names under which pages declare one kind of date, with the most trusted first."""

    properties: str
    """The properties in JSON-LD and microdata."""
    meta_names: str


PUBLICATION = Event(
    "datePublished dateCreated",
    """article:published_time og:article:published_time og:published_time article:published
    datepublished article.published published_time publishdate publish_date publish-date pubdate
    og:pubdate publication_date parsely-pub-date sailthru.date cxenseparse:recs:publishtime
    citation_publication_date citation_date dc.date.issued dcterms.issued dc.date.created
    dcterms.created bytedance:published_time og:release_date firstpublishedtime published
    date_published published_date published-date publisheddate published_at publish_time pub_date
    publicationdate article:publication_date article:post_date article_date_original pdate
    originalpublicationdate cxenseparse:publishtime shareaholic:article_published_time
    weibo:article:create_at dc.created dc.date dcterms.date date""",
)
CHANGE = Event(
    "dateModified",
    """article:modified_time og:article:modified_time og:updated_time article:modified datemodified
    article.updated dc.date.modified dcterms.modified bytedance:updated_time lastmodifiedtime
    lastmod""",
)

LARGEST_OFFSET = timedelta(hours=14)
NEAREST_LINES = 8
"""A date in this many lines around the headline is surely the article's own."""

_IN_URL = re.compile(r"(?<![\da-z])t?((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?![\da-z])")
_WRITTEN_IN_URL = re.compile(r"(?<=/)(?:\d\d-\d\d-20\d\d|20\d\d/[a-z]{3}/\d\d)(?=[-/.]|$)")

_SCRIPT_VALUE = r"""\\?["']?\s?[:=]\s?(?:JsDecode\()?(?:\\?["']([^"'\\]{8,50})|(1\d{9,12})\b)"""
# The most trusted key is first. Each starts with fixed letters, which are quick to search for.
_SCRIPT_KEYS = (
    "datePublished",
    r"ub(?<=[Pp]ub)(?:lish(?:ed)?|lication)?_?(?:[Tt]ime|[Dd]ate|[Aa]t)",
    r"var (?:ct|create_time|createTime|oriCreateTime)",  # WeChat uses these.
)
_IN_SCRIPT = [re.compile(key + _SCRIPT_VALUE) for key in _SCRIPT_KEYS]

_Candidates = Iterator[Sourced[str]]


def read_published(page: Evidence) -> _Candidates:
    selected = selected_dates(page.extraction, page.options, page.locale)
    for found in chain(selected, _Dates(page).published()):
        yield in_zone(found, page.options.timezone)


def read_modified(page: Evidence) -> _Candidates:
    for found in _Dates(page).modified():
        yield in_zone(found, page.options.timezone)


class _Dates:
    def __init__(self, page: Evidence) -> None:
        self._declared = page.declared
        self._state = page.extraction.state_entity
        self._microdata = page.microdata
        self._lines = page.lines
        self._locale = page.locale
        self._shown = page.date_lines

    def published(self) -> _Candidates:
        yield from map(self._checked, _with_time(self._publications()))
        for guess in map(self._checked, _with_time(self._last_resorts())):
            yield guess._replace(is_doubtful=True)
        # If a page shows only a date of update, readers take that as the story's date.
        for update in _with_time(chain(self._shown_changes(), self._distant_changes())):
            yield Sourced(update.value, "date of update", is_doubtful=True)

    def modified(self) -> _Candidates:
        return _with_time(chain(self._declarations(CHANGE), self._shown_changes()))

    def _checked(self, found: Sourced[str]) -> Sourced[str]:
        """Compare a date with the one beside the headline, and return the better of the two."""
        shown = next(self._shown.sure_publications(self._lines.opening[:NEAREST_LINES]), None)
        # Rebuilding a site may reset the declared date, while the shown date stays right.
        if shown and _is_surely_before(shown.iso, found.value):
            return Sourced(shown.iso, "dateline", is_doubtful=True)
        if shown and _day(shown.iso) != _day(found.value):
            found = self._declaration_on(_day(shown.iso), found)
        iso = self._in_local_time(found.value)
        in_url = next(self._read("URL", _in_path(self._declared.address.path)), None)
        if shown and in_url and _day(shown.iso) == _day(in_url.value):
            iso = _on_shown_day(iso, shown.iso)
        return found._replace(value=iso)

    def _publications(self) -> _Candidates:
        yield from self._declarations(PUBLICATION)
        yield from _from("dateline", self._shown.publications(self._lines.opening))
        yield from self._read("URL", _in_path(self._declared.address.path))
        yield from _from("story's end", self._shown.publications(self._lines.closing))

    def _last_resorts(self) -> _Candidates:
        """Yield the dates that are believed only if all of their kind agree."""
        yield from _if_one_day(_from("date element", self._shown.publications(self._lines.dated)))
        yield from _if_one_day(self._read("script", _scripted_dates(self._declared)[:MOST_VALUES]))
        labelled = self._shown.labelled_publications(self._lines.outlying)
        yield from _if_one_day(_from("labelled line", labelled))
        for url in self._declared.urls():  # The canonical URL may have what the fetched one lacks.
            yield from self._read("URL", _in_path(url[:LONGEST_URL].partition("?")[0]))
        yield from _from("headline", self._shown.in_title())

    def _shown_changes(self) -> _Candidates:
        yield from _from("dateline", self._shown.changes(self._lines.opening))
        yield from _from("story's end", self._shown.changes(self._lines.closing))

    def _distant_changes(self) -> _Candidates:
        yield from _if_one_day(_from("labelled line", self._shown.changes(self._lines.outlying)))

    def _declarations(self, event: Event) -> _Candidates:
        first, *others = event.properties.split()
        yield from self._read("JSON-LD", self._declared.linked(first))
        yield from self._read("meta tag", self._declared.meta(event.meta_names.split()))
        yield from self._read("microdata", self._microdata.values(first))
        yield from self._read("script", [plain(self._state.get(first))])
        for name in others:
            yield from self._read("JSON-LD", self._declared.linked(name))
            yield from self._read("microdata", self._microdata.values(name))

    def _declaration_on(self, day: date, first: Sourced[str]) -> Sourced[str]:
        """Return a declaration on *day* that is as precise as *first*, or else *first*."""
        agreeing = (one for one in self._declarations(PUBLICATION) if _day(one.value) == day)
        return next((one for one in agreeing if len(one.value) >= len(first.value)), first)

    def _in_local_time(self, iso: str) -> str:
        """Give a time in UTC the site's own offset, and so its own day, if a meta tag has that."""
        if not iso.endswith("+00:00"):
            return iso
        moment = datetime.fromisoformat(iso)
        tags = self._read("meta tag", self._declared.meta(PUBLICATION.meta_names.split()))
        local = (tag.value for tag in tags if not tag.value.endswith("+00:00"))
        return next((other for other in local if datetime.fromisoformat(other) == moment), iso)

    def _read(self, source: str, values: Iterable[str]) -> _Candidates:
        return _from(source, filter(None, (read_date(value, self._locale) for value in values)))


def _from(source: str, dates: Iterable[WrittenDate]) -> _Candidates:
    return (Sourced(one.iso, source, one.is_ambiguous) for one in dates)


def _with_time(dates: _Candidates) -> _Candidates:
    """Yield the first date. If it has no time, yield a later one that gives its time instead."""
    for first in islice(dates, 1):
        timed = (other for other in dates if other.value.startswith(f"{first.value}T"))
        yield first if "T" in first.value else next(timed, first)


def _scripted_dates(declared: Declarations) -> list[str]:
    """Return the values of the most trusted key in the scripts. Some may date other stories."""
    scripts = [one.text or "" for one in declared.scripts if one not in declared.graph.parsed]
    for pattern in _IN_SCRIPT:
        if values := [match[1] or match[2] for text in scripts for match in pattern.finditer(text)]:
            return list(dict.fromkeys(values))
    return []


def _in_path(path: str) -> list[str]:
    return [*map("".join, _IN_URL.findall(path)), *_WRITTEN_IN_URL.findall(path)]


def _if_one_day(candidates: _Candidates) -> list[Sourced[str]]:
    dates = list(candidates)
    return dates if len({_day(found.value) for found in dates}) == 1 else []


def _on_shown_day(declared: str, shown: str) -> str:
    """Convert a time in UTC to the site's zone, if the page shows that moment on another day."""
    if not declared.endswith("+00:00") or "T" not in shown or _day(shown) == _day(declared):
        return declared
    moment = datetime.fromisoformat(declared)
    local = datetime.fromisoformat(shown).replace(second=moment.second, tzinfo=UTC)
    offset = local - moment
    is_zone = abs(offset) <= LARGEST_OFFSET and not offset % timedelta(minutes=30)
    return moment.astimezone(timezone(offset)).isoformat() if is_zone else declared


def _is_surely_before(early: str, late: str) -> bool:
    """Return True unless time zones or a swapped day and month can explain the difference."""
    a, b = _day(early), _day(late)
    return (b - a).days > 1 and (a.year, a.month, a.day) != (b.year, b.day, b.month)


def _day(iso: str) -> date:
    return date.fromisoformat(iso.partition("T")[0])
