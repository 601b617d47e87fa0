"""Which language a text is in, by py3langid's model."""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from scrapy_newsbody.metadata.language.codes import usual_code

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier  # type: ignore[import-untyped]

# A declared language wins if it has this share of the likeliest one's probability.
CLOSE_CALL = 0.25
# The model is guessing below this, as on a list of names or numbers.
LEAST_PROBABILITY = 0.3
# Above this it is no mistaken reading of a language that the model lacks.
SURE_PROBABILITY = 0.9

_NOT_LANGUAGE = "zxx"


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
