"""Split text into words, and compare texts, in any script."""

import re

CJK = "\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
"""The letters of Chinese, Japanese and Korean, for a character class."""

_HAS_CJK = re.compile(f"[{CJK}]")
_NOT_A_WORD = re.compile(r"[\W_]+")


def is_cjk(text: str) -> bool:
    return not text.isascii() and bool(_HAS_CJK.search(text))


def letters(text: str) -> str:
    """Return a key to compare by, blind to case, spacing and punctuation."""
    return _NOT_A_WORD.sub("", text).casefold()
