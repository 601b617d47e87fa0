"""The words and class names of added markup. The text comes from other sites' pages."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from html import escape
from random import Random

from corpus import score

SENTENCE = re.compile(r"[^。！？.!?\n]{12,300}(?:[。！？]|[.!?](?=\s|$))")
COMMON_TOKENS = 30
FEWEST_SHARED = 8  # of those tokens, for two pages to pass for one language
MOST_DONORS = 40

CAPTIONS = ("comments", "reply", "more", "next", "photos", "privacy", "accept", "terms")
# Each language stands under a token that is common in it alone.
TRANSLATIONS = {
    "the": "Comments|Reply|More stories|Up next|Photos|Privacy policy|Accept all|Terms of use",
    "的": "网友评论|回复|相关推荐|下一篇|图集|隐私政策|全部接受|用户协议",
    "の": "コメント|返信|おすすめ|次の記事|写真|プライバシー|すべて同意|利用規約",
    "und": "Kommentare|Antworten|Mehr zum Thema|Weiter|Bilder|Datenschutz|Akzeptieren|AGB",
    "el": "Comentarios|Responder|Más noticias|Siguiente|Fotos|Privacidad|Aceptar|Condiciones",
    "les": "Commentaires|Répondre|À lire aussi|Suivant|Photos|Confidentialité|Accepter|CGU",
}


class Donors:
    """Finds text in a page's language, among the pages that share its commonest tokens."""

    def __init__(self, pages: Iterable[score.Page]) -> None:
        self._pages = [(page, common_tokens(page)) for page in pages if "body" in page.label]

    def sentences_for(self, page: score.Page) -> list[str]:
        """Return sentences of other sites that have no shingle of this page's story."""
        common = common_tokens(page)
        others = [
            (len(common & tokens), other)
            for other, tokens in self._pages
            if other.label["site"] != page.label["site"]
        ]
        others.sort(key=lambda pair: pair[0], reverse=True)
        donors = [other for shared, other in others[:MOST_DONORS] if shared >= FEWEST_SHARED]
        text = "\n".join(line for donor in donors for line in donor.label["body"][:15])
        story = score.shingles(page.label["body"]).keys()
        sentences = map(str.strip, SENTENCE.findall(text))
        return [each for each in sentences if story.isdisjoint(score.shingles([each]))]


def common_tokens(page: score.Page) -> set[str]:
    counts = Counter(score.tokens("\n".join(page.label["body"])[:3000]))
    return {token for token, _ in counts.most_common(COMMON_TOKENS)}


class Writer:
    """Writes the parts of one addition. Whatever it returns is HTML."""

    def __init__(self, page: score.Page, sentences: list[str], random: Random) -> None:
        self.random = random
        self.sentences = sentences
        self._classes: dict[str, str] = {}
        self._class_style = random.choice(["css-{}", "sc-{} {}", "_{}", "jsx-{}", "x{} x{}", "{}"])
        self._date_style = random.choice(["2024-03-{:02} 10:{:02}", "{}.3.2024, 9:{:02}", "{}h"])
        self._captions = {caption: self.words(2) for caption in CAPTIONS}
        common = common_tokens(page)
        for token, translation in TRANSLATIONS.items():
            if token in common:
                self._captions = dict(zip(CAPTIONS, translation.split("|"), strict=True))

    def chance(self, probability: float = 0.5) -> bool:
        return self.random.random() < probability

    def tag(self, name: str, role: str, content: str = "", attributes: str = "") -> str:
        """Return an element. Those of one *role* share a generated class name."""
        if role not in self._classes:
            self._classes[role] = self._class_style.format(self.code(), self.code())
        start = f'<{name} class="{self._classes[role]}" {attributes}>'
        return start if name in ("img", "input") else f"{start}{content}</{name}>"

    def link(self, role: str, content: str) -> str:
        return self.tag("a", role, content, f'href="/{self.code()}/{self.code()}"')

    def image(self, role: str, width: int) -> str:
        return self.tag("img", role, attributes=f'src="/{self.code()}.jpg" width="{width}" alt=""')

    def code(self) -> str:
        return "".join(self.random.choices(string.ascii_lowercase + string.digits, k=6))

    def caption(self, name: str) -> str:
        return self._captions[name]

    def prose(self, fewest: int, most: int) -> str:
        sentences = self.random.choices(self.sentences, k=self.random.randint(fewest, most))
        return escape(" ".join(sentences).replace("。 ", "。"))

    def paragraphs(self, fewest: int, most: int) -> str:
        count = self.random.randint(fewest, most)
        return "".join(f"<p>{self.prose(1, 3)}</p>" for _ in range(count))

    def words(self, count: int) -> str:
        sentence = self.random.choice(self.sentences).rstrip("。！？.!?")
        if re.search(f"[{score.UNSPACED}]", sentence):
            return escape(sentence[: 2 * count])
        return escape(" ".join(sentence.split()[:count]))

    def name(self) -> str:
        return self.words(2).title() if self.chance() else f"{self.words(1)}_{self.code()[:3]}"

    def headline(self) -> str:
        return self.words(self.random.randint(7, 12))

    def date(self) -> str:
        return self._date_style.format(self.random.randint(1, 23), self.random.randint(0, 59))
