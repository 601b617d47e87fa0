"""Read a URL as the address of a story and the number of one of its pages."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scrapy_newsbody.urls import Address, is_listing_url, names_a_listing, without_index

MOST_PARAMETERS = 30
"""A query with more parameters is not searched for a page number. Each would need a copy of it."""

_PAGE_WORD = re.compile(
    r"""(?:cur|current|n)?[-_]?(?:p|pg|pn|page|paged|pagina|página|seite|strona|strana|stranka
    |oldal|sayfa|side|sida|sivu|trang|halaman)[-_]?(?:no|nr|num|number|index|id)?""",
    re.VERBOSE,
)
_OFFSET_WORDS = ("start", "limitstart", "offset")
_SECTIONS = "news latest blog blogs articles posts stories videos episodes".split()
_SERIES_MARKERS = ("-", "part", "teil")
_OTHER_WORD = re.compile(
    "[ck]omm?ent|^cpage|repl(?:y|ies)|forum|review|photo|foto|image|img|bild|pic|galer|galler"
    "|^(?:vol|issue|day|week|month|episode|chapter|id|page_id|v|s|q)$"
    # A page builder gives each list a parameter of its own, such as query-3-page or page_b.
    r"|\d[a-f]{0,8}[-_]page$|page[-_](?:[a-z]|[\da-f]{5,})$"
)

_BARE_NUMBER = re.compile(r"(.*)([-_/,.~])(\d{1,3})")
_NUMBER_AFTER_WORD = re.compile(r"(.*)(?:[-_/,.~;]|(?<=\d))([^\W\d_]{1,10})[-_/=]?(\d{1,3})")
_INNER_NUMBER = re.compile(r"(.*)/(p|page|seite)[-_/]?(\d{1,3})(/.+)")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-_/]?[01]?\d(?:[-_/]?[0-3]?\d)?)?(?!\d)")
_SMALL_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")
# It matches /2025/6/1 and /2025/06, but not /2025/2, which may be page 2 of story 2025.
_DATE_AT_END = re.compile(r"(?<!\d)(?:19|20)\d\d([-_/.])(?:[01]?\d\1[0-3]?\d|0\d)$")


class Numbering(NamedTuple):
    """One way to read a URL as the address of a story and the number of a page."""

    story: Address
    marker: str
    """What stands before the number: a word such as "page", or else a separator such as "_"."""
    number: int

    @property
    def is_called_a_page(self) -> bool:
        """Whether the URL has a word for "page" before the number.

        In WordPress's ``/blog/?p=12``, where nothing else names a story, "p" stands for "post".
        """
        is_post = self.marker == "p" and not (self.story.query or names_a_story(self.story.path))
        return bool(_PAGE_WORD.fullmatch(self.marker)) and not is_post

    @property
    def is_offset(self) -> bool:
        """Whether the number counts paragraphs or entries, and so grows by more than one."""
        return self.marker in _OFFSET_WORDS

    @property
    def may_be_series(self) -> bool:
        """Whether the number may tell two stories of one name apart, as in ``/diary-2``."""
        return self.marker in _SERIES_MARKERS and not self.story.path[-1:].isdigit()

    @property
    def follows_story_name(self) -> bool:
        """Whether the number is added to a story's ID or slug, and is not a part of it."""
        return names_a_story(self.story.path) and not self.may_be_series

    @property
    def is_of_listing(self) -> bool:
        """Whether it numbers the pages of a listing. ``/news?page=2`` does, ``/news/2`` may not."""
        _, path, query = self.story
        is_section = not query and path.rpartition("/")[2] in _SECTIONS
        return is_listing(self.story) or (is_section and self.is_called_a_page)


def numberings(address: Address) -> Iterator[Numbering]:
    """Yield each way to read *address* as a numbered page."""
    for name, value in address.query if len(address.query) <= MOST_PARAMETERS else ():
        if value.isdecimal() and len(value) <= 3 and not counts_other_things(name):
            story = address._replace(query=address.query - {(name, value)})
            yield Numbering(story, name, int(value))
    if match := _INNER_NUMBER.fullmatch(address.path):
        before, marker, number, after = match.groups()
        yield Numbering(address._replace(path=before + after), marker, int(number))
    if not address.path[-1:].isdecimal() or _DATE_AT_END.search(address.path):
        return
    for pattern in _NUMBER_AFTER_WORD, _BARE_NUMBER:
        if match := pattern.fullmatch(address.path):
            path, marker, number = match.groups()
            if counts_other_things(marker) or path.endswith(("/comment", "/comments")):
                return
            yield Numbering(address._replace(path=without_index(path)), marker, int(number))
            if _PAGE_WORD.fullmatch(marker):  # In /story/page-2, the story is not /story/page.
                return


def is_same_story(first: Address, second: Address) -> bool:
    """Compare two stories' addresses.

    Where the path names the story, either address may have parameters that the other lacks.
    """
    if first.path != second.path:
        return False
    if names_a_story(first.path):
        differing = [name for name, _ in first.query ^ second.query]
        return len(differing) == len(set(differing))
    return first.query == second.query


@lru_cache(maxsize=256)
def names_a_story(path: str) -> bool:
    """Return True if *path* ends in an ID or a slug, and not in a date or a section's name."""
    name = _DATE.sub("", path).rpartition("/")[2]
    return not is_listing_url("/" + _SMALL_NUMBER.sub("", name))


def is_listing(address: Address) -> bool:
    """Return True for a front page, a day's archive, a tag or the like.

    A query or a story's name may follow the same words, as in ``/?p=12`` and ``/column/4471``.
    """
    if address.query or names_a_story(address.path):
        return False
    return names_a_listing(address.path) or bool(_DATE_AT_END.search(address.path))


def counts_other_things(word: str) -> bool:
    """Return True for a word in a URL whose number counts comments, photos, days or stories."""
    return bool(_OTHER_WORD.search(word))
