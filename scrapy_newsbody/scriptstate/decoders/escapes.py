"""Undo the escapes in which a script writes text."""

import re

_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(rf"\\(?:u\{{({_HEX}{{1,5}})\}}|u({_HEX}{{4}})|x({_HEX}{{2}})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def unescape_javascript(text: str) -> str:
    return join_surrogates(_ESCAPE.sub(_character, text)) if "\\" in text else text


def join_surrogates(text: str, errors: str = "replace") -> str:
    """Join the two halves in which JavaScript holds an emoji. *errors* decides on a lone half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", errors)


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _ESCAPED.get(escape[4], escape[4])
