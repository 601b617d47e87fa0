import csv
import gzip
import json
import os
import subprocess

import pytest
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import Settings

from scrapy_newsbody.daily.feedmodes import choose_feed_modes
from tests.daily.pages import feed, story
from tests.plugin.harness import PATIENCE
from tests.projects import read_feed, scrapy

GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}


def test_two_crawls_append_to_the_same_files_after_a_kill(web, start, tmp_path):
    stories = {host: [story(web, f"http://{host}.test/{n}") for n in range(5)] for host in "ab"}
    (tmp_path / "all.jsonl.gz").write_bytes(gzip.compress(b'{"url": "cut"}\n')[:-9])
    feeds = {
        "all.jsonl": {"format": "jsonl"},
        "all.csv": {"format": "csv"},
        "all.jsonl.gz": {"format": "jsonl", "mode": "append", **GZIP},
        "all.csv.gz": {"format": "csv", "mode": "append", **GZIP},
    }
    lists = [feed(web, f"http://{h}.test/rss", dict.fromkeys(stories[h])) for h in stories]
    runs = [start(url=url, feed=False, FEEDS=json.dumps(feeds)) for url in lists]
    warnings = [warning for run in runs for warning in run.finish().warnings]
    assert sum("unreadable end" in warning for warning in warnings) == 1
    for name in feeds:
        opener = gzip.open if name.endswith(".gz") else open
        with opener(tmp_path / name, "rt", encoding="utf-8-sig", newline="") as file:
            items = csv.DictReader(file) if "csv" in name else map(json.loads, file)
            assert sorted(item["url"] for item in items) == stories["a"] + stories["b"]


def test_stories_that_went_into_a_closed_pipe_come_again(web, tmp_path):
    url = story(web, "http://a.test/1")
    (tmp_path / "sites.txt").write_text(feed(web, "http://a.test/rss", {url: None}))
    env = os.environ | {"http_proxy": web.url, "no_proxy": "", "PYTHONUNBUFFERED": ""}

    def run(output, stdout=None):
        arguments = "sites.txt", "--store", "news.db", "-o", output
        command = scrapy("newscrawl", *arguments, AUTOTHROTTLE_ENABLED=0)
        return subprocess.call(command, cwd=tmp_path, env=env, stdout=stdout, timeout=PATIENCE)

    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert run("-:jsonl", pipe) == 1
    assert run("today.jsonl") == 0
    assert [item["url"] for item in read_feed(tmp_path / "today.jsonl")] == [url]


@pytest.mark.skipif(not hasattr(FileFeedStorage, "supported_modes"), reason="needs feed modes")
@pytest.mark.parametrize(
    ("uri", "source", "feed_mode", "mode"),
    [
        ("news.jsonl", "cmdline", None, "append"),
        ("news.jsonl", "project", None, "append"),
        ("news.jsonl", "cmdline", "create", "append"),
        ("news.jsonl", "project", "create", None),
        ("news.jsonl", "cmdline", "overwrite", None),
        ("s3://bucket/news.jsonl", "cmdline", None, "create"),
        ("s3://bucket/news.jsonl", "project", None, "overwrite"),
    ],
)
def test_the_mode_of_a_feed(uri, source, feed_mode, mode):
    settings = Settings({"FEED_MODE": feed_mode})
    settings.set("FEEDS", {uri: {"format": "jsonl"}}, source)
    choose_feed_modes(settings)
    assert settings["FEEDS"][uri].get("mode") == mode
