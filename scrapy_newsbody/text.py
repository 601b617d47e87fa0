"""Split text into words, and compare texts, in any script.

The names in capitals are ranges of characters, to be put between the brackets of a regular
expression.
"""

import re
import unicodedata

HAN = "\u3400-\u9fff"
KANA = "\u3040-\u30ff"
HANGUL = "\uac00-\ud7af"
CJK = f"\u3005\u3040-\u30fa\u30fc{HAN}{HANGUL}"
"""The letters of Chinese, Japanese and Korean, without their punctuation."""
UNSPACED_ALPHABETS = "\u0e00-\u109f\u1780-\u17ff"
"""Thai, Lao, Tibetan, Myanmar and Khmer."""
UNSPACED = f"{UNSPACED_ALPHABETS}{KANA}{HAN}"
"""The scripts that put no spaces between words. Korean has spaces, so it is not among them."""

# Python's \w leaves out the vowel signs of the Indic scripts.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(f"[{UNSPACED}]|(?:[^\\W{UNSPACED}]+|[{_INDIC}])+")
_PLAIN_WORD = re.compile(r"\w+")
_HAS_UNSPACED_OR_INDIC = re.compile(f"[{UNSPACED}{_INDIC}]")
_NOT_A_LETTER = re.compile(f"[^\\w{_INDIC}{UNSPACED_ALPHABETS}]")
_HAS_CJK = re.compile(f"[{CJK}]")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNSPACED_TERM = re.compile(f"(?=([{CJK}]{{2}}|[{UNSPACED_ALPHABETS}]{{4}}))")
_COMMON_VARIANTS = {one: unicodedata.normalize("NFKC", one) for one in "\xa0\u3000…，：；！？（）"}

STEM_LETTERS = 5
"""A word is compared by its first letters, because its ending may be inflected."""


def is_cjk(text: str) -> bool:
    """Return True if *text* has a Chinese, Japanese or Korean letter."""
    return not text.isascii() and bool(_HAS_CJK.search(text))


def is_unspaced(text: str) -> bool:
    """Return True if *text* has a letter of a script that puts no spaces between words."""
    return not text.isascii() and bool(_HAS_UNSPACED.search(text))


def letters(text: str) -> str:
    """Return the letters and digits of *text* in lower case, as a key to compare texts by."""
    # Most of what goes is spaces, which the pattern would remove far more slowly.
    return _NOT_A_LETTER.sub("", text.replace(" ", "").replace("_", "")).casefold()


def words(text: str) -> list[str]:
    """Split *text* into words in lower case. In an unspaced script each character is a word.

    Stores hold hashes of these words, so a change to them needs a new store format.

    >>> words("The harbour 大桥, at 9:15")
    ['the', 'harbour', '大', '桥', 'at', '9', '15']
    """
    return _split(_normalized(text))


def terms(text: str) -> set[str]:
    """Return the pieces of *text* that say what it is about.

    These are the stems of its longer words, and in CJK and unspaced scripts its short runs of
    characters. A text that has only short words gives those.

    >>> sorted(terms("The harbour 大桥 is closing"))
    ['closi', 'harbo', '大桥']
    """
    text = _normalized(text)
    all_words = _split(text)
    # Three letters are mostly a word like "the" in ASCII, but a full word in Arabic or Hindi.
    found = {
        word[:STEM_LETTERS]
        for word in all_words
        if (len(word) > 3 if word.isascii() else len(word) > 2 and not _HAS_CJK.search(word))
    }
    if not text.isascii():
        found.update(_UNSPACED_TERM.findall(text))
    return found or set(all_words)


class TermIndex:
    """A text that is prepared for comparison with any number of shorter ones.

    >>> TermIndex("The council closed the harbour bridge.").overlap("Bridges close, ferries wait")
    0.5
    """

    def __init__(self, text: str) -> None:
        self._text = _normalized(text)

    def overlap(self, text: str) -> float:
        """Return the share of the `terms` of *text* that this text has too, from 0 to 1.

        A term counts even inside a longer word, such as a German compound. The cost is the
        product of the two lengths, so *text* should be a headline or a paragraph.
        """
        return self.share_of(terms(text))

    def share_of(self, wanted: set[str]) -> float:
        """Return the share of the *wanted* terms that this text has."""
        return sum(map(self._text.__contains__, wanted)) / len(wanted) if wanted else 0


def _normalized(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Normalising is slow unless the text is normal already, as most is without these.
    for variant, normal in _COMMON_VARIANTS.items():
        text = text.replace(variant, normal)
    return unicodedata.normalize("NFKC", text).replace("\xad", "").casefold()


def _split(text: str) -> list[str]:
    # Where it gives the same words, the plain pattern is much faster.
    is_plain = text.isascii() or not _HAS_UNSPACED_OR_INDIC.search(text)
    return (_PLAIN_WORD if is_plain else _WORD).findall(text)
