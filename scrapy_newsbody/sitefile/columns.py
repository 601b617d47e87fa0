"""Decide what each column of a table of sites is for."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches

from scrapy_newsbody.plugin.settings import OPTIONS
from scrapy_newsbody.plugin.sites.rules import RULE_KEYS, SECRET_KEYS

LABEL_PREFIX = "site_"

_KNOWN = {name.replace("_", ""): name for name in ("url", *RULE_KEYS, *OPTIONS)}
# Only ASCII is replaced, since \W would also match the vowel signs of scripts such as Hindi's.
_PUNCTUATION = re.compile(r"[^a-z0-9\x80-\U0010ffff]+")


def column_name(heading: str) -> str:
    """Return ``timezone`` for "Time Zone", and ``media_type`` for "Media type"."""
    name = _PUNCTUATION.sub("_", unicodedata.normalize("NFKC", heading).lower()).strip("_")
    return _KNOWN.get(name.replace("_", ""), name)


def read_header(headings: list[str], warn: Callable[[str], None]) -> dict[str, int]:
    """Return the position of each column, by its known name or by its field in the items."""
    columns: dict[str, int] = {}
    for position, heading in enumerate(headings):
        name = column_name(heading)
        if name and name not in _KNOWN.values():
            name = _label(heading, name, warn)
        if name in columns:
            warn(f"Skipped the column {heading!r} of sites, since an earlier one has its name")
        elif name:
            columns[name] = position
    return columns


def _label(heading: str, name: str, warn: Callable[[str], None]) -> str:
    """Return the item field for a column, or nothing if the column may hold secrets."""
    label = LABEL_PREFIX + name.removeprefix(LABEL_PREFIX)
    for part in name, *name.split("_"):
        if secret := get_close_matches(part, SECRET_KEYS, n=1, cutoff=0.8):
            warn(f"Skipped the column {heading!r} of sites. Did you mean {secret[0]}?")
            return ""
    if close := get_close_matches(name, _KNOWN.values(), n=1, cutoff=0.75):
        warn(f"The column {heading!r} of sites only fills {label}. Did you mean {close[0]}?")
    return label
