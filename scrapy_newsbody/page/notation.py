"""Write superscripts, subscripts and struck-out text in plain text, so that the meaning stays."""

import re

from scrapy_newsbody.page.tags import name_set

_DIGITS_AND_SIGNS = "0123456789+-−–=()"
_SMALL_FORMS = {
    "sup": str.maketrans(_DIGITS_AND_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_DIGITS_AND_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_SIGNS = {"sup": "^", "sub": "_"}
_NUMBERS = re.compile(r"[-−–+=()0-9][-−–+=()0-9, ]*")
# A term of a formula, such as "n", "2.5" or "x+1". Anything longer is only text in small type.
_TERM = re.compile(r"(?![^\W\d]{4})[-−–+]?\w(?:[-−–+*/.,\w]{0,6}\w)?")
# Ordinals and abbreviations, such as "19th" and "Mme", read correctly without a sign.
_ENDINGS = name_set("st nd rd th e er re ère ème eme es ers de ste me lle o a os as º ª tm sm md")


def as_plain_text(mark: str, text: str) -> str:
    """Return *text* as it is written without its *mark*, which is "sup", "sub" or "del".

    >>> "10" + as_plain_text("sup", "-4"), "2" + as_plain_text("sup", "n+1")
    ('10⁻⁴', '2^(n+1)')
    """
    if mark == "del":
        return ""
    term = text.strip()
    if _NUMBERS.fullmatch(term):
        return text.translate(_SMALL_FORMS[mark])
    if not _TERM.fullmatch(term) or (mark == "sup" and term.lower() in _ENDINGS):
        return text
    return text.replace(term, _SIGNS[mark] + (term if term.isalnum() else f"({term})"))
