"""The authors that a page shows."""

import re

from scrapy_newsbody.metadata.authors import cjknames
from scrapy_newsbody.metadata.authors.names import (
    is_capitalised,
    is_label,
    keep_names,
    names_in_byline,
    split_names,
)
from scrapy_newsbody.metadata.lines import ADJACENT_LINES, LAST_LINES, Lines, ShownLine
from scrapy_newsbody.text import is_cjk

_AUTHOR_NAME = re.compile(r"author|autor|auteur|writer")
_SIGNATURE = re.compile(
    r"\(?(?:(?:reporting|written|posted) by\s|(?:autor(?:in)?|author|автор):)", re.IGNORECASE
)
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
    return []


def marked_names(lines: Lines) -> list[str]:
    """Return the names in elements whose class or ``rel`` says that they hold authors."""
    for line in lines.opening:
        if not line.is_prose and (names := _marked_names(line)) and not line.is_aside:
            return names
    return []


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
    authors, others = [], []
    for node, element in line.elements():
        name = line.name(node)
        is_author = element.get("rel") == "author" or _AUTHOR_NAME.search(name)
        if not (is_author or "byline" in name) or _DETAIL_NAME.search(name):
            continue
        text = line.text_in(node)
        if is_cjk(text) and "\t" in text:  # no capitals tell which piece is a name
            continue
        if is_author:
            authors += split_names(text)
        else:  # a byline may as well start with a section or a weekday
            others += [found for found in split_names(text) if " " in found]
    return list(filter(is_capitalised, authors or others))
