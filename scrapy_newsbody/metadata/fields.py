"""A page's metadata. Each source is read at most once, when a field first needs it."""

from functools import cached_property

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.authors.choice import find_authors
from scrapy_newsbody.metadata.dates.choice import Dates
from scrapy_newsbody.metadata.language import Language, find_language
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.metadata.title import find_title


class Metadata:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._declared = extraction.headline.declared
        self._declared.fetched_url = extraction.url
        self._microdata = Microdata(extraction)

    @property
    def title(self) -> str | None:
        return find_title(self._extraction).value

    @property
    def published(self) -> str | None:
        return self._dates.published

    @property
    def modified(self) -> str | None:
        return self._dates.modified

    @property
    def authors(self) -> list[str]:
        return find_authors(self._declared, self._microdata, self._lines, self._declared.site)

    @property
    def language(self) -> str | None:
        return self._language.code

    @cached_property
    def _language(self) -> Language:
        return find_language(self._extraction, self._declared)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._extraction.page, self._extraction.headline.block)

    @cached_property
    def _dates(self) -> Dates:
        return Dates(self._declared, self._microdata, self._lines, self._language, self.title or "")
