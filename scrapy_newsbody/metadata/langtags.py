"""Read language tags as pages write them, and the country of a domain."""

import re
from typing import NamedTuple

_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_][a-z]{3,4})*(?:[-_]([a-z]{2}|[0-9]{3}))?(?![a-z])")
_NO_LANGUAGE = {"und", "mul", "zxx", "utf"}
# Pages write a country's code or an obsolete one for a language. Varieties, such as Egyptian
# Arabic, get the code of their standard language.
_USUAL_CODES = {
    "cn": "zh",
    "cz": "cs",
    "dk": "da",
    "ee": "et",
    "gr": "el",
    "jp": "ja",
    "kr": "ko",
    "ua": "uk",
    "in": "id",
    "iw": "he",
    "fil": "tl",
    "nb": "no",
    "ary": "ar",
    "arz": "ar",
    "ext": "es",
    "grc": "el",
    "hbo": "he",
    "sdh": "ku",
    "uzs": "uz",
    "wuu": "zh",
    "yue": "zh",
}
# These domains belong to countries, but are sold to the whole world.
_GENERIC_DOMAINS = {"ai", "cc", "fm", "gg", "io", "ly", "to", "tv", "ws"}


class LanguageTag(NamedTuple):
    code: str
    region: str | None


def read_tag(text: str) -> LanguageTag | None:
    """Read a tag such as ``en-GB``, ``zh_Hant_TW`` or ``deu``."""
    match = _TAG.match(text.lower())
    if not match or match[1] in _NO_LANGUAGE:
        return None
    return LanguageTag(usual_code(match[1]), match[2] and _region(match[2]))


def usual_code(code: str) -> str:
    """Return a language's two-letter code, if it has one."""
    if len(code) == 3 and code not in _USUAL_CODES:
        from babel.core import get_global  # Babel is slow to import.

        code = get_global("language_aliases").get(code, code).partition("_")[0]
    return _USUAL_CODES.get(code, code)


def country_of(host: str) -> str | None:
    """Return the country that a host's domain names."""
    domain = host.rpartition(".")[2]
    is_country = len(domain) == 2 and domain.isalpha() and domain not in _GENERIC_DOMAINS
    return _region(domain) if is_country else None


def _region(code: str) -> str:
    return "GB" if code == "uk" else code.upper()
