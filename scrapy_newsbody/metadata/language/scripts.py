"""The script that a text is written in."""

import unicodedata
from collections import Counter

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


def script_of(text: str) -> str | None:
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
