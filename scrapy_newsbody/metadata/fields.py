"""A page's metadata. Each source is read at most once, when a field first needs it."""

from functools import cached_property, partial
from typing import Any

from scrapy_newsbody.metadata import corrections
from scrapy_newsbody.metadata.authors.choice import find_authors
from scrapy_newsbody.metadata.dates.choice import Dates
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.language import find_language
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.metadata.title import find_title
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.stages.record import Extraction


class Metadata:
    def __init__(self, extraction: Extraction, options: Options) -> None:
        self._extraction = extraction
        self._options = options
        self._declared = extraction.headline.declared
        self.microdata = Microdata(extraction)
        self.lines = Lines(extraction.page, extraction.headline.block)

    @property
    def title(self) -> str | None:
        return self._title.value

    @property
    def published(self) -> str | None:
        return self._published.value

    @property
    def modified(self) -> str | None:
        return self._modified.value

    @property
    def authors(self) -> list[str]:
        return self._authors.value

    @property
    def language(self) -> str | None:
        return self._language.value

    def found(self, field: str) -> Sourced[Any]:
        """Return one of the fields above, with where it came from."""
        found: Sourced[Any] = getattr(self, f"_{field}")
        return found

    @cached_property
    def _title(self) -> Sourced[str | None]:
        if title := corrections.title_in(self._selected(self._options.title_selector)):
            return Sourced(title, "title_selector")
        return find_title(self._extraction)

    @cached_property
    def _published(self) -> Sourced[str | None]:
        selected = corrections.date_in(
            self._selected(self._options.published_selector), self._locale
        )
        return self._in_zone(
            Sourced(selected, "published_selector") if selected else self._dates.published()
        )

    @cached_property
    def _modified(self) -> Sourced[str | None]:
        return self._in_zone(self._dates.modified())

    @cached_property
    def _authors(self) -> Sourced[list[str]]:
        if names := corrections.authors_in(self._selected(self._options.authors_selector)):
            return Sourced(names, "authors_selector")
        return find_authors(self._extraction, self.microdata, self.lines)

    @cached_property
    def _language(self) -> Sourced[str | None]:
        language = self._locale.language
        if self._options.language:
            return Sourced(language.code, "language option")
        return Sourced(
            language.code, language.code and ("text" if language.sample else "declaration")
        )

    @cached_property
    def _locale(self) -> PageLocale:
        # Not a method of this object: that would make a cycle, and keep the page in memory.
        find = partial(find_language, self._extraction, self._declared, self._options.language)
        # A domain may overrule the page's own tag, but not the user's.
        host = None if self._options.language else self._declared.url.hostname
        return PageLocale(find, host or "")

    @cached_property
    def _dates(self) -> Dates:
        return Dates(self._extraction, self.microdata, self.lines, self._locale, self.title or "")

    def _selected(self, selector: str | None) -> list[Element]:
        return corrections.selected(self._extraction.page.blocks.document.roots, selector)

    def _in_zone(self, found: Sourced[str | None]) -> Sourced[str | None]:
        return found._replace(value=corrections.in_zone(found.value, self._options.timezone))
