"""Read what the label and the markup of a link say about where it leads."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagination.numbering import Numbering, numberings
from scrapy_newsbody.text import words
from scrapy_newsbody.urls import Address

LONGEST_LABEL = 30
"""A label of more characters is a headline or a subheading."""
MOST_BUTTON_WORDS = 3
MOST_READ_TEXTS = 20
LONGEST_NAMES = 300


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
COMMENTS = _any_of(
    r"[ck]omm?ent(?!ary) disqus hozzászól yorum σχόλι коммент 评论 評論 留言 コメント 댓글"
)
_OTHER_STORY = _any_of(
    r"""story art[iíy][ck] post\b beitrag meldung not[ií][czt]ia cikk haber стать новост 篇
    [条條则則] 記事 기사 photo foto image bild [张張] 写真"""
)
# It matches "2", "[2]", "Seite 2" and "第2页".
_NUMBER = re.compile(r"\W*(?:[^\W\d]+\W*)?(\d{1,3})\W*(?:[^\W\d]+\W*)?")


class Label:
    """The text of a link that a reader sees, or else the text that a screen reader speaks."""

    def __init__(self, element: Element) -> None:
        self._element = element
        texts = ["".join(first_texts(element))]
        texts += [element.get("aria-label", ""), element.get("title", "")]
        texts += [image.get("alt", "") for image in islice(element.iter("img"), 1)]
        self.text = next(filter(None, (" ".join(text.split()) for text in texts)), "").lower()
        self._opening = self.text[:LONGEST_LABEL]  # A subheading or a headline may follow.
        self._is_short = len(self.text) <= LONGEST_LABEL

    @property
    def is_button(self) -> bool:
        """Whether it has too few words to be a headline."""
        return self._is_short and len(words(self.text)) <= MOST_BUTTON_WORDS

    @cached_property
    def number(self) -> int | None:
        """The page number that it shows."""
        match = self._is_short and _NUMBER.fullmatch(self.text)
        return int(match[1]) if match else None

    @cached_property
    def says_next(self) -> bool:
        if not self._is_short or self.says_previous:
            return False
        return self._reads_next or self._is("next")

    @property
    def says_only_next(self) -> bool:
        """Whether it is a word or an icon for "next", and not a headline that is marked as next."""
        return self.says_next and self.is_button and (self._reads_next or not words(self.text))

    @cached_property
    def says_next_page(self) -> bool:
        return bool(_NEXT.search(self._opening) and _PAGE.search(self._opening))

    @cached_property
    def says_previous(self) -> bool:
        if not self._is_short or _NEXT.search(self.text):
            return False
        return bool(_PREVIOUS.search(self.text)) or (self._is("prev") and not self._is("next"))

    @property
    def says_other_story(self) -> bool:
        """Whether it reads like "next article" or "next photo"."""
        is_next = _NEXT.search(self._opening) and not self.says_next_page
        return bool(is_next and _OTHER_STORY.search(self._opening))

    @property
    def says_comments(self) -> bool:
        return self._is_short and bool(COMMENTS.search(self.text))

    @property
    def _reads_next(self) -> bool:
        return bool(_NEXT.search(self.text) or _READ_ON.search(self.text))

    def _is(self, name: str) -> bool:
        """Return True if the link's ``rel``, its class or its parent's class has *name*."""
        element, parent = self._element, self._element.getparent()
        is_alone = element.getprevious() is None and element.getnext() is None
        item = names_of(parent) if parent is not None and is_alone else ""
        return name in f"{element.get('rel', '').lower()} {names_of(element)} {item}"


@dataclass
class PagerLink:
    """An ``a`` element, or a ``link`` element with ``rel="next"``."""

    url: str
    """The absolute URL, without a fragment."""
    address: Address
    label: Label
    is_in_countdown: bool
    """Whether the numbers of its pager run from high to low."""
    is_between_posts: bool
    """Whether it is in a box that is named for the links to the previous and the next post."""

    @cached_property
    def numberings(self) -> list[Numbering]:
        return list(numberings(self.address))


def names_of(element: Element) -> str:
    """Return the id and the classes of *element*, in lower case."""
    return f"{element.get('id', '')} {element.get('class', '')}"[:LONGEST_NAMES].lower()


def first_texts(element: Element) -> list[str]:
    """Return the first few pieces of text in *element*."""
    return list(map(str, islice(element.itertext(), MOST_READ_TEXTS)))
