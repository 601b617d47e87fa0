"""One extraction of a response, shared by all who ask for it."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from traceback import format_exc
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy_newsbody.article import Article, Origin
from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source

if TYPE_CHECKING:
    from scrapy.http import Response

    from scrapy_newsbody.extractor import Extractor
    from scrapy_newsbody.pagination.pager import Pager

inside_extractor = ContextVar("inside_extractor", default=False)
"""A user's extractor may itself call ``extract()``, and must then get the built-in result."""


class ExtractionFailed(Exception):  # noqa: N818 (named like LimitExceeded)
    """This response could not be extracted. The message says why."""


@dataclass
class Outcome:
    """An article, or why there is none: as text, since a traceback would hold the response."""

    article: Article | None = None
    origin: Origin | None = None
    """The article's page, even where a user's extractor left that out."""
    error: str = ""
    over_limit: bool = False
    lost_fields: set[str] = field(default_factory=set)
    """Lazy fields that failed, and must not be asked for again."""
    lost_workers: list[str] = field(default_factory=list)
    """What became of each worker that had to be replaced."""

    def unwrap(self) -> Article:
        if self.article is None:
            raise (LimitExceeded if self.over_limit else ExtractionFailed)(self.error)
        return self.article

    @cached_property
    def pager(self) -> "Pager":
        from scrapy_newsbody.pagination.pager import Pager, find_pager

        return find_pager(self.origin.extraction) if self.origin else Pager()


class Job:
    """Gives one outcome, even a failure, to the middleware, the callback and every item.

    It must never hold its response, which is its key in `jobs`.
    """

    def __init__(
        self,
        extractor: "Extractor",
        options: Options,
        on_outcome: Callable[[str, Outcome], None] | None = None,
    ) -> None:
        self.extractor = extractor
        self.options = options
        self.in_worker: Future[Outcome] | None = None
        self.outcome: Outcome | None = None
        self._on_outcome = on_outcome
        self._variants: dict[tuple[str, Options], Article] = {}

    def finish(self, response: "Response") -> Outcome:
        """Extract the response here and now, unless that is done or a worker is at it."""
        if self.outcome is not None:
            return self.outcome
        if self.in_worker:
            return self.settle(response.url, self.in_worker.result())
        return self.settle(response.url, attempt(self.extractor, response, self.options))

    def settle(self, url: str, outcome: Outcome) -> Outcome:
        self.outcome = outcome
        if self._on_outcome:
            self._on_outcome(url, outcome)
        return outcome

    def article(self, response: "Response", url: str, options: Options) -> Article:
        """Return the job's own article, or for another URL or other options a variant of it."""
        if (url, options) == (response.url, self.options):
            return self.finish(response).unwrap()
        if (url, options) not in self._variants:
            self._variants[url, options] = _call(self.extractor, response, url, options)
        return self._variants[url, options]


jobs: "WeakKeyDictionary[Response, Job]" = WeakKeyDictionary()
"""A crawl adds each response's job, with its own extractor and options, before the callback."""


def attempt(extractor: "Extractor", response: "Response", options: Options) -> Outcome:
    """Extract a response, in this process or in a worker."""
    try:
        article: object = _call(extractor, response, response.url, options)
    except LimitExceeded as error:
        return Outcome(error=str(error), over_limit=True)
    except Exception:
        return Outcome(error=format_exc().rstrip())
    if not isinstance(article, Article):
        return Outcome(error=f"the extractor returned {type(article).__name__}, not an Article")
    return Outcome(article, article.origin or Origin(Source.of(response), options))


def _call(extractor: "Extractor", response: "Response", url: str, options: Options) -> Article:
    token = inside_extractor.set(True)
    try:
        return extractor.extract(response, url, options)
    finally:
        inside_extractor.reset(token)
