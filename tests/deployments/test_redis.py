import shutil

import pytest

from tests.deployments.support import SLOW_CRAWL
from tests.projects import EXAMPLE, read_feed, run, scrapy

pytest.importorskip("scrapy_redis", reason="needs scrapy-redis: run `make deployments`")
pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


@pytest.fixture
def redis_url(start, free_port, tmp_path):
    options = "--bind", "127.0.0.1", "--port", str(free_port), "--save", ""
    start("redis-server", *options, cwd=tmp_path).wait_for_line("Ready to accept connections")
    return f"redis://127.0.0.1:{free_port}"


@pytest.fixture
def crawls(newsroom, start, redis_url, tmp_path):
    """Two crawl processes on one queue, each with stories in flight."""
    crawls = []
    for name in "first", "second":
        feed = tmp_path / f"{name}.jsonl"
        arguments = "runspider", "redis_spider.py", "-a", f"url={newsroom.url}/", "-o", feed
        crawl = start(*scrapy(*arguments, REDIS_URL=redis_url, USER_AGENT=name, **SLOW_CRAWL))
        crawl.run_until(lambda name=name: name in newsroom.readers())
        crawls.append(crawl)
    return crawls


def shared_items(folder):
    first, second = read_feed(folder / "first.jsonl"), read_feed(folder / "second.jsonl")
    assert first
    assert second
    return first + second


def by_url(items):
    return {item["url"]: item | {"fetched": None} for item in items}


def test_two_processes_give_the_items_of_one(newsroom, crawls, tmp_path):
    newsroom.release.set()
    crawls[0].run_until(newsroom.all_visited)
    for crawl in crawls:
        crawl.ctrl_c()
        crawl.finish()
    items = shared_items(tmp_path)
    newsroom.assert_each_came_once(items)

    feed = tmp_path / "single.jsonl"
    run(*scrapy("crawl", "news", "-a", f"url={newsroom.url}/", "-o", feed), cwd=EXAMPLE)
    assert by_url(items) == by_url(read_feed(feed))


def test_stopping_one_process_loses_nothing(newsroom, crawls, tmp_path):
    first, second = crawls
    first.ctrl_c()
    newsroom.release.set()
    first.finish()
    second.run_until(newsroom.all_visited)
    second.ctrl_c()
    second.finish()
    newsroom.assert_each_came_once(shared_items(tmp_path))
