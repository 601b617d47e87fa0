"""The extractor, as a function and as a component, for one page and for batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from scrapy_newsbody.article import Article, Origin, extractions_of
from scrapy_newsbody.jobs import CanExtract, Job, Outcome, attempt, inside_extractor, jobs
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Page, Source
from scrapy_newsbody.page.xpath import xpath_of
from scrapy_newsbody.render.text import render_text

if TYPE_CHECKING:
    from scrapy.http import Response

T = TypeVar("T")

DEFAULT_OPTIONS = Options()
# A larger batch is hardly faster, and all its trees are in memory at once.
BATCH_BYTES = 4 * 1024 * 1024
BATCH_PAGES = 32


class Extractor:
    """Finds the article in a page. ``NEWSBODY_EXTRACTOR`` names a class to use in its place.

    That class may be a subclass which changes the built-in result::

        class TidyExtractor(Extractor):
            def extract(self, page, url, options):
                article = super().extract(page, url, options)
                return dataclasses.replace(article, body=article.body.removesuffix(" (AP)"))
    """

    def extract(
        self, page: Page, url: str | None = None, options: Options = DEFAULT_OPTIONS
    ) -> Article:
        """Return the article in *page*. The arguments are those of the function `extract`."""
        return _article_of(Origin(Source.of(page, url), options))


def extract(
    page: Page,
    url: str | None = None,
    options: Options | None = None,
    *,
    content_type: str | None = None,
) -> Article:
    """Return the article in a page::

        article = extract(html, "https://news.example/2025/03/09/night-ferry")
        if article.is_article:
            print(article.title, article.body)

    A response is extracted once, whoever asks. In a crawl the result is the crawl's own, from
    its extractor and settings; other *options* extract again.

    :param page: A Scrapy response, or HTML as text or bytes.
    :param url: The page's address. It resolves relative links, and helps to tell a story from a
        listing. A response has its own.
    :param options: The options to use in place of the defaults, or of the crawl's.
    :param content_type: The HTTP header that came with the bytes, whose charset decodes them.
    :raises LimitExceeded: If the page is too large, or is nested too deeply.
    """
    is_unshared = content_type or inside_extractor.get()
    if is_unshared or isinstance(page, str | bytes) or not hasattr(page, "body"):
        return _article_of(Origin(Source.of(page, url, content_type), options or DEFAULT_OPTIONS))
    job = jobs.setdefault(page, Job(Extractor(), DEFAULT_OPTIONS))
    return job.article(page, url or page.url, options or job.options)


def extract_many(
    pages: Iterable[Page], options: Options | None = None
) -> Iterator[Article | Exception]:
    """Yield the article in each of *pages*, in order, or the exception that it raised.

    The articles are those that `Extractor` gives. They take less time, because pages are
    extracted in batches, for which up to 4 MiB are read ahead::

        for article in extract_many(path.read_bytes() for path in paths):
            if isinstance(article, Article) and article.is_article:
                print(article.body)

    :param pages: Scrapy responses, or HTML as text or bytes.
    :param options: The options for all of them.
    """
    options = options or DEFAULT_OPTIONS
    for batch in batched(pages, _size_of):
        one_by_one = (_article_or_error(page, options) for page in batch)
        yield from _articles_together(batch, options) or one_by_one


def batched(pages: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Group *pages* in their order. Only a batch of one page may exceed `BATCH_BYTES`."""
    batch: list[T] = []
    room = BATCH_BYTES
    for page in pages:
        if batch and size_of(page) > room:
            yield batch
            batch, room = [], BATCH_BYTES
        batch.append(page)
        room -= size_of(page)
        if room <= 0 or len(batch) == BATCH_PAGES:
            yield batch
            batch, room = [], BATCH_BYTES
    if batch:
        yield batch


def may_share_batch(extractor: CanExtract, response: "Response") -> bool:
    """Return False for a huge page, and for a user's extractor, which takes one at a time."""
    return type(extractor) is Extractor and len(response.body) <= BATCH_BYTES // 2


def attempt_batch(
    extractor: CanExtract, pages: Sequence[tuple["Response", Options]]
) -> list[Outcome]:
    """Return what `attempt` would for each response, with its options."""
    groups: dict[Options, list[int]] = defaultdict(list)
    for index, (response, options) in enumerate(pages):
        if may_share_batch(extractor, response):
            groups[options].append(index)
    articles: dict[int, Article] = {}
    for options, indexes in groups.items():
        responses = [pages[index][0] for index in indexes]
        articles.update(zip(indexes, _articles_together(responses, options), strict=False))
    return [
        Outcome(one, one.origin) if (one := articles.get(index)) else attempt(extractor, *page)
        for index, page in enumerate(pages)
    ]


def _articles_together(pages: Sequence[Page], options: Options) -> list[Article]:
    """Return no articles if the pages must be taken one by one, so that a bad one fails alone."""
    if len(pages) > 1:
        with suppress(Exception):
            sources = list(map(Source.of, pages))
            origins = [Origin(source, options) for source in sources]
            for origin, extraction in zip(origins, extractions_of(sources, options), strict=True):
                origin.extraction = extraction
            return list(map(_article_of, origins))
    return []


def _size_of(page: Page) -> int:
    return len(page if isinstance(page, str | bytes) else getattr(page, "body", b""))


def _article_or_error(page: Page, options: Options) -> Article | Exception:
    try:
        return _article_of(Origin(Source.of(page), options))
    except Exception as error:
        return error


def _article_of(origin: Origin) -> Article:
    extraction, options = origin.extraction, origin.options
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
