"""Tell whether a response holds its whole page. Crawls, downloads and archives share this rule."""

import re
from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrapy.http import Response

DATA_LOSS = "dataloss"
"""The flag that Scrapy puts on a response which ended early. Other readers may set it too."""

_RANGE_FROM_START = re.compile(rb"bytes[ =]0-(\d{1,18})/(\d{1,18}|\*)", re.IGNORECASE)


class Transfer(Enum):
    """How much of its page a response holds."""

    WHOLE = auto()
    DOUBTFUL = auto()
    """No header shows a cut, but the markup stops in mid-text. Some pages are always like that."""
    CUT = auto()
    """It holds only the start."""
    FRAGMENT = auto()
    """It holds a range of bytes that is not known to be the start."""


def judge_transfer(response: "Response") -> Transfer:
    """Judge a response by its status, its headers, its flags and the end of its markup."""
    body, is_cut = response.body, DATA_LOSS in response.flags
    if span := _RANGE_FROM_START.match(response.headers.get("Content-Range") or b""):
        is_cut |= span[2] != b"%d" % (int(span[1]) + 1)
    elif response.status == 206:
        return Transfer.FRAGMENT
    if is_cut:
        # A length may be wrong, or a stream may lack only its checksum, while the page is whole.
        return Transfer.WHOLE if has_end_tag(body) else Transfer.CUT
    if response.headers.get("Content-Length") == b"%d" % len(body):
        return Transfer.WHOLE
    start, end = body[:2048].lower(), body[-16384:].lower().rstrip()
    is_open = b"<html" in start and b"</html" not in end and not end.endswith(b">")
    return Transfer.DOUBTFUL if is_open else Transfer.WHOLE


def has_end_tag(body: bytes) -> bool:
    return body[-100:].rstrip().lower().endswith(b"</html>")
