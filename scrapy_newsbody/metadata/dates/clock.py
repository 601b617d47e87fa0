"""Read the time of day that follows a date."""

import re
import unicodedata
from datetime import date

_CLOCK = re.compile(
    r"""(?:\s?\([^()]{1,9}\))?[\s,.|·•@/–—-]{0,4}  # a weekday, and punctuation
    (?:(?:T|at|um|à|a\slas|às|alle|ore|om|kl|klo|o|в|г|года|เวลา|(?:星期|周|週).)[\s,.]{0,3}){0,2}
    (?:(?P<morning>上午|凌晨|午前|오전)|(?P<afternoon>下午|晚上|午後|오후))?\s?
    (?P<hour>\d\d?)(?:[:h]|\s?[时時点시]\s?|\.(?=\d\d\s?(?:uhr|[ap]\.?m|น)))(?P<minute>\d\d)
    (?::(?P<second>\d\d)(?:\.\d+)?)?(?!\d)
    (?:\s?(?P<meridiem>[ap])\.?\s?m\b\.?|\suhr)?
    (?:\s?\(?(?:
        (?:GMT|UTC)\s?(?P<from_utc>[-+]\d\d?(?::?\d\d)?)
        |(?P<offset>\+\d\d:?\d\d|-\d{4}|(?(second)-\d\d:\d\d|(?!)))  # 10:00-12:00 is a range
        |(?P<zone>(?-i:[A-Z]{1,4}))
    )\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
# Only abbreviations with one meaning: CST, IST and BST have several.
_HOURS_EAST = {
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_ZONES = {name: hours * 3600 for name, hours in _HOURS_EAST.items()}
NOON = 12


def with_time(day: date, following: str) -> str:
    """Return *day* in ISO 8601, with the time and offset that the *following* text starts with."""
    clock = _CLOCK.match(unicodedata.normalize("NFKC", following))
    if not clock:
        return day.isoformat()
    from dateutil.parser import parse  # pages that declare ISO dates never need it

    hour, minute, second = (int(part or 0) for part in clock.group("hour", "minute", "second"))
    half = "p" if clock["afternoon"] else "a" if clock["morning"] else clock["meridiem"]
    meridiem = f"{half}m" if half and hour <= NOON else ""
    # Given a name that it was not told of, dateutil would try the machine's own zone.
    zone = (
        clock["from_utc"] or clock["offset"] or (clock["zone"] if clock["zone"] in _ZONES else "")
    )
    try:
        text = f"{day} {hour}:{minute:02}:{second:02} {meridiem} {zone}"
        return parse(text, tzinfos=_ZONES).isoformat()
    except (ValueError, OverflowError):
        return day.isoformat()
