"""Search the text of scripts for signs of a story, which costs far less than decoding them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice

from scrapy_newsbody.page.values import unescape_entities
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.decoders.escapes import unescape_javascript
from scrapy_newsbody.scriptstate.fields import is_paid
from scrapy_newsbody.scriptstate.proof import Proof
from scrapy_newsbody.scriptstate.prose import CONTENT_WORDS
from scrapy_newsbody.scriptstate.values import words_of
from scrapy_newsbody.text import UNSPACED_ALPHABETS, letters

SOUGHT_PARAGRAPHS = 3
MOST_OCCURRENCES = 3
# Within so many characters, a script must have so many bytes of sentences that are not shown.
AFTER_SHORT_STORY, AFTER_FULL_STORY = (8000, 250), (4000, 600)
LONGEST_KEY = 30
FLAG_DISTANCE = 5000
"""The record of a teaser is small, so its flags stand within this distance of its text."""

# These runs of text are spelled alike in HTML and in a script: ASCII words, or other letters.
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ]{11,23}")
_LETTERS = re.compile(r"[^\W\x00-\x7f](?:[^\W\x00-\x7f]| (?=\w)){5,9}")
_TAG = re.compile(r"<style\b[^<]*+|<[a-z/][^<>]*+>")
_STRETCH = re.compile(r'[^"\\<>{}=_|/\n]{20,}')
_SENTENCE = re.compile(rf"[^\W\d][.,!?](?: |$)|[，。、،।]|[{UNSPACED_ALPHABETS}]{{20}}")
# JSON starts like this in Base64 and in percent-encoding, either of which may hide any text.
_ENCODED = ("eyJ", "%7B%22")
_MEMBER = re.compile(r'(?<!\w)(\w++)"?: ?\[?"[^"]*+"')
_LAST_KEY = re.compile(r"\w*$")
# These find the middle of a flag's key. A pattern that starts with plain letters is found quickly.
_FLAGS = [
    re.compile(rf'({stem}\w{{0,14}})\\*"?: ?\\*"?(!?\w+)')
    for stem in "remium aywall aid ocked ubscriber ree ccess udience ier ontent_code".split()
]
_MINIFIED = {"!0": "true", "!1": "false"}


def names_of(shown: ShownPage, proof: Proof) -> set[str]:
    """Return some strings, of which a script with this page's story has at least one."""
    texts = *proof.titles, shown.topic.description
    return {*proof.slugs, *(one for text in texts for one in _spellings(text)), *_ENCODED}


def has_paid_flag(text: str) -> bool:
    """Return True if *text* seems to mark some story as paid, whether or not it is this one."""
    return any(
        is_paid({_key_before(text, found.start()) + found[1]: _MINIFIED.get(found[2], found[2])})
        for flag in _FLAGS
        for found in flag.finditer(text)
    )


def may_hold_more(shown: ShownPage, scripts: Collection[str]) -> bool:
    """Return True if a script goes on where the shown story ends, or has a paid flag near there."""
    length, least = AFTER_FULL_STORY if shown.is_full_story else AFTER_SHORT_STORY
    shown_letters = ""
    for script, start in _endings(shown, scripts):
        if has_paid_flag(script[max(start - FLAG_DISTANCE, 0) : start + FLAG_DISTANCE]):
            return True
        sentences = _sentences_from(script, start, length)
        if _size(sentences) < least:
            continue
        shown_letters = shown_letters or letters("".join(shown.blocks.texts))
        # A stretch may have a piece of markup at either end, so its ends are not compared.
        if _size([one for one in sentences if letters(one)[2:-6] not in shown_letters]) >= least:
            return True
    return False


def _sentences_from(script: str, start: int, length: int) -> list[str]:
    """Return the sentences after *start*, except those under keys such as "description"."""
    colon = script.rfind('":', max(start - length, 0), start)
    own_key = _key_before(script, max(colon - (script[colon - 1] == "\\"), 0))

    def if_content(member: re.Match[str]) -> str:
        is_content = member[1] == own_key or not CONTENT_WORDS.isdisjoint(words_of(member[1]))
        return member[0] if is_content else ""

    # The passage is unescaped twice, since it may be JSON within a string.
    passage = unescape_javascript(unescape_javascript(script[start : start + length]))
    passage = _MEMBER.sub(if_content, unescape_entities(_TAG.sub("|", passage)))
    return list(filter(_SENTENCE.search, _STRETCH.findall(passage)))


def _key_before(text: str, end: int) -> str:
    key = _LAST_KEY.search(text[max(end - LONGEST_KEY, 0) : end])
    return key[0] if key else ""


def _endings(shown: ShownPage, scripts: Collection[str]) -> Iterator[tuple[str, int]]:
    """Yield the places in *scripts* of the last paragraphs that the page shows."""
    # A script that is much shorter than the shown story cannot hold more of it.
    scripts = [script for script in scripts if 3 * len(script) > shown.size or "__next_f" in script]
    paragraphs = shown.paragraphs.tolist() if scripts else []
    # The opening is sought too, since a page may show only the quotations of the later part.
    for block in dict.fromkeys(paragraphs[::-1][:SOUGHT_PARAGRAPHS] + paragraphs[1:2]):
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
