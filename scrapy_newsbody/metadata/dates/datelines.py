"""The dates that a page shows, and what its labels say that each one is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrapy_newsbody.metadata.dates.datetext import find_dates, read_date
from scrapy_newsbody.metadata.language import Language
from scrapy_newsbody.metadata.lines import ShownLine
from scrapy_newsbody.page.values import letters, plain

_CHANGED = re.compile(
    r"updat|modifi|edited|revis|reviewed|aktualis|geändert|bearbeitet|editiert|\bstand\b"
    r"|actualiz|atualiz|aggiorna|bijgewerkt|aktualiz|oppdat|uppdat|opdat|päivit|güncel"
    r"|mise? à jour|обновл|оновл|更新|修改|수정|cập nhật"
)
_PUBLISHED = re.compile(
    r"publi|posted|veröffentl|erstellt|опубл|发布|發布|發佈|发表|發表|公開|配信|입력"
)
# What follows the date in "Berlin, 27.1.2022 - The minister" and "<b>27.1.2022</b> The minister".
_DATELINE_END = re.compile(r"[\s.)]{0,3}[-–—|:]\s|\.?\t[A-Z]")

LABEL_LENGTH = 30
"""How far before a date its label can start."""
DATELINE_LENGTH = 60
LONGEST_LINK = 40
"""A longer link that has a date leads to another story."""


class Labelled(NamedTuple):
    iso: str
    label: str

    @property
    def is_change(self) -> bool:
        return bool(_CHANGED.search(self.label)) and not _PUBLISHED.search(self.label)

    @property
    def is_stamp(self) -> bool:
        """Whether it has both a time and a label, as no date in the story would."""
        return "T" in self.iso and any(kind.search(self.label) for kind in (_CHANGED, _PUBLISHED))


class DateLines:
    def __init__(self, language: Language, title: str) -> None:
        self._language = language
        self._title = title
        self._read: dict[int, list[Labelled]] = {}

    def publications(self, lines: Iterable[ShownLine]) -> Iterator[str]:
        return (date.iso for line in lines for date in self._dates(line) if not date.is_change)

    def sure_publications(self, lines: Iterable[ShownLine]) -> Iterator[str]:
        """Yield only the dates that open their line, or are labelled as the publication."""
        dates = (date for line in lines for date in self._dates(line))
        return (date.iso for date in dates if not date.label or _PUBLISHED.search(date.label))

    def changes(self, lines: Iterable[ShownLine]) -> Iterator[str]:
        return (date.iso for line in lines for date in self._dates(line) if date.is_change)

    def _dates(self, line: ShownLine) -> list[Labelled]:
        if line.block not in self._read:
            dates = [*self._in_time_elements(line), *self._in_text(line)]
            is_other = dates and (line.is_aside or (line.is_link and line.size > LONGEST_LINK))
            self._read[line.block] = [] if is_other else dates
        return self._read[line.block]

    def _in_time_elements(self, line: ShownLine) -> Iterator[Labelled]:
        for node, element in line.elements():
            if element.tag != "time" or line.is_prose:
                continue
            if iso := read_date(plain(element.get("datetime")), self._language):
                text = line.text_in(node)
                before = line.text.partition(text)[0][-LABEL_LENGTH:] if text else ""
                yield Labelled(iso, f"{before} {text} {line.name(node)}".lower())

    def _in_text(self, line: ShownLine) -> Iterator[Labelled]:
        text = line.text[:DATELINE_LENGTH] if line.is_prose else line.text
        end = 0
        for found in find_dates(text, self._language):
            date = Labelled(found.iso, text[end : found.start][-LABEL_LENGTH:].lower())
            end = found.end
            if text[found.start : end].strip() in self._title and letters(self._title) in letters(
                text
            ):
                continue
            if not line.is_prose or date.is_stamp or _DATELINE_END.match(text, end):
                yield date
