"""The basic tools for writing an invented page: words, boxes and random choices."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache
from html import escape
from random import Random
from typing import Self

from scrapy_newsbody.page.whitespace import clean_line
from training.invented import phrases

BODY_MARK = "data-body"  # An attribute of each element that is all body. No feature reads it.
LOOSE = "x-text"  # A tag that carries that mark for text with no element. It is removed later.
FEWEST_SENTENCES = 8
OTHER_SENTENCES = [4, 12, 80, 80, 80]
FOREIGN_PHRASES = 0.15  # the share of sites that use the phrases of a random language

_SENTENCE = re.compile(r"[^.!?。！？]{12,}[.!?。！？]")
_TOPIC_WORD = re.compile(r"(?<=\w)\w{5,12}")

Part = Callable[[], str]


def sentences_of(paragraphs: Sequence[str]) -> list[str]:
    texts = (clean_line(paragraph[:2000]) for paragraph in paragraphs)
    return [found.strip() for text in texts for found in _SENTENCE.findall(text)]


@lru_cache(maxsize=1000)
def _words_of(sentence: str, is_unspaced: bool) -> list[str]:
    return re.findall(r"\w\w" if is_unspaced else r"\w+", sentence) or ["news"]


class Writer:
    """Writes in the habits of one invented site, with the *sentences* of one real story."""

    def __init__(self, sentences: list[str], language: str, random: Random) -> None:
        self.sentences, self.random = sentences, random
        self.is_unspaced = language in ("zh", "ja")
        self.gap = "" if self.is_unspaced else " "
        # Most languages have no pages in the corpus, so theirs are the only phrases to learn from.
        if language not in phrases.BY_LANGUAGE or self.maybe(FOREIGN_PHRASES):
            language = random.choice(list(phrases.BY_LANGUAGE))
        self.phrases = phrases.BY_LANGUAGE[language]
        self.meaningful_names = random.choice([0, 0.4, 0.9])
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
        """Wrap *content* in an element. Its class is *name* on some sites, and a code on others."""
        if name not in self.names:
            code = f"x{self.random.getrandbits(16):x}"
            tag = tag if tag == "li" or self.maybe(0.6) else "div"
            self.names[name] = (
                f'{tag} class="{name if self.maybe(self.meaningful_names) else code}"'
            )
        return f"<{self.names[name]}>{content}</{self.names[name].split()[0]}>"

    def loose(self, text: str) -> str:
        return f"<{LOOSE} {BODY_MARK}>{text}</{LOOSE}>"

    def text(self, fewest: int, most: int) -> str:
        count = self.random.randint(fewest, most + self.verbosity - 1)
        text = self.gap.join(self.random.choices(self.sentences, k=count))
        # An extra word keeps any two paragraphs apart. With a number they still count as copies.
        extra = str(self.random.randint(1, 99)) if self.is_repetitive else self.words(1, 1)
        text = extra + self.gap + escape(text)
        return re.sub(r"[.,!?。，！？]", " ", text) if self.unpunctuated else text

    def words(self, fewest: int, most: int) -> str:
        first, second = self.random.choices(self.sentences, k=2)
        words = _words_of(first, self.is_unspaced) + _words_of(second, self.is_unspaced)
        count = min(len(words), self.random.randint(fewest, most))
        start = self.random.randint(0, len(words) - count)
        text = self.gap.join(words[start : start + count])
        return text[0].upper() + text[1:]

    def name(self) -> str:
        """Write a person's name."""
        if self.is_unspaced:
            return self.words(2, 2)[:3]
        return " ".join(self.words(1, 1)[::-1].capitalize() for _ in range(2))

    def like(self, text: str) -> str:
        """Write plain text of about the same length as *text*."""
        written = self.gap.join(self.random.choices(self.sentences, k=1 + len(text) // 40))
        is_sentence = text.rstrip()[-1] in ".!?。！？"
        return written[: len(text)].strip() + text.rstrip()[-1] * is_sentence

    def on_another_topic(self, shares: Sequence[float] = (0.03, 0.12, 0.4)) -> Self:
        """Return a writer that keeps only some of the story's long words: one of these *shares*.

        It has few sentences or many, so that repetition does not tell its text from a story.
        """
        random = self.random
        shared, own = random.choice(shares), random.choice([0, 0.2, 0.4])

        def changed(word: re.Match[str]) -> str:
            draw, letters = random.random(), word[0]
            if draw < shared + own:
                return letters if draw < shared else letters[::-1]
            return "".join(random.choices(letters, k=len(letters)))

        other = copy(self)
        drawn = random.choices(self.sentences, k=random.choice(OTHER_SENTENCES))
        other.sentences = [_TOPIC_WORD.sub(changed, text) for text in dict.fromkeys(drawn)]
        return other

    def link(self, fewest: int, most: int) -> str:
        return f'<a href="/a">{self.words(fewest, most)}</a>'

    def mostly_linked(self, text: str) -> str:
        """Put most of a paragraph's *text* into links, as one that cites its sources does."""
        count = self.random.choice([1, 2, 2, 3, 4])
        inner = text.rstrip()[:-1]  # The full stop stays outside.
        length, parts = len(inner) // count + 1, []
        for start in range(0, len(inner), length):
            part = inner[start : start + length]
            cut = int(len(part) * self.random.uniform(0.05, 0.4))
            parts.append(f'{escape(part[:cut])}<a href="/a">{escape(part[cut:])}</a>')
        return "".join(parts) + escape(text[len(inner) :])

    def phrase(self, kind: str) -> str:
        """Write one of the phrases of a *kind* that `phrases.toml` lists."""
        phrase = self.random.choice(self.phrases[kind])
        phrase = phrase.replace("<a>", '<a href="/a">' if self.maybe(0.7) else "<a>")
        user = "".join(self.random.choices("aeiouklmnrst", k=7))
        return phrase.format(
            name=self.name(),
            words=self.words(5, 10),
            agency=self.random.choice(phrases.AGENCIES),
            email=f"{user}@{user[::-1]}.{self.random.choice(['com', 'co.uk', 'org', 'net'])}",
            handle=f"@{user}",
        )

    def some(self, *parts: tuple[float, Part]) -> str:
        """Write each of the *parts* with its chance."""
        return "".join(part() for chance, part in parts if self.maybe(chance))

    def repeat(self, fewest: int, most: int, part: Part) -> str:
        return "".join(part() for _ in range(self.random.randint(fewest, most)))

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance
