"""The extractor, as a function and as a component."""

from contextvars import ContextVar
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy_newsbody.article import Article, Origin
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Page, Source
from scrapy_newsbody.page.xpath import xpath_of
from scrapy_newsbody.render.text import render_text

if TYPE_CHECKING:
    from scrapy.http import Response

DEFAULT_OPTIONS = Options()

_inside_extractor = ContextVar("inside_extractor", default=False)


class Extractor:
    """Finds the article in a page. ``NEWSBODY_EXTRACTOR`` names a class to use in its place."""

    def extract(
        self, page: Page, url: str | None = None, options: Options = DEFAULT_OPTIONS
    ) -> Article:
        origin = Origin(Source.of(page, url), options)
        extraction = origin.extraction
        is_article = extraction.size >= options.min_cluster_size
        return Article(
            body=render_text(extraction.body),
            xpath=xpath_of(extraction.element),
            cluster_size=extraction.size,
            is_article=is_article,
            selector_missed=extraction.selector_missed,
            origin=origin,
            confidence=extraction.confidence,
            drop_reason=None if is_article else extraction.drop_reason.value,
        )


class Reader:
    """Extracts one response, once for each set of options. It must never hold the response."""

    def __init__(self, extractor: Extractor, options: Options) -> None:
        self.extractor = extractor
        self.options = options
        self._articles: dict[tuple[str, Options], Article] = {}

    def read(self, response: "Response", url: str, options: Options) -> Article:
        if (url, options) not in self._articles:
            self._articles[url, options] = run_extractor(self.extractor, response, url, options)
        return self._articles[url, options]


readers: "WeakKeyDictionary[Response, Reader]" = WeakKeyDictionary()
"""A crawl puts its own reader here for each response, before the callback runs."""


def run_extractor(extractor: Extractor, page: Page, url: str, options: Options) -> Article:
    """Call a user's extractor, which may itself call `extract` for the built-in result."""
    token = _inside_extractor.set(True)
    try:
        return extractor.extract(page, url, options)
    finally:
        _inside_extractor.reset(token)


def extract(page: Page, url: str | None = None, options: Options | None = None) -> Article:
    """Return the article in *page*: a Scrapy response, or HTML as text or bytes.

    A response is extracted once, whoever asks. In a crawl the result is the crawl's own, from
    its extractor and settings; other *options* extract again.
    """
    if isinstance(page, str | bytes) or not hasattr(page, "body") or _inside_extractor.get():
        return Extractor().extract(page, url, options or DEFAULT_OPTIONS)
    reader = readers.setdefault(page, Reader(Extractor(), DEFAULT_OPTIONS))
    return reader.read(page, url or page.url, options or reader.options)
