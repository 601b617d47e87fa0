import shutil

import pytest

from tests.daily.pages import FEED_LINK, feed, front, story
from tests.deployments.support import SLOW_CRAWL
from tests.projects import read_feed, scrapy
from tests.sites import Site

pytest.importorskip("scrapy_redis", reason="needs scrapy-redis: run `make deployments`")
pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


def test_two_processes_and_a_store_deliver_each_url_once(start, free_port, tmp_path):
    options = "--bind", "127.0.0.1", "--port", str(free_port), "--save", ""
    start("redis-server", *options, cwd=tmp_path).wait_for_line("Ready to accept connections")
    settings = {"REDIS_URL": f"redis://127.0.0.1:{free_port}", "NEWSBODY_STORE": tmp_path / "db"}
    sites = tmp_path / "sites.txt"

    def publish(day):
        """One site has a feed, and the other only links."""
        # The pages are dated, since one with no proof of being its story is fetched again.
        listed, linked = (
            [story(site, f"{site.url}/story/{n}", published="2025-03-09") for n in range(6 * day)]
            for site in (fed, plain)
        )
        feed(fed, f"{fed.url}/rss", dict.fromkeys(listed, "2025-03-09"))
        front(fed, f"{fed.url}/", head=FEED_LINK.format("/rss"))
        front(plain, f"{plain.url}/", linked)
        for site in fed, plain:
            site.release.clear()
            site.visits.clear()
            site.held = {f"/story/{n}" for n in range(6 * day - 6, 6 * day)}
        return listed[-6:] + linked[-6:]

    def story_visits():
        return [visit for site in (fed, plain) for visit in site.visits if "story" in visit.path]

    def crawl(name, **more):
        command = "runspider", "redis_spider.py", f"-asites={sites}", "-O", tmp_path / f"{name}.jl"
        process = start(*scrapy(*command, USER_AGENT=name, **settings, **SLOW_CRAWL, **more))
        process.run_until(lambda: name in {visit.agent for visit in story_visits()})
        return process

    with Site() as fed, Site() as plain:
        sites.write_text(f"{fed.url}/\n{plain.url}/")
        for day in 1, 2:
            new = publish(day)
            crawls = [crawl("first", SCHEDULER_FLUSH_ON_START=1), crawl("second")]
            fed.release.set()
            plain.release.set()
            crawls[0].run_until(lambda: all(site.visited() >= site.held for site in (fed, plain)))
            for process in crawls:
                process.ctrl_c()
                process.finish()
            items = read_feed(tmp_path / "first.jl") + read_feed(tmp_path / "second.jl")
            assert sorted(item["url"] for item in items) == sorted(new)
            assert len(story_visits()) == len(new)
