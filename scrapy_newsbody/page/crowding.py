"""Tags with thousands of attributes, on which libxml2 takes quadratic time."""

import re

MOST_ATTRIBUTES = 250

# A crowded tag is a long stretch with no ">", which a few probes find at next to no cost.
_PROBE = 2000
_ATTRIBUTE = rb"""(?:[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+\s*+)"""
_CROWDED = re.compile(
    rb"<(?=[a-zA-Z])%b{%d}(%b++)>" % (_ATTRIBUTE, MOST_ATTRIBUTES + 1, _ATTRIBUTE)
)


def without_excess_attributes(markup: bytes) -> bytes:
    """Drop each long tag's attributes past `MOST_ATTRIBUTES`. Its element and text stay."""
    parts, copied, searched = [], 0, 0
    for probe in range(0, len(markup) - _PROBE, _PROBE):
        if probe >= copied and markup.find(b">", probe, probe + _PROBE) < 0:
            start, searched = markup.rfind(b"<", searched, probe + 1), probe + 1
            if start >= copied and (tag := _CROWDED.match(markup, start)):
                parts.append(markup[copied : tag.start(1)])
                copied = tag.end(1)
    return b"".join([*parts, markup[copied:]]) if parts else markup
