import os
from itertools import count

import pytest

from scrapy_newsbody.daily.store.store import Store
from tests import postgres
from tests.forks import Fork
from tests.plugin.harness import PATIENCE, ROOT
from tests.projects import read_feed, scrapy

# A new database in PostgreSQL takes so long that these tests are slow ones there.
on_postgres = pytest.mark.parametrize(
    "location", [pytest.param("postgres", marks=pytest.mark.slow)], indirect=True
)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def location(request, tmp_path):
    """The name of a store that does not exist yet."""
    if request.param == "sqlite":
        yield str(tmp_path / "news.db")
    else:
        yield postgres.server().new_database()
        postgres.server().start()


@pytest.fixture
def connect(location):
    """Open the store for one more run."""
    stores = []

    def connect():
        stores.append(store := Store(location))
        return store

    yield connect
    for store in stores:
        store.leases.close(has_ended=True)
        store.close()


class Crawl(Fork):
    def __init__(self, name, arguments, env):
        self._feed, self._log = name.with_suffix(".jsonl"), name.with_suffix(".log")
        _, *command = scrapy("newscrawl", name, "-O", self._feed, *arguments)
        super().__init__(["scrapy", *command], cwd=name.parent, env=env, log=self._log)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def items(self, status=0):
        """Wait for the crawl to end with *status*, and return its items by URL."""
        assert self.wait(PATIENCE) == status, self.log
        assert "Traceback" not in self.log, self.log
        return {item["url"]: item for item in read_feed(self._feed)} if self._feed.exists() else {}


@pytest.fixture
def newscrawl(web, location, tmp_path):
    """Start ``scrapy newscrawl`` on the feeds of some papers."""
    crawls, numbers = [], count()

    def newscrawl(*papers, options=(), store=location, **variables):
        name = tmp_path / f"crawl{next(numbers)}.txt"
        name.write_text("\n".join(paper.feed for paper in papers))
        env = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
        env |= {"SCRAPY_SETTINGS_MODULE": "tests.daily.store.project", "PYTHONPATH": str(ROOT)}
        env |= {"http_proxy": web.url, **variables}
        crawls.append(Crawl(name, ["--store", store, *options], env))
        return crawls[-1]

    yield newscrawl
    for crawl in crawls:
        crawl.kill()
        crawl.wait()
