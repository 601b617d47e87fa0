"""Look up how a page's language and country write dates, mostly in the Unicode CLDR."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from scrapy_newsbody.metadata.langtags import country_of
from scrapy_newsbody.metadata.language import Language

if TYPE_CHECKING:
    from babel import Locale

MONTHS = 12

_NUMERIC_DATE = re.compile(r"(?<![\d/-])([0-3]?\d)[/-]([0-3]?\d)[/-]20\d\d(?!\d)")
_CACHED_LOCALES = 256
_SHORT_LENGTHS = 3, 4
# The Levant and the Maghreb have month names of their own.
_REGIONAL_LOCALES = {"ar": ["ar_SY", "ar_DZ", "ar_MA"]}
# These month names need the language: listopad is October in Croatian and November in Polish.
_FALSE_FRIENDS = ("lis", "lip", "srp")
_WIDELY_USED_LOCALES = """ar ar_DZ ar_MA ar_SY bg bn ca cs da de de_AT el es et fa fi fr he hi hr hu
    id it lt lv ms nl no pl pt ro ru sk sl sr sr_Latn sv sw ta th tr uk ur""".split()
_PREPOSITION = re.compile(r"^(?:de |d’)")  # Catalan has "de juny".


class PageLocale:
    """The date conventions of a page, by its language, its *host* and the *texts* that it shows.

    The language is found only if a date depends on it.
    """

    def __init__(
        self, find_language: Callable[[], Language], host: str = "", texts: Sequence[str] = ()
    ) -> None:
        self._find_language = find_language
        self._host = host
        self._texts = texts

    @property
    def code(self) -> str | None:
        return self.language.presumed

    @property
    def is_in_arabic_script(self) -> bool:
        return self.code in {"ar", "fa", "ps", "ur"} or "fa" in self.language.others

    @cached_property
    def country(self) -> str | None:
        """The declared region. The domain overrules "US", because templates say en-US anywhere."""
        declared = self.language.region
        return (country_of(self._host) or declared) if declared in (None, "US") else declared

    @cached_property
    def month_comes_first(self) -> bool:
        """Whether 06/09/2024 is in June. Other dates on the page, such as 25/09/2024, tell best."""
        pairs = _NUMERIC_DATE.findall(" ".join(self._texts))
        orders = {int(a) < int(b) for a, b in pairs if (int(a) > MONTHS) != (int(b) > MONTHS)}
        if len(orders) == 1:
            return orders.pop()
        return self.code is not None and _month_comes_first(self.code, self.country)

    def month_number(self, word: str) -> int | None:
        """Return the month that *word* names in the page's language, or another of its script."""
        key = name_key(word)
        return next(filter(None, (_months(locale).get(key) for locale in self._locales(key))), None)

    def _locales(self, key: str) -> Iterator[str]:
        yield "en"
        if key.startswith(_FALSE_FRIENDS) and not self.code:
            yield self.language.code or "en"
        for code in self.language.candidates():
            yield code
            yield from _REGIONAL_LOCALES.get(code, ())

    @cached_property
    def language(self) -> Language:
        return self._find_language()


class UnknownLocale(PageLocale):
    """The locale of a date that has no page around it."""

    def __init__(self) -> None:
        super().__init__(lambda: Language(None, None))

    def month_number(self, word: str) -> int | None:
        """Return the month that *word* names, unless it names different ones in two languages."""
        key = name_key(word)
        if month := _months("en").get(key):
            return month
        months = {_months(locale).get(key) for locale in _WIDELY_USED_LOCALES} - {None}
        return months.pop() if len(months) == 1 else None


def name_key(word: str) -> str:
    """Return a month's name without case, accents or full stops."""
    word = word.casefold().replace(".", "")
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFKD", word)
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


@lru_cache(_CACHED_LOCALES)
def _month_comes_first(code: str, country: str | None) -> bool:
    # The day comes first in a locale that the CLDR lacks, such as English in Turkey.
    locale = _locale(f"{code}_{country}" if country else code)
    return bool(locale and locale.date_formats["short"].pattern.startswith("M"))


@lru_cache(_CACHED_LOCALES)
def _months(identifier: str) -> dict[str, int]:
    locale = _locale(identifier)
    if locale is None:
        return {}
    names = {
        name_key(_PREPOSITION.sub("", name)): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
    }
    # Pages also abbreviate in their own ways, such as "Sept" and "Okt".
    short = {(name[:length], month) for name, month in names.items() for length in _SHORT_LENGTHS}
    starts = Counter(start for start, _ in short)
    return {start: number for start, number in short if starts[start] == 1} | names


def _locale(identifier: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError  # Babel is slow to import.

    try:
        return Locale.parse(identifier, resolve_likely_subtags=False)
    except (UnknownLocaleError, ValueError):
        return None
