"""Choose the value of each metadata field among the candidates that its reader yields."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scrapy_newsbody.metadata.authors.choice import read_authors
from scrapy_newsbody.metadata.credit import read_credited_source
from scrapy_newsbody.metadata.dates.choice import read_modified, read_published
from scrapy_newsbody.metadata.description import read_description
from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.images.lead import read_lead_image
from scrapy_newsbody.metadata.publication import read_canonical_url, read_site_name
from scrapy_newsbody.metadata.section import read_section
from scrapy_newsbody.metadata.sourced import Sourced, choose
from scrapy_newsbody.metadata.tags import read_tags
from scrapy_newsbody.options import Options
from scrapy_newsbody.stages.record import Extraction


def _read_language(page: Evidence) -> Iterator[Sourced[str | None]]:
    language = page.locale.language
    if page.options.language:
        yield Sourced(language.code, "language option")
    yield Sourced(language.code, "text" if language.sample else "declaration")


READERS: dict[str, Callable[[Evidence], Iterable[Sourced[Any]]]] = {
    "title": lambda page: [page.title],
    "published": read_published,
    "modified": read_modified,
    "authors": read_authors,
    "language": _read_language,
    "description": read_description,
    "site_name": read_site_name,
    "section": read_section,
    "tags": read_tags,
    "credited_source": read_credited_source,
    "canonical_url": read_canonical_url,
    "lead_image": read_lead_image,
}
"""The reader of each field. It yields candidates lazily, with the most trusted first."""

_LIST_FIELDS = frozenset({"authors", "tags"})


class Metadata:
    """The metadata of one page. Each field is read once, when it is first asked for.

    >>> from scrapy_newsbody import extract
    >>> article = extract("<h1>Harbour inquiry opens</h1><p>By Ada Quill</p>")
    >>> article.origin.metadata.found("authors")
    Sourced(value=['Ada Quill'], source='byline', is_doubtful=False)
    """

    def __init__(self, extraction: Extraction, options: Options) -> None:
        self._page = Evidence(extraction, options)
        self._chosen: dict[str, Sourced[Any]] = {}

    def found(self, field: str) -> Sourced[Any]:
        """Return the value of one of the fields in `READERS`, and where it came from."""
        if field not in self._chosen:
            default: list[str] | None = [] if field in _LIST_FIELDS else None
            self._chosen[field] = choose(READERS[field](self._page), default)
        return self._chosen[field]
