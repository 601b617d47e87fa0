"""Tell what a page says of this story from what its site says on every page."""

import re

from scrapy_newsbody.stages.record import Content

MOST_BLOCKS = 200
LONGEST_STORY = 20_000

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han, Hangul
_SIGNS = "!-@\u2000-\u206f\u3000-\u303f"  # digits and punctuation; `\W` would take in vowel signs
# A pair of unspaced characters, or the start of a longer word, whose ending may be inflected.
_STEM = re.compile(rf"[{_UNSPACED}]{{2}}|(?<!\w)[^\s{_SIGNS}{_UNSPACED}]{{5}}")


class Topic:
    def __init__(self, body: Content, title: str) -> None:
        self.title = title
        lines = map(body.blocks.text, body.kept[:MOST_BLOCKS].tolist())
        self._story = " ".join([title, *lines])[:LONGEST_STORY].casefold()

    def overlap(self, text: str) -> float:
        """Return the share of the words of *text* that the story has too."""
        text = text.casefold()
        stems = set(_STEM.findall(text)) or {text}
        return sum(stem in self._story for stem in stems) / len(stems)
