"""The article's language, and a cheap presumption of it for reading dates."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from scrapy_newsbody.metadata.langtags import country_of, read_tag, usual_code
from scrapy_newsbody.stages.record import Extraction

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier  # type: ignore[import-untyped]

SAMPLE_LENGTH = 1000
SAMPLE_BLOCKS = 8
# English has one of its commonest words in every 50 characters or so.
CHARACTERS_PER_ENGLISH_WORD = 200

# A declared language wins if it has this share of the likeliest one's probability.
CLOSE_CALL = 0.25
# The model is guessing below this, as on a list of names or numbers.
LEAST_PROBABILITY = 0.3
# Above this it is no mistaken reading of a language that the model lacks.
SURE_PROBABILITY = 0.9

_NOT_LANGUAGE = "zxx"

LATIN = "LATIN"

# By the first word of their letters' Unicode names.
USUAL_LANGUAGES = {
    LATIN: ["en", "de", "de_AT", "fr", "es", "pt", "it", "nl", "pl", "tr", "id", "cs", "sv"],
    "CYRILLIC": ["ru", "uk", "bg", "sr", "mk", "be", "kk", "tg"],
    "ARABIC": ["ar", "fa", "ur", "ps"],
    "DEVANAGARI": ["hi", "mr", "ne"],
    "CJK": ["zh"],
    "HIRAGANA": ["ja"],
    "HANGUL": ["ko"],
    "GREEK": ["el"],
    "THAI": ["th"],
}
# These say much in few characters, among Latin names, and the first two among Han characters.
_LEAST_SHARES = {"HIRAGANA": 0.1, "HANGUL": 0.2, "CJK": 0.2}
_META_NAMES = ("content-language", "og:locale", "dc.language", "dcterms.language", "language")
_ENGLISH_WORD = re.compile(r" (?:the|and|that|with|from|this|have|you|said) ")


@dataclass(frozen=True)
class Language:
    declared: str | None
    region: str | None
    """The country or area that the page declares, or else that of its domain."""
    sample: str = ""
    """Some of the text. Without any, `declared` holds."""

    @cached_property
    def code(self) -> str | None:
        """The language of the text. Unless its script tells, this loads a large model."""
        if self._script is None:
            return self.declared
        if len(self.others) == 1:
            return self.others[0]
        return detect(self.sample, self.declared, is_latin=self._script == LATIN)

    @cached_property
    def presumed(self) -> str | None:
        """The language, where it is plain without the model. A false "en" is not believed."""
        if self._script is None or len(self.others) == 1:
            return self.code
        english_words = len(_ENGLISH_WORD.findall(self.sample))
        if english_words * CHARACTERS_PER_ENGLISH_WORD > len(self.sample):
            return "en"
        if self.declared == "en":
            return "en" if self._is_too_short_to_tell else None
        return self.declared

    @property
    def others(self) -> list[str]:
        """The usual languages of the text's script."""
        return USUAL_LANGUAGES.get(self._script or LATIN, [])

    def candidates(self) -> Iterator[str]:
        """Yield the languages to try a word in. The model runs only once the others have failed."""
        yield from filter(None, [self.presumed, "en", *self.others])
        others_fall_short = self._script == LATIN or not self.others
        if others_fall_short and not self.presumed and self.code:
            yield self.code

    @property
    def _is_too_short_to_tell(self) -> bool:
        return self.sample.isascii() and len(self.sample) < CHARACTERS_PER_ENGLISH_WORD

    @cached_property
    def _script(self) -> str | None:
        return _script_of(self.sample) if self.sample else None


def find_language(extraction: Extraction, chosen: str | None = None) -> Language:
    """Return the page's language, or the one *chosen* by the ``language`` option."""
    country = country_of(extraction.headline.declared.host)
    if tag := read_tag(chosen or ""):
        return Language(tag.code, tag.region or country)
    if tag := next(filter(None, map(read_tag, _tags(extraction))), None):
        return Language(tag.code, tag.region or country, _sample(extraction))
    return Language(None, country, _sample(extraction))


def _tags(extraction: Extraction) -> Iterator[str]:
    declared = extraction.headline.declared
    for element in extraction.element, *extraction.element.iterancestors():
        yield element.get("lang") or element.get("xml:lang") or ""
    yield from declared.meta(_META_NAMES)
    yield from declared.linked("inLanguage")


def _sample(extraction: Extraction) -> str:
    """Return text from all through the body, or the page's if there is none. Code comes last."""
    blocks, kept = extraction.body.blocks, extraction.body.kept
    if not len(kept):
        kept = np.arange(len(blocks))
    if not len(kept):
        return ""
    prose = kept if blocks.code[kept].all() else kept[~blocks.code[kept]]
    # Evenly spaced in the text, so that neither a long quotation nor many short lines prevail.
    ends = blocks.sizes[prose].cumsum()
    places = (np.arange(SAMPLE_BLOCKS) + 0.5) / SAMPLE_BLOCKS * ends[-1]
    shares = Counter(prose[ends.searchsorted(places)].tolist())
    length = SAMPLE_LENGTH // SAMPLE_BLOCKS
    return " ".join(blocks.text(block)[: share * length] for block, share in shares.items())


def _script_of(text: str) -> str | None:
    """Return the script of most of *text*, or None if it has no letters."""
    if text.isascii():
        return LATIN if any(map(str.isalpha, text)) else None
    scripts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            scripts[unicodedata.name(character, "").partition(" ")[0]] += count
    scripts["HIRAGANA"] += scripts.pop("KATAKANA", 0)
    for script, share in _LEAST_SHARES.items():
        if scripts[script] > share * scripts.total():
            return script
    return scripts.most_common(1)[0][0] if scripts.total() else None


def detect(text: str, declared: str | None, *, is_latin: bool) -> str | None:
    """Return the language of *text*. The *declared* one settles what the model cannot."""
    probabilities: defaultdict[str, float] = defaultdict(float)
    for label, probability in _identifier().rank(text):
        probabilities[usual_code(label)] += probability
    best = max(probabilities, key=probabilities.__getitem__)
    if best == _NOT_LANGUAGE or probabilities[best] < LEAST_PROBABILITY:
        return declared
    if declared and declared in probabilities:
        return declared if probabilities[declared] >= CLOSE_CALL * probabilities[best] else best
    # The model lacks Yiddish, say, and is sure that any text in its script is Hebrew.
    is_sure = is_latin and probabilities[best] >= SURE_PROBABILITY
    return declared if declared and not is_sure and _exists(declared) else best


def _exists(code: str) -> bool:
    from babel import localedata

    return localedata.exists(code)


@cache
def _identifier() -> "LanguageIdentifier":
    """Load an identifier of our own: the library's shared one may be set up by the user."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
