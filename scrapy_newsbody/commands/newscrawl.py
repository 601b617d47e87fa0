"""``scrapy newscrawl``. Every ``scrapy`` call imports this module, so it imports little."""

from argparse import ArgumentParser, Namespace
from typing import Any, ClassVar

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError

_SETTINGS = {
    "store": "NEWSBODY_STORE",
    "report": "NEWSBODY_HEALTH_REPORT",
    "archive": "NEWSBODY_ARCHIVE",
}
_ARGUMENTS = (
    "since",
    "until",
    "keywords",
    "exclude_keywords",
    "redo",
    "every",
    "time_limit",
    "recheck",
    "browser",
)


class Command(BaseRunSpiderCommand):
    # A project's own settings come before these.
    default_settings: ClassVar[dict[str, Any]] = {
        "ROBOTSTXT_OBEY": True,
        "AUTOTHROTTLE_ENABLED": True,
        "AUTOTHROTTLE_START_DELAY": 1,
        "USER_AGENT": "scrapy-newsbody (a news crawler built on Scrapy; +https://scrapy.org)",
        # Names are resolved in these threads, and a list of sites has many.
        "REACTOR_THREADPOOL_MAXSIZE": 20,
        "FEED_EXPORT_ENCODING": "utf-8",
        "LOG_LEVEL": "WARNING",
        # The report counts the requests that failed.
        "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    def syntax(self) -> str:
        return "[options] SITES_FILE"

    def short_desc(self) -> str:
        return "Crawl a list of news sites, and deliver each story once"

    def long_desc(self) -> str:
        return (
            "Crawl the home pages, sections, sitemaps and feeds in SITES_FILE, which is a list, a"
            " table or OPML. In a project, its settings and pipelines apply. The exit status is 0"
            " if all is well, 3 if some site has a problem, 1 if the run could not deliver, and 2"
            " for a mistake in the command."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--store", metavar="FILE", help="remember the stories here, or at a postgresql:// URL")
        add("--report", metavar="FILE", help="write a report: .html, .prom, or else JSON")
        add("--archive", metavar="FOLDER", help="keep each story's pages as WARC")
        add("--since", metavar="WHEN", help="skip older stories: a date, or an age such as 2d")
        add("--until", metavar="WHEN", help="skip newer stories: a date, or an age")
        add("--keywords", metavar="WORDS", help="keep stories with any of these, between commas")
        add("--exclude-keywords", metavar="WORDS", help="leave out stories with any of these")
        add("--every", metavar="TIME", help="visit a site only this often: such as 1h, or auto")
        add("--time-limit", metavar="TIME", help="send no request after this time, such as 9m")
        add("--recheck", metavar="TIME", help="fetch each story once more after this, such as 1d")
        add("--browser", action="store_true", default=None, help="render pages that need scripts")
        add("--redo", metavar="HOST", help="deliver this site's stories again")
        self._usage = parser.format_help

    def process_options(self, args: list[str], opts: Namespace) -> None:
        from scrapy_newsbody.commands.dailyrun import check_names, complete_settings

        check_names(args, opts.spargs, self._usage())
        if len(args) != 1:
            raise UsageError("give one file of sites, with a domain or a URL on each line")
        super().process_options(args, opts)
        assert self.settings is not None
        given = {name: value for name, value in vars(opts).items() if value is not None}
        settings = {setting: given[name] for name, setting in _SETTINGS.items() if name in given}
        self.settings.setdict(settings, "cmdline")
        opts.spargs |= {name: given[name] for name in _ARGUMENTS if name in given}
        opts.spargs["sites"] = args[0]
        complete_settings(self.settings)

    def run(self, args: list[str], opts: Namespace) -> None:
        from scrapy_newsbody.commands.dailyrun import DailyRun

        assert self.crawler_process is not None
        self.exitcode = DailyRun(self.crawler_process, opts.spargs).run()
