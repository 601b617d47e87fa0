"""When the article was published, and when it was last changed."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from scrapy_newsbody.extraction.tags import IDS
from scrapy_newsbody.metadata.datetext import find_dates, read_date
from scrapy_newsbody.metadata.declared import Declared
from scrapy_newsbody.metadata.language import Language
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.values import plain


class Event(Enum):
    """Each has its schema.org properties, and its meta tags."""

    PUBLISHED = (
        "datePublished dateCreated",
        """article:published_time og:article:published_time og:published_time article:published
        datepublished article.published published_time publishdate publish_date publish-date pubdate
        og:pubdate publication_date parsely-pub-date sailthru.date cxenseparse:recs:publishtime
        citation_publication_date citation_date dc.date.issued dcterms.issued dc.date.created
        dcterms.created bytedance:published_time og:release_date firstpublishedtime dc.date
        dcterms.date date""",
    )
    MODIFIED = (
        "dateModified",
        """article:modified_time og:article:modified_time og:updated_time article:modified
        datemodified article.updated dc.date.modified dcterms.modified bytedance:updated_time
        lastmodifiedtime lastmod""",
    )

    def __init__(self, properties: str, meta_names: str) -> None:
        self.properties = properties.split()
        self.meta_names = meta_names.split()


_MODIFIED = re.compile(
    r"updat|modifi|edited|revis|reviewed|aktualis|geändert|bearbeitet|mise? à jour|actualiz|atualiz"
    r"|aggiorna|bijgewerkt|aktualiz|oppdat|uppdat|opdat|güncel|обновл|оновл|更新|修改|수정|cập nhật"
)
_PUBLISHED = re.compile(r"publi|posted|veröffentl|erstellt|发布|發布|發佈|发表|發表|公開|입력")
_DATE_NAME = re.compile(r"date|datum|time|publish|posted")
_IN_URL = re.compile(r"(?<![\da-z])t?((?:19|20)\d\d)([/-]?)([01]\d)[/-]?([0-3]\d)(?![\da-z])")

LABEL_LENGTH = 30


class Dates:
    def __init__(self, declared: Declared, lines: Lines, language: Language) -> None:
        self._declared = declared
        self._lines = lines
        self._language = language

    def find(self, event: Event) -> str | None:
        """Return the first source's date. If it is a bare day, a later one may add the time."""
        day = None
        for found in filter(None, self._candidates(event)):
            day = day or found
            if "T" in found and found.startswith(day):
                return found
        return day

    def _candidates(self, event: Event) -> Iterator[str | None]:
        for value in self._declarations(event):
            yield read_date(value, self._language)
        yield from (iso for shown, iso in self._opening if shown is event)
        if event is Event.PUBLISHED and (match := _IN_URL.search(self._declared.url.path)):
            yield read_date("".join(match.group(1, 3, 4)), self._language)
        yield from (iso for shown, iso in self._closing if shown is event)

    def _declarations(self, event: Event) -> Iterator[str]:
        yield from self._declared.linked(event.properties[0])
        yield from self._declared.meta(event.meta_names)
        for name in event.properties:
            yield from self._declared.microdata(name.lower())
            yield from self._declared.linked(name)

    @cached_property
    def _opening(self) -> list[tuple[Event, str]]:
        return [date for block in self._lines.opening for date in self._shown(block)]

    @cached_property
    def _closing(self) -> list[tuple[Event, str]]:
        return [date for block in self._lines.closing for date in self._shown(block)]

    def _shown(self, block: int) -> Iterator[tuple[Event, str]]:
        lines = self._lines
        if lines.is_prose(block):
            return
        text = lines.text(block)
        for node in lines.nodes(block):
            if lines.blocks.document.tags[node] == IDS["time"]:
                if iso := read_date(plain(lines.element(node).get("datetime")), self._language):
                    shown = lines.node_text(node)
                    label = text.partition(shown)[0][-LABEL_LENGTH:] if shown else ""
                    yield _event(f"{label} {shown} {lines.name(node)}"), iso
        end = 0
        for found in find_dates(text, self._language):
            yield _event(text[end : found.start][-LABEL_LENGTH:]), found.iso
            end = found.end


def _event(label: str) -> Event:
    label = label.lower()
    is_change = _MODIFIED.search(label) and not _PUBLISHED.search(label)
    return Event.MODIFIED if is_change else Event.PUBLISHED
