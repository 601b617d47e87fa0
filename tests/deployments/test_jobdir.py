import sqlite3
from contextlib import closing

import pytest

from tests.daily.pages import feed
from tests.deployments.support import SLOW_CRAWL
from tests.projects import read_feed, scrapy


@pytest.mark.parametrize("workers", [0, 2])
def test_a_paused_crawl_resumes_with_nothing_lost_or_repeated(workers, newsroom, start, tmp_path):
    output = tmp_path / "articles.jsonl"
    settings = {**SLOW_CRAWL, "JOBDIR": tmp_path / "job", "NEWSBODY_WORKERS": workers}
    command = scrapy("crawl", "news", "-a", f"url={newsroom.url}/", "-o", output, **settings)

    first = start(*command)
    first.run_until(newsroom.readers)
    first.ctrl_c()
    newsroom.release.set()
    first.finish()
    assert 0 < len(read_feed(output)) < newsroom.STORIES

    start(*command).finish()
    newsroom.assert_each_came_once(read_feed(output))


@pytest.mark.parametrize("is_killed", [False, True], ids=["paused", "killed"])
def test_a_job_with_a_store_delivers_each_story_once(is_killed, newsroom, start, tmp_path):
    urls = list(newsroom.bodies)
    (tmp_path / "sites.txt").write_text(feed(newsroom, f"{newsroom.url}/rss", dict.fromkeys(urls)))
    settings = {**SLOW_CRAWL, "JOBDIR": tmp_path / "job", "NEWSBODY_STORE": tmp_path / "news.db"}
    output = tmp_path / "articles.jsonl"
    command = scrapy("crawl", "news", f"-asites={tmp_path / 'sites.txt'}", "-o", output, **settings)

    def is_saved():
        with closing(sqlite3.connect(tmp_path / "news.db")) as store:
            return store.execute("SELECT count(*) FROM stories").fetchone() == (len(urls),)

    first = start(*command)
    first.run_until(lambda: newsroom.visited() & newsroom.held and is_saved())
    if is_killed:
        first.kill_group()
        newsroom.release.set()
    else:
        first.ctrl_c()
        newsroom.release.set()
        first.finish()

    feed(newsroom, f"{newsroom.url}/rss", {})
    start(*command).finish()
    items = read_feed(output)
    if is_killed:  # What the killed run wrote comes again, with the same ID and version.
        items = list({(item["story_id"], item["version"]): item for item in items}.values())
    newsroom.assert_each_came_once(items)
