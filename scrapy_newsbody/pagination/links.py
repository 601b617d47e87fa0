"""What a link's label and markup say of where it leads."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.urls import Address

LONGEST_LABEL = 30
"""A longer text is a headline or a subheading."""
_MOST_TEXTS = 20
_MOST_ANCESTORS = 8


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


_NEXT = _any_of(
    r"""next nächst suivant siguiente seguinte próxim successiv avanti
    volgende nästa neste næste seuraava następn dalej další ďalš következő următo
    sonraki επόμεν следующ наступн berikut selanjut tiếp ถัดไป التالي הבא
    بعد अगल 下一?[页頁] [后後]一?[页頁] 次 다음 ^\W*[>›»→▶►❯⟩〉]\W*$"""
)
_READ_ON = _any_of(
    """continu weiter suite tovább folytat далее дальше далі 続き [继繼][续續] 계속
    older ältere régebbi"""
)
_PREVIOUS = _any_of(
    r"""prev zurück vorherig précédent anterior precedente vorige poprzedni előző назад предыдущ
    上一?[页頁] 前 이전 ^\W*[<‹«←◀◄❮⟨〈]\W*$"""
)
_PAGE = _any_of(
    r"""page seite p[aá]gin stron[aę] stran sida side sivu oldal sayfa σελίδ страниц сторінк
    halaman trang หน้า صفح עמוד पृष्ठ पेज [页頁] ページ 페이지"""
)
_COMMENTS = _any_of(
    r"[ck]omm?ent(?!ary) disqus hozzászól yorum σχόλι коммент 评论 評論 留言 コメント 댓글"
)
_OTHER_STORY = _any_of(
    r"""story art[iíy][ck] post\b beitrag meldung not[ií][czt]ia cikk haber стать новост 篇
    [条條则則] 記事 기사 photo foto image bild [张張] 写真"""
)
_BARE_NUMBER = re.compile(r"\d{1,3}")
_NUMBER = re.compile(r"\W*(?:[^\W\d]+\W*)?(\d{1,3})\W*(?:[^\W\d]+\W*)?")  # 2, [2], Seite 2, 第2页


@dataclass
class Link:
    """An ``a`` element, or a ``link`` element with ``rel="next"``."""

    element: Element
    url: str
    address: Address

    @cached_property
    def label(self) -> str:
        """The text that a reader sees, or else hears."""
        texts = ["".join(map(str, islice(self.element.itertext(), _MOST_TEXTS)))]
        texts += [self.element.get("aria-label", ""), self.element.get("title", "")]
        texts += [image.get("alt", "") for image in islice(self.element.iter("img"), 1)]
        return next(filter(None, (" ".join(text.split()) for text in texts)), "").lower()

    @property
    def is_short(self) -> bool:
        return len(self.label) <= LONGEST_LABEL

    @property
    def number(self) -> int | None:
        """The page number that it shows."""
        match = self.is_short and _NUMBER.fullmatch(self.label)
        return int(match[1]) if match else None

    @property
    def says_next(self) -> bool:
        if not self.is_short or self.says_previous:
            return False
        return bool(_NEXT.search(self.label) or _READ_ON.search(self.label)) or self._is("next")

    @property
    def says_next_page(self) -> bool:
        opening = self.label[:LONGEST_LABEL]  # A subheading may follow.
        return bool(_NEXT.search(opening) and _PAGE.search(opening))

    @property
    def says_previous(self) -> bool:
        if not self.is_short or _NEXT.search(self.label):
            return False
        return bool(_PREVIOUS.search(self.label)) or (self._is("prev") and not self._is("next"))

    @property
    def says_other_story(self) -> bool:
        """Whether it reads like "next article" or "next photo"."""
        opening = self.label[:LONGEST_LABEL]
        return (
            bool(_NEXT.search(opening) and _OTHER_STORY.search(opening)) and not self.says_next_page
        )

    @property
    def is_in_countdown(self) -> bool:
        """Whether the numbers of the pager that it is in run from high to low."""
        pager = next((node for node in self.element.iterancestors() if node.tag != "li"), None)
        texts = map(str, islice(pager.itertext(), _MOST_TEXTS) if pager is not None else ())
        numbers = [int(text) for text in map(str.strip, texts) if _BARE_NUMBER.fullmatch(text)]
        return len(numbers) > 1 and all(left > right for left, right in pairwise(numbers))

    def is_among_comments(self, around_body: set[Element]) -> bool:
        """Look in the label, the fragment, and the names of the nodes that lack the body."""
        nodes = [self.element, *islice(self.element.iterancestors(), _MOST_ANCESTORS)]
        texts = [_names(node) for node in nodes if node not in around_body]
        texts += [self.url.partition("#")[2], self.label if self.is_short else ""]
        return any(map(_COMMENTS.search, texts))

    def _is(self, name: str) -> bool:
        """Icons have no label, and are named by their class or their list item's."""
        parent = self.element.getparent()
        is_alone = self.element.getprevious() is None and self.element.getnext() is None
        item = _names(parent) if parent is not None and is_alone else ""
        return name in f"{self.element.get('rel', '').lower()} {_names(self.element)} {item}"


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".lower()
