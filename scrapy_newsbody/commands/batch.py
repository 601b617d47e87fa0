"""Run the command: read, extract, filter and print each input in turn, past any that fails."""

from argparse import Namespace
from collections import Counter, deque
from collections.abc import Callable, Iterator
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
from scrapy_newsbody.commands.inputs import Input, InputError, is_url, list_inputs, reason
from scrapy_newsbody.commands.output import Output, Result, describe_drop
from scrapy_newsbody.commands.pages import Downloads, Note, Page
from scrapy_newsbody.commands.reading import InputReader, tally
from scrapy_newsbody.commands.terminal import Progress, Terminal
from scrapy_newsbody.extractor import attempt_batch, batched
from scrapy_newsbody.jobs import Outcome, attempt, compute_ahead
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.decoding import GARBLED, is_garbled
from scrapy_newsbody.plugin.settings import Config, blaming
from scrapy_newsbody.plugin.story import Story, StoryBuilder
from scrapy_newsbody.plugin.workers.pool import Pool
from scrapy_newsbody.selection import Keywords, Period
from scrapy_newsbody.urls import domains_of, host_of, parse_domain

PAGES_AHEAD = 32
"""How many pages are read ahead for each worker, so that one slow page leaves no worker idle."""


class Status(IntEnum):
    """The exit status. Scrapy itself exits with 2 on a usage error."""

    OK = 0
    FAILED = 1
    NO_ARTICLE = 3
    # A shell reports these two for a process that SIGINT or SIGPIPE has ended.
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class Filters:
    """The command's filters, with a count of the pages that each has left out."""

    def __init__(self, opts: Namespace) -> None:
        self.counts: Counter[str] = Counter()
        self._period = Period.parse(opts.since, opts.until)
        self._keywords = Keywords.parse(",".join(opts.keywords))
        with blaming("--domains"):
            names = [name for text in opts.domains for name in text.replace(",", " ").split()]
            self._domains = {parse_domain(name).removeprefix("www.") for name in names}

    @property
    def fields(self) -> list[str]:
        """The lazy results that the filters read from every page."""
        return ["published"] * bool(self._period) + ["title"] * bool(self._keywords)

    def keeps_url(self, url: str | None) -> bool:
        """Return False for a URL on another domain. A missing or malformed one is kept."""
        with suppress(ValueError):
            if self._domains and url and self._domains.isdisjoint(domains_of(host_of(url))):
                return self._leave_out("other domain")
        return True

    def keeps(self, result: Result) -> bool:
        """Apply the filters that need the extracted story."""
        has_no_url = self._domains and not result.page.response.url
        if has_no_url and not self.keeps_url(result.get("canonical_url")):
            return False
        if self._period and (cause := self._period.excludes(result.get("published"))):
            return self._leave_out(cause)
        # An incomplete story may have a keyword in the part that is missing.
        is_searched = self._keywords and not result.page.incomplete
        if is_searched and not self._keywords.matches(result.get("title"), result.get("body")):
            return self._leave_out("no keyword")
        return True

    def _leave_out(self, cause: str) -> bool:
        self.counts[cause] += 1
        return False


