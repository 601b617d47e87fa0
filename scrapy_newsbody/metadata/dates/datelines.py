"""Find the dates that a page shows, and tell by their labels which event each one dates."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrapy_newsbody.metadata.dates.datetext import WrittenDate, find_dates, read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.lines import ShownLine
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.text import letters

_CHANGED = re.compile(
    r"updat|modifi|edited|revis|reviewed|aktualis|geändert|bearbeitet|editiert|\bstand\b"
    r"|actualiz|atualiz|aggiorna|bijgewerkt|aktualiz|oppdat|uppdat|opdat|päivit|güncel"
    r"|mise? à jour|обновл|оновл|更新|修改|수정|cập nhật|تحديث|ενημέρ|frissít"
)
_PUBLISHED = re.compile(
    r"publi(?!c\b)|posted|veröffentl|erstellt|erschienen am|опубл|发布|發布|發佈|发表|發表|公開"
    r"|配信|입력|نشر|انتشار|δημοσ"
)
_OTHER_EVENT = re.compile(
    r"received|accepted|retrieved|accessed|deadline|\bjoined|\btoday\b|eingegangen|angenommen"
    r"|registriert|recibido|aceptado|recebido|\bborn\b|geboren|出生|收稿|今天是"
)
# This matches what follows the date in "Berlin, 27.1.2022 - The" and "(27.1.2022) The".
_DATELINE_END = re.compile(r"[\s.)]{0,3}[-–—|:]\s|(?:\.?\t|\)\s)[A-Z]")
_DATE_ATTRIBUTE = re.compile(
    r"""datetime|data-(?:(?:pub|publish(?:ed)?|publication|post(?:ed)?|created?|updated?|modified)-?)?
    (?:(?:date|time|stamp|epoch|unix|utc|utime|ts|at|ago|iso|ms)-?){1,3}|data-(?:published|created)""",
    re.VERBOSE,
)

LABEL_LENGTH = 30
"""A label starts at most this many characters before its date."""
LABEL_WORDS = 2
DATELINE_LENGTH = 60
LONGEST_LINK = 40
"""A longer link that has a date leads to another story."""


class ShownDate(NamedTuple):
    """A date on the page, with the words and names around it in lower case."""

    written: WrittenDate
    label: str

    @property
    def says_published(self) -> bool:
        return bool(_PUBLISHED.search(self.label))

    @property
    def is_change(self) -> bool:
        return bool(_CHANGED.search(self.label)) and not self.says_published

    @property
    def is_other_event(self) -> bool:
        return bool(_OTHER_EVENT.search(self.label)) and not self.says_published

    @property
    def is_stamp(self) -> bool:
        """Whether it has both a time and a label. A date in the story's text does not."""
        return "T" in self.written.iso and (self.says_published or self.is_change)


class DateLines:
    """Reads the dates in lines. A date that is a part of the *title* does not count."""

    def __init__(self, locale: PageLocale, title: str) -> None:
        self._locale = locale
        self._title = title
        self._read: dict[int, list[ShownDate]] = {}

    def publications(self, lines: Iterable[ShownLine]) -> Iterator[WrittenDate]:
        dates = (date for line in lines for date in self._dates(line))
        return (date.written for date in dates if not date.is_change and not date.is_other_event)

    def sure_publications(self, lines: Iterable[ShownLine]) -> Iterator[WrittenDate]:
        """Yield only the dates that open their line, or are labelled as the publication."""
        dates = (date for line in lines if line.has_digits for date in self._dates(line))
        return (date.written for date in dates if not date.label or date.says_published)

    def labelled_publications(self, lines: Iterable[ShownLine]) -> Iterator[WrittenDate]:
        labelled = (line for line in lines if _PUBLISHED.match(line.text.lower()))
        return self.sure_publications(labelled)

    def changes(self, lines: Iterable[ShownLine]) -> Iterator[WrittenDate]:
        return (date.written for line in lines for date in self._dates(line) if date.is_change)

    def in_title(self) -> Iterator[WrittenDate]:
        """Yield the date that opens the title as a dateline does: "9.6.2024 - Inquiry opens"."""
        for found in find_dates(self._title, self._locale)[:1]:
            if not found.start and _DATELINE_END.match(self._title, found.end):
                yield found

    def _dates(self, line: ShownLine) -> list[ShownDate]:
        if line.block not in self._read:
            dates = [*self._in_attributes(line), *self._in_text(line)]
            self._read[line.block] = [] if dates and _dates_something_else(line) else dates
        return self._read[line.block]

    def _in_attributes(self, line: ShownLine) -> Iterator[ShownDate]:
        if line.is_prose:
            return
        for node, element in line.elements():
            for key in date_attributes(element):
                if written := read_date(plain(element.get(key)), self._locale):
                    text = line.text_in(node)
                    before = _label(line, line.text.partition(text)[0]) if text else ""
                    yield ShownDate(written, f"{before} {text} {line.name(node)} {key}".lower())

    def _in_text(self, line: ShownLine) -> Iterator[ShownDate]:
        text = line.text[:DATELINE_LENGTH] if line.is_prose else line.text
        end = 0
        for found in find_dates(text, self._locale):
            before = text[end : found.start]
            date = ShownDate(found, before[-LABEL_LENGTH:].lower() if end else _label(line, before))
            end = found.end
            is_in_title = text[found.start : end].strip() in self._title
            if is_in_title and letters(self._title) in letters(text):
                continue
            if not line.is_prose or date.is_stamp or _DATELINE_END.match(text, end):
                yield date


def date_attributes(element: Element) -> list[str]:
    """Return the names of the attributes of *element* that may hold the article's date."""
    if (tag := element.tag) in {"img", "iframe", "script", "video", "ins", "del"}:
        return []
    names = element.keys()
    keys = [name for name in names if name.startswith("dat") and _DATE_ATTRIBUTE.fullmatch(name)]
    return [*keys, "title"] if tag in {"abbr", "time"} else keys


def _dates_something_else(line: ShownLine) -> bool:
    is_teaser = line.is_link and line.size > LONGEST_LINK
    is_quoted_post = "(@" in line.text and line.is_quoted
    return is_teaser or is_quoted_post or line.is_aside or line.is_in_site_footer


def _label(line: ShownLine, before: str) -> str:
    """Return the label of a line's first date. It may have a line of its own, as a ``dt`` does."""
    if not before:
        above = line.text_above.lower()
        is_label = (
            len(above) < LABEL_LENGTH
            and len(above.split()) <= LABEL_WORDS
            and not any(map(str.isdigit, above))
        )
        if is_label and any(kind.search(above) for kind in (_CHANGED, _PUBLISHED, _OTHER_EVENT)):
            return above
    return before[-LABEL_LENGTH:].lower()
