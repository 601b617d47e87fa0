"""Read people's names from a byline, without its labels, job titles and dates."""

import re

from scrapy_newsbody.metadata.authors import cjknames
from scrapy_newsbody.page.values import is_cjk

MOST_WORDS = 5
LONGEST_NAME = 60

_BY = r"by|von|par|por|di|door|av|af|przez|oleh|โดย"
_AUTHOR = r"authors?|aut[oe]u?r(?:in|en|a|e|es)?|автор[ыи]?|yazar|penulis|words|text|текст"
_WRITTEN = r"""posted|published|written|story|words|reported|reporting|analysis|(?:a\ )?post|article
    |opinion|review|guide|text|kolumne|kommentar|geschrieben|verfasst
    |veröffentlicht|erstellt|écrit|publié|escrito|publicado|scritto"""
_LABEL = rf"(?:(?:(?:{_WRITTEN})\s)?(?:{_BY})(?:\s?:\s?|\s)|(?:{_AUTHOR})(?:\s?:\s?|\t))"
_LEADING_LABEL = re.compile(f"^{_LABEL}", re.IGNORECASE | re.VERBOSE)
_BYLINE = re.compile(
    rf"(?:^|[\t|·•\d–—-]\s?|[\d.]\s?[ap]m\s|\d,\s){_LABEL}(.+)", re.IGNORECASE | re.VERBOSE
)

_AND = r"(?:and|AND|und|et|og|och|и|і|ve|dan|[&+])"
_JOINT = re.compile(rf"\s(,|{_AND})\s|(,|\s{_AND})\t|\t(,)")
_SEPARATOR = re.compile(rf"[,;、，；|](?!\s?[JS]r\b)|\s(?:{_AND}|/)\s")
# In Spanish and Italian these join two people, but also one person's two surnames.
_WEAK_SEPARATOR = re.compile(r"(?<=\w) (?:y|e|i|en) (?=\w+ \w)")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]|(?<!\S)\S*@\S+|https?:\S+|www\.\S+")
_DEGREE = re.compile(r",\s?[A-Z]{2,5}(?=\s?(?:,|$))")
_END = re.compile(
    r"""\t|\s(?:[-–—·•»]|on|in|am|at|for|für|le(?=\s\d)|el(?=\s\d)
    |(?i:updated|published|posted|last\ updated
    |(?:edit(?:ed|ing)|reviewed|photos?)\ by))(?:[\s:]|$)""",
    re.VERBOSE,
)
_ROLE = re.compile(
    r"""\b(?:writers?|editors?|reporters?|correspondents?|contributors?|columnists?|journalist\w*
    |redakteur\w*|korrespondent\w*|producer|analyst|photographer|director|manager|founder|ceo|coo|cto
    |officer|expert|specialist|president|professor|consultant
    |ph\.?d|m\.?d)\W?$""",
    re.IGNORECASE | re.VERBOSE,
)
_NOBODY = re.compile(
    r"admin\w*|unknown|anonymous|none|null|undefined|user|guest|staff|about(?: the)? author"
    rf"|{_AUTHOR}|{_BY}|佚名|未知|不详|匿名|本站|管理员|原创",
    re.IGNORECASE,
)
_FULL_STOP = re.compile(r"(?<=\w{3})\.$")  # but not that of "Jr."
_NOT_IN_A_NAME = re.compile(r"\d{3}|\b\d|[:：<>{}=?!/]")


def split_names(credit: str) -> list[str]:
    """Return the names in text that is known to name authors."""
    if is_cjk(credit) and (names := cjknames.names_in_line(credit)):
        return keep_names(names)
    credit = _LEADING_LABEL.sub("", _ASIDE.sub("", credit).strip())
    credit = _JOINT.sub(lambda joint: joint[0].replace("\t", " "), credit)
    credit = _DEGREE.sub("", _END.split(credit, maxsplit=1)[0])
    names = []
    for part in _SEPARATOR.split(credit):
        pair = _WEAK_SEPARATOR.split(part)
        names += pair if " " in pair[0].strip() else [part]
    return keep_names(names)


def names_in_byline(line: str) -> list[str]:
    """Return the names that follow a label such as "By" in a line."""
    byline = _BYLINE.search(line)
    return list(filter(is_capitalised, split_names(byline[1]))) if byline else []


def keep_names(candidates: list[str]) -> list[str]:
    names = (_FULL_STOP.sub("", " ".join(name.split()).strip(" :-–—·•*")) for name in candidates)
    return list(filter(_is_name, names))


def is_capitalised(name: str) -> bool:
    """Tell "Jan de Wit" from "Email the authors"."""
    words = name.split()
    return not words[0][0].islower() and not words[-1].islower()


def _is_name(text: str) -> bool:
    return (
        1 < len(text) <= LONGEST_NAME
        and text.count(" ") < MOST_WORDS
        and text[0].isalpha()
        and not _NOT_IN_A_NAME.search(text)
        and not _ROLE.search(text)
        and not _NOBODY.fullmatch(text)
    )
