"""The language: the one that the page declares, unless its text is in another script."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.declared import Declared

_META_NAMES = ("content-language", "og:locale", "dc.language", "dcterms.language", "language")
_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
# Codes that say nothing, and a country's or an old code written for a language's.
_CORRECTIONS = {
    **dict.fromkeys(["und", "mul", "zxx", "utf"]),
    **{"cn": "zh", "jp": "ja", "kr": "ko", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk"},
    **{"iw": "he", "in": "id"},
}


class Script(NamedTuple):
    letters: re.Pattern[str]
    languages: list[str]
    """The usual languages that are written in it."""
    implies_first: bool = True
    """Whether the script alone is good evidence of the first of them."""
    least_share: float = 0.4


def _script(letters: str, languages: str, **traits: bool | float) -> Script:
    return Script(re.compile(f"[{letters}]+"), languages.split(), **traits)


# In order: Japanese and Korean also use Han characters.
_SCRIPTS = (
    _script("\u3041-\u30fa", "ja", least_share=0.1),
    _script("\uac00-\ud7af", "ko", least_share=0.2),
    _script("\u4e00-\u9fff", "zh yue ja", least_share=0.2),
    _script("\u0400-\u04ff", "ru uk bg sr mk be kk ky mn tg tt uz ba", implies_first=False),
    _script("\u0600-\u06ff", "ar fa ur ps ku ckb ug sd", implies_first=False),
    _script("\u0900-\u097f", "hi mr ne", implies_first=False),
    _script("\u0370-\u03ff", "el"),
    _script("\u0530-\u058f", "hy"),
    _script("\u0590-\u05ff", "he yi"),
    _script("\u0980-\u09ff", "bn as"),
    _script("\u0b80-\u0bff", "ta"),
    _script("\u0c00-\u0c7f", "te"),
    _script("\u0e00-\u0e7f", "th"),
    _script("\u10a0-\u10ff", "ka"),
)
_LATIN = _script("a-zA-Z", "en de fr es pt it nl pl tr id cs sv", implies_first=False)

SAMPLE_BLOCKS = 5
SAMPLE_LENGTH = 200


class Language(NamedTuple):
    code: str | None
    region: str | None
    others: list[str]
    """The usual languages of the text's script, for a page that declares none or a wrong one."""


def find_language(extraction: Extraction, declared: Declared) -> Language:
    script = _script_of(_sample(extraction))
    for tag in _tags(extraction, declared):
        if match := _TAG.match(tag.lower()):
            code = _CORRECTIONS.get(match[1], match[1])
            if code and (script is _LATIN or code in script.languages):
                return Language(code, match[2], script.languages)
    return Language(script.languages[0] if script.implies_first else None, None, script.languages)


def _tags(extraction: Extraction, declared: Declared) -> Iterator[str]:
    for element in extraction.element, *extraction.element.iterancestors():
        yield element.get("lang") or element.get("xml:lang") or ""
    yield from declared.meta(_META_NAMES)
    yield from declared.linked("inLanguage")


def _sample(extraction: Extraction) -> str:
    """Return the start of the body's longest paragraphs. Code is in no language."""
    blocks, kept = extraction.body.blocks, extraction.body.kept
    prose = kept[~blocks.code[kept]]
    longest = prose[blocks.sizes[prose].argsort(kind="stable")[-SAMPLE_BLOCKS:]]
    return "".join(blocks.text(block)[:SAMPLE_LENGTH] for block in longest.tolist())


def _script_of(text: str) -> Script:
    if not text.isascii():
        for script in _SCRIPTS:
            if sum(map(len, script.letters.findall(text))) > script.least_share * len(text):
                return script
    return _LATIN
