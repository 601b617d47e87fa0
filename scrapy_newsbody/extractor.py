"""The extractor, as a function and as a component."""

from scrapy_newsbody.article import Article, Origin
from scrapy_newsbody.extraction.source import Page, Source
from scrapy_newsbody.extraction.xpath import xpath_of
from scrapy_newsbody.options import Options
from scrapy_newsbody.render.text import render_text

DEFAULT_OPTIONS = Options()


class Extractor:
    """Finds the article in a page. ``NEWSBODY_EXTRACTOR`` names a class to use in its place."""

    def extract(
        self, page: Page, url: str | None = None, options: Options = DEFAULT_OPTIONS
    ) -> Article:
        origin = Origin(Source.of(page, url), options)
        extraction = origin.extraction
        return Article(
            body=render_text(extraction.body),
            xpath=xpath_of(extraction.element),
            cluster_size=extraction.size,
            is_article=extraction.size >= options.min_cluster_size,
            selector_missed=extraction.selector_missed,
            origin=origin,
        )


def extract(page: Page, url: str | None = None, options: Options | None = None) -> Article:
    """Return the article in *page*: a Scrapy response, or HTML as text or bytes."""
    return Extractor().extract(page, url, options or DEFAULT_OPTIONS)
