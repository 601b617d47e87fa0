"""When the article was published, and when it was last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import NamedTuple

from scrapy_newsbody.metadata.dates.datelines import DateLines
from scrapy_newsbody.metadata.dates.datetext import WrittenDate, read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.dates.scripts import scripted_dates
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.values import MOST_VALUES, plain
from scrapy_newsbody.stages.record import Extraction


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

NEAREST_LINES = 8
"""A date in this many lines around the headline is surely the article's own."""

_IN_URL = re.compile(r"(?<![\da-z])t?((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?![\da-z])")


_Candidates = Iterator[Sourced[str]]


class Dates:
    def __init__(
        self,
        extraction: Extraction,
        microdata: Microdata,
        lines: Lines,
        locale: PageLocale,
        title: str,
    ) -> None:
        self._declared = extraction.headline.declared
        self._state = extraction.state_entity
        self._microdata = microdata
        self._lines = lines
        self._locale = locale
        self._shown = DateLines(locale, title)

    def published(self) -> Sourced[str | None]:
        found = _best(self._publications())
        if found is None and (last := _best(self._last_resorts())):
            found = last._replace(is_doubtful=True)
        if found is None:
            # A page that shows no other date presents this one to its readers as the story's.
            update = _best(self._shown_changes())
            return Sourced(update.value, "date of update", True) if update else Sourced(None, None)
        # Sites stamp their metadata anew when they are rebuilt, and go on showing the true date.
        shown = next(self._shown.sure_publications(self._lines.opening[:NEAREST_LINES]), None)
        if shown and _is_surely_before(shown.iso, found.value):
            return Sourced(shown.iso, "dateline", True)
        if shown and _day(shown.iso) != _day(found.value):
            found = self._declaration_on(_day(shown.iso), found)
        return Sourced(self._in_local_time(found.value), found.source, found.is_doubtful)

    def modified(self) -> Sourced[str | None]:
        found = _best(self._changes())
        return Sourced(found.value, found.source) if found else Sourced(None, None)

    def _publications(self) -> _Candidates:
        yield from self._declarations(PUBLICATION)
        yield from _from("dateline", self._shown.publications(self._lines.opening))
        yield from self._read("URL", map("".join, _IN_URL.findall(self._declared.url.path)))
        yield from _from("story's end", self._shown.publications(self._lines.closing))

    def _last_resorts(self) -> _Candidates:
        """Yield the dates that are believed only if all of their kind agree."""
        yield from _if_one_day(_from("date element", self._shown.publications(self._lines.dated)))
        yield from _if_one_day(self._read("script", scripted_dates(self._declared)[:MOST_VALUES]))
        labelled = self._shown.labelled_publications(self._lines.outlying)
        yield from _if_one_day(_from("labelled line", labelled))

    def _changes(self) -> _Candidates:
        yield from self._declarations(CHANGE)
        yield from self._shown_changes()

    def _shown_changes(self) -> _Candidates:
        yield from _from("dateline", self._shown.changes(self._lines.opening))
        yield from _from("story's end", self._shown.changes(self._lines.closing))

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
        """Where declarations differ, take the one on the *day* shown, unless it lacks an offset."""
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


def _best(dates: _Candidates) -> Sourced[str] | None:
    """Return the first date. If it is a bare day, a later one may give its time."""
    first = next(dates, None)
    if first is None or "T" in first.value:
        return first
    return next((other for other in dates if other.value.startswith(f"{first.value}T")), first)


def _if_one_day(candidates: _Candidates) -> list[Sourced[str]]:
    dates = list(candidates)
    return dates if len({_day(found.value) for found in dates}) == 1 else []


def _is_surely_before(early: str, late: str) -> bool:
    """Time zones can explain a day's difference, and 06/09 may have been read the wrong way."""
    a, b = _day(early), _day(late)
    return (b - a).days > 1 and (a.year, a.month, a.day) != (b.year, b.day, b.month)


def _day(iso: str) -> date:
    return date.fromisoformat(iso.partition("T")[0])
