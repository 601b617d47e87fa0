"""Who wrote the article."""

from collections.abc import Iterable, Iterator

from scrapy_newsbody.metadata.authors import bylines, cjknames
from scrapy_newsbody.metadata.authors.names import split_names
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.site import Site
from scrapy_newsbody.page.values import is_cjk, letters

_META_NAMES = (
    *("article:author", "author", "og:article:author", "og:author", "byl", "parsely-author"),
    *("sailthru.author", "cxenseparse:author", "dc.creator", "dcterms.creator"),
)


def find_authors(
    declared: Declarations, microdata: Microdata, lines: Lines, site: Site
) -> list[str]:
    names = next(filter(None, _candidates(declared, microdata, lines, site)), [])
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(letters(name), name)
    return list(distinct.values())


def _candidates(
    declared: Declarations, microdata: Microdata, lines: Lines, site: Site
) -> Iterator[list[str]]:
    """Yield each source's names, the most trusted first."""
    linked = [_split(declared.graph.strings(one.properties, "author")) for one in declared.subjects]
    yield from (names for names in linked if not all(map(site.is_named, names)))
    yield _split(map(_given_name_first, declared.meta(["citation_author"])))

    # Meta tags often name the site, an editor or an account, so a byline overrules them.
    shown = bylines.labelled_names(lines)
    for names in _tagged(declared, microdata):
        names = [name for name in names if not _is_other_than_author(name, lines, site)]
        if set(map(letters, shown)) <= set(map(letters, names)):
            yield names
    yield shown
    yield bylines.marked_names(lines)
    yield from linked  # an unsigned article may name its publisher as its author


def _tagged(declared: Declarations, microdata: Microdata) -> Iterator[list[str]]:
    for name in _META_NAMES:
        yield _split(declared.meta([name]))
    yield _split(microdata.values("author"))


def _is_other_than_author(name: str, lines: Lines, site: Site) -> bool:
    if site.is_named(name) or site.could_be_named(name):
        return True
    texts = (line.text for line in (*lines.opening, *lines.closing))
    return is_cjk(name) and any(cjknames.is_editor(name, text) for text in texts)


def _given_name_first(name: str) -> str:
    return " ".join(reversed(name.split(",", 1)))


def _split(values: Iterable[str]) -> list[str]:
    return [name for value in values for name in split_names(value)]
