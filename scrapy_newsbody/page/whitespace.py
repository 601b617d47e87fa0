"""White space and invisible characters, as a browser treats them."""

import re

from scrapy_newsbody.text import HAN, KANA

# Chinese and Japanese letters, with their punctuation and the full-width forms.
_FULL_WIDTH = f"{HAN}{KANA}\u3001-\u303f\uf900-\ufaff\uff01-\uff60"
_CJK = f"{_FULL_WIDTH}“”‘’"
# Between two ideographs, a browser shows no space for a line break in the source. The look-behind
# keeps the search linear.
_CJK_BREAK = re.compile(f"(?<=[{_CJK}])[ \t]*+[\r\n][ \t\r\n]*+(?=[{_CJK}])")
# Control characters would make an XML feed ill-formed, and could send commands to a terminal.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]")
_HAS_CJK = re.compile(f"[{_FULL_WIDTH}]")


def clean_line(text: str) -> str:
    """Collapse white space, and drop the characters that do not show."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    if "\n" in text and not text.isascii() and _HAS_CJK.search(text):
        text = _CJK_BREAK.sub("", text)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def clean_code(text: str) -> str:
    """Keep lines and indentation, without blank lines at either end."""
    lines = _INVISIBLE.sub("", text).replace("\xa0", " ").split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n")
