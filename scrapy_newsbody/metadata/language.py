"""Find the language of the article.

The script or the commonest words of the text settle most pages. The others go to py3langid, whose
model takes a second to load, and the page's declaration settles that model's close calls.
"""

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
SHORTEST_SAMPLE = 200
"""In a shorter text, the lack of English words is no sign that it is not English."""
FEWEST_COMMON_WORDS = 4
FEWEST_CONFIRMING_WORDS = 6
SURE_SHARE = 0.06
"""A text is in a language if this share of its words are `_COMMON_WORDS` of that language."""
LIKELY_SHARE = 0.025
"""This share is enough to confirm a declared language, and to read dates as English."""
MARGIN = 3
"""The language must also have this many times as many of those words as any other."""

# A declared language wins if it has this share of the likeliest one's probability.
CLOSE_CALL = 0.25
# The model is guessing below this, as on a list of names or numbers.
LEAST_PROBABILITY = 0.3
# Below this, the text may be in a language that the model does not know.
SURE_PROBABILITY = 0.9

_NOT_LANGUAGE = "zxx"

LATIN = "LATIN"

# A script is named by the first word of its letters' Unicode names.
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
    "ARMENIAN": ["hy"],
    "GEORGIAN": ["ka"],
    "GUJARATI": ["gu"],
    "GURMUKHI": ["pa"],
    "KANNADA": ["kn"],
    "KHMER": ["km"],
    "LAO": ["lo"],
    "MALAYALAM": ["ml"],
    "SINHALA": ["si"],
    "TAMIL": ["ta"],
    "TELUGU": ["te"],
}
# These scripts count from a small share of the letters. They say much in few characters, and they
# are mixed with Latin names. Japanese and Korean are also mixed with Han characters.
_LEAST_SHARES = {"HIRAGANA": 0.1, "HANGUL": 0.2, "CJK": 0.2}
_META_NAMES = ("content-language", "og:locale", "dc.language", "dcterms.language", "language")
# These words are frequent in their language and rare in its relatives. For example, "de" and "que"
# are left out because Spanish, Catalan, Galician and Portuguese all have them.
_COMMON_WORDS = {
    "en": "the and that with from this have has said of it you are be were which they their",
    "de": "der und das nicht ist sich auf für dem ein eine auch von zu im wird werden bei nach",
    "fr": "les des et est une dans pour qui sur pas du au avec sont aux ont été cette à",
    "es": "y los las el con por pero fue su sus según también más está este hay muy",
    "ca": "els amb és dels als més però aquest aquesta també què seva",
    "pt": "não em uma com foi são também já à às pelo pela seu sua muito um ao",
    "gl": "unha máis coa xa polo pola tamén súa moi",
    "it": "il di che della è gli sono dei delle nel nella anche più alla degli non",
    "nl": "een zijn niet voor wordt naar bij ook heeft worden uit zich hij",
    "af": "nie vir sê hy sy word",
    "sv": "och att är inte för från också enligt säger",
    "pl": "się że w jest przez oraz dla który która które już również będzie został tylko",
    "tr": "ve bir için ile olarak olan çok daha ancak göre değil ise kadar sonra",
    "az": "və üçün ilə olaraq edib",
    "vi": "của và là các được trong có cho với không những người này đã một",
    "ru": """что это также который которые было был будет его только уже после чтобы как из он она
        они еще этом этого ее их к""",
    "uk": "що це від також який які було був буде його вже після щоб та є",
    "bg": "че ще това са като които който във със е",
    "ar": "في على إلى أن التي الذي عن مع هذا هذه كان",
    "fa": "در به از که را این است با برای شده",
    "ur": "کے میں کی ہے اور سے کو نے کہ",
    "he": "של את על לא עם כי הוא גם זה היא כל",
    "hi": "के में है की और से को ने पर हैं लिए",
}
# These languages have close relatives, so their words only confirm what a page declares.
_CONFIRMING_WORDS = {
    "id": "yang dan dengan untuk dari ini itu tidak dalam akan",
    "cs": "se že pro jako jsou který které podle také už ve",
    "hu": "az hogy és egy nem is meg volt szerint már",
    "ro": "și şi în că cu pentru din care pe fost",
    "fi": "ja on että oli ovat myös mutta kun hän mukaan",
    "da": "af ikke og til på efter siger blev været",
    "no": "av ikke og til på etter sier ble vært",
}
_LANGUAGE_OF_WORD = {word: code for code, words in _COMMON_WORDS.items() for word in words.split()}


