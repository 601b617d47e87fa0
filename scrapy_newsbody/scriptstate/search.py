"""Search the text of scripts for signs of a story, which costs far less than to decode them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.escapes import unescape_javascript
from scrapy_newsbody.scriptstate.identity import Identity
from scrapy_newsbody.text import letters

PASSAGE_LENGTH = 5000
MOST_OCCURRENCES = 3
MOST_PASSAGES = 12
LEAST_UNSHOWN = 150

# Runs of text that read the same in HTML and in a script: words, or other letters.
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ]{11,23}")
_LETTERS = re.compile(r"[^\W\x00-\x7f](?:[^\W\x00-\x7f]| (?=\w)){5,9}")
_STRETCH = re.compile(r'[^"\\<>{}=_|/\n]{20,}')
_SENTENCE = re.compile(r"(?: \S+){7}|[，。、]|[\u0e00-\u0e7f]{20}")
# How JSON starts in Base64, and percent-encoded. Such a state may hide any text.
_ENCODED = ('"eyJ', "%7B%22")


def marks_of(identity: Identity) -> set[str]:
    """Return strings of which a script with this page's story has at least one."""
    texts = identity.heading, *identity.titles, identity.description
    spellings = (spelling for text in texts for spelling in _spellings(text))
    return {*identity.slugs, *spellings, *_ENCODED}


def goes_on(shown: ShownPage, scripts: Collection[str]) -> bool:
    """Tell whether, in some script, the opening is followed by sentences that the page lacks."""
    paragraphs = shown.opening[1:] or shown.opening  # the first is often the summary too
    spellings = [spelling for text in reversed(paragraphs) for spelling in _spellings(text)]
    passages = list(islice(_passages(scripts, spellings), MOST_PASSAGES))
    if not passages:
        return False
    blocks, kept = shown.blocks, shown.content.kept
    known = letters("".join(blocks.texts[: blocks.stops[kept[-1]]]))
    for passage in passages:
        text = unescape_javascript(unescape_javascript(passage))  # JSON, in a string
        sentences = filter(_SENTENCE.search, _STRETCH.findall(text))
        # A stretch may start with the end of an entity, so its first letters are not compared.
        unshown = [sentence for sentence in sentences if letters(sentence)[6:18] not in known]
        if len("".join(unshown).encode()) >= LEAST_UNSHOWN:
            return True
    return False


def _passages(scripts: Collection[str], spellings: Iterable[str]) -> Iterator[str]:
    for spelling in spellings:
        for script in scripts:
            position = -1
            for _ in range(MOST_OCCURRENCES):
                if (position := script.find(spelling, position + 1)) < 0:
                    break
                yield script[position : position + PASSAGE_LENGTH]


def _spellings(text: str) -> list[str]:
    """Return the ways in which a script may spell some pieces of *text*."""
    # Any one piece may have a tag in it, such as the start of a link.
    spellings = [words.strip() for words in _PLAIN_WORDS.findall(text)[:2]]
    if not spellings and (run := _LETTERS.search(text)):
        escaped = json.dumps(run[0])[1:-1]
        capitals = escaped.upper().replace("\\U", "\\u")
        spellings = [run[0], escaped, capitals, escaped.replace("\\", "\\\\")]
    return spellings
