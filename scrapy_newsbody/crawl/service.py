"""What the pipeline and the middleware of one crawl have in common."""

import logging
from dataclasses import replace
from typing import ClassVar
from weakref import WeakValueDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler

from scrapy_newsbody.crawl.outcome import Outcome
from scrapy_newsbody.crawl.reading import Reading
from scrapy_newsbody.crawl.settings import META_KEY, Config, blaming, override
from scrapy_newsbody.crawl.sites.health import SiteHealth
from scrapy_newsbody.crawl.sites.memory import SiteMemory
from scrapy_newsbody.crawl.stats import Stat
from scrapy_newsbody.crawl.workers.pool import Pool, completion
from scrapy_newsbody.extractor import readers

logger = logging.getLogger("scrapy_newsbody")


class Service:
    """Extracts a crawl's responses, each at most once, and keeps account of them."""

    _instances: ClassVar[WeakValueDictionary[int, "Service"]] = WeakValueDictionary()

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.config = config = Config.from_settings(crawler.settings)
        self.has_pipeline = False
        with blaming("NEWSBODY_EXTRACTOR"):
            self._extractor = build_from_crawler(config.extractor, crawler)
        with blaming("NEWSBODY_HEALTH_REPORT"):
            self._health = SiteHealth(config.health_report, self._warn_of_host)
        with blaming("NEWSBODY_WORKERS"):
            self._pool = Pool(self._extractor, config) if config.workers else None
        self._memory = SiteMemory() if config.site_memory else None
        # Without the middleware, this is what gives extract(response) the crawl's options.
        crawler.signals.connect(self.reading, signals.response_received)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> "Service":
        # By id, because a key that the value refers to would keep both for ever.
        if (service := cls._instances.get(id(crawler))) is None:
            service = cls._instances[id(crawler)] = cls(crawler)
        return service

    def reading(self, response: Response, request: Request | None) -> Reading:
        reading = readers.get(response)
        if not isinstance(reading, Reading):
            meta = request.meta.get(META_KEY) if request else None
            reading = readers[response] = self._plan(response.url, meta)
        return reading

    async def extract(self, response: Response, reading: Reading) -> Outcome:
        if self._pool and reading.outcome is None:
            reading.job = reading.job or self._pool.submit(response, reading.options)
            await completion(reading.job)
        return reading.finish(response)

    def record(self, url: str, reading: Reading, *, dropped: bool) -> None:
        """Count a page towards its site's health, once however many items it gave."""
        if reading.outcome and not reading.recorded:
            reading.recorded = True
            self._health.record(url, reading.outcome.article, dropped=dropped)

    def count(self, stat: Stat, count: int = 1) -> None:
        if count:
            self.crawler.stats.inc_value(stat.value, count)

    def log(self, level: int, message: str, *args: object, exc_info: bool = False) -> None:
        logger.log(level, message, *args, exc_info=exc_info, extra={"spider": self.crawler.spider})

    def _plan(self, url: str, meta: object) -> Reading:
        reading = Reading(self._extractor, self.config.options_for(url), self._report)
        if meta is False:
            reading.enabled = False
        elif meta is not None and meta is not True:
            try:
                reading.options = override(reading.options, meta)
            except ValueError as error:
                reading.settle(url, Outcome(error=f"meta[{META_KEY!r}]: {error}"))
        if self._memory and (lines := self._memory.lines(url)):
            options = reading.options
            reading.options = replace(options, exclude_lines=lines.union(options.exclude_lines))
        return reading

    def _report(self, url: str, outcome: Outcome) -> None:
        for fate in outcome.lost_workers:
            self.count(Stat.WORKERS_REPLACED)
            self.log(logging.WARNING, "Replaced a worker that %s, at %s", fate, url)
        if lost := sorted(outcome.lost_fields):
            self.count(Stat.FIELDS_FAILED, len(lost))
            self.log(logging.ERROR, "No worker could compute %s of %s", ", ".join(lost), url)
        if (article := outcome.article) is None:
            self.count(Stat.LIMIT_EXCEEDED if outcome.over_limit else Stat.FAILED)
            level = logging.WARNING if outcome.over_limit else logging.ERROR
            self.log(level, "Could not extract %s: %s", url, outcome.error)
            return
        self.count(Stat.EXTRACTED)
        if article.selector_missed:
            self.count(Stat.SELECTOR_MISSED)
            self.log(logging.INFO, "content_selector matched no text in %s", url)
        if self._memory and article.is_article:
            self.count(Stat.LINES_LEARNED, self._memory.learn(url, article.body))

    def _warn_of_host(self, message: str) -> None:
        self.count(Stat.UNHEALTHY_HOSTS)
        self.log(logging.WARNING, "%s", message)

    def _close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None  # Another handler of spider_closed may still download a page.
        self._health.close()
