"""The date of publication that a page keeps in a script, as Chinese platforms do."""

import re

from scrapy_newsbody.page.declarations import Declarations

_VALUE = r"""\\?["']?\s?[:=]\s?(?:JsDecode\()?(?:\\?["']([^"'\\]{8,50})|(1\d{9,12})\b)"""
# The most trusted first. Each starts with fixed letters, which are quick to seek in a large script.
_KEYS = (
    "datePublished",
    r"ub(?<=[Pp]ub)(?:lish(?:ed)?|lication)?_?(?:[Tt]ime|[Dd]ate|[Aa]t)",
    r"var (?:ct|create_time|createTime|oriCreateTime)",  # WeChat
)
_PATTERNS = [re.compile(key + _VALUE) for key in _KEYS]


def scripted_dates(declared: Declarations) -> list[str]:
    """Return the values of the first key that the scripts have. Several may be several stories'."""
    scripts = [one.text or "" for one in declared.scripts if one not in declared.graph.parsed]
    for pattern in _PATTERNS:
        if values := [match[1] or match[2] for text in scripts for match in pattern.finditer(text)]:
            return list(dict.fromkeys(values))
    return []
