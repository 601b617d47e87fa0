"""One run of the command: each input in turn, past any that fails."""

from argparse import Namespace
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import Crawler, CrawlerProcessBase
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.misc import build_from_crawler

from scrapy_newsbody.article import Article
from scrapy_newsbody.commands.drops import describe_drop
from scrapy_newsbody.commands.inputs import Input, InputError, is_url, list_inputs, reason
from scrapy_newsbody.commands.output import Output, fields_for
from scrapy_newsbody.commands.pages import Note, Page
from scrapy_newsbody.commands.reading import InputReader
from scrapy_newsbody.commands.terminal import Progress, Terminal
from scrapy_newsbody.jobs import Outcome, attempt
from scrapy_newsbody.plugin.settings import Config, blaming
from scrapy_newsbody.plugin.workers.pool import Pool

PAGES_AHEAD = 8  # for each worker, so that one slow page leaves none idle


class Status(IntEnum):
    """Scrapy itself exits with 2 on a usage error."""

    OK = 0
    FAILED = 1
    NO_ARTICLE = 3
    INTERRUPTED = 130  # as a shell reports SIGINT
    BROKEN_PIPE = 141  # and SIGPIPE


class Batch:
    def __init__(self, settings: Settings, opts: Namespace) -> None:
        self._opts = opts
        self._terminal = Terminal()
        self._has_failed = False
        # It never crawls. Add-ons may change the settings, and an extractor may ask for it.
        crawler = Crawler(Spider, settings)
        crawler.stats = MemoryStatsCollector(crawler)
        try:
            with blaming("ADDONS"):
                crawler.addons.load_settings(crawler.settings)
            config = Config.from_settings(crawler.settings)
            with blaming("NEWSBODY_EXTRACTOR"):
                self._extractor = build_from_crawler(config.extractor, crawler)
        except ValueError as error:
            raise UsageError(str(error)) from error
        chosen = config.fields if "NEWSBODY_FIELDS" in crawler.settings else None
        self._config = replace(config, fields=fields_for(opts.format, chosen), workers=opts.jobs)

    def run(self, arguments: list[str], process: CrawlerProcessBase | None) -> Status:
        try:
            inputs = list(list_inputs(arguments))
            self._check_report(inputs)
            return self._run(inputs, self._fetch(inputs, process) if process else {})
        except KeyboardInterrupt:
            return Status.INTERRUPTED
        except OSError as error:
            self._terminal.abandon_output()
            if isinstance(error, BrokenPipeError):
                return Status.BROKEN_PIPE
            self._terminal.note(f"cannot write the output: {reason(error)}")
            return Status.FAILED

    def _check_report(self, inputs: list[Input]) -> None:
        if report := self._opts.explain:
            if len(inputs) > 1:
                raise UsageError(f"--explain takes one page, not {len(inputs)}")
            with suppress(OSError):
                if report.samefile(inputs[0].name):
                    raise UsageError("--explain would overwrite the page itself")

    def _fetch(self, inputs: list[Input], process: CrawlerProcessBase) -> dict[str, Page | Note]:
        from scrapy_newsbody.commands.fetch import fetch

        urls = list(dict.fromkeys(given.name for given in inputs if is_url(given.name)))
        with closing(Progress("Fetching", len(urls))) as progress:
            return fetch(process, urls, self._config, self._extractor, progress.finish_input)

    def _run(self, inputs: list[Input], downloads: dict[str, Page | Note]) -> Status:
        output = Output(self._terminal, self._opts.format, self._config.fields, len(inputs) > 1)
        with closing(Progress("Extracting", len(inputs))) as progress, ExitStack() as stack:
            pool = self._start_pool(stack)
            reader = InputReader(self._config, self._opts, downloads, progress.advance_input)
            # Results come out in the order of the inputs, however many are being worked on.
            waiting: deque[Callable[[], None]] = deque()
            for given in inputs:
                for entry in reader.read(given):
                    if isinstance(entry, Note):
                        waiting.append(partial(self._tell, entry))
                    else:
                        progress.count_page()
                        waiting.append(partial(self._show, entry, self._start(entry, pool), output))
                    if pool is None or len(waiting) > PAGES_AHEAD * self._opts.jobs:
                        waiting.popleft()()
                progress.finish_input()
            while waiting:
                waiting.popleft()()
        if self._has_failed:
            return Status.FAILED
        return Status.OK if output.has_printed or self._opts.explain else Status.NO_ARTICLE

    def _start_pool(self, stack: ExitStack) -> Pool | None:
        if self._opts.jobs == 1:
            return None
        finds_pagers = "next_page" in self._config.fields
        try:
            pool = Pool(self._extractor, self._config, finds_pagers=finds_pagers)
        except Exception as error:  # A user's extractor may fail to pickle in any way.
            raise UsageError(f"--jobs: {error}") from error
        stack.callback(pool.close)
        return pool

    def _start(self, page: Page, pool: Pool | None) -> Callable[[], Outcome]:
        """Return a function that gives the page's outcome, and waits for it if need be."""
        options = self._config.options_for(page.response.url)
        if story := page.story:
            return partial(Outcome, story.pages[0])
        if pool is None:
            return partial(attempt, self._extractor, page.response, options)
        return pool.submit(page.response, options).result

    def _show(self, page: Page, get_outcome: Callable[[], Outcome], output: Output) -> None:
        outcome = get_outcome()
        try:
            if (article := outcome.article) is None:
                raise InputError(outcome.error)
            if outcome.lost_fields:
                raise InputError(f"cannot compute its {', '.join(sorted(outcome.lost_fields))}")
            self._warn(page, article)
            if self._opts.explain:
                self._explain(page.name, article, self._opts.explain)
            if (page.story or article).is_article or output.has_records:
                output.print(page, outcome)
            else:
                least = self._config.options_for(page.response.url).min_cluster_size
                self._terminal.note(f"{page.name}: no article: {describe_drop(article, least)}")
        except InputError as error:
            self._tell(Note(page.name, str(error)))

    def _warn(self, page: Page, article: Article) -> None:
        if article.selector_missed:
            self._terminal.note(f"{page.name}: content_selector matched no text, and was ignored")
        if (story := page.story) and story.next_page:
            cause = story.failure or "NEWSBODY_MAX_PAGES is reached"
            self._terminal.note(f"{page.name}: {story.next_page} was not joined: {cause}")

    def _tell(self, note: Note) -> None:
        self._terminal.note(f"{note.subject}: {note.message}")
        self._has_failed |= note.is_failure

    def _explain(self, name: str, article: Article, path: Path) -> None:
        from scrapy_newsbody.commands.report import render_report

        if article.origin is None:
            raise InputError("NEWSBODY_EXTRACTOR left no record of the stages to explain")
        report = render_report(article, article.origin, name if is_url(name) else Path(name).name)
        try:
            path.write_text(report, encoding="utf-8", errors="replace")
        except OSError as error:
            raise InputError(f"cannot write {path}: {reason(error)}") from error
        self._terminal.note(f"wrote {path}")
