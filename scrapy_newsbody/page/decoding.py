"""From a page's bytes or text to the UTF-8 that the parser reads."""

import re

import cchardet
from w3lib.encoding import html_encoding, html_to_unicode, http_content_type_encoding

BINARY_SHARE = 0.05  # of control characters; compressed data has twice as many
_SAMPLE = 1024  # characters
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_JSON = re.compile(rb'[\s\[]*+\{\s*+"[^"<]*+"\s*+:')


def to_utf8(content: str | bytes, content_type: str | None = None, url: str | None = None) -> bytes:
    """Return a page in UTF-8, trimmed as parsel trims it."""
    if isinstance(content, bytes):
        # Not the meta tag: a page that was converted, or saved by a script, keeps its old one.
        charset = http_content_type_encoding(content_type) or cchardet.detect(content)["encoding"]
        header = f"charset={charset}"
        if html_encoding(header, content, url=url) == "utf-8":
            markup = content.strip()
            if markup.startswith(b"<") and markup.endswith(b">"):
                return markup  # There is no more to trim, and libxml2 replaces invalid bytes.
        content = html_to_unicode(header, content, url=url)[1]
    return content.removeprefix("\ufeff").strip().encode(errors="replace")


def is_data(markup: bytes) -> bool:
    """Tell JSON, a picture or an archive that was served as a page."""
    start = markup[: 4 * _SAMPLE].decode(errors="replace")
    controls = len(_CONTROL.findall(start, 0, _SAMPLE))
    return controls > BINARY_SHARE * _SAMPLE or bool(_JSON.match(markup))