@dataclass(frozen=True)
class Language:
    """What is known of a page's language. Each answer is computed when it is first asked for."""

    declared: str | None
    region: str | None
    """The country or area that the page declares, or else that of its domain."""
    sample: str = ""
    """Some of the text. If there is none, the declared language is believed."""

    @cached_property
    def code(self) -> str | None:
        """The language of the text. This loads the model unless the language is evident."""
        if self._script is None:
            return self.declared
        return self._evident or detect(self.sample, self.declared, is_latin=self._script == LATIN)

    @cached_property
    def presumed(self) -> str | None:
        """The language as far as it is known without the model. A false "en" is not believed."""
        if self._script is None or self._evident:
            return self.code
        if self._common_words["en"] > LIKELY_SHARE * len(self._words):
            return "en"
        is_too_short_to_tell = self.sample.isascii() and len(self.sample) < SHORTEST_SAMPLE
        return self.declared if self.declared != "en" or is_too_short_to_tell else None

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

    @cached_property
    def _evident(self) -> str | None:
        """The language, if the script or the commonest words leave no doubt."""
        if len(self.others) == 1:
            return self.others[0]
        confirming = _CONFIRMING_WORDS.get(self.declared or "", "").split()
        if len(set(confirming).intersection(self._words)) >= FEWEST_CONFIRMING_WORDS:
            return self.declared
        (code, count), (_, next_count), *_ = self._common_words.most_common(2) + 2 * [("", 0)]
        share = LIKELY_SHARE if code == self.declared != "en" else SURE_SHARE
        needed = max(FEWEST_COMMON_WORDS, share * len(self._words), MARGIN * next_count)
        # Many templates wrongly say "en". Any other tag may be right, and name a related language.
        return code if count >= needed and self.declared in (code, "en", None) else None

    @cached_property
    def _common_words(self) -> Counter[str]:
        """How many of the words of the sample are common ones of each language."""
        return Counter(filter(None, map(_LANGUAGE_OF_WORD.get, self._words)))

    @cached_property
    def _words(self) -> list[str]:
        return self.sample.lower().split()

    @cached_property
    def _script(self) -> str | None:
        return _script_of(self.sample) if self.sample else None


def find_language(extraction: Extraction, chosen: str | None = None) -> Language:
    """Return the page's language, or the one *chosen* by the ``language`` option."""
    country = country_of(extraction.declared.host)
    if tag := read_tag(chosen or ""):
        return Language(tag.code, tag.region or country)
    if tag := next(filter(None, map(read_tag, _tags(extraction))), None):
        return Language(tag.code, tag.region or country, _sample(extraction))
    return Language(None, country, _sample(extraction))


def _tags(extraction: Extraction) -> Iterator[str]:
    declared = extraction.declared
    for element in extraction.element, *extraction.element.iterancestors():
        yield element.get("lang") or element.get("xml:lang") or ""
    yield from declared.meta(_META_NAMES)
    yield from declared.linked("inLanguage")


def _sample(extraction: Extraction) -> str:
    """Return pieces of the body, or of the page if there is no body. Code is left out."""
    blocks, kept = extraction.body.blocks, extraction.body.kept
    if not len(kept):
        kept = np.arange(len(blocks))
    if not len(kept):
        return ""
    prose = kept if blocks.code[kept].all() else kept[~blocks.code[kept]]
    # The pieces are evenly spaced, so that neither a long quotation nor many short lines prevail.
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
    """Load an identifier of our own, since the user may configure the library's shared one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
