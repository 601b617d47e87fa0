"""The escapes of a JavaScript string."""

import re

_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(rf"\\(?:u\{{({_HEX}{{1,5}})\}}|u({_HEX}{{4}})|x({_HEX}{{2}})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def unescape_javascript(text: str) -> str:
    if "\\" not in text:
        return text
    # An emoji is escaped as two surrogates, which the round trip joins.
    escaped = _ESCAPE.sub(_character, text).encode("utf-16", "surrogatepass")
    return escaped.decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _ESCAPED.get(escape[4], escape[4])
