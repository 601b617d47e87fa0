"""The section of the site that the story is filed under."""

import re
from collections.abc import Iterable, Iterator

from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.text import letters

LONGEST_SECTION = 40

_META_NAMES = ("article:section", "og:article:section", "section", "parsely-section", "columnname")
# The front page, the story itself, its rank, and what WordPress files under by default.
_NO_CATEGORY = name_set(
    """home homepage frontpage startseite accueil inicio início portada главная anasayfa
    首页 首頁 网站首页 主页 ホーム トップ top article articles artikel story post posts detail 正文
    tags featured latest topstory null none undefined default uncategorized uncategorised allgemein
    unkategorisiert nonclassé sincategoría semcategoria senzacategoria bezkategorii безрубрики
    未分类 未分類"""
)
_MACHINE_VALUE = re.compile(r"^[\W\d]*$|^/|://|[{}=_]|[0-9a-f]{8}-[0-9a-f]{4}")
_LIST_MARK = re.compile(r"[|>]|,(?! )")


def find_section(
    declared: Declarations, microdata: Microdata, trail: Iterable[str], title: str
) -> Sourced[str | None]:
    for names, source in _candidates(declared, microdata, trail):
        name = _LIST_MARK.split(names)[0].strip()
        if len(name) <= LONGEST_SECTION and is_category(name, declared, title):
            return Sourced(name, source)
    return Sourced(None, None)


def is_category(name: str, declared: Declarations, title: str) -> bool:
    """Tell a section's or a tag's name from the other things that sites put in its place."""
    key = letters(name)
    is_other = key in _NO_CATEGORY or key in map(letters, [title, *declared.site_names])
    return not is_other and not _MACHINE_VALUE.search(name)


def _candidates(
    declared: Declarations, microdata: Microdata, trail: Iterable[str]
) -> Iterator[tuple[str, str]]:
    yield from ((name, "meta tag") for name in declared.meta(_META_NAMES))
    yield from ((name, "JSON-LD") for name in declared.linked("articleSection"))
    yield from ((name, "microdata") for name in microdata.values("articleSection"))
    yield from ((name, "breadcrumbs") for name in trail if not declared.site.is_named(name))
