"""Read the dates in a line of text, as ISO 8601.

A date needs its year, month and day. Nothing is taken from the machine's clock, zone or locale.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

from scrapy_newsbody.metadata.language import Language

YEARS = range(1800, 2100)
"""Outside these, a number is no year of publication."""
PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")
"""What publishing systems write where they have no date."""
BUDDHIST_ERA = 543
ERAS = {"民國": 1911, "民国": 1911, "令和": 2018, "平成": 1988}
CENTURY_PIVOT = 69  # as POSIX reads a year of two digits

_WORD = r"[^\W\d_][^\s\d,/-]{1,19}"
_DAY = r"(?P<day>\d\d?)(?:\s?(?:st|nd|rd|th|er)\b|[º°.])?"
_YEAR = r"(?P<year>[12]\d{3})"
_FORMS = [
    re.compile(rf"(?<!\d){form}", re.IGNORECASE)
    for form in (
        rf"{_YEAR}\s?(?P<mark>[-/.])\s?(?P<month>\d\d?)\s?(?P=mark)\s?(?P<day>\d\d?)(?:(?=\d\d:)|(?!\d))",
        rf"(?P<era>{'|'.join(ERAS)})?\s?(?P<year>\d{{1,4}})\s?[年년]\s?(?P<month>\d\d?)\s?[月월]\s?(?P<day>\d\d?)\s?[日일号號]?",
        rf"(?P<day>\d\d?)(?P<mark>[-/.])\s?(?P<month>\d\d?)(?P=mark)\s?{_YEAR}(?:(?=\d\d:)|(?!\d))",
        r"(?<![./])(?P<day>\d\d)(?P<mark>[/.])(?P<month>\d\d)(?P=mark)(?P<year>\d\d)(?![./]?\d)",
        rf"(?<!:){_DAY}[\s/-]?(?:(?:de|of)\s)?(?P<month>{_WORD})[\s,/-]{{0,3}}(?:(?:del?|พ\.ศ\.)\s?)?{_YEAR}(?!\d)",
        rf"(?<![^\W\d])(?P<month>[^\W\d_]{{3,12}})\.?[\s/-]{_DAY}(?:[\s,/-]{{1,3}}|\s[\d:]{{8}}\s(?:[A-Z]{{3,4}}\s)?){_YEAR}(?!\d)",
        rf"{_YEAR}\.?[\s-](?P<month>{_WORD})[\s-](?P<day>\d\d?)(?![\d:])",
        rf"(?P<day>\d\d?)\stháng\s(?P<month>\d\d?),?\s(?:năm\s)?{_YEAR}",
    )
]
_MAY_HAVE_DATE = re.compile(r"\d{4}|\d\s?年|\d[./]\d\d[./]\d")
_CLOCK = re.compile(
    r"""(?:\s?\([^()]{1,9}\))?[\s,.|·•@/–—-]{0,4}
    (?:(?:T|at|um|à|a\slas|às|alle|ore|om|kl|klo|o|в|г|года|เวลา|(?:星期|周|週).)[\s,.]{0,3})?
    (?P<half>上午|下午|晚上|午前|午後|오전|오후)?\s?
    (?P<hour>\d\d?)(?:[:h]|\s?[时時点시]\s?|\.(?=\d\d\s?(?:uhr|[ap]\.?m|น)))(?P<minute>\d\d)
    (?::(?P<second>\d\d)(?:\.\d+)?)?(?!\d)
    (?:\s?(?P<meridiem>[ap])\.?\s?m\b\.?)?
    (?:\s?\(?(?:(?:GMT|UTC)\s?(?P<named>[-+]\d\d?(?::?\d\d)?)|(?P<offset>[-+]\d\d:?\d\d)|(?P<zone>(?-i:[A-Z]{1,4})))\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTERNOON = frozenset({"下午", "晚上", "午後", "오후"})
# Only abbreviations with one meaning: CST, IST and BST have several.
_ZONES = {
    name: hours * 3600
    for hours, names in {
        -8: "PST", -7: "PDT MST", -6: "MDT", -5: "EST CDT", -4: "EDT", 0: "Z UTC GMT",
        1: "CET MEZ", 2: "CEST MESZ EET", 3: "EEST MSK", 8: "HKT SGT", 9: "JST KST",
        10: "AEST", 11: "AEDT",
    }.items()
    for name in names.split()
}  # fmt: skip
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d(?P<time>[T ]?\d\d:?\d\d.*)?")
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
            moment = datetime.fromisoformat(value).replace(microsecond=0)
            if not _is_plausible(moment.date()):
                return None
            return (moment if iso["time"] else moment.date()).isoformat()
    return next((found.iso for found in find_dates(value, language)), None)


def find_dates(text: str, language: Language) -> Iterator[Found]:
    """Yield the dates in *text*, from left to right."""
    if not _MAY_HAVE_DATE.search(text):
        return
    end = 0
    matches = (match for form in _FORMS for match in form.finditer(text))
    for match in sorted(matches, key=re.Match.start):
        if match.start() >= end and (day := _day(match, language)):
            clock = _CLOCK.match(unicodedata.normalize("NFKC", text[match.end() :]))
            end = match.end()
            yield Found(match.start(), end, (clock and _moment(day, clock)) or day.isoformat())


def _day(match: re.Match[str], language: Language) -> date | None:
    from scrapy_newsbody.metadata import locales  # most pages give ISO dates, and never need Babel

    name, day = match["month"], int(match["day"])
    month = int(name) if name.isdecimal() else locales.month_number(name, language) or 0
    if match.groupdict().get("mark") in {"/", "-"} and match.start("day") < match.start("year"):
        if month > 12 or (day <= 12 and locales.month_comes_first(language.code, language.region)):
            day, month = month, day
    try:
        found = date(_year(match, language), month, day)
    except ValueError:
        return None
    return found if _is_plausible(found) else None


def _year(match: re.Match[str], language: Language) -> int:
    year, parts = int(match["year"]), match.groupdict()
    if era := parts.get("era"):
        return year + ERAS[era]
    if (
        len(match["year"]) == 2
        and "mark" in parts
        and language.code not in {"zh", "ja", "ko", "th"}
    ):
        return year + (1900 if year >= CENTURY_PIVOT else 2000)
    return year - BUDDHIST_ERA if year >= YEARS.stop and language.code == "th" else year


def _is_plausible(day: date) -> bool:
    return day.year in YEARS and day.isoformat() not in PLACEHOLDERS


def _moment(day: date, clock: re.Match[str]) -> str | None:
    from dateutil.parser import parse

    meridiem = "p" if clock["half"] in _AFTERNOON else "a" if clock["half"] else clock["meridiem"]
    suffix = f"{meridiem}m" if meridiem and int(clock["hour"]) <= 12 else ""
    zone = clock["named"] or clock["offset"] or (clock["zone"] if clock["zone"] in _ZONES else "")
    text = f"{day} {clock['hour']}:{clock['minute']}:{clock['second'] or '00'} {suffix} {zone}"
    try:
        return parse(text, tzinfos=_ZONES).isoformat()
    except (ValueError, OverflowError):
        return None
