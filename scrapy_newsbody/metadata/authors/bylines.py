"""Find the authors in the lines that a page shows."""

import re

from scrapy_newsbody.metadata.authors import cjknames
from scrapy_newsbody.metadata.authors.names import (
    is_capitalised,
    is_label,
    keep_names,
    names_by_place,
    names_in_byline,
    split_names,
    starts_with_label,
)
from scrapy_newsbody.metadata.lines import (
    ADJACENT_LINES,
    LAST_LINES,
    SENTENCE_SIZE,
    Lines,
    ShownLine,
)
from scrapy_newsbody.text import is_cjk, letters, words

PLACED_LINES = 8
"""A byline with no label or markup must be among this many lines nearest the headline."""

_AUTHOR_NAME = re.compile(r"author|autor|auteur|writer")
_SIGNATURE = re.compile(
    r"\(?(?:(?:reporting|written|posted) by\s|(?:autor(?:in)?|author|автор|penulis|reporter)\s?:)",
    re.IGNORECASE,
)
_AUTHOR_URL = re.compile(
    r"/(?:auth?or(?:e?s|en|e|i)?|auteurs?|by|journalist\w*|reporters?|writers?|staff|penulis"
    r"|yazar(?:lar)?|tac-gia)/([^?#]+)"
)
_DASH = re.compile(r"^[-–—]{1,2}\s?")
_SOURCE_NOTE = re.compile(r"\(.*")  # It matches the rest of "Kim Hòa (Theo Reuters)".
_DETAIL_NAME = re.compile(
    r"date|time|categor|tag|role|job|title|bio|desc|photo|image|social|follow"
)


def labelled_names(lines: Lines) -> list[str]:
    """Return the names after a label, such as "By" or 作者. Chinese ones may end the story."""
    for line in lines.opening:
        if (names := _cjk_names(line) or _western_names(line)) and not line.is_aside:
            return names
    for line in lines.closing:
        if (names := _cjk_names(line)) and not line.is_aside:
            return names
    return []


def signing_names(lines: Lines) -> list[str]:
    """Return the names that end the story, as in "(Reporting by Ada Quill; Editing by ...)"."""
    for line in lines.closing[: LAST_LINES + ADJACENT_LINES]:
        if _SIGNATURE.match(line.text) and not line.is_aside:
            return names_in_byline(line.text.partition(";")[0])
    return next(filter(None, map(_signature_names, lines.signature)), [])


def placed_names(lines: Lines) -> list[str]:
    """Return the names beside a city or a desk, as in "Marta Quintela, Do G1"."""
    for line in lines.opening[:PLACED_LINES]:
        may_be_byline = line.size < SENTENCE_SIZE and not (line.is_headline or line.is_link)
        names = names_by_place(line.text, line.text_below) if may_be_byline else []
        if names and not line.is_aside:
            return names
    return []


def marked_names(lines: Lines) -> list[str]:
    """Return the names in elements whose class, ``rel`` or link says that they hold authors."""
    for line in lines.opening:
        if names := _marked_names(line):
            return names + _coauthors(line, lines)
    return []


def as_linked(name: str, lines: Lines) -> str:
    """Return a declared *name* without the place or role that follows it in the byline.

    Some templates declare all the text of a byline in which only the name is a link.
    """
    if name.count(" ") < 2 or name.split()[-1].lower() not in lines.opening_text:
        return name
    for line in lines.opening:
        if name in line.text.replace("\t", " "):
            links = (line.text_in(node) for node, one in line.elements() if one.tag == "a")
            starts = (text for text in links if " " in text and name.startswith(f"{text} "))
            return next(starts, name)
    return name


def _coauthors(first: ShownLine, lines: Lines) -> list[str]:
    """Return the names in the next lines that have the same markup as the *first* author's."""
    names, last = [], first.block
    for line in lines.opening:
        if last < line.block <= last + ADJACENT_LINES and line.own_names == first.own_names:
            found = [name for name in _marked_names(line) if " " in name]
            names += found
            last = line.block if found else last
    return names


def _signature_names(line: ShownLine) -> list[str]:
    """Return the full names in a line that is labelled, marked or set apart as a signature."""
    text = _SOURCE_NOTE.sub("", line.text.replace("\t", " ")).strip()
    is_plain = not line.is_link and ":" not in text  # A picture's credit has a colon.
    is_set_apart = is_plain and (line.is_right_aligned or _DASH.match(text))
    if not (is_set_apart or starts_with_label(text) or _AUTHOR_NAME.search(line.own_names)):
        return []
    names = split_names(_DASH.sub("", text))
    is_full_name = all(" " in name and name.istitle() for name in names)
    return names if is_full_name and not line.is_aside else []


def _cjk_names(line: ShownLine) -> list[str]:
    if not is_cjk(line.text):
        return []
    names = cjknames.names_in_prose(line.text)
    return keep_names(names if names or line.is_prose else cjknames.names_in_line(line.text))


def _western_names(line: ShownLine) -> list[str]:
    if line.is_prose or line.is_headline:
        return []
    if is_label(line.text):
        return [name for name in names_in_byline(f"{line.text}\t{line.text_below}") if " " in name]
    return names_in_byline(line.text)


def _marked_names(line: ShownLine) -> list[str]:
    if line.is_prose:
        return []
    authors, others = [], []
    for node, element in line.elements():
        name = line.name(node)
        is_author = element.get("rel") == "author" or _AUTHOR_NAME.search(name)
        profile = _AUTHOR_URL.search(element.get("href", ""))
        if not (is_author or profile or "byline" in name) or _DETAIL_NAME.search(name):
            continue
        text = line.text_in(node)
        if is_cjk(text) and "\t" in text:  # CJK has no capitals that would mark the name.
            continue
        if is_author:
            authors += split_names(text)
        elif profile and "byline" not in name:
            others += [found for found in split_names(text) if _is_slug_of(found, profile[1])]
        else:  # A byline may also start with a section or a weekday.
            others += [found for found in split_names(text) if " " in found]
    names = list(filter(is_capitalised, authors or others))
    return [] if names and line.is_aside else names


def _is_slug_of(name: str, slug: str) -> bool:
    """Return True if *name* is a full name that *slug* spells a part of, as a profile's does."""
    parts = words(name)
    return len(parts) > 1 and any(len(part) > 2 and part in letters(slug) for part in parts)
