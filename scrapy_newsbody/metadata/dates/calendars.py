"""Convert dates from calendars and eras other than the Gregorian."""

import re
from datetime import date

from scrapy_newsbody.metadata.dates.locales import name_key

BUDDHIST_ERA = 543
HIJRI_YEARS = range(1350, 1500)
FIRST_LUNAR_YEAR = 1420
"""The lunar calendar reached this year in 1999. The solar one will in 2041."""

_ERA_NAMES = {
    1867: "明治 明",
    1911: "民國 民国 大正",
    1925: "昭和 昭 S ㍼",
    1988: "平成 平 H Ｈ ㍻",
    2018: "令和 令 R Ｒ ㋿",
}
ERAS = {name: start for start, names in _ERA_NAMES.items() for name in names.split()}
"""The Gregorian year before each era's first."""

NUMERALS = "〇○零一二三四五六七八九十元"
_DIGITS = str.maketrans("〇○零一二三四五六七八九元", "0001234567891")

# Each month has its Iranian name and its Afghan name.
_SOLAR_MONTHS = """فروردین|حمل اردیبهشت|ثور خرداد|جوزا تیر|سرطان ا?مرداد|اسد شهریور|سنبله مهر|میزان
    ابان|عقرب اذر|قوس دی|جدی بهمن|دلو اسفند|حوت"""
_LUNAR_MONTHS = r"""محرم صفر ربیع\sالاول ربیع\sال(?:اخر|ثانی) جماد[یا]?\sالاولی?
    جماد[یا]?\sال(?:اخر|ثانی)[ةه]? رجب شعبان رمضان شوال ذ[وی]\sالقعد[ةه] ذ[وی]\sالحج[ةه]"""
_ONE_YEH = str.maketrans("يى", "یی")


def number(text: str) -> int:
    """Read digits of any script, or Han numerals such as 二十一, 二〇二四 and 元."""
    tens, ten, units = text.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)


def solar_month(name: str) -> int | None:
    return _month(name, _SOLAR_MONTHS)


def lunar_month(name: str) -> int | None:
    return _month(name, _LUNAR_MONTHS)


def from_solar_hijri(year: int, month: int, day: int) -> date:
    from persiantools.jdatetime import JalaliDate

    return JalaliDate(year, month, day).to_gregorian()  # type: ignore[no-untyped-call]


def from_lunar_hijri(year: int, month: int, day: int) -> date:
    """Convert by Saudi Arabia's Umm al-Qura calendar. Elsewhere a month may start a day apart."""
    from hijridate import Hijri

    return date(*Hijri(year, month, day).to_gregorian().datetuple())


def _month(name: str, patterns: str) -> int | None:
    key = name_key(name).translate(_ONE_YEH)
    months = enumerate(patterns.split(), 1)
    return next((month for month, pattern in months if re.fullmatch(pattern, key)), None)
