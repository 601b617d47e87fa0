"""Who wrote the article."""

import re
from collections.abc import Iterable, Iterator

from scrapy_newsbody.metadata.declared import Declared
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.names import BYLINE, cjk_names, split_names
from scrapy_newsbody.metadata.site import Site
from scrapy_newsbody.metadata.values import letters

_META_NAMES = """citation_author article:author author og:article:author parsely-author
    sailthru.author dc.creator dcterms.creator byl cxenseparse:author og:author""".split()
_AUTHOR_NAME = re.compile(r"author|byline|autor|auteur|writer")


def find_authors(declared: Declared, lines: Lines, site: Site) -> list[str]:
    for names in _sources(declared, lines):
        if not all(map(site.is_named, names)):
            return list({letters(name): name for name in names}.values())
    # An unsigned article may name its publisher as its author.
    return _names(next(declared.linked_lists("author"), []))


def _sources(declared: Declared, lines: Lines) -> Iterator[list[str]]:
    yield from map(_names, declared.linked_lists("author"))
    for name in _META_NAMES:
        yield _names(declared.meta([name]))
    yield _names(declared.microdata("author"))
    for block in lines.opening:
        yield from _shown(lines, block)


def _shown(lines: Lines, block: int) -> Iterator[list[str]]:
    text = lines.text(block)
    yield cjk_names(text)
    if lines.is_prose(block):
        return
    if byline := BYLINE.search(text):
        credit = re.sub(r"\t?(,|\band\b|&|\bund\b)\t?", r" \1 ", byline["names"]).partition("\t")[0]
        yield [name for name in split_names(credit) if name[0].isupper()]
    nodes = [
        n
        for n in lines.nodes(block)
        if _AUTHOR_NAME.search(lines.name(n) + lines.element(n).get("rel", ""))
    ]
    yield _names(lines.node_text(n).partition("\t")[0] for n in nodes[-1:])


def _names(credits: Iterable[str]) -> list[str]:
    return [name for credit in credits for name in split_names(credit)]
