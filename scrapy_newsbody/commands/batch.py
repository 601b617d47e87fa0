"""One run of the command: each input in turn, past any that fails."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import Crawler, CrawlerProcessBase
from scrapy.exceptions import UsageError
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.misc import build_from_crawler

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.commands.inputs import (
    STDIN,
    Input,
    InputError,
    is_url,
    list_inputs,
    read_page,
    reason,
)
from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.crawl.outcome import attempt
from scrapy_newsbody.crawl.settings import DEFAULT_FIELDS, Config, blaming

_RECORD = {
    name: DEFAULT_FIELDS.get(name, name) for name in FIELDS if name not in ("markdown", "html")
}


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
        self._has_output = False
        # It never crawls. Add-ons may change the settings, and an extractor may ask for it.
        crawler = Crawler(Spider, settings)
        crawler.stats = MemoryStatsCollector(crawler)
        try:
            with blaming("ADDONS"):
                crawler.addons.load_settings(crawler.settings)
            self._config = Config.from_settings(crawler.settings)
            with blaming("NEWSBODY_EXTRACTOR"):
                self._extractor = build_from_crawler(self._config.extractor, crawler)
        except ValueError as error:
            raise UsageError(str(error)) from error
        self._fields = self._config.fields if "NEWSBODY_FIELDS" in crawler.settings else _RECORD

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

    def _fetch(self, inputs: list[Input], process: CrawlerProcessBase) -> dict[str, Response | str]:
        from scrapy_newsbody.commands.fetch import fetch

        urls = list(dict.fromkeys(entry.name for entry in inputs if is_url(entry.name)))
        with self._terminal.progress("Fetching", len(urls)) as bar:
            return fetch(process, urls, bar.update)

    def _run(self, inputs: list[Input], fetched: Mapping[str, Response | str]) -> Status:
        failed = False
        with self._terminal.progress("Extracting", len(inputs)) as bar:
            for entry in inputs:
                name = "standard input" if entry.name == STDIN else entry.name
                try:
                    response = self._response(entry, fetched)
                    self._show(name, response, is_batch=len(inputs) > 1)
                except InputError as error:
                    self._terminal.note(f"{name}: {error}")
                    failed = True
                bar.update()
        if failed:
            return Status.FAILED
        return Status.OK if self._has_output else Status.NO_ARTICLE

    def _response(self, entry: Input, fetched: Mapping[str, Response | str]) -> Response:
        answer = entry.error or fetched.get(entry.name)
        if isinstance(answer, str):
            raise InputError(answer)
        if answer is not None:
            return answer
        url = self._opts.url or ""
        page = read_page(entry.name, self._config.options_for(url).max_page_size)
        return HtmlResponse(url, body=page, encoding=self._opts.encoding)

    def _show(self, name: str, response: Response, is_batch: bool) -> None:
        options = self._config.options_for(response.url)
        outcome = attempt(self._extractor, response, options)
        if (article := outcome.article) is None:
            raise InputError(outcome.error)
        if article.selector_missed:
            self._terminal.note(f"{name}: content_selector matched no text, and was ignored")
        if self._opts.explain:
            self._explain(name, article, self._opts.explain)
        if self._opts.format == "jsonl":
            record = {field: _result(article, result) for result, field in self._fields.items()}
            source = {"source": name, "url": response.url or None, "is_article": article.is_article}
            self._terminal.print_json(source | record)
        elif article.is_article:
            result = "body" if self._opts.format == "text" else self._opts.format
            heading = "\n" * self._has_output + f"==> {name} <==\n" if is_batch else ""
            self._terminal.print(f"{heading}{_result(article, result) or ''}")
        else:
            self._terminal.note(
                f"{name}: no article: its size, {article.cluster_size}, is below "
                f"NEWSBODY_MIN_CLUSTER_SIZE ({options.min_cluster_size})"
            )
            return
        self._has_output = True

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
        self._has_output = True


def _result(article: Article, name: str) -> object:
    try:
        return getattr(article, name)
    except Exception as error:  # lazy fields are computed here
        raise InputError(f"cannot compute its {name}: {error!r}") from error
