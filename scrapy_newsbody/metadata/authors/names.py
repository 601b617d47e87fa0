"""Read people's names from a byline, without its labels, job titles, places and dates."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from scrapy_newsbody.metadata.agencies import AGENCY
from scrapy_newsbody.metadata.authors import cjknames, words
from scrapy_newsbody.text import is_cjk, letters

MOST_WORDS = 5
LONGEST_NAME = 60
LONGEST_INSTITUTION = 100

_LEADING_LABEL = re.compile(f"^{words.LABEL}", re.IGNORECASE | re.VERBOSE)
_BYLINE = re.compile(
    rf"(?:^|[\t|·•(\d–—-]\s?|[\d.]\s?[ap]m\s|\d,\s){words.LABEL}(.+)", re.IGNORECASE | re.VERBOSE
)
_JOINT = re.compile(rf"\s(,|{words.AND})\s|(,|\s{words.AND})\t|\t(,)")
_BETWEEN_PEOPLE = re.compile(rf"[;、；]|,?\s(?:{words.AND}|/)\s|(?<=\w)\|(?=\w)")
_BETWEEN_FULL_NAMES = re.compile(r"( \w+)\t(?=\w+ \w)")
_COMMA = re.compile(r"[,，،|](?!\s?[JS]r\b)")
# In Spanish and Italian these join two people, but also one person's two surnames.
_WEAK_SEPARATOR = re.compile(r"(?<=\w) (?:y|e|i|en) (?=\w+ \w)")
_SURNAME_FIRST = re.compile(r"((?:[a-z]{2,3} ){0,2}[\w'’-]{2,}), ?([\w-]+\.?(?: ?\w\.| \w\b)*)")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]|(?<!\S)\S*@\S+|https?:\S+|www\.\S+")
_DEGREE = re.compile(r",? (?:Ph\.?D|M\.?D|RDN?|MPH|(?:[A-Z]\.){3})\.?(?=\s?(?:,|$))")
_END = re.compile(
    r"""\t|\s(?:[-–—·•»]|on|in|am|at|for|für|le(?=\s\d)|el(?=\s\d)
    |(?i:updated|published|posted|last\ updated
    |(?:edit(?:ed|ing)|reviewed|photos?)\ by))(?:[\s:]|$)""",
    re.VERBOSE,
)
# This matches a full stop, but not that of "Jr.", and the Korean word for "reporter".
_SUFFIX = re.compile(r"(?<=\w{3})\.$|(?<=\w\w) 기자$")
_NOT_IN_A_NAME = re.compile(r"\d{3}|\b\d|[:：<>{}=?!/_©]|^[a-z]+[.-][a-z.]+$")


def split_names(credit: str) -> list[str]:
    """Return the names in text that is known to name authors."""
    if is_cjk(credit) and (names := cjknames.names_in_line(credit)):
        return keep_names(names)
    credit = _LEADING_LABEL.sub("", _ASIDE.sub("", credit).strip())
    credit = words.BRAZILIAN_DESK.split(credit, maxsplit=1)[0]
    if credit.isupper():  # In capitals, each line has a name. Otherwise a job title may follow.
        credit = _BETWEEN_FULL_NAMES.sub(r"\1;", credit)
    credit = _JOINT.sub(lambda joint: joint[0].replace("\t", " "), credit)
    if words.NO_CREDIT.match(credit):
        return []
    if _is_institution(whole := credit.partition("\t")[0]):
        return [" ".join(whole.split())]
    credit = _DEGREE.sub("", _END.split(credit, maxsplit=1)[0])
    return keep_names(name for part in _BETWEEN_PEOPLE.split(credit) for name in _listed(part))


def names_in_byline(line: str) -> list[str]:
    """Return the names that follow a label such as "By" in a line."""
    byline = _BYLINE.search(line)
    if not byline:
        return []
    credit = byline[1].rstrip(")")
    writers, _, employer = credit.partition("/")
    if " " in writers and words.OUTLET.search(employer):
        credit = writers
    return list(filter(is_capitalised, split_names(credit)))


def names_by_place(line: str, line_below: str) -> list[str]:
    """Return the names in a byline that has no label, but has the reporter's city or desk."""
    if dateline := words.ARABIC_DATELINE.match(line):
        credit = dateline["after"] or dateline["before"]
    elif words.BRAZILIAN_DESK.search(line) or words.BRAZILIAN_DESK.match(line_below):
        credit = line
    else:
        return []
    return [name for name in split_names(credit) if " " in name and is_capitalised(name)]


