"""The means to write an invented page: words, boxes and chance."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from html import escape
from random import Random
from typing import Self

BODY_MARK = "data-body"  # on each node that is all body; the extractor does not read it
LOOSE = "x-text"  # carries the mark for text that has no node of its own, and is then taken out
_SENTENCE = re.compile(r"[^.!?。！？]{12,}[.!?。！？]")
_TOPIC_WORD = re.compile(r"(?<=\w)\w{5,12}")
FEWEST_SENTENCES = 8
OTHER_SENTENCES = [4, 12, 80, 80, 80]


def sentences_of(paragraphs: Sequence[str]) -> list[str]:
    return [found.strip() for text in paragraphs for found in _SENTENCE.findall(text[:2000])]


class Writer:
    """Holds the habits of one invented site."""

    def __init__(self, sentences: list[str], random: Random) -> None:
        self.sentences, self.random = sentences, random
        self.chinese = sum("。" in sentence for sentence in sentences) > len(sentences) / 2
        self.gap = "" if self.chinese else " "
        self.telling_names = random.choice([0, 0.4, 0.9])
        self.unpunctuated = self.maybe(0.05)
        self.paragraph_tag = random.choice(["p"] * 7 + ["div", "section", "br"])
        self.looseness = random.choice([0] * 8 + [0.3, 0.7])
        self.is_repetitive = self.maybe(0.15)
        if self.is_repetitive:
            self.sentences = random.choices(sentences, k=random.randint(3, 8))
        self.verbosity = random.choice([1, 1, 1, 2, 3])
        self.names: dict[str, str] = {}
        self.title = self.words(1, 3) if self.maybe(0.12) else self.words(4, 10)

    def box(self, name: str, content: str, tag: str = "div") -> str:
        """Wrap *content*, under a name that may or may not tell what it is."""
        if name not in self.names:
            opaque = f"x{self.random.getrandbits(16):x}"
            tag = tag if tag == "li" or self.maybe(0.6) else "div"
            self.names[name] = f'{tag} class="{name if self.maybe(self.telling_names) else opaque}"'
        return f"<{self.names[name]}>{content}</{self.names[name].split()[0]}>"

    def loose(self, text: str) -> str:
        return f"<{LOOSE} {BODY_MARK}>{text}</{LOOSE}>"

    def text(self, fewest: int, most: int) -> str:
        count = self.random.randint(fewest, most + self.verbosity - 1)
        text = self.gap.join(self.random.choices(self.sentences, k=count))
        # A word is added, so that no two paragraphs are the same. A number is no such word.
        extra = str(self.random.randint(1, 99)) if self.is_repetitive else self.words(1, 1)
        text = extra + self.gap + escape(text)
        return re.sub(r"[.,!?。，！？]", " ", text) if self.unpunctuated else text

    def words(self, fewest: int, most: int) -> str:
        text = " ".join(self.random.choices(self.sentences, k=2))
        words = re.findall(r"\w\w" if self.chinese else r"\w+", text) or ["news"]
        chosen = self.random.sample(words, min(len(words), self.random.randint(fewest, most)))
        return self.gap.join(chosen).capitalize()

    def like(self, text: str) -> str:
        """Write plain text of about the same length."""
        written = self.gap.join(self.random.choices(self.sentences, k=1 + len(text) // 40))
        is_sentence = text.rstrip()[-1] in ".!?。！？"
        return written[: len(text)].strip() + text.rstrip()[-1] * is_sentence

    def on_another_topic(self) -> Self:
        """Return a writer whose long words are partly the story's, partly its own, partly new.

        It has few sentences or many, or how often they recur would tell them from a story.
        """
        random = self.random
        shared, own = random.choice([0.05, 0.15, 0.4]), random.choice([0, 0.2, 0.4])

        def changed(word: re.Match[str]) -> str:
            draw, letters = random.random(), word[0]
            if draw < shared + own:
                return letters if draw < shared else letters[::-1]
            return "".join(random.choices(letters, k=len(letters)))

        other = copy(self)
        drawn = random.choices(self.sentences, k=random.choice(OTHER_SENTENCES))
        other.sentences = [_TOPIC_WORD.sub(changed, text) for text in drawn]
        return other

    def link(self, fewest: int, most: int) -> str:
        return f'<a href="/a">{self.words(fewest, most)}</a>'

    def phrase(self, general: list[str], chinese: list[str], first: str = "") -> str:
        names = [first or self.words(2, 2), self.words(2, 2), self.words(2, 2)]
        return self.random.choice(chinese if self.chinese else general).format(*names)

    def some(self, *parts: tuple[float, Callable[[], str]]) -> str:
        return "".join(part() for chance, part in parts if self.maybe(chance))

    def repeat(self, fewest: int, most: int, part: Callable[[], str]) -> str:
        return "".join(part() for _ in range(self.random.randint(fewest, most)))

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance
