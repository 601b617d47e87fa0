"""Search the text of scripts for signs of a story, which costs far less than decoding them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice

from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.decoders.escapes import unescape_entities, unescape_javascript
from scrapy_newsbody.scriptstate.proof import Proof
from scrapy_newsbody.text import UNSPACED_ALPHABETS, letters

SOUGHT_PARAGRAPHS = 3
MOST_OCCURRENCES = 3
PASSAGE_LENGTH = 5000
LEAST_UNSHOWN = 150
LEAST_UNSHOWN_AFTER_FULL_STORY = 600
FLAG_DISTANCE = 10_000
"""The record of a teaser is small, so its flags stand within this distance of its text."""

# These runs of text are spelled alike in HTML and in a script: ASCII words, or other letters.
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ]{11,23}")
_LETTERS = re.compile(r"[^\W\x00-\x7f](?:[^\W\x00-\x7f]| (?=\w)){5,9}")
_STRETCH = re.compile(r'[^"\\<>{}=_|/\n]{20,}')
_SENTENCE = re.compile(rf"(?: \S+){{7}}|[，。、]|[{UNSPACED_ALPHABETS}]{{20}}")
# JSON starts like this in Base64 and in percent-encoding, either of which may hide any text.
_ENCODED = ("eyJ", "%7B%22")
# Each pattern starts with plain letters, which `re` finds quickly.
_PAID_FLAGS = [
    *(
        re.compile(rf"""{stem}\w{{0,12}}\\*"?: ?\\*"?(?:true|!0|1\b)""")
        for stem in ("remium", "aywall", "aid", "ocked", "ubscriber")
    ),
    re.compile(r"""ree\\*"?: ?\\*"?(?:[fF]alse|!1)"""),
    re.compile(r'''": ?\\*"(?i:premium|(?:only_)?paid|locked|subscri(?:bers?|ption))\\*"'''),
]


def names_of(shown: ShownPage, proof: Proof) -> set[str]:
    """Return some strings, of which a script with this page's story has at least one."""
    texts = *proof.titles, shown.topic.description
    return {*proof.slugs, *(one for text in texts for one in _spellings(text)), *_ENCODED}


def has_paid_flag(text: str) -> bool:
    """Return True if *text* seems to mark some story as paid, whether or not it is this one."""
    return any(flag.search(text) for flag in _PAID_FLAGS)


def may_hold_more(shown: ShownPage, scripts: Collection[str]) -> bool:
    """Return True if a script goes on where the shown story ends, or has a paid flag near there."""
    least = LEAST_UNSHOWN_AFTER_FULL_STORY if shown.is_full_story else LEAST_UNSHOWN
    shown_letters = ""
    for script, start in _endings(shown, scripts):
        if has_paid_flag(script[max(start - FLAG_DISTANCE, 0) : start + FLAG_DISTANCE]):
            return True
        # The passage is unescaped twice, since it may be JSON within a string.
        passage = unescape_javascript(unescape_javascript(script[start : start + PASSAGE_LENGTH]))
        sentences = list(filter(_SENTENCE.search, _STRETCH.findall(unescape_entities(passage))))
        if _size(sentences) < least:
            continue
        shown_letters = shown_letters or letters("".join(shown.blocks.texts))
        # A stretch may have a piece of markup at either end, so its ends are not compared.
        if _size([one for one in sentences if letters(one)[2:-6] not in shown_letters]) >= least:
            return True
    return False


def _endings(shown: ShownPage, scripts: Collection[str]) -> Iterator[tuple[str, int]]:
    """Yield the places in *scripts* of the last paragraphs that the page shows."""
    # A script that is much shorter than the shown story cannot hold more of it.
    scripts = [script for script in scripts if 3 * len(script) > shown.size or "__next_f" in script]
    for block in shown.paragraphs[::-1][: SOUGHT_PARAGRAPHS * bool(scripts)].tolist():
        for spelling in _spellings(shown.blocks.text(block)):
            places = (place for script in scripts for place in _occurrences(spelling, script))
            yield from (found := list(islice(places, MOST_OCCURRENCES)))
            # A summary may repeat the paragraphs of a short teaser, but not the end of a long one.
            if found and shown.is_full_story:
                return


def _occurrences(text: str, script: str) -> Iterator[tuple[str, int]]:
    position = -1
    while (position := script.find(text, position + 1)) >= 0:
        yield script, position


def _size(sentences: list[str]) -> int:
    return len("".join(sentences).encode())


def _spellings(text: str) -> list[str]:
    """Return the ways in which a script may spell some pieces of *text*."""
    # Two pieces are taken, since one may have a tag in it, such as the start of a link.
    spellings = [words[0].strip() for words in islice(_PLAIN_WORDS.finditer(text), 2)]
    if not spellings and (run := _LETTERS.search(text)):
        escaped = json.dumps(run[0])[1:-1]
        capitals = escaped.upper().replace("\\U", "\\u")
        spellings = [run[0], escaped, capitals, escaped.replace("\\", "\\\\")]
    return spellings
