"""What comes of extracting a response, in this process or in a worker."""

from dataclasses import dataclass, field
from traceback import format_exc

from scrapy.http import Response

from scrapy_newsbody.article import Article
from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.extractor import Extractor, run_extractor
from scrapy_newsbody.options import Options


class ExtractionFailed(Exception):  # noqa: N818 (named like LimitExceeded)
    """The crawl could not extract this response. The message says why."""


@dataclass
class Outcome:
    """An article, or why there is none: as text, since a traceback would hold the response."""

    article: Article | None = None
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


def attempt(extractor: Extractor, response: Response, options: Options) -> Outcome:
    try:
        article: object = run_extractor(extractor, response, response.url, options)
    except LimitExceeded as error:
        return Outcome(error=str(error), over_limit=True)
    except Exception:
        return Outcome(error=format_exc().rstrip())
    if not isinstance(article, Article):
        return Outcome(error=f"the extractor returned {type(article).__name__}, not an Article")
    return Outcome(article)
