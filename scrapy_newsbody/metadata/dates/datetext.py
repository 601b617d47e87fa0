"""Read the dates in a line of text, as ISO 8601.

A date needs its year, month and day. Nothing is taken from the machine's clock, zone or locale.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from scrapy_newsbody.metadata.dates import locales
from scrapy_newsbody.metadata.dates.clock import with_time
from scrapy_newsbody.metadata.language import Language

YEARS = range(1800, 2100)
"""Outside these, a number is no year of publication."""
PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")
"""What publishing systems write where they have no date."""
BUDDHIST_ERA = 543
ERAS = {"民國": 1911, "民国": 1911, "令和": 2018, "平成": 1988}
CENTURY_PIVOT = 69  # as POSIX reads a year of two digits
MONTHS = 12

# These may put a year of two digits first, or count it from another era.
_OTHER_SHORT_YEARS = frozenset({"zh", "ja", "ko", "th"})

_WORD = r"[^\W\d_][^\s\d,/-]{1,19}"
_DAY = r"(?P<day>\d\d?)(?:\s?(?:st|nd|rd|th|er)\b|[º°.])?"
_MONTH = r"(?P<month>\d\d?)"
_YEAR = r"(?P<year>\d{4})"
_NO_MORE_DIGITS = r"(?:(?=\d\d:)|(?!\d))"  # but for a time that follows without a space
_FORMS = (
    # 2024-06-09
    rf"{_YEAR}\s?(?P<mark>[-/.])\s?{_MONTH}\s?(?P=mark)\s?(?P<day>\d\d?){_NO_MORE_DIGITS}",
    # 2024年6月9日, 民國113年6月9日, 2024년 6월 9일
    rf"(?:(?P<era>{'|'.join(ERAS)})\s?)?(?P<year>\d{{1,4}})\s?[年년]\s?{_MONTH}\s?[月월]\s?"
    r"(?P<day>\d\d?)\s?[日일号號]",
    # 9.6.2024, 06/09/2024
    rf"(?P<day>\d\d?)\s?(?P<mark>[-/.|])\s?{_MONTH}\s?(?P=mark)\s?{_YEAR}{_NO_MORE_DIGITS}",
    # 09.06.24
    r"(?<![./])(?P<day>\d\d)(?P<mark>[/.])(?P<month>\d\d)(?P=mark)(?P<year>\d\d)(?![./]?\d)",
    # 9th June 2024, 9 de junio de 2024
    rf"(?<!:){_DAY}[\s/-]{{0,3}}(?:(?:de|of)\s)?(?P<month>{_WORD})[\s,/-]{{0,3}}"
    rf"(?:(?:del?|พ\.ศ\.)\s?)?{_YEAR}(?!\d)",
    # June 9, 2024
    rf"\b(?P<month>[^\W\d_]{{3,12}})\.?[\s/-]{_DAY}[\s,/-]{{1,3}}{_YEAR}(?!\d)",
    # 2024. június 9.
    rf"{_YEAR}\.?[\s-](?P<month>{_WORD})[\s-](?P<day>\d\d?)(?![\d:])",
    # 9 tháng 6 năm 2024
    rf"(?P<day>\d\d?)\stháng\s{_MONTH},?\s(?:năm\s)?{_YEAR}",
)
_PATTERNS = [re.compile(rf"(?<!\d){form}", re.IGNORECASE) for form in _FORMS]
_MAY_HAVE_DATE = re.compile(r"\d{4}|\d\s?年|\d[./]\d\d[./]\d")
_ISO = re.compile(r"(?P<day>\d{4}-?\d\d-?\d\d)(?:[T ]?(?P<time>\d\d:?\d\d.*))?")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3})?")


class Found(NamedTuple):
    start: int
    end: int
    iso: str


def read_date(value: str, language: Language) -> str | None:
    """Read a value that is meant for machines."""
    if timestamp := _TIMESTAMP.fullmatch(value):
        return datetime.fromtimestamp(int(timestamp[1]), UTC).isoformat()
    if iso := _ISO.fullmatch(value):
        with suppress(ValueError):
            day = date.fromisoformat(iso["day"])
            if _is_plausible(day):
                clock = iso["time"] and time.fromisoformat(iso["time"])
                return f"{day}T{clock.isoformat('seconds')}" if clock else day.isoformat()
    return next((found.iso for found in find_dates(value, language)), None)


def find_dates(text: str, language: Language) -> Iterator[Found]:
    """Yield the dates in *text*, from left to right."""
    if not _MAY_HAVE_DATE.search(text):
        return
    end = 0
    matches = (match for pattern in _PATTERNS for match in pattern.finditer(text))
    for match in sorted(matches, key=re.Match.start):
        if match.start() >= end and (day := _day(match, language)):
            end = match.end()
            yield Found(match.start(), end, with_time(day, text[end:]))


def _day(match: re.Match[str], language: Language) -> date | None:
    name, day = match["month"], int(match["day"])
    month = int(name) if name.isdecimal() else locales.month_number(name, language) or 0
    if _is_month_first(match, day, month, language):
        day, month = month, day
    try:
        found = date(_year(match, language), month, day)
    except ValueError:
        return None
    return found if _is_plausible(found) else None


def _is_month_first(match: re.Match[str], first: int, second: int, language: Language) -> bool:
    mark = match.groupdict().get("mark")
    if not mark or match.start("year") < match.start("day"):
        return False
    if max(first, second) > MONTHS:
        return second > MONTHS
    return mark != "." and locales.month_comes_first(language.code, language.region)


def _year(match: re.Match[str], language: Language) -> int:
    year, parts = int(match["year"]), match.groupdict()
    if era := parts.get("era"):
        return year + ERAS[era]
    if len(match["year"]) == 2 and "mark" in parts and language.code not in _OTHER_SHORT_YEARS:
        return year + (1900 if year >= CENTURY_PIVOT else 2000)
    return year - BUDDHIST_ERA if year >= YEARS.stop and language.code == "th" else year


def _is_plausible(day: date) -> bool:
    return day.year in YEARS and day.isoformat() not in PLACEHOLDERS
