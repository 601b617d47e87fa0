"""How one site is crawled, from its row in the file of sites or from ``NEWSBODY_SITES``."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Literal, Self
from unicodedata import normalize

from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.selection import Keywords
from scrapy_newsbody.urls import parse_domain

SECRET_KEYS = ("cookies", "headers")
"""The keys whose values must appear in no message."""

_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 60 * 60),
    **dict.fromkeys(["d", "day", "days"], 24 * 60 * 60),
    **dict.fromkeys(["w", "week", "weeks"], 7 * 24 * 60 * 60),
}
_INTERVALS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_FLAGS = {
    **dict.fromkeys(["yes", "y", "true", "on", "1"], True),
    **dict.fromkeys(["no", "n", "false", "off", "0"], False),
}
# A decimal comma is read, except in a number such as 1,000, where it may separate thousands.
_NUMBER = r"\d{1,9}(?:\.\d+|,\d\d?)?"
_AMOUNT = re.compile(rf"({_NUMBER})\s*([a-z]+)\s*")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True)
class SiteRule:
    """The rules of one site. None means that the crawl's own option applies.

    >>> SiteRule().updated({"every": "2h", "browser": "yes"}).every
    7200.0
    """

    allow: tuple[re.Pattern[str], ...] = ()
    deny: tuple[re.Pattern[str], ...] = ()
    every: float | Literal["auto"] | None = None
    """The seconds between two visits."""
    delay: float = 0
    """The seconds between two requests."""
    cookies: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    browser: bool | None = None
    keywords: Keywords | None = None
    exclude_keywords: Keywords | None = None
    domains: tuple[str, ...] = ()
    ignore: frozenset[str] = frozenset()
    """The names of the problems that need no attention on this site."""

    def admits(self, url: str) -> bool:
        """Return True if `allow` and `deny` let the story at *url* through."""
        is_allowed = not self.allow or any(pattern.search(url) for pattern in self.allow)
        return is_allowed and not any(pattern.search(url) for pattern in self.deny)

    def updated(self, cells: Mapping[str, object]) -> Self:
        """Return the rule with *cells*, which are a table's text or Python values.

        An empty value restores the default.

        :raises ValueError: If a value is bad. The message starts with its key.
        """
        changes = {}
        for key, value in cells.items():
            if key not in _PARSERS:
                raise ValueError(f"{key} is not a rule. Choose from {', '.join(_PARSERS)}.")
            is_empty = value in (None, "")
            changes[key] = getattr(SiteRule(), key) if is_empty else _PARSERS[key](key, value)
        return replace(self, **changes) if changes else self


def parse_duration(name: str, value: object) -> float:
    """Return the seconds in a text such as ``9m`` or ``2 days``. A Python number is seconds.

    A text needs its unit, since ``30`` could mean minutes as well as seconds.
    """
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < inf:
        return float(value)
    text = normalize("NFKC", str(value)).strip().lower()
    amounts = _AMOUNT.findall(text)
    if amounts and not _AMOUNT.sub("", text) and all(unit in _UNITS for _, unit in amounts):
        return sum(float(number.replace(",", ".")) * _UNITS[unit] for number, unit in amounts)
    raise ValueError(f"{name} must be a duration such as 90s, 9m, 1h, 2d or 1w, not {value!r}")


def parse_every(value: object) -> float | Literal["auto"] | None:
    """Return the seconds between a site's visits, or "auto", or None for an empty value."""
    text = "" if value is None else str(value).strip().lower()
    if not text:
        return None
    if text == "auto":
        return "auto"
    with suppress(ValueError):
        return parse_duration("every", _INTERVALS.get(text, value))
    raise ValueError(f"every must be auto, or a duration such as 10m, 1h or 2d, not {value!r}")


def parse_flag(name: str, value: object) -> bool:
    """Read yes or no, in the spellings of people and of spreadsheets."""
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ValueError(f"{name} must be yes or no (True or False), not {value!r}")
    return flag


def _patterns(key: str, value: Any) -> tuple[re.Pattern[str], ...]:
    """A text is one pattern, unless it is a JSON list of them."""
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError):
            value = json.loads(value)
    try:
        patterns: Any = [value] if isinstance(value, str | re.Pattern) else value
        return tuple(re.compile(pattern) for pattern in patterns)
    except (TypeError, OverflowError, re.error) as error:
        raise ValueError(f"{key} must be a list of regular expressions: {error}") from error


def _delay(key: str, value: object) -> float:
    text = normalize("NFKC", str(value)).strip()
    with suppress(ValueError):
        return parse_duration(key, float(text))
    with suppress(ValueError):
        return parse_duration(key, f"{text}s" if re.fullmatch(_NUMBER, text) else text)
    raise ValueError(f"{key} must be a number of seconds, not {value!r}")


def _cookies(key: str, value: object) -> str:
    if isinstance(value, Mapping):
        value = "; ".join(f"{name}={content}" for name, content in value.items())
    pairs = [pair.strip() for pair in str(value).split(";") if pair.strip()]
    are_pairs = all(re.match(r"[^\s=]+=", pair) and pair.isprintable() for pair in pairs)
    if not isinstance(value, str) or not are_pairs:
        raise ValueError(f"{key} must be names and values on one line, as in a=1; b=2")
    return "; ".join(pairs)


def _headers(key: str, value: object) -> dict[str, str]:
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    if not isinstance(value, Mapping) or not all(map(_is_header, value, value.values())):
        raise ValueError(f'{key} must be a JSON object, as in {{"Accept-Language": "de"}}')
    return {name: str(content) for name, content in value.items()}


def _is_header(name: object, content: object) -> bool:
    is_name = isinstance(name, str) and _TOKEN.fullmatch(name)
    return bool(is_name) and isinstance(content, str | int) and str(content).isprintable()


def _keywords(key: str, value: object) -> Keywords:
    with suppress(ValueError):
        return Keywords.parse(_joined(value))
    raise ValueError(f"{key} must be words or phrases between commas, not {value!r}")


def _domains(key: str, value: object) -> tuple[str, ...]:
    with suppress(ValueError):
        return tuple(map(parse_domain, _words(value)))
    raise ValueError(f"{key} must be domains such as example.com, not {value!r}")


def _problems(key: str, value: object) -> frozenset[str]:
    with suppress(ValueError):
        return frozenset(Problem(word.lower().replace("-", "_")).value for word in _words(value))
    raise ValueError(f"{key} must name problems, not {value!r}. Choose from {', '.join(Problem)}")


def _words(value: object) -> list[str]:
    return re.findall(r"[^\s,;|]+", _joined(value))


def _joined(value: Any) -> str:
    is_list = isinstance(value, list | tuple | set | frozenset)
    return ",".join(map(str, value)) if is_list else str(value)


_PARSERS: dict[str, Callable[[str, Any], Any]] = {
    "allow": _patterns,
    "deny": _patterns,
    "every": lambda _, value: parse_every(value),
    "delay": _delay,
    "cookies": _cookies,
    "headers": _headers,
    "browser": parse_flag,
    "keywords": _keywords,
    "exclude_keywords": _keywords,
    "domains": _domains,
    "ignore": _problems,
}
RULE_KEYS = tuple(_PARSERS)
