"""A label's strings as positions in its page, so that annotations hold no page text.

Positions count characters in `flat_text`. It uses no HTML parser, whose tree might change from
one version to the next. Any change to it needs a new version of the annotations.
"""

import re
from html import unescape

TAG = re.compile(r"<[^<>]*>")
# Surrogates are left as they are written, since one alone is no character.
SCRIPT_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")

Piece = list[int] | str
"""A start and a length; or one character, if it is white space or is nowhere in the page."""


def flat_text(page: bytes, codec: str) -> str:
    """Return the page without its tags, then with them, for what attributes and scripts hold."""
    markup = page.decode(codec, "replace")
    without_tags = TAG.sub("", markup)
    with_tags = SCRIPT_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), markup)
    return " ".join(unescape(f"{without_tags} {with_tags}").split())


def spell(pieces: list[Piece], text: str) -> str:
    """Return the string that *pieces* stand for in *text*."""
    return "".join(
        piece if isinstance(piece, str) else text[piece[0] : piece[0] + piece[1]]
        for piece in pieces
    )


def locate(string: str, text: str) -> list[Piece]:
    """Return the pieces that spell *string*, each as long as *text* allows."""
    pieces: list[Piece] = []
    while string:
        start, length = _longest_prefix(string, text)
        if length == 0 or string[:length].isspace():
            pieces.append(string[0])
            length = 1
        else:
            pieces.append([start, length])
        string = string[length:]
    return pieces


def _longest_prefix(string: str, text: str) -> tuple[int, int]:
    if (start := text.find(string)) >= 0:
        return start, len(string)
    start, found, missing = 0, 0, len(string)
    while missing - found > 1:
        length = (found + missing) // 2
        # A longer prefix cannot first occur before a shorter one.
        if (position := text.find(string[:length], start)) >= 0:
            start, found = position, length
        else:
            missing = length
    return start, found
