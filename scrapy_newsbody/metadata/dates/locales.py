"""How a language writes dates, from the Unicode CLDR."""

import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from scrapy_newsbody.metadata.language import Language

if TYPE_CHECKING:
    from babel import Locale

_CACHED_LOCALES = 256
_SHORT_LENGTHS = 3, 4


def month_number(word: str, language: Language) -> int | None:
    """Return the month that *word* names in the page's language, or a usual one of its script."""
    key = _key(word)
    for code in filter(None, [language.code, "en", *language.others]):
        if month := _months(code).get(key):
            return month
    return None


@lru_cache(_CACHED_LOCALES)
def month_comes_first(code: str | None, region: str | None) -> bool:
    """Tell whether 06/09/2024 is in June."""
    locale = _locale(f"{code or 'en'}_{region}") or _locale(code or "en")
    return bool(locale and locale.date_formats["short"].pattern.startswith("M"))


@lru_cache(_CACHED_LOCALES)
def _months(code: str) -> dict[str, int]:
    locale = _locale(code)
    if locale is None:
        return {}
    names = {
        _key(name.split()[-1]): number  # Catalan has "de juny"
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
    }
    # Pages also abbreviate in their own ways, such as "Sept" and "Okt".
    short = {(name[:length], month) for name, month in names.items() for length in _SHORT_LENGTHS}
    starts = [start for start, _ in short]
    return {start: number for start, number in short if starts.count(start) == 1} | names


def _locale(identifier: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError  # most pages write dates that need no locale

    try:
        return Locale(*identifier.split("_"))
    except (UnknownLocaleError, ValueError):
        return None


def _key(word: str) -> str:
    decomposed = unicodedata.normalize("NFKD", word.casefold().replace(".", ""))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))
