"""What a crawl knows of one response."""

from concurrent.futures import Future
from dataclasses import dataclass

from scrapy_newsbody.jobs import Job
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story


@dataclass
class Visit:
    """Shared by the middleware and all the response's items. It must never hold the response."""

    job: Job
    obstacle: Stat | None
    """Why the crawl leaves the response alone, if it does."""
    story: Future[Story] | None = None
    is_recorded: bool = False
    """Whether the site's health has counted the page."""