class Batch:
    """One run of the command.

    :param arguments: The URLs, files and folders on the command line.
    :raises UsageError: If a setting or an option is bad.
    """

    def __init__(self, settings: Settings, opts: Namespace, arguments: list[str]) -> None:
        self._opts = opts
        self._terminal = Terminal()
        self._has_failed = False
        # This crawler never runs. Add-ons may change its settings, and an extractor may ask for it.
        crawler = Crawler(Spider, settings)
        crawler.stats = MemoryStatsCollector(crawler)
        try:
            self._filters = Filters(opts)
            self._inputs = list(list_inputs(arguments, opts.urls))
            with blaming("ADDONS"):
                crawler.addons.load_settings(crawler.settings)
            config = Config.from_settings(crawler.settings)
            with blaming("NEWSBODY_EXTRACTOR"):
                self._extractor = build_from_crawler(config.extractor, crawler)
        except ValueError as error:
            raise UsageError(str(error)) from error
        self._check_report()
        self._output = Output(
            self._terminal,
            opts.format,
            config.fields if "NEWSBODY_FIELDS" in crawler.settings else None,
            is_batch=len(self._inputs) > 1 or bool(opts.urls),
            has_front_matter=opts.front_matter,
        )
        fields = {name: name for name in self._output.fields + self._filters.fields}
        self._config = replace(config, fields=fields, workers=opts.jobs)

    def run(self, process: CrawlerProcessBase | None) -> Status:
        """Print every story. *process* downloads the URLs, and may be None if there are none."""
        keeps_url = self._filters.keeps_url
        inputs = [one for one in self._inputs if not is_url(one.name) or keeps_url(one.name)]
        try:
            with closing(Downloads()) as downloads, ExitStack() as stack:
                if process:
                    self._fetch(inputs, process, downloads)
                pool = self._start_pool(stack, has_reactor=process is not None)
                self._print_all(inputs, downloads, pool)
        except OSError as error:
            self._terminal.abandon_output()
            if isinstance(error, BrokenPipeError):
                return Status.BROKEN_PIPE
            self._terminal.note(f"cannot write the output: {reason(error)}")
            return Status.FAILED
        if self._filters.counts:
            self._terminal.note(f"filtered out: {tally(self._filters.counts)}")
        if self._has_failed:
            return Status.FAILED
        return Status.OK if self._output.has_printed or self._opts.explain else Status.NO_ARTICLE

    def _check_report(self) -> None:
        if report := self._opts.explain:
            if len(self._inputs) != 1:
                raise UsageError(f"--explain takes one page, not {len(self._inputs)}")
            with suppress(OSError):
                if report.samefile(self._inputs[0].name):
                    raise UsageError("--explain would overwrite the page itself")

    def _fetch(self, inputs: list[Input], process: CrawlerProcessBase, into: Downloads) -> None:
        from scrapy_newsbody.commands.fetch import fetch

        urls = list(dict.fromkeys(given.name for given in inputs if is_url(given.name)))
        with closing(Progress("Fetching", len(urls))) as progress:
            fetch(process, urls, self._config, self._extractor, into, progress.finish_input)

    def _print_all(self, inputs: list[Input], downloads: Downloads, pool: Pool | None) -> None:
        with closing(Progress("Extracting", len(inputs))) as progress:
            entries = self._read(inputs, downloads, progress)
            if pool:
                self._print_from_pool(entries, pool)
            else:
                for batch in batched(entries, _size_of):
                    self._print_batch(batch)

    def _print_batch(self, entries: list[Page | Note]) -> None:
        pages = [(one.response, self._options(one)) for one in entries if isinstance(one, Page)]
        outcomes = attempt_batch(self._extractor, pages)
        # The other fields of a story that a filter leaves out are never needed.
        fields = self._filters.fields or self._output.fields
        compute_ahead([one for one in outcomes if one.is_article], fields)
        next_outcome = iter(outcomes).__next__
        for entry in entries:
            if isinstance(entry, Note):
                self._tell(entry)
            else:
                self._finish(entry, next_outcome)

    def _print_from_pool(self, entries: Iterator[Page | Note], pool: Pool) -> None:
        """Print the results in the order of the inputs, however many are being worked on."""
        waiting: deque[Callable[[], None]] = deque()
        for entry in entries:
            if isinstance(entry, Note):
                waiting.append(partial(self._tell, entry))
            else:
                waiting.append(partial(self._finish, entry, self._start(entry, pool)))
            if len(waiting) > PAGES_AHEAD * self._opts.jobs:
                waiting.popleft()()
        while waiting:
            waiting.popleft()()

    def _read(
        self, inputs: list[Input], downloads: Downloads, progress: Progress
    ) -> Iterator[Page | Note]:
        reader = InputReader(self._config, self._opts, downloads, progress.advance_input)
        for given in inputs:
            for entry in reader.read(given):
                if isinstance(entry, Page):
                    progress.count_page()
                if isinstance(entry, Note) or self._filters.keeps_url(entry.response.url):
                    yield entry
            progress.finish_input()

    def _start_pool(self, stack: ExitStack, *, has_reactor: bool) -> Pool | None:
        if self._opts.jobs == 1:
            return None
        finds_pagers = "next_page" in self._config.fields
        try:
            pool = Pool(
                self._extractor, self._config, finds_pagers=finds_pagers, has_reactor=has_reactor
            )
        except Exception as error:  # A user's extractor may fail to pickle in any way.
            raise UsageError(f"--jobs: {error}") from error
        stack.callback(pool.close)
        return pool

    def _start(self, page: Page, pool: Pool) -> Callable[[], Outcome]:
        """Return a function that gives the page's outcome, and waits for it if need be."""
        options = self._options(page)
        # Joining reads the first page's tree, which a worker does not send back.
        if page.further is not None:
            return partial(attempt, self._extractor, page.response, options)
        return pool.submit(page.response, options).result

    def _options(self, page: Page) -> Options:
        return self._config.options_for(page.response.url)

    def _finish(self, page: Page, get_outcome: Callable[[], Outcome]) -> None:
        outcome = get_outcome()
        try:
            if (article := outcome.article) is None:
                raise InputError(outcome.error)
            if outcome.lost_fields:
                raise InputError(f"cannot compute its {', '.join(sorted(outcome.lost_fields))}")
            if self._opts.explain:
                self._explain(page.name, article, self._opts.explain)
            result = Result(page, outcome, self._join(page, outcome))
            if self._filters.keeps(result):
                self._print(result, article)
        except InputError as error:
            self._tell(Note(page.name, str(error)))

    def _join(self, page: Page, outcome: Outcome) -> Story | None:
        """Join the further pages that came with a page, by the same rules as a crawl."""
        if page.further is None:
            return None
        story = Story.starting_with(page.response.url, outcome)
        builder = StoryBuilder(story, self._options(page))
        for response in page.further:
            if builder.next_url:
                builder.add(response, attempt(self._extractor, response, builder.options))
        if builder.next_url:
            if page.join_failure:
                builder.fail(page.join_failure)
            else:
                builder.end("the download found it to be no part of the story")
        return story

    def _print(self, result: Result, article: Article) -> None:
        page, story = result.page, result.story
        warnings = [page.incomplete] if page.incomplete else []
        if article.selector_missed:
            warnings.append("content_selector matched no text, and was ignored")
        if is_garbled(article.body):
            warnings.append(GARBLED)
        if story and story.next_page and not page.incomplete:
            cause = story.failure or "NEWSBODY_MAX_PAGES is reached"
            warnings.append(f"{story.next_page} was not joined: {cause}")
        is_printed = result.get("is_article") or self._output.has_records
        if not is_printed and not page.incomplete:
            least = self._options(page).min_cluster_size
            warnings.append(f"no article: {describe_drop(article, least)}")
        for warning in warnings:
            self._tell(Note(page.name, warning, is_failure=False))
        if is_printed:
            self._output.print(result)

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


def _size_of(entry: Page | Note) -> int:
    return len(entry.response.body) if isinstance(entry, Page) else 0
