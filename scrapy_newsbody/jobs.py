"""The state of one response: its extraction, and what a crawl has made of it."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from traceback import format_exc
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakKeyDictionary

from scrapy_newsbody.article import Article, Origin
from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Page, Source
from scrapy_newsbody.urls import Address

if TYPE_CHECKING:
    from scrapy.http import Response

    from scrapy_newsbody.pagination.pager import Pager

inside_extractor = ContextVar("inside_extractor", default=False)
"""A user's extractor may itself call ``extract()``, and must then get the built-in result."""


class ExtractionFailed(Exception):  # noqa: N818 (named like LimitExceeded)
    """Raised by ``extract(response)`` if the extractor failed. The message has its traceback."""


class CanExtract(Protocol):
    """The built-in extractor, or any class that ``NEWSBODY_EXTRACTOR`` names."""

    def extract(self, page: Page, url: str | None, options: Options, /) -> Article: ...


@dataclass
class Outcome:
    """The result of one extraction, which a worker process can send back.

    An error is kept as text, because a traceback would keep the response alive.
    """

    article: Article | None = None
    origin: Origin | None = None
    """The article's page, even where a user's extractor left that out."""
    error: str = ""
    over_limit: bool = False
    lost_fields: set[str] = field(default_factory=set)
    """The lazy fields that failed, and must not be asked for again."""
    lost_workers: list[str] = field(default_factory=list)
    """What happened to each worker that had to be replaced."""

    @property
    def is_article(self) -> bool:
        return self.article is not None and self.article.is_article

    def unwrap(self) -> Article:
        """Return the article, or raise the error."""
        if self.article is None:
            raise (LimitExceeded if self.over_limit else ExtractionFailed)(self.error)
        return self.article

    @cached_property
    def pager(self) -> "Pager":
        from scrapy_newsbody.pagination.pager import Pager, find_pager

        return find_pager(self.origin.extraction) if self.origin else Pager()


@dataclass(eq=False)
class Job:
    """All that is known of one response. The middleware, the callback and every item share it.

    It must never hold its response, which is its key in `jobs`.
    """

    extractor: CanExtract
    options: Options
    on_outcome: Callable[[str, Outcome], None] | None = None
    """Called once, with the URL, when the extraction has ended."""
    skip_reason: str | None = None
    """Why the crawl leaves the response alone, as the name of a stat."""

    in_worker: Future[Outcome] | None = None
    outcome: Outcome | None = None
    variants: dict[tuple[str, Options], Article] = field(default_factory=dict)
    """The articles that a callback asked for with another URL or other options."""

    story: Future[Any] | None = None
    """The article, joined with its further pages."""
    review: Future[Any] | None = None
    """What the pipeline's listener decided about the story."""
    declared_addresses: list[Address] | None = None
    """The URLs that the page gives as its own, once an item has needed them."""
    is_in_health: bool = False
    """Whether the site's health has counted the page."""

    def finish(self, response: "Response") -> Outcome:
        """Return the outcome. Extract the response now, unless that is done or a worker has it."""
        if self.outcome is not None:
            return self.outcome
        if self.in_worker:
            return self.settle(response.url, self.in_worker.result())
        return self.settle(response.url, attempt(self.extractor, response, self.options))

    def settle(self, url: str, outcome: Outcome) -> Outcome:
        self.outcome = outcome
        if self.on_outcome:
            self.on_outcome(url, outcome)
        return outcome

    def article(self, response: "Response", url: str, options: Options) -> Article:
        """Return the job's own article, or for another URL or other options a variant of it."""
        if (url, options) == (response.url, self.options):
            return self.finish(response).unwrap()
        if (url, options) not in self.variants:
            self.variants[url, options] = _call(self.extractor, response, url, options)
        return self.variants[url, options]


jobs: "WeakKeyDictionary[Response, Job]" = WeakKeyDictionary()
"""A crawl adds each response's job, with its own extractor and options, before the callback."""


def attempt(extractor: CanExtract, response: "Response", options: Options) -> Outcome:
    """Extract a response, and return any error as part of the outcome."""
    try:
        article: object = _call(extractor, response, response.url, options)
    except LimitExceeded as error:
        return Outcome(error=str(error), over_limit=True)
    except Exception:
        return Outcome(error=format_exc().rstrip())
    if not isinstance(article, Article):
        return Outcome(error=f"the extractor returned {type(article).__name__}, not an Article")
    return Outcome(article, article.origin or Origin(Source.of(response), options))


def compute_ahead(outcomes: Sequence[Outcome], results: Iterable[str]) -> None:
    """Compute each of the lazy *results* for a whole batch, which is faster than page by page.

    An error is not reported here. It happens again for whoever asks for that result.
    """
    for result in results:
        for outcome in outcomes:
            with suppress(Exception):
                # Crawls and commands read the next page from the pager, which has more in it.
                _ = outcome.pager if result == "next_page" else getattr(outcome.article, result)


def _call(extractor: CanExtract, response: "Response", url: str, options: Options) -> Article:
    token = inside_extractor.set(True)
    try:
        return extractor.extract(response, url, options)
    finally:
        inside_extractor.reset(token)
