import pytest

from tests.deployments.support import SLOW_CRAWL
from tests.projects import read_feed, scrapy


@pytest.mark.parametrize("workers", [0, 2])
def test_a_paused_crawl_resumes_with_nothing_lost_or_repeated(workers, newsroom, start, tmp_path):
    feed = tmp_path / "articles.jsonl"
    settings = {**SLOW_CRAWL, "JOBDIR": tmp_path / "job", "NEWSBODY_WORKERS": workers}
    command = scrapy("crawl", "news", "-a", f"url={newsroom.url}/", "-o", feed, **settings)

    first = start(*command)
    first.run_until(newsroom.readers)
    first.ctrl_c()
    newsroom.release.set()
    first.finish()
    assert 0 < len(read_feed(feed)) < newsroom.STORIES

    start(*command).finish()
    newsroom.assert_each_came_once(read_feed(feed))
