import json
import os
from itertools import count

import pytest

from tests.forks import Fork
from tests.plugin.harness import PATIENCE, ROOT
from tests.projects import read_feed, scrapy
from tests.sites import Site


class Run:
    """A crawl of the project in `tests.daily.project`, with *web* as the proxy for every host."""

    def __init__(self, web, folder, name, spider, trouble, feed, options):
        self._web, self._feed, self._log = web, folder / f"{name}.jsonl", folder / f"{name}.log"
        self._first_visit = len(web.visits)
        offset = options.pop("later", 0)
        arguments = [f"-a{key}={value}" for key, value in options.items() if key.islower()]
        settings = {key: value for key, value in options.items() if key.isupper()}
        env = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()} | {
            "SCRAPY_SETTINGS_MODULE": "tests.daily.project",
            "PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]),
            "TROUBLE": trouble,
            "CLOCK_OFFSET": str(offset),
            "http_proxy": web.url,
            "https_proxy": web.url,
        }
        feeds = ["-O", feed or self._feed] if feed is not False else []
        _, *command = scrapy("crawl", spider, *feeds, *arguments, **settings)
        self.process = Fork(["scrapy", *command], cwd=folder, env=env, log=self._log)

    def log_so_far(self):
        return self._log.read_text("utf-8")

    def finish(self, *, may_fail=False):
        self.process.wait(PATIENCE)
        self.log = self.log_so_far()
        assert may_fail or (self.process.returncode == 0 and "ERROR" not in self.log), self.log
        self.warnings = [line for line in self.log.splitlines() if line.startswith("WARNING")]
        self.fetched = [visit.path for visit in self._web.visits[self._first_visit :]]
        items = read_feed(self._feed) if self._feed.exists() else []
        self.items = {item["url"]: item for item in items}
        assert len(self.items) == len(items), "a URL came out twice"
        return self


@pytest.fixture
def web():
    with Site() as web:
        yield web


@pytest.fixture
def start(web, tmp_path):
    """Start a crawl. Names in lower case are the spider's arguments, and the others settings.

    `later` moves the crawl's clock by so many seconds.
    """
    runs, numbers = [], count()

    def start(spider="news", *, trouble="", feed=None, **options):
        runs.append(Run(web, tmp_path, next(numbers), spider, trouble, feed, options))
        return runs[-1]

    yield start
    for run in runs:
        run.process.kill()
        run.process.wait()


@pytest.fixture
def crawl(start):
    return lambda *args, may_fail=False, **options: start(*args, **options).finish(
        may_fail=may_fail
    )


@pytest.fixture
def daily(crawl, tmp_path):
    """Crawl the rows of a file of sites with a store. The run has a `report` and `problems`."""

    def daily(*rows, **options):
        (tmp_path / "sites.txt").write_text("\n".join(rows), "utf-8")
        files = {"NEWSBODY_STORE": "news.db", "NEWSBODY_HEALTH_REPORT": "report.json"}
        run = crawl(sites="sites.txt", **files | options)
        run.report = json.loads((tmp_path / "report.json").read_text())
        problems = {host: list(entry["problems"]) for host, entry in run.report.items()}
        run.problems = {host: names for host, names in problems.items() if names}
        return run

    return daily
