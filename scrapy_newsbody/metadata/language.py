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
    "cn": "zh",
    "jp": "ja",
    "kr": "ko",
    "cz": "cs",
    "dk": "da",
    "gr": "el",
    "ua": "uk",
    "iw": "he",
    "in": "id",
    "eng": "en",
    "deu": "de",
    "ger": "de",
    "fra": "fr",
    "spa": "es",
}


class Script(NamedTuple):
    letters: str
    """A pattern, compiled only if a page needs it."""
    languages: list[str]
    """The usual languages that are written in it."""
    is_telling: bool
    """Whether the script alone is good evidence of the first of them."""
    least_share: float
    """How much of a text it must be, to be the text's script."""


def _script(letters: str, languages: str, *, telling: bool = True, share: float = 0.4) -> Script:
    return Script(f"[{letters}]+", languages.split(), telling, share)


# In order: Japanese and Korean also use Han characters.
_SCRIPTS = (
    _script("\u3041-\u30fa", "ja", share=0.1),
    _script("\uac00-\ud7af", "ko", share=0.2),
    _script("\u4e00-\u9fff", "zh yue ja", share=0.2),
    _script("\u0400-\u04ff", "ru uk bg sr mk be kk ky mn tg tt uz ba", telling=False),
    _script("\u0600-\u06ff", "ar fa ur ps ku ckb ug sd", telling=False),
    _script("\u0900-\u097f", "hi mr ne", telling=False),
    _script("\u0370-\u03ff", "el"),
    _script("\u0530-\u058f", "hy"),
    _script("\u0590-\u05ff", "he yi"),
    _script("\u0980-\u09ff", "bn as"),
    _script("\u0a00-\u0a7f", "pa"),
    _script("\u0a80-\u0aff", "gu"),
    _script("\u0b80-\u0bff", "ta"),
    _script("\u0c00-\u0c7f", "te"),
    _script("\u0c80-\u0cff", "kn"),
    _script("\u0d00-\u0d7f", "ml"),
    _script("\u0d80-\u0dff", "si"),
    _script("\u0e00-\u0e7f", "th"),
    _script("\u10a0-\u10ff", "ka"),
    _script("\u1780-\u17ff", "km"),
)
_LATIN = _script("a-zA-Z", "en de de_AT fr es pt it nl pl tr id cs sv", telling=False)

_BEYOND_LATIN = re.compile("[^\0-\u036f\u1e00-\u2bff]")

SAMPLE_BLOCKS = 5
SAMPLE_LENGTH = 200


class Language(NamedTuple):
    code: str | None
    region: str | None
    """The country that the page declares, or else that of its domain."""
    others: list[str]
    """The usual languages of the text's script, for a page that declares none or a wrong one."""


def find_language(extraction: Extraction, declared: Declared) -> Language:
    sample = _sample(extraction)
    script = _script_of(sample)
    country = (declared.url.hostname or "").rpartition(".")[2]
    for tag in _tags(extraction, declared):
        if match := _TAG.match(tag.lower()):
            code = _CORRECTIONS.get(match[1], match[1])
            if code and _could_be(code, sample, script):
                return Language(code, _region(match[2] or country), script.languages)
    code = script.languages[0] if script.is_telling else None
    return Language(code, _region(country), script.languages)


def _could_be(code: str, sample: str, script: Script) -> bool:
    if script is not _LATIN:
        return code in script.languages
    # Mostly Latin text can still be Chinese, say, but not without one Han character.
    own = [other for other in _SCRIPTS if code == other.languages[0]]
    return not (own and sample) or bool(re.search(own[0].letters, sample))


def _region(code: str) -> str | None:
    return ("GB" if code == "uk" else code.upper()) if re.fullmatch("[a-z]{2}", code) else None


def _tags(extraction: Extraction, declared: Declared) -> Iterator[str]:
    for element in extraction.element, *extraction.element.iterancestors():
        yield element.get("lang") or element.get("xml:lang") or ""
    yield from declared.meta(_META_NAMES)
    yield from declared.linked("inLanguage")


def _sample(extraction: Extraction) -> str:
    """Return the start of the body's longest paragraphs: code only if there is nothing else."""
    blocks, kept = extraction.body.blocks, extraction.body.kept
    prose = kept if blocks.code[kept].all() else kept[~blocks.code[kept]]
    longest = prose[blocks.sizes[prose].argsort(kind="stable")[-SAMPLE_BLOCKS:]]
    return "".join(blocks.text(block)[:SAMPLE_LENGTH] for block in longest.tolist())


def _script_of(text: str) -> Script:
    if _BEYOND_LATIN.search(text):
        for script in _SCRIPTS:
            if sum(map(len, re.findall(script.letters, text))) > script.least_share * len(text):
                return script
    return _LATIN
