"""Read who wrote the article."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from scrapy_newsbody.metadata.authors import bylines, cjknames
from scrapy_newsbody.metadata.authors.names import distinct, keep_names, split_names
from scrapy_newsbody.metadata.authors.words import AND, COLLECTIVE
from scrapy_newsbody.metadata.corrections import selected_authors
from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.site import title_parts
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.text import is_cjk, letters

_META_NAMES = (
    *("article:author", "author", "og:article:author", "og:author", "byl", "parsely-author"),
    *("sailthru.author", "cxenseparse:author", "dc.creator", "dcterms.creator", "article:byline"),
)
_LIST_GOES_ON = re.compile(rf"\s*(?:,|{AND}\s)")
_LIST_WENT_BEFORE = (",", " and", " und", " et", " og", " &")
_NEWS_WORD = re.compile("[网網]|新[闻聞]|[财財][经經]|科技|[体體]育|[娱娛][乐樂]")


def read_authors(page: Evidence) -> Iterator[Sourced[list[str]]]:
    yield selected_authors(page.extraction, page.options)
    sources = _Credits(page)
    for source, names in sources.candidates():
        # A byline may name the site after its reporter, as in "Ada Quill, The Coast Times".
        people = [name for name in names if not sources.is_site_name(name)]
        yield Sourced(distinct(people or names), source)


class _Credits:
    def __init__(self, page: Evidence) -> None:
        self._declared = page.declared
        self._state = page.extraction.state_entity
        self._microdata = page.microdata
        self._lines = page.lines

    def candidates(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each source with its names, the most trusted first."""
        declared = self._declared
        graph = declared.graph
        linked = [self._split(graph.strings(one.properties, "author")) for one in declared.subjects]
        for names in linked:
            people = [name for name in names if not self._is_site(name)]
            if people and not self._is_account(people) and not self._is_overruled(people):
                shown = [bylines.as_linked(name, self._lines) for name in people]
                yield "JSON-LD", self._completed(shown)
        yield "meta tag", self._split(map(_given_name_first, declared.meta(["citation_author"])))

        # Meta tags often name the site, an editor or an account, so a byline overrules them.
        for source, names in self._tagged():
            names = [name for name in names if not self._is_other_than_author(name)]
            if names and _keys(self._byline) <= _keys(names) and not self._is_overruled(names):
                yield source, names
        yield "byline", list(filter(self._could_be_person, self._byline))
        yield "byline", self._marked
        yield "byline", list(filter(self._could_be_person, bylines.placed_names(self._lines)))
        yield "story's end", bylines.signing_names(self._lines)
        for names in linked:  # An unsigned article may name its publisher as its author.
            yield "publisher", [name for name in names if not self._is_website(name)]

    def is_site_name(self, name: str) -> bool:
        """Return True for the site's name. If it declares none, that is the end of the title."""
        declared = self._declared
        return declared.site.is_named(name) or (not declared.site_names and self._ends_title(name))

    def _ends_title(self, name: str) -> bool:
        title = self._declared.title
        return title.endswith(name) and title_parts(title)[1:][-1:] == [name]

    def _is_overruled(self, names: list[str]) -> bool:
        """Return True if *names* is only the undeclared site's name, and a byline has others."""
        if self._declared.site_names or not all(map(self._ends_title, names)):
            return False
        return bool(_keys(self._byline or self._marked) - _keys(names))

    @cached_property
    def _marked(self) -> list[str]:
        return list(filter(self._could_be_person, bylines.marked_names(self._lines)))

    @cached_property
    def _byline(self) -> list[str]:
        return bylines.labelled_names(self._lines)

    def _is_account(self, names: list[str]) -> bool:
        """Return True if the page shows none of *names*, but a byline with other people."""
        if any(name.lower() in self._lines.opening_text for name in names):
            return False
        if set(" ".join(names).lower().split()) & set(" ".join(self._byline).lower().split()):
            return False  # These are the same people in another spelling.
        full_names = (name for name in self._byline if " " in name or is_cjk(name))
        return any(not self._is_site(name) and not COLLECTIVE.search(name) for name in full_names)

    def _completed(self, names: list[str]) -> list[str]:
        """Add the other authors, for publishing systems that put only the first in JSON-LD."""
        if len(names) > 1:
            return names
        before, _, after = self._lines.opening_text.partition(names[0].lower())
        is_in_list = _LIST_GOES_ON.match(after) or before.rstrip().endswith(_LIST_WENT_BEFORE)
        tags = (list(self._declared.meta([name])) for name in _META_NAMES)
        others = [self._split(values) for values in tags if values not in ([], names)]
        for longer in [*others, self._byline if is_in_list else []]:
            if len(longer) > 1 and _keys(longer) > _keys(names):
                return [name for name in longer if not self._is_other_than_author(name)]
        return names

    def _tagged(self) -> Iterator[tuple[str, list[str]]]:
        for name in _META_NAMES:
            yield "meta tag", self._split(self._declared.meta([name]))
        yield "microdata", self._split(self._microdata.values("author"))
        # Some sites give the section as the creator.
        sections = " ".join(self._declared.linked("articleSection"))
        creators = (name for name in self._declared.linked("creator") if name not in sections)
        yield "JSON-LD", self._split(creators)
        yield "script", self._split(map(plain, self._state.get("author", [])))

    def _split(self, values: Iterable[str]) -> list[str]:
        """Split credits into names. The site's own name stays whole, as "Kirche und Leben" does."""
        names = []
        for value in values:
            is_whole = " " in value and self._declared.site.is_named(value)
            names += keep_names([value]) if is_whole else split_names(value)
        return names

    def _could_be_person(self, name: str) -> bool:
        """Return False for the site's name, unless it is a full name, as on a personal site."""
        return not (self._is_website(name) if " " in name else self._is_site(name))

    def _is_site(self, name: str) -> bool:
        return self._declared.site.is_named(name) or self._is_website(name)

    def _is_website(self, name: str) -> bool:
        """Return True for example.com and 新华网, and for 网易 on a page of 网易新闻."""
        is_desk = " " in name and COLLECTIVE.search(name)  # An example is "Redaktion example.de".
        if self._declared.site.could_be_named(name) and not is_desk:
            return True
        suffixes = title_parts(self._declared.title)[1:] if is_cjk(name) else []
        return any(suffix.startswith(name) and _NEWS_WORD.search(suffix) for suffix in suffixes)

    def _is_other_than_author(self, name: str) -> bool:
        if self._is_site(name):
            return True
        lines = (*self._lines.opening, *self._lines.closing) if is_cjk(name) else ()
        return any(cjknames.is_editor(name, line.text) for line in lines)


def _keys(names: list[str]) -> set[str]:
    return set(map(letters, names))


def _given_name_first(name: str) -> str:
    return " ".join(reversed(name.split(",", 1)))
