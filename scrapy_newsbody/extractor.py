"""The extractor, as a function and as a component."""

from scrapy_newsbody.article import Article, Origin
from scrapy_newsbody.jobs import Job, inside_extractor, jobs
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Page, Source
from scrapy_newsbody.page.xpath import xpath_of
from scrapy_newsbody.render.text import render_text

DEFAULT_OPTIONS = Options()


class Extractor:
    """Finds the article in a page. ``NEWSBODY_EXTRACTOR`` names a class to use in its place."""

    def extract(
        self, page: Page, url: str | None = None, options: Options = DEFAULT_OPTIONS
    ) -> Article:
        return _article_in(Source.of(page, url), options)


def extract(
    page: Page,
    url: str | None = None,
    options: Options | None = None,
    *,
    content_type: str | None = None,
) -> Article:
    """Return the article in *page*: a Scrapy response, or HTML as text or bytes.

    *content_type* is the HTTP header that came with the bytes, whose charset decodes them.

    A response is extracted once, whoever asks. In a crawl the result is the crawl's own, from
    its extractor and settings; other *options* extract again.
    """
    is_unshared = content_type or inside_extractor.get()
    if is_unshared or isinstance(page, str | bytes) or not hasattr(page, "body"):
        return _article_in(Source.of(page, url, content_type), options or DEFAULT_OPTIONS)
    job = jobs.setdefault(page, Job(Extractor(), DEFAULT_OPTIONS))
    return job.article(page, url or page.url, options or job.options)


def _article_in(source: Source, options: Options) -> Article:
    origin = Origin(source, options)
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
