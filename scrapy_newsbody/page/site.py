"""Recognise the site's own name, which is neither a title nor a person."""

import re

from scrapy_newsbody.text import CJK, is_cjk, letters

# A bare hyphen or underscore parts a title only beside ideographs: not in "78-76" or "user_id".
_SEPARATOR = re.compile(
    rf"""(\ (?:[-–—·•»«›>/~]{{1,3}}|::)\ |\ ?[|｜]{{1,3}}\ ?
    |(?<=[{CJK}）)”》？！])\ ?[-_－]{{1,2}}\ ?|\ ?[-_－]{{1,2}}(?=[{CJK}]))""",
    re.VERBOSE,
)
_SITE_LIKE = re.compile(
    r"\.(?:com|net|org|cn)\b|\w\w\.[a-z]{2,4}$|[网網][站络絡]?(?: |$)|[频頻]道|[日晚时時周][报報]$"
)
_PORTAL = re.compile(
    r"(?:[^\W_] ?){2,12}(?:新[闻聞]|[资資][讯訊]|信息|政[务務府]|[门門][户戶])[网網]站?"
)
_MOST_LABELS = 4

LONGEST_NAME = 60
"""Some pages declare their title as the site's name too."""
LONGEST_CJK_NAME = 24
NAME_WORDS = 3
"""After a dash, more words than this are likelier a subtitle than a site's name."""


class SiteName:
    def __init__(self, host: str, declared_names: list[str]) -> None:
        labels = host.split(".")[-_MOST_LABELS:]
        domains = ["".join(labels[start:]) for start in range(len(labels) - 1)]
        # A declared name may have a motto after it.
        short = [title_parts(name)[0] for name in declared_names]
        short = [name for name in short if len(name.split()) <= NAME_WORDS + 1]
        names = [*declared_names, *short, *labels[:-1], *domains]
        self._names = {_key(name) for name in names if _is_short(name)}
        self._names -= {"", "www"}

    def is_named(self, text: str) -> bool:
        return _key(text) in self._names or bool(_PORTAL.fullmatch(text))

    @staticmethod
    def is_suffix(text: str, title: str) -> bool:
        """Tell whether *text* only follows the headline in *title*, as a section's name does."""
        first, *others = map(letters, title_parts(title))
        key = letters(text)
        return key in others and key not in first and len(key) < max(map(len, [first, *others]))

    @staticmethod
    def could_be_named(text: str) -> bool:
        """Tell whether *text* has the form of some site's name, as example.com and 新华网 do."""
        return bool(_SITE_LIKE.search(text))

    def remove_from(self, title: str, *, expected: bool = False) -> str:
        """Return *title* without the names of the site and its sections.

        Where a name is *expected* but not recognised, a short last part is taken for it.
        """
        if self.is_named(title):
            return ""
        pieces = _SEPARATOR.split(title)  # parts, with the separators between them
        groups = [""]
        for separator, part in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            if self.is_named(part):
                groups.append("")
            elif separator.strip() not in {"-", "–", "—", "--", "/"} or is_cjk(part):
                groups.append(part)
            else:
                groups[-1] += separator + part if groups[-1] else part
        longest = max(groups, key=len)
        if expected and longest == title and len(pieces) > 1:
            rest, last = "".join(pieces[:-2]), pieces[-1]
            if len(last.split()) <= NAME_WORDS and len(last) < len(rest):
                return rest
        return longest.strip()


def title_parts(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


def _is_short(name: str) -> bool:
    return len(name) <= (LONGEST_CJK_NAME if is_cjk(name) else LONGEST_NAME)


def _key(name: str) -> str:
    return letters(name).removeprefix("the")
