"""``scrapy newsstore``. Every ``scrapy`` call imports this module, so it imports little."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, ClassVar

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError


class Command(ScrapyCommand):
    requires_crawler_process = False
    default_settings: ClassVar[dict[str, Any]] = {"LOG_ENABLED": False}

    def syntax(self) -> str:
        return "[options] STORE"

    def short_desc(self) -> str:
        return "Show what the store of a news crawl knows"

    def long_desc(self) -> str:
        return (
            "Print a summary of STORE, which is a file or a postgresql:// URL, or do what an"
            " option asks for. A crawl may be running. The exit status is 1 if the store cannot be"
            " used or does not know the URL or site, and 2 for a mistake in the command."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_mutually_exclusive_group().add_argument
        add("--url", help="print what became of this URL")
        add("--site", metavar="HOST", help="list this site's stories and their states")
        add("--report", metavar="FILE", type=Path, help="write a report: .html, .prom, or JSON")
        add("--copy-to", metavar="URL", help="copy the file into an empty PostgreSQL database")
        parser.add_argument("--since", metavar="WHEN", help="with --site: a date, or an age")

    def run(self, args: list[str], opts: Namespace) -> None:
        from scrapy_newsbody.commands.inspection import inspect_store

        if len(args) != 1 or not args[0] or args[0].startswith("-"):
            raise UsageError("give one store, and only the options below")
        if opts.since is not None and opts.site is None:
            raise UsageError("--since needs --site")
        self.exitcode = inspect_store(args[0], opts)
