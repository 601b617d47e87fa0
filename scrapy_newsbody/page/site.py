"""Recognise the site's own name, and take it out of a title."""

import re
from itertools import pairwise

from scrapy_newsbody.text import CJK, is_cjk, letters

LONGEST_NAME = 60
"""Some pages declare their title as the site's name too. A longer name is taken for that."""
LONGEST_CJK_NAME = 24
NAME_WORDS = 3
"""After a dash, more words than this are likelier a subtitle than a site's name."""
LONGEST_CJK_SECTION = 8

_BARS = "|｜│┃丨︱∣ǀ¦‖"
# A hyphen or an underscore with no spaces separates only beside CJK text, and not in "78-76".
_SEPARATOR = re.compile(
    rf"""(\ (?:[-–—―－_·•・‧∙»«›‹<>/／~⋆★☆●◆♦■►▶→⁄]{{1,3}}|::)\ |\ ?[{_BARS}]{{1,3}}\ ?
    |(?<=[{CJK}）)”》」】？！])\ ?[-_－]{{1,2}}\ ?|\ ?[-_－]{{1,2}}(?=[{CJK}]))""",
    re.VERBOSE,
)
_QUOTATION = re.compile(r"«[^«»]*»|‹[^‹›]*›|《[^《》]*》|「[^「」]*」|“[^“”]*”")
# Headlines contain these marks too, so the text after one is cut only if it names the site.
_PUNCTUATION = frozenset("- -- – — ― / ~ · ・ ‧ ∙".split())
# These marks are common within a headline, so only a known name is cut off at one of them.
_WEAK_MARK_AND_NAME = re.compile(r"(.*\S)(?: : |：| ?——|_|--)(.+)")
_SITE_LIKE = re.compile(
    r"\.(?:com|net|org|cn)\b|\w\w\.[a-z]{2,4}$|[网網][站络絡]?(?: |$)|[频頻]道|[日晚时時周][报報]$"
)
_PORTAL = re.compile(
    r"(?:[^\W_丨] ?){2,12}(?:新[闻聞]|[资資][讯訊]|信息|政[务務府]|[门門][户戶])[网網]站?"
)
# Sites add these to their name in one place and leave them out in another.
_AFFIXES = re.compile(r"^(?:the|www)|(?<=..)(?:新[闻聞][网網]?|뉴스|ニュース|デジタル)$")
_MOST_LABELS = 4


class SiteName:
    """The names by which one site calls itself.

    These are the labels of its *host*, and the *declared_names* in meta tags and JSON-LD.

    >>> site = SiteName("coast.example", ["The Coast Times"])
    >>> site.trim("Live | « No delay », says the mayor - Coast Times")
    'Live | « No delay », says the mayor'
    """

    def __init__(self, host: str, declared_names: list[str]) -> None:
        labels = host.split(".")[-_MOST_LABELS:]
        domains = ["".join(labels[start:]) for start in range(len(labels) - 1)]
        # A declared name may have a motto after it.
        short = [title_parts(name)[0] for name in declared_names]
        short = [name for name in short if len(name.split()) <= NAME_WORDS + 1]
        names = [*declared_names, *short, *labels[:-1], *domains]
        self._names = {_key(name) for name in names if _is_short(name)} - {""}

    def is_named(self, text: str) -> bool:
        """Return True if *text* is one of the site's names."""
        return _key(text) in self._names or bool(_PORTAL.fullmatch(text))

    @staticmethod
    def is_suffix(text: str, title: str) -> bool:
        """Return True if *text* only follows the headline in *title*, as a section's name does."""
        first, *others = map(letters, title_parts(title))
        key = letters(text)
        return key in others and key not in first and len(key) < max(map(len, [first, *others]))

    @staticmethod
    def could_be_named(text: str) -> bool:
        """Return True if *text* has the form of a site's name, as example.com and 新华网 do."""
        return bool(_SITE_LIKE.search(text))

    def trim(self, headline: str) -> str:
        """Return *headline* without the site's name at either end. All else stays."""
        pieces = _split(headline)
        while len(pieces) > 1 and self.is_named(pieces[-1]):
            del pieces[-2:]
        while len(pieces) > 1 and self.is_named(pieces[0]):
            del pieces[:2]
        text = "".join(pieces)
        while (suffixed := _WEAK_MARK_AND_NAME.fullmatch(text)) and self.is_named(suffixed[2]):
            text = suffixed[1]
        return text

    def remove_from(self, title: str, *, expected: bool = False) -> str:
        """Return a declared *title* without the site's name and the sections beside that name.

        If a name is *expected*, as in ``<title>``, and no known one is found, a short last part is
        taken for the name.
        """
        if self.is_named(title):
            return ""
        pieces = _split(title)
        places = range(0, len(pieces), 2)
        names = [place for place in places if self.is_named(pieces[place])]
        main = max(places, key=lambda place: self._rank_as_headline(pieces[place]))
        is_name_like = expected or self.could_be_named(pieces[-1])
        if not names and main != places[-1] and is_name_like and _may_be_name(*pieces[-2:]):
            names = [places[-1]]
        start, stop = 0, len(pieces)
        if after := [place for place in names if place > main]:
            stop = after[0] - 1
            while stop - 1 > main and _is_section(pieces[stop - 1], pieces[stop - 2]):
                stop -= 2
        if before := [place for place in names if place < main]:
            start = before[-1] + 2
            # A label that has another separator than the name, as in "独家｜…", is the headline's.
            mark = pieces[start - 1]
            while start < main and pieces[start + 1] == mark and _is_section(pieces[start], mark):
                start += 2
        return self.trim("".join(pieces[start:stop]).strip())

    def _rank_as_headline(self, part: str) -> tuple[bool, int]:
        is_name = self.is_named(part) or (self.could_be_named(part) and _is_label(part))
        return not is_name, len(part.encode())


def title_parts(title: str) -> list[str]:
    """Split *title* at the marks that may separate a headline, a section and a site's name."""
    return _split(title)[::2]


def _split(title: str) -> list[str]:
    """Return the parts of *title*, with the separators between them. A quotation stays whole."""
    masked = _QUOTATION.sub(lambda quoted: "”" * len(quoted[0]), title)
    bounds = [0, *(end for mark in _SEPARATOR.finditer(masked) for end in mark.span()), len(title)]
    return [title[start:stop] for start, stop in pairwise(bounds)]


def _is_section(part: str, separator: str) -> bool:
    is_cjk_dash = "-" in separator and is_cjk(part)
    return _is_label(part) and (is_cjk_dash or separator.strip() not in _PUNCTUATION)


def _may_be_name(separator: str, part: str) -> bool:
    """Return False for a long *part*, and for a phrase after the dot that Korean lists with."""
    is_listed = separator.strip() in "·・‧∙" and is_cjk(part) and " " in part
    return _has_few_words(part) and not is_listed


def _is_label(part: str) -> bool:
    """Return True if *part* is short enough to be the name of a section."""
    return _has_few_words(part) and sum(map(is_cjk, part)) <= LONGEST_CJK_SECTION


def _has_few_words(part: str) -> bool:
    return len(part.split()) <= NAME_WORDS


def _is_short(name: str) -> bool:
    return len(name) <= (LONGEST_CJK_NAME if is_cjk(name) else LONGEST_NAME)


def _key(name: str) -> str:
    return _AFFIXES.sub("", letters(name))
