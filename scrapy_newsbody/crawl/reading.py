"""One response's share of a crawl."""

from collections.abc import Callable
from concurrent.futures import Future

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.article import Article
from scrapy_newsbody.crawl.outcome import Outcome, attempt
from scrapy_newsbody.crawl.stats import Stat
from scrapy_newsbody.extractor import Extractor, Reader
from scrapy_newsbody.options import Options


class Reading(Reader):
    """Gives one outcome, even a failure, to the middleware, the callback and every item."""

    def __init__(
        self, extractor: Extractor, options: Options, report: Callable[[str, Outcome], None]
    ) -> None:
        super().__init__(extractor, options)
        self.enabled = True
        self.job: Future[Outcome] | None = None
        """The extraction, if a worker has been given it."""
        self.outcome: Outcome | None = None
        self.recorded = False
        """Whether the site's health has counted the page."""
        self._report = report

    def read(self, response: Response, url: str, options: Options) -> Article:
        if (url, options) == (response.url, self.options):
            return self.finish(response).unwrap()
        return super().read(response, url, options)

    def finish(self, response: Response) -> Outcome:
        """Extract the response here and now, unless that is done or a worker is at it."""
        if self.outcome is None:
            job = self.job
            outcome = job.result() if job else attempt(self.extractor, response, self.options)
            return self.settle(response.url, outcome)
        return self.outcome

    def settle(self, url: str, outcome: Outcome) -> Outcome:
        self.outcome = outcome
        self._report(url, outcome)
        return outcome

    def obstacle(self, response: Response) -> Stat | None:
        """Return why the crawl leaves this response alone, if it does."""
        if not self.enabled:
            return Stat.PASSED_DISABLED
        if not 200 <= response.status < 300:
            return Stat.PASSED_BAD_STATUS
        return None if isinstance(response, HtmlResponse) else Stat.PASSED_NOT_HTML
