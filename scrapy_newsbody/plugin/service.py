"""What the pipeline and the middleware of one crawl have in common."""

import logging
from dataclasses import replace
from typing import ClassVar
from weakref import WeakValueDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler

from scrapy_newsbody.extractor import attempt_batch, batched, may_share_batch
from scrapy_newsbody.jobs import Job, Outcome, compute_ahead, jobs
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.decoding import GARBLED, is_garbled
from scrapy_newsbody.plugin.futures import result_of, shared_future, sleep
from scrapy_newsbody.plugin.joining import Joiner
from scrapy_newsbody.plugin.responses import is_html
from scrapy_newsbody.plugin.settings import META_KEY, Config, blaming, override
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.plugin.sites.memory import SiteMemory
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.plugin.workers.pool import Pool

logger = logging.getLogger("scrapy_newsbody")

# Data that has already arrived takes about this many turns of the reactor to reach the pipeline.
REACTOR_TURNS = 8


class Service:
    """Extracts each response of a crawl at most once, and logs and counts what happens."""

    _instances: ClassVar[WeakValueDictionary[int, "Service"]] = WeakValueDictionary()

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.config = config = Config.from_settings(crawler.settings)
        self.has_pipeline = False
        with blaming("NEWSBODY_EXTRACTOR"):
            self._extractor = build_from_crawler(config.extractor, crawler)
        with blaming("NEWSBODY_HEALTH_REPORT"):
            self.health = SiteHealth(config.health_report, self._warn_of_host)
        with blaming("NEWSBODY_WORKERS"):
            self._pool = Pool(self._extractor, config) if config.workers else None
        self._waiting: dict[Job, Response] = {}
        self._required = ["next_page"]
        self.memory = SiteMemory() if config.site_memory else None
        if self.memory:
            self.require("running_text")
        # Without the middleware, this is what gives extract(response) the crawl's options.
        crawler.signals.connect(self.job, signals.response_received)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> "Service":
        # The key is an id, because a key that the value refers to would keep both for ever.
        if (service := cls._instances.get(id(crawler))) is None:
            service = cls._instances[id(crawler)] = cls(crawler)
        return service

    def job(self, response: Response, request: Request | None = None) -> Job:
        """Return the response's job. A downloader middleware must name the *request*."""
        job = jobs.get(response)
        # A middleware's call of extract() may have left a job with the default options.
        if job is None or job.extractor is not self._extractor:
            request = request or response.request
            meta = request.meta.get(META_KEY) if request else None
            job = jobs[response] = self._plan(response.url, meta)
            job.skip_reason = _skip_reason(response, meta)
        return job

    def require(self, *results: str) -> None:
        """Say that every story's *results* will be read, so that workers and batches have them."""
        self._required += results
        if self._pool:
            self._pool.add_fields(results)

    async def finish(self, job: Job, response: Response) -> Outcome:
        if self._pool and job.outcome is None:
            job.in_worker = job.in_worker or self._pool.submit(response, job.options)
            await result_of(job.in_worker)
        elif job.outcome is None and may_share_batch(self._extractor, response):
            await self._extract_in_batch(job, response)
        return job.finish(response)

    async def story(self, response: Response, first: Outcome) -> Story:
        """Join the response's further pages, once however many items it gave."""
        job = self.job(response)
        if job.story is None:
            job.story = shared_future()
            story = self.single_page(response, first)
            try:
                await self._join(story, response, job.options)
            finally:
                job.story.set_result(story)
        joined: Story = await result_of(job.story)
        return joined

    def single_page(self, response: Response, outcome: Outcome) -> Story:
        try:
            return Story.starting_with(response.url, outcome)
        except Exception:
            self.report_failed_result("next_page", response.url)
            return Story([outcome.unwrap()], [response.url], lost_fields=outcome.lost_fields)

    def record(
        self, response: Response, *, dropped: bool, health: SiteHealth | None = None
    ) -> None:
        """Count a page towards its site's health, once however many items it gave."""
        job = self.job(response)
        if job.outcome and not job.is_in_health:
            job.is_in_health = True
            (health or self.health).record(response.url, job.outcome.article, dropped=dropped)

    def report_failed_result(self, result: str, url: str) -> None:
        """Count and log the exception that is being handled."""
        self.count(Stat.FIELDS_FAILED)
        self.log(logging.ERROR, "Could not compute %s of %s", result, url, exc_info=True)

    def count(self, stat: Stat, count: int = 1) -> None:
        if count:
            self.crawler.stats.inc_value(stat.value, count)

    def log(self, level: int, message: str, *args: object, exc_info: bool = False) -> None:
        logger.log(level, message, *args, exc_info=exc_info, extra={"spider": self.crawler.spider})

    async def _extract_in_batch(self, job: Job, response: Response) -> None:
        """Let the responses that have arrived catch up. No turn waits for the network."""
        self._waiting[job] = response
        for _ in range(REACTOR_TURNS):
            await sleep(0)
            if job not in self._waiting:
                return
        self._extract_waiting()

    def _extract_waiting(self) -> None:
        waiting = [(job, page) for job, page in self._waiting.items() if job.outcome is None]
        self._waiting.clear()
        for batch in batched(waiting, lambda entry: len(entry[1].body)):
            outcomes = attempt_batch(self._extractor, [(page, job.options) for job, page in batch])
            compute_ahead([one for one in outcomes if one.is_article], self._required)
            for (job, page), outcome in zip(batch, outcomes, strict=True):
                job.settle(page.url, outcome)

    def _plan(self, url: str, meta: object) -> Job:
        job = Job(self._extractor, self.config.options_for(url), self._report_and_learn)
        if meta is not None and not isinstance(meta, bool):
            try:
                job.options = override(job.options, meta)
            except (ValueError, OSError) as error:
                job.settle(url, Outcome(error=f"meta[{META_KEY!r}]: {error}"))
        if self.memory and (lines := self.memory.lines(url)):
            job.options = replace(job.options, exclude_lines=lines.union(job.options.exclude_lines))
        return job

    async def _join(self, story: Story, response: Response, options: Options) -> None:
        joiner = Joiner(self.crawler.engine, self._extract_further_page)
        await joiner.join(story, response, options)
        self.count(Stat.PAGES_JOINED, len(story.pages) - 1)
        if story.failure:
            self.count(Stat.JOIN_FAILED)
            message = "Could not join %s to %s: %s"
            self.log(logging.WARNING, message, story.next_page, response.url, story.failure)
        elif story.rejection:
            self.count(Stat.JOIN_REJECTED)
            self.log(logging.DEBUG, "Did not join %s", story.rejection)
        elif story.next_page and len(story.pages) > 1:
            self.count(Stat.MAX_PAGES_REACHED)
            message = "%s has more pages than max_pages (%d). The next is %s"
            self.log(logging.WARNING, message, response.url, options.max_pages, story.next_page)

    async def _extract_further_page(self, response: Response, options: Options) -> Outcome:
        return await self.finish(Job(self._extractor, options, self._report), response)

    def _report_and_learn(self, url: str, outcome: Outcome) -> None:
        self._report(url, outcome)
        if self.memory and outcome.article and outcome.article.is_article:
            self.count(Stat.LINES_LEARNED, self.memory.learn(url, outcome.article.running_text))

    def _report(self, url: str, outcome: Outcome) -> None:
        for loss in outcome.lost_workers:
            self.count(Stat.WORKERS_REPLACED)
            self.log(logging.WARNING, "Replaced a worker that %s, at %s", loss, url)
        if lost := sorted(outcome.lost_fields):
            self.count(Stat.FIELDS_FAILED, len(lost))
            self.log(logging.ERROR, "No worker could compute %s of %s", ", ".join(lost), url)
        if (article := outcome.article) is None:
            self.count(Stat.LIMIT_EXCEEDED if outcome.over_limit else Stat.FAILED)
            level = logging.WARNING if outcome.over_limit else logging.ERROR
            self.log(level, "Could not extract %s: %s", url, outcome.error)
            return
        self.count(Stat.EXTRACTED)
        if is_garbled(article.body):
            self.count(Stat.GARBLED)
            self.log(logging.WARNING, "%s: %s", url, GARBLED)
        if article.selector_missed:
            self.count(Stat.SELECTOR_MISSED)
            self.log(logging.INFO, "content_selector matched no text in %s", url)

    def _warn_of_host(self, message: str) -> None:
        self.count(Stat.UNHEALTHY_HOSTS)
        self.log(logging.WARNING, "%s", message)

    def _close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None  # Another handler of spider_closed may still download a page.
        self.health.close()


def _skip_reason(response: Response, meta: object) -> Stat | None:
    if meta is False:
        return Stat.PASSED_DISABLED
    if not 200 <= response.status < 300:
        return Stat.PASSED_BAD_STATUS
    return None if is_html(response) else Stat.PASSED_NOT_HTML
