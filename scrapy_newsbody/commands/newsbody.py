"""Define ``scrapy newsbody``. Every ``scrapy`` call imports this module, so it imports little."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from scrapy_newsbody.commands.inputs import STDIN, is_url

FORMATS = ("text", "markdown", "html", "jsonl", "csv")
# Scrapy's log would hide the result. The options -L and --logfile turn it on again.
_QUIET = {"LOG_ENABLED": False, "LOG_FILE": None, "LOG_STDOUT": False}


class Command(ScrapyCommand):
    """Prints the article in each page, as in ``scrapy newsbody -f markdown saved.html``."""

    def syntax(self) -> str:
        return "[options] [URL | FILE | FOLDER | -] ..."

    def short_desc(self) -> str:
        return "Print the article in a web page"

    def long_desc(self) -> str:
        return (
            "Print the article in each URL, HTML file, WARC or ARC file, folder of these or HTTP "
            "cache, or else in standard input. In a project, its settings apply."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("-f", "--format", choices=FORMATS, default="text", help="what to print (default: text)")
        add("--front-matter", action="store_true", help="start Markdown with its metadata, as YAML")
        repeatable: dict[str, Any] = {"action": "append", "default": []}
        add("--urls", metavar="FILE", help="fetch the URLs in FILE, one a line", **repeatable)
        add("--url", type=_url, help="the address of a saved page, for links and per-site rules")
        add("--encoding", type=_encoding, help="the encoding of saved pages, if misjudged")
        add("-j", "--jobs", metavar="N", type=_jobs, default=1, help="extract in N processes")
        add("--explain", metavar="REPORT", type=_report, help="write an HTML report on the page")
        add = parser.add_argument_group("Filters").add_argument
        add("--since", metavar="WHEN", help="keep stories from this date or age on: 2025-03-09, 2d")
        add("--until", metavar="WHEN", help="keep stories up to this date or age")
        add("--keywords", metavar="A,B", help="keep stories with one of these words", **repeatable)
        add("--domains", metavar="A,B", help="keep pages on one of these domains", **repeatable)

    def process_options(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        self.settings.setdict(_QUIET, "cmdline")
        super().process_options(args, opts)
        for arg in args:
            if arg.startswith("-") and arg != STDIN:
                raise UsageError(f"unrecognized option: {arg}")
        if not args and not opts.urls and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError("give a URL, a file or a folder, or pipe a page in")
        if opts.front_matter and opts.format != "markdown":
            raise UsageError("--front-matter needs --format markdown")
        self.requires_crawler_process = bool(opts.urls) or any(map(is_url, args))

    def run(self, args: list[str], opts: Namespace) -> None:
        from scrapy_newsbody.commands.batch import Batch, Status
        from scrapy_newsbody.commands.garbage import collect_less_often

        assert self.settings is not None
        try:
            batch = Batch(self.settings, opts, args if args or opts.urls else [STDIN])
            collect_less_often()
            self.exitcode = batch.run(self.crawler_process)
        except KeyboardInterrupt:
            self.exitcode = Status.INTERRUPTED


def _url(value: str) -> str:
    if not is_url(value):
        raise ArgumentTypeError(f"{value!r} is not an absolute URL")
    return value


def _encoding(value: str) -> str:
    try:
        b"a".decode(value, "ignore")
    except (LookupError, UnicodeError):
        raise ArgumentTypeError(f"{value!r} is not a known encoding") from None
    return value


def _jobs(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"{value!r} is not an integer of 1 or more")
    return int(value)


def _report(value: str) -> Path:
    if is_url(value):
        raise ArgumentTypeError("name the file to write first: --explain report.html URL")
    return Path(value)
