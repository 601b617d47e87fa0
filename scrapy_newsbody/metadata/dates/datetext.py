"""Find the dates in a line of text, and write them in ISO 8601.

A date needs its year, month and day. Nothing is taken from the machine's clock, zone or locale.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from typing import NamedTuple

from scrapy_newsbody.metadata.dates import calendars
from scrapy_newsbody.metadata.dates.calendars import ERAS, HIJRI_YEARS, NUMERALS, number
from scrapy_newsbody.metadata.dates.clock import with_time
from scrapy_newsbody.metadata.dates.locales import MONTHS, PageLocale, UnknownLocale
from scrapy_newsbody.page.values import plain

YEARS = range(1800, 2100)
"""A number outside this range is not a year of publication."""
SHORT_YEARS = range(1985, 2045)
"""The years that two digits can stand for."""
PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")
"""Publishing systems write these days when they have no date."""

_YEAR_COMES_FIRST = frozenset({"zh", "ja", "ko"})
# Each of these languages is used in one time zone. A Unix time is given in that zone, so that
# its day is the one that readers saw.
_HOURS_EAST: dict[str | None, int] = {"zh": 8, "ja": 9, "ko": 9}

# Some Arabic months have two words, and some pages give two names: "حزيران/يونيو".
_WORD = r"[^\W\d_][^\s\d,،/-]{1,19}(?:\sال\w{3,6})?"
_DAY = r"(?P<day>\d\d?)(?:\s?(?:st|nd|rd|th|er)\b|[º°.])?"
_MONTH = r"(?P<month>\d\d?)"
_YEAR = r"(?P<year>\d{4})"
_ERA = rf"(?<![a-z])(?P<era>(?-i:{'|'.join(ERAS)}))\s?"
_NUMBER = rf"[\d{NUMERALS}]"
_OTHER_YEAR = r"(?:\s?[(（][^()（）]{2,8}[)）])?"  # 2024年（令和6年）
_NO_MORE_DIGITS = r"(?:(?=\d\d:)|(?!\d))"  # A time may follow without a space.

# Each key is a pattern that is quick to search for. Its forms are tried only if it matches.
_FORMS = {
    r"\d\s?[-/.|]\s?\d\d?\s?[-/.|]\s?\d": (
        # 2024-06-09, and 113/06/09 in Taiwan
        rf"(?P<year>\d{{4}}|1[01]\d)\s?(?P<mark>[-/.])\s?{_MONTH}\s?(?P=mark)\s?(?P<day>\d\d?)"
        + _NO_MORE_DIGITS,
        # R6.6.9
        rf"{_ERA}(?P<year>\d{{1,3}})[./]{_MONTH}[./](?P<day>\d\d?)(?!\d)",
        # 9.6.2024, 06/09/2024
        rf"(?P<day>\d\d?)\s?(?P<mark>[-/.|])\s?{_MONTH}\s?(?P=mark)\s?{_YEAR}{_NO_MORE_DIGITS}",
        # 9.6.24, and 24-06-09 in East Asia
        rf"(?<![./a-z-])(?P<day>\d\d?)(?P<mark>[-/.]){_MONTH}(?P=mark)(?P<year>\d\d)(?![-./]?\d)",
    ),
    r"[年년]": (
        # 2024年6月9日, 令和元年六月九日, 2024년 6월 9일
        rf"(?:{_ERA})?(?P<year>{_NUMBER}{{1,4}}){_OTHER_YEAR}\s?[年년]{_OTHER_YEAR}\s?"
        rf"(?P<month>{_NUMBER}{{1,2}})\s?[月월]\s?(?P<day>{_NUMBER}{{1,3}})\s?[日일号號]",
    ),
    r"\d{4}": (
        # 9th June 2024, 9 de junio de 2024
        rf"(?<!:){_DAY}[\s/-]{{0,3}}(?:(?:de|of)\s)?(?P<month>{_WORD})(?:\s?/\s?{_WORD}|\sماه)?"
        rf"[\s,،/-]{{0,3}}(?:(?:del?|พ\.ศ\.)\s?)?{_YEAR}(?!\d)",
        # June 9, 2024, and Jun 09 10:30:00 UTC 2024
        rf"\b(?P<month>[^\W\d_]{{3,12}})\.?[\s/-]{_DAY}"
        rf"(?P<clock>\s\d\d:\d\d:\d\d(?:\s[A-Z]{{0,4}}[-+:\d]{{0,6}})?)?[\s,،/-]{{1,3}}{_YEAR}(?!\d)",
        # 2024. június 9., 2024/jun/09
        rf"{_YEAR}[.,]?[\s/-](?P<month>{_WORD})[\s/-](?P<day>\d\d?)(?![\d:])",
        # 9 tháng 6 năm 2024
        rf"(?P<day>\d\d?)\s(?:tháng|thg)\s?{_MONTH},?\s(?:năm\s)?{_YEAR}",
        # 09 6月 2024, as a server with a Chinese or Korean locale writes RFC 822
        rf"(?P<day>\d\d?)\s(?P<month>{_NUMBER}{{1,2}})[月월]\s{_YEAR}",
    ),
    r"\d\d(?!\d)": (
        # 9 Jun 24, 09-Jun-24; but "9 Jun 24 comments" has no year
        rf"(?<!:){_DAY}(?P<gap>[\s-])(?P<month>{_WORD})(?P=gap)['’]?(?P<year>\d\d)"
        r"(?=$|[\t,|]|\s(?:[-|·]|at\s|\(?\d\d?:))",
        # 9 июня'24
        rf"{_DAY}\s(?P<month>[^\W\d_]{{3,12}})['’](?P<year>\d\d)(?!\d)",
        # June 9, '24
        rf"\b(?P<month>[^\W\d_]{{3,12}})\.?\s{_DAY},?\s['’](?P<year>\d\d)(?!\d)",
    ),
}
_PATTERNS = {
    re.compile(sign): [re.compile(rf"(?<!\d){form}", re.IGNORECASE) for form in forms]
    for sign, forms in _FORMS.items()
}
_MAY_HAVE_DATE = re.compile(r"[\d年]")
_ISO = re.compile(r"(?P<day>\d{4}-?\d\d-?\d\d)(?:[T ]?(?P<time>\d\d:?\d\d.*))?")
_DAY_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d[-+](?:0\d|1[0-4]):(?:00|30|45)(?![:\d])")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


class WrittenDate(NamedTuple):
    """A date in a text, which has it between the indexes *start* and *end*."""

    iso: str
    start: int
    end: int
    is_ambiguous: bool = False
    """Whether its numbers could be in another order, so that the locale had to decide."""
    is_hijri: bool = False


def read_certain_date(value: str) -> str | None:
    """Read a date that has no page around it, such as one in a feed or a sitemap.

    *value* may be in any common form and widely used language, or be a Unix time. The result has
    the form of ``Article.published``. It is None unless the date has exactly one reading.

    >>> read_certain_date("dim., 09 mars 2025 08:00:00 +0100")
    '2025-03-09T08:00:00+01:00'
    >>> read_certain_date("03/09/2025") is None
    True
    """
    found = read_date(plain(value), UnknownLocale())
    return found.iso if found and not found.is_ambiguous else None


def read_date(value: str, locale: PageLocale) -> WrittenDate | None:
    """Read the date in an attribute, a meta tag or a JSON value."""
    if epoch := _EPOCH.fullmatch(value):
        zone = timezone(timedelta(hours=_HOURS_EAST.get(locale.code, 0)))
        return WrittenDate(datetime.fromtimestamp(int(epoch[1]), zone).isoformat(), 0, len(value))
    if iso := _ISO.fullmatch(value):
        with suppress(ValueError):
            day = date.fromisoformat(iso["day"])
            if _is_plausible(day):
                clock = iso["time"] and time.fromisoformat(iso["time"])
                text = f"{day}T{clock.isoformat('seconds')}" if clock else day.isoformat()
                return WrittenDate(text, 0, len(value))
    return next(iter(find_dates(value, locale)), None)


def find_dates(text: str, locale: PageLocale) -> list[WrittenDate]:
    """Return the dates in *text* from left to right. Hijri dates count only if no other does."""
    if not _MAY_HAVE_DATE.search(text):
        return []
    dates = list(_dates(text, locale))
    return [found for found in dates if not found.is_hijri] or dates


def _dates(text: str, locale: PageLocale) -> Iterator[WrittenDate]:
    patterns = (form for sign, forms in _PATTERNS.items() if sign.search(text) for form in forms)
    matches = (match for pattern in patterns for match in pattern.finditer(text))
    end = 0
    for match in sorted(matches, key=re.Match.start):
        if match.start() >= end and (day := _day(match, locale)):
            before = "" if end else text[: match.start()]  # A time after a date is that date's.
            end = match.end()
            following = match.groupdict().get("clock") or text[end:]
            if _DAY_WITH_OFFSET.match(text, match.start()):
                following = ""
            is_hijri = number(match["year"]) in HIJRI_YEARS
            iso = with_time(day, before, following, locale)
            yield WrittenDate(iso, match.start(), end, _is_ambiguous(match, day), is_hijri)


def _is_ambiguous(match: re.Match[str], day: date) -> bool:
    """Return True for a numeric date, such as 06/09/2024 or 24-06-19, that has two readings."""
    if not match.groupdict().get("mark") or match.start("year") < match.start("day"):
        return False
    return len(match["year"]) == 2 or day.month != day.day <= MONTHS


def _day(match: re.Match[str], locale: PageLocale) -> date | None:
    try:
        if number(match["year"]) in HIJRI_YEARS:
            found = _hijri_day(match, locale)
        else:
            found = _gregorian_day(match, locale)
    except (ValueError, OverflowError):
        return None
    return found if found and _is_plausible(found) else None


def _hijri_day(match: re.Match[str], locale: PageLocale) -> date | None:
    year, name, day = number(match["year"]), match["month"], number(match["day"])
    if month := calendars.solar_month(name):
        return calendars.from_solar_hijri(year, month, day)
    if month := calendars.lunar_month(name):
        return calendars.from_lunar_hijri(year, month, day)
    if not locale.is_in_arabic_script:
        return None
    if year >= calendars.FIRST_LUNAR_YEAR or locale.code == "ar":
        return calendars.from_lunar_hijri(year, int(name), day)
    return calendars.from_solar_hijri(year, int(name), day)


def _gregorian_day(match: re.Match[str], locale: PageLocale) -> date:
    year, name, day = match.group("year", "month", "day")
    parts = match.groupdict()
    is_numeral = name.isdecimal() or name[0] in NUMERALS
    month = number(name) if is_numeral else locale.month_number(name) or 0
    if parts.get("mark") and match.start("day") < match.start("year"):
        if len(year) == len(day) == 2 and locale.code in _YEAR_COMES_FIRST:
            year, day = day, year
        elif _is_month_first(int(day), month, parts["mark"], locale):
            day, month = name, int(day)
    return date(_year(year, parts.get("era"), locale), month, number(day))


def _is_month_first(first: int, second: int, mark: str, locale: PageLocale) -> bool:
    if max(first, second) > MONTHS:
        return second > MONTHS
    return mark != "." and first != second and locale.month_comes_first


def _year(text: str, era: str | None, locale: PageLocale) -> int:
    year = number(text)
    if era:
        return ERAS[era] + year
    if len(text) == 3 and text.isdecimal() and locale.code == "zh":
        return ERAS["民國"] + year
    if len(text) == 2 and text.isdecimal():
        ahead = calendars.BUDDHIST_ERA if locale.code == "th" else 0
        return next((full for full in SHORT_YEARS if (full + ahead) % 100 == year), 0)
    return year - calendars.BUDDHIST_ERA if year >= YEARS.stop and locale.code == "th" else year


def _is_plausible(day: date) -> bool:
    return day.year in YEARS and day.isoformat() not in PLACEHOLDERS