def names_in_credit(line: str) -> list[str]:
    """Return the names in a line that is a byline of any form, or is only a full name."""
    if is_cjk(line):
        return keep_names(cjknames.names_in_line(line))
    names = names_in_byline(line) or names_by_place(line, "")
    return names or (keep_names([line]) if " " in line and line.istitle() else [])


def is_label(line: str) -> bool:
    """Return True for a label, such as "Written by", that has no name after it."""
    return bool(_LEADING_LABEL.fullmatch(f"{line}\t"))


def starts_with_label(line: str) -> bool:
    return bool(_LEADING_LABEL.match(line))


def keep_names(candidates: Iterable[str]) -> list[str]:
    """Return those of the *candidates* that are names, without punctuation or job titles."""
    names = (_SUFFIX.sub("", " ".join(name.split()).strip(" :-–—·•*")) for name in candidates)
    return list(filter(_is_name, (words.NAME_AND_TITLE.sub(r"\1", name) for name in names)))


def distinct(names: Iterable[str]) -> list[str]:
    """Return the first spelling of each name."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(letters(name), name)
    return list(spellings.values())


def is_capitalised(name: str) -> bool:
    """Return True for "Jan de Wit", and False for "Email the authors"."""
    parts = name.split()
    return not parts[0][0].islower() and not parts[-1].islower()


def _listed(text: str) -> Iterator[str]:
    """Yield the names between commas. A full name or a site may have its place after it."""
    inverted = _SURNAME_FIRST.fullmatch(text.strip())
    if inverted and all(map(_could_be_personal, inverted.groups())):
        yield f"{inverted[2]} {inverted[1]}"
        return
    first, *others = (part.strip() for part in _COMMA.split(text))
    if (" " in first or "." in first) and not is_cjk(first):
        others = [part for part in others if _is_coauthor(part)]
    for part in first, *others:
        yield from _joined_weakly(part)


def _joined_weakly(text: str) -> list[str]:
    """Split *text* at an "and" that may also be part of a name, if that gives full names."""
    for separator in _WEAK_SEPARATOR, words.ARABIC_AND:
        names = separator.split(text)
        if len(names) > 1 and all(" " in name.strip() for name in names):
            return names
    return [text]


def _could_be_personal(word: str) -> bool:
    """Return True for each half of "Smith, Jane", and False for those of "Reuters, AFP"."""
    is_acronym = word.isupper() and word.isalpha() and len(word) > 1
    is_cased = word.lower() != word
    return (
        is_cased
        and not is_acronym
        and not words.OUTLET.search(word)
        and not words.JOB_TITLE.search(word)
    )


def _is_coauthor(text: str) -> bool:
    """Return True for a person or an agency, and False for a place, a degree or an employer."""
    if " " not in text:
        return bool(re.fullmatch(AGENCY, text))
    return not (words.OUTLET.search(text) or words.INSTITUTION.search(text) or text in _places())


def _is_institution(text: str) -> bool:
    """Return True if all of *text* is one institution's name, even with "and" or "for" in it."""
    word = words.INSTITUTION.search(text)
    if not word or len(text) > LONGEST_INSTITUTION or _NOT_IN_A_NAME.search(text) or "|" in text:
        return False
    first, *others = re.split(rf"\s?[,;|]|\s(?:{words.AND}|[-–—/]|at|for)\s", text[: word.start()])
    return not others or " " not in first.removeprefix("The ").removeprefix("U.S. ")


@cache
def _places() -> frozenset[str]:
    """Return the countries, and the cities that time zones are named for, in English."""
    from babel import Locale
    from babel.core import get_global

    cities = (zone.rpartition("/")[2].replace("_", " ") for zone in get_global("zone_territories"))
    return frozenset({*cities, *Locale("en").territories.values(), *words.CITIES})


def _is_name(text: str) -> bool:
    return (
        1 < len(text) <= LONGEST_NAME
        and text.count(" ") < MOST_WORDS
        and text[0].isalpha()
        and not _NOT_IN_A_NAME.search(text)
        and not words.JOB_TITLE.search(text)
        and not words.NOBODY.fullmatch(text)
        and not words.NO_CREDIT.match(text)
    )
