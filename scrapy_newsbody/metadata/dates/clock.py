"""Read the time of day that stands beside a date."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, timezone

from scrapy_newsbody.metadata.dates.locales import PageLocale

_CLOCK = re.compile(
    r"""(?:\s?\([^()]{1,9}\))?[\s,،.|·•@/–—)-]{0,4}  # a weekday, and punctuation
    (?:(?:T|at|um|à|a\slas|às|alle|ore|om|kl|klo|o|в|г|года|เวลา|ساعت|الساعة|م|هـ|(?:星期|周|週).
        |[월화수목금토일](?:요일)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)
        [\s,.-]{0,3}){0,2}
    (?:(?P<morning>上午|早上|凌晨|午前|오전)|(?P<afternoon>下午|午後|오후)|(?P<night>晚上|晚间|晚間)|中午)?\s?
    (?P<hour>\d\d?)(?:[:h]|\s?[时時点시]\s?|\.(?=\d\d\s?(?:uhr|[ap]\.?m|น)))(?P<minute>\d\d)
    (?::(?P<second>\d\d)(?:\.\d+)?)?(?!\d)
    (?:\s?(?:(?P<am>a\.?\s?m|ص|صباحا)|(?P<pm>p\.?\s?m|م|مساء))\b\.?|\suhr)?
    (?:\s?\(?(?:
        (?P<offset>(?:GMT|UTC)\s?[-+]\s?\d\d?(?:[:.]?\d\d|\.5)?
            |\+\d\d:?\d\d|-\d{4}|(?(second)-\d\d:\d\d|(?!)))  # 10:00-12:00 is a range
        |(?P<zone>(?-i:[A-Z]{1,4}))
    )\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME = r"\d\d?[:h]\d\d(?::\d\d)?(?:\s?(?i:[ap]\.?m)\b\.?)?"
_ZONE_FIRST = re.compile(
    rf"[\s,(]{{0,3}}((?:GMT|UTC)[-+][\d:]{{1,5}}|[A-Z]{{3,4}}|\w\w[时時][间間])\)?\s?({_TIME})"
)
_TIME_FIRST = re.compile(rf"(?<![\d:])({_TIME}(?: [A-Z]{{2,4}})?)[\s,|/–-]{{1,3}}(?:ngày |on )?$")
_ZONE_WORDS = {"北京": "+0800", "香港": "+0800", "台北": "+0800", "台灣": "+0800", "日本": "+0900"}
_OFFSET = re.compile(r"([-+])\s?(\d\d??)(?:[:.]?(\d\d)|(\.5))?$")
_MINUS = re.compile(r"−|(?<=GMT|UTC)–")

# The keys are hours east of Greenwich.
_ZONE_NAMES = {
    -8: "PST",
    -7: "PDT MST",
    -6: "MDT",
    -5: "CDT EST",
    -4: "EDT",
    -3: "BRT",
    0: "Z UT UTC GMT",
    1: "CET MEZ",
    2: "CEST MESZ EET",
    3: "EEST MSK",
    7: "WIB",
    8: "HKT PHT SGT",
    9: "JST KST",
    10: "AEST",
    11: "AEDT",
}
_ZONES = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
# These names have several meanings, and the page's country decides among them.
_LOCAL_ZONES: dict[str, dict[str | None, float]] = {
    "BST": {"GB": 1, "BD": 6},
    "CDT": {"CU": -4},
    "CST": {"CU": -5, "CN": 8, "TW": 8},
    "IST": {"IN": 5.5},
    "MST": {"MY": 8},
    "PST": {"PH": 8, "PK": 5},
}
NOON = 12


def with_time(day: date, before: str, following: str, locale: PageLocale) -> str:
    """Return *day* in ISO 8601, with the time that is *following* it, or else just *before* it."""
    if not following.isascii():
        following = _MINUS.sub("-", unicodedata.normalize("NFKC", following))
    clock = _CLOCK.match(following)
    if not clock and (stamp := _ZONE_FIRST.match(following)):
        clock = _CLOCK.match(f"{stamp[2]} {_ZONE_WORDS.get(stamp[1][:2], stamp[1])}")
    if not clock and (stamp := _TIME_FIRST.search(before)):
        clock = _CLOCK.match(stamp[1] + following)
    if not clock:
        return day.isoformat()
    hours_east = _hours_east(clock, locale)
    try:
        zone = None if hours_east is None else timezone(timedelta(hours=hours_east))
        moment = time(_hour(clock), int(clock["minute"]), int(clock["second"] or 0))
    except ValueError:
        return day.isoformat()
    return datetime.combine(day, moment, zone).isoformat()


def _hour(clock: re.Match[str]) -> int:
    hour = int(clock["hour"])
    if hour == NOON and (clock["morning"] or clock["am"] or clock["night"]):
        return 0
    if hour < NOON and (clock["afternoon"] or clock["pm"] or clock["night"]):
        return hour + NOON
    return hour


def _hours_east(clock: re.Match[str], locale: PageLocale) -> float | None:
    if offset := _OFFSET.search(clock["offset"] or ""):
        sign, hours, minutes, half = offset.groups()
        east = int(hours) + int(minutes or 0) / 60 + float(half or 0)
        return -east if sign == "-" else east
    name = clock["zone"]
    if name not in _LOCAL_ZONES:
        return _ZONES.get(name)
    country = "PH" if locale.code == "tl" else locale.country
    return _LOCAL_ZONES[name].get(country, _ZONES.get(name))
