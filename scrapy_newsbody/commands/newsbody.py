"""``scrapy newsbody``. Every ``scrapy`` call imports this module, so it imports little."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from scrapy_newsbody.commands.inputs import STDIN, is_url

FORMATS = ("text", "markdown", "html", "jsonl", "csv")
# A crawl's log would drown the result. -L and --logfile bring it back.
_QUIET = {"LOG_ENABLED": False, "LOG_FILE": None, "LOG_STDOUT": False}


class Command(ScrapyCommand):
    def syntax(self) -> str:
        return "[options] [URL | FILE | FOLDER | -] ..."

    def short_desc(self) -> str:
        return "Print the article in a web page"

    def long_desc(self) -> str:
        return (
            "Print the article in each URL, HTML file, WARC file, folder of these or HTTP cache, "
            "or else in standard input. In a project, its settings apply."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("-f", "--format", choices=FORMATS, default="text", help="what to print (default: text)")
        add("--url", type=_url, help="the address of a saved page, for links and per-site rules")
        add("--encoding", type=_encoding, help="the encoding of saved pages, if misjudged")
        add("-j", "--jobs", metavar="N", type=_jobs, default=1, help="extract in N processes")
        add("--explain", metavar="REPORT", type=_report, help="write an HTML report on the page")

    def process_options(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        self.settings.setdict(_QUIET, "cmdline")
        super().process_options(args, opts)
        for arg in args:
            if arg.startswith("-") and arg != STDIN:
                raise UsageError(f"unrecognized option: {arg}")
        if not args and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError("give a URL, a file or a folder, or pipe a page in")
        self.requires_crawler_process = any(map(is_url, args))

    def run(self, args: list[str], opts: Namespace) -> None:
        from scrapy_newsbody.commands.batch import Batch

        assert self.settings is not None
        self.exitcode = Batch(self.settings, opts).run(args or [STDIN], self.crawler_process)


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
