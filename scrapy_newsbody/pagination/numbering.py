"""Page numbers in URLs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scrapy_newsbody.urls import Address, without_index

_PAGE_WORD = re.compile(
    r"""(?:cur|current|n)?[-_]?(?:p|pg|pn|page|paged|pagina|página|seite|strona|strana|stranka
    |oldal|sayfa|side|sida|sivu|trang|halaman)[-_]?(?:no|nr|num|number|index|id)?""",
    re.VERBOSE,
)
_OFFSET_WORDS = ("start", "limitstart", "offset")
_SERIES_MARKERS = ("-", "part", "teil")
_OTHER_WORD = re.compile(
    "[ck]omm?ent|^cpage|repl(?:y|ies)|forum|review|photo|foto|image|img|bild|pic|galer|galler"
    "|^(?:vol|day|episode|chapter|id|v|s|q)$"
)

_BARE_NUMBER = re.compile(r"(.*)([-_/,.~])(\d{1,3})")
_NUMBER_AFTER_WORD = re.compile(r"(.*)(?:[-_/,.~;]|(?<=\d))([^\W\d_]{1,10})[-_/=]?(\d{1,3})")
_INNER_NUMBER = re.compile(r"(.*)/(p|page|seite)[-_/]?(\d{1,3})(/.+)")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-_/]?[01]?\d(?:[-_/]?[0-3]?\d)?)?(?!\d)")
_STORY_NAME = re.compile(r"\d{3}|\w[-_+]\w+[-_+]\w|[^\x00-\u2e7f]{6}")
_LISTING = re.compile(
    r"/(?:categor(?:y|ies)|tags?|topics?|authors?|search|archives?|collections?)(?:/\D*)?$"
    r"|/(?:19|20)\d\d-\d\d(?:-\d\d)?$"
)
_SECTION = re.compile(r"/(?:news|latest|blogs?|articles|posts|stories|videos|episodes)$")


class Numbering(NamedTuple):
    """One way to read a URL as the address of a story and the number of a page."""

    story: Address
    marker: str
    """What stands before the number: a word, or else a separator."""
    number: int

    @property
    def is_named(self) -> bool:
        """Whether the URL itself calls the number a page. ``/?p=12`` is a post."""
        is_post = self.marker == "p" and not (self.story.path or self.story.query)
        return bool(_PAGE_WORD.fullmatch(self.marker)) and not is_post

    @property
    def follows_name(self) -> bool:
        """Whether the number comes after a story's name. In "diary-2" it is part of the name."""
        is_in_name = self.marker in _SERIES_MARKERS and not self.story.path[-1:].isdigit()
        return names_a_story(self.story.path) and not is_in_name

    @property
    def is_of_listing(self) -> bool:
        """``/news?page=2`` is, but in ``/news/2`` the section may be all of a story's name."""
        is_section = not self.story.query and _SECTION.search(self.story.path)
        return is_listing(self.story) or bool(is_section and self.is_named)

    @property
    def is_offset(self) -> bool:
        """Whether the number counts paragraphs or entries, and so grows by more than one."""
        return self.marker in _OFFSET_WORDS


def numberings(address: Address) -> Iterator[Numbering]:
    for name, value in address.query:
        if value.isdecimal() and len(value) <= 3 and not names_other_matter(name):
            story = address._replace(query=address.query - {(name, value)})
            yield Numbering(story, name, int(value))
    if match := _INNER_NUMBER.fullmatch(address.path):
        before, marker, number, after = match.groups()
        yield Numbering(address._replace(path=before + after), marker, int(number))
    for pattern in _NUMBER_AFTER_WORD, _BARE_NUMBER:
        if match := pattern.fullmatch(address.path):
            path, marker, number = match.groups()
            if names_other_matter(marker) or path.endswith(("/comment", "/comments")):
                return
            yield Numbering(address._replace(path=without_index(path)), marker, int(number))
            if _PAGE_WORD.fullmatch(marker):  # The word is no part of the story's name.
                return


def is_same_story(first: Address, second: Address) -> bool:
    """Where the path names the story, either address may have parameters that the other lacks."""
    if first.path != second.path:
        return False
    if names_a_story(first.path):
        differing = [name for name, _ in first.query ^ second.query]
        return len(differing) == len(set(differing))
    return first.query == second.query


def names_a_story(path: str) -> bool:
    """Tell whether a path ends in an ID or a slug, and not in a date or a section's name."""
    return bool(_STORY_NAME.search(_DATE.sub("", path).rpartition("/")[2]))


def names_other_matter(word: str) -> bool:
    """Tell a word of a URL that counts comments, photos or stories, and not pages."""
    return bool(_OTHER_WORD.search(word))


def is_listing(address: Address) -> bool:
    """Tell a front page, a date's archive, a tag or the like."""
    is_front = not address.query and not _DATE.sub("", address.path).strip("/")
    return is_front or bool(_LISTING.search(address.path))
