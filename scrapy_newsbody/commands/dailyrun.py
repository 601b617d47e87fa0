"""One run of ``scrapy newscrawl``: its checks, progress bar, summary and exit status."""

import re
import sys
from collections.abc import Iterator
from logging import LogRecord
from typing import Any

from scrapy import signals
from scrapy.crawler import CrawlerProcessBase
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from tqdm import tqdm

from scrapy_newsbody import internals
from scrapy_newsbody.commands.garbage import collect_less_often
from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.components import PIPELINE_PRIORITY, NewsBodyPipeline, enable
from scrapy_newsbody.daily.archive import Archive
from scrapy_newsbody.daily.browser.chromium import Chromium
from scrapy_newsbody.daily.browser.middleware import may_need_browser
from scrapy_newsbody.daily.report.formats import Summary, urgency
from scrapy_newsbody.daily.spider.arguments import ARGUMENTS, read_arguments
from scrapy_newsbody.daily.spider.news import NewsSpider
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.plugin.settings import Config, blaming, suggestion
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.plugin.sites.problems import Problem

ALL_WELL, NOT_DELIVERED, SITE_PROBLEMS = 0, 1, 3
MOST_ROWS = 20


def check_names(args: list[str], spider_arguments: list[str], usage: str) -> None:
    """Raise UsageError for a mistyped option or spider argument, and name the nearest right one."""
    options = sorted(set(re.findall(r"(?<![\w-])--[a-z-]+", usage)))
    for name in (arg.partition("=")[0] for arg in args if arg.startswith("-")):
        raise UsageError(f"{name} is not an option. {suggestion(name, options)}")
    for name in (argument.partition("=")[0] for argument in spider_arguments):
        if name not in ARGUMENTS:
            raise UsageError(f"{name} is not a spider argument. {suggestion(name, ARGUMENTS)}")


def complete_settings(settings: Settings) -> None:
    """Add the pipeline, and print the stories of a trial run that has no other output."""
    has_outputs = any(settings.getdict(name) for name in ("FEEDS", "ITEM_PIPELINES"))
    if not has_outputs and not settings["NEWSBODY_STORE"]:
        settings.set("FEEDS", {"stdout:": {"format": "jsonlines"}}, "command")
    if settings["NEWSBODY_STORE"]:
        settings.set("NEWSBODY_SITE_MEMORY", True, "command")
    enable(settings, "ITEM_PIPELINES", NewsBodyPipeline, PIPELINE_PRIORITY)


class DailyRun:
    """Runs `NewsSpider` with the spider *arguments*, and tells the user how that went."""

    def __init__(self, process: CrawlerProcessBase, arguments: dict[str, Any]) -> None:
        self._process = process
        self._arguments = arguments
        self._terminal = Terminal()
        self._stories = 0
        prints_stories = "stdout:" in process.settings.getdict("FEEDS") and sys.stdout.isatty()
        self._bar = tqdm(
            desc="Crawling",
            total=0,
            bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} requests, {elapsed}{postfix}",
            leave=False,
            delay=0.1,
            disable=prints_stories or None,  # None shows the bar only on a terminal.
        )

    def run(self) -> int:
        """Crawl, print the summary to standard error, and return the exit status."""
        try:
            config = self._check_input()
            self._check_files(config)
        except ValueError as error:
            self._terminal.note(f"Could not start: {error}")
            return NOT_DELIVERED
        crawler = self._process.create_crawler(NewsSpider)
        if not self._bar.disable:
            crawler.signals.connect(self._share_terminal, signals.spider_opened)
            crawler.signals.connect(self._count_request, signals.request_scheduled)
            crawler.signals.connect(self._count_download, signals.request_left_downloader)
            crawler.signals.connect(self._count_story, signals.item_scraped)
        self._process.crawl(crawler, **self._arguments)
        collect_less_often()
        with self._bar:
            self._process.start()
        report = getattr(crawler.spider, "report", None)
        if (
            report is None
            or report.run["ended"] is None
            or internals.has_failed_to_start(self._process)
        ):
            self._terminal.note("The crawl could not run. The log says why.")
            return NOT_DELIVERED
        for line in _summary(report.summary):
            self._terminal.note(line, prefix="")
        if report.run["error"]:
            self._terminal.note(f"The run could not deliver, since {report.run['error']}.")
            return NOT_DELIVERED
        if report.fault:
            self._terminal.note(f"The stories were delivered, but not the report: {report.fault}")
            return NOT_DELIVERED
        return SITE_PROBLEMS if report.summary.troubled else ALL_WELL

    def _check_input(self) -> Config:
        """Find the mistakes here, since Scrapy would report each with a long traceback."""
        try:
            config = Config.from_settings(self._process.settings)
            arguments = read_arguments(NewsSpider(**self._arguments), warn=lambda message: None)
        except ValueError as error:
            raise UsageError(str(error)) from error
        if not arguments.sites:
            raise UsageError(f"{self._arguments['sites']} has no domain or http(s) URL")
        if not config.store and (arguments.every or arguments.recheck):
            raise UsageError("--every and --recheck need --store, which remembers earlier runs")
        if may_need_browser(arguments, config):
            Chromium(self._process.settings)
        return config

    def _check_files(self, config: Config) -> None:
        with blaming("--store"):
            Store(config.store).close()
        with blaming("--report"):
            SiteHealth(config.health_report)  # It opens the file.
        with blaming("--archive"):
            if config.archive:
                Archive(config.archive)

    def _share_terminal(self) -> None:
        """Take the bar off its line before each line of the log. Its next update draws it again."""
        if handler := internals.log_handler():
            handler.addFilter(self._clear_bar)

    def _clear_bar(self, record: LogRecord) -> bool:
        self._bar.clear()
        return True

    def _count_request(self) -> None:
        self._bar.total = (self._bar.total or 0) + 1

    def _count_download(self) -> None:
        # Requests for robots.txt and for further pages are not scheduled.
        self._bar.total = max(self._bar.total or 0, self._bar.n + 1)
        self._bar.update()

    def _count_story(self) -> None:
        self._stories += 1
        self._bar.set_postfix_str(f"stories: {self._stories:,}", refresh=False)


def _summary(summary: Summary) -> Iterator[str]:
    troubled = sorted(summary.troubled, key=urgency)
    if troubled:
        rows = [("Site", "New", "Pending", "Problem"), *map(_row, troubled[:MOST_ROWS])]
        width = max(len(row[0]) for row in rows)
        for host, new, pending, problem in rows:
            yield f"{host:<{width}}  {new:>5}  {pending:>7}  {problem}"
        if len(troubled) > MOST_ROWS:
            yield f"and {len(troubled) - MOST_ROWS} more, which --report shows"
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in summary.totals.items())
    yield f"Sites that need attention: {len(troubled):,} of {summary.sites:,}. Stories: {counts}."


def _row(entry: dict[str, Any]) -> tuple[str, str, str, str]:
    name = next(name for name in entry["problems"] if name not in entry["ignored"])
    problem, stories = f"{Problem(name).label}: {entry['problems'][name]}", entry["stories"]
    return entry["site"], str(stories["new"]), str(stories["pending"]), problem
