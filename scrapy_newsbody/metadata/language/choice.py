"""The article's language, and a cheap presumption of it for reading dates."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scrapy_newsbody.metadata.language.codes import country_of, read_tag
from scrapy_newsbody.metadata.language.detection import detect
from scrapy_newsbody.metadata.language.scripts import LATIN, USUAL_LANGUAGES, script_of
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.stages.record import Extraction

SAMPLE_LENGTH = 1000
SAMPLE_BLOCKS = 8
# English has one of its commonest words in every 50 characters or so.
CHARACTERS_PER_ENGLISH_WORD = 200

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
        return script_of(self.sample) if self.sample else None


def find_language(
    extraction: Extraction, declared: Declarations, chosen: str | None = None
) -> Language:
    """Return the page's language, or the one *chosen* by the ``language`` option."""
    country = country_of(declared.url.hostname or "")
    if tag := read_tag(chosen or ""):
        return Language(tag.code, tag.region or country)
    if tag := next(filter(None, map(read_tag, _tags(extraction, declared))), None):
        return Language(tag.code, tag.region or country, _sample(extraction))
    return Language(None, country, _sample(extraction))


def _tags(extraction: Extraction, declared: Declarations) -> Iterator[str]:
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
