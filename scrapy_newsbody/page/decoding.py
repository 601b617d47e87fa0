"""Convert a page's bytes or text to the UTF-8 that the parser reads."""

import re
from functools import lru_cache

import charset_normalizer
from w3lib.encoding import html_encoding, html_to_unicode, http_content_type_encoding

BINARY_SHARE = 0.05
"""Content with more control characters than this is binary. Compressed data has twice as many."""
# A body may have this many undecodable characters, plus this share, and be in the right encoding.
STRAY_CHARACTERS = 3
GARBLED_SHARE = 0.005
GARBLED = "its text is garbled, as it is not in the encoding that it declares"
_SAMPLED_CHARACTERS = 1024
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_JSON = re.compile(rb'[\s\[]*+\{\s*+"[^"<]*+"\s*+:')

header_charset = lru_cache(64)(http_content_type_encoding)


def to_utf8(content: str | bytes, content_type: str | None = None, url: str | None = None) -> bytes:
    """Return a page in UTF-8, trimmed as parsel trims it."""
    if isinstance(content, bytes):
        charset = header_charset(content_type) or _evident_charset(content)
        encoding = html_encoding(charset and f"charset={charset}", content, url=url)
        if encoding == "utf-8":
            markup = content.strip()
            if markup.startswith(b"<") and markup.endswith(b">"):
                return markup  # There is no more to trim, and libxml2 replaces invalid bytes.
        content = html_to_unicode(f"charset={encoding}", content, url=url)[1]
    return content.removeprefix("\ufeff").strip().encode(errors="replace")


def _evident_charset(content: bytes) -> str | None:
    """Return the charset that the bytes themselves prove, if any.

    It overrules the meta tag, because a page that was converted to UTF-8 often keeps its old tag.
    ISO-2022-JP is a candidate only because it is valid UTF-8 too. With more candidates, every
    detector misreads some pages that have a true tag and one invalid byte.
    """
    if b"\x1b" not in content:  # Only ISO-2022-JP has this byte, and the detector is slow.
        return "utf-8" if _is_utf8(content) else None
    match = charset_normalizer.from_bytes(
        content, steps=1, chunk_size=64, cp_isolation=["utf_8", "iso2022_jp"]
    ).best()
    return match.encoding if match else None


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def is_garbled(text: str) -> bool:
    """Return True if so much of *text* could not be decoded that its encoding must be wrong."""
    return text.count("\ufffd") > STRAY_CHARACTERS + GARBLED_SHARE * len(text)


def is_data(markup: bytes) -> bool:
    """Return True for JSON, a picture or other binary data that was served as a page."""
    start = markup[: 4 * _SAMPLED_CHARACTERS].decode(errors="replace")
    controls = len(_CONTROL.findall(start, 0, _SAMPLED_CHARACTERS))
    return controls > BINARY_SHARE * _SAMPLED_CHARACTERS or bool(_JSON.match(markup))
