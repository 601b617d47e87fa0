"""Crawls with a store in a file. The tests in `store` run on both databases."""

import csv
import gzip
import json
import sqlite3
import sys
from contextlib import closing

import pytest
import scrapy

from tests import projects
from tests.daily.pages import FEED_LINK, feed, front, lines, put, sitemap, split_story, story
from tests.plugin import pages
from tests.plugin.harness import wait_until

STORE = {"NEWSBODY_STORE": "news.db"}
HOME = "http://a.test/"
PLAIN_CRAWL = """
import sys
import scrapy
from scrapy.crawler import CrawlerProcess
import scrapy_newsbody.commands.newscrawl, scrapy_newsbody.commands.newsstore

class Plain(scrapy.Spider):
    name, start_urls = "plain", sys.argv[1:]

    def parse(self, response):
        yield {"url": response.url}

process = CrawlerProcess({
    "ITEM_PIPELINES": {"scrapy_newsbody.NewsBodyPipeline": 300},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
})
process.crawl(crawler := process.create_crawler(Plain))
process.start()
libraries = [name for name in ("sqlalchemy", "psycopg") if name in sys.modules]
print(crawler.stats.get_value("item_scraped_count"), libraries)
"""


@pytest.mark.parametrize("workers", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_any_spider_skips_stories_but_no_start_page_or_listing(workers, web, crawl):
    first, moved, today = (story(web, f"{HOME}story/{n}") for n in range(3))
    dropped, raising = story(web, f"{HOME}dropped/1"), story(web, f"{HOME}raising/1")
    old = put(web, f"{HOME}old/1", status=301, Location=moved)
    latest = put(web, f"{HOME}latest", status=302, Location=today)
    # The start page and this section have so much text that they pass for articles.
    section = story(web, f"{HOME}world/", links=[first])
    listing = front(web, f"{HOME}list/1")
    story(web, HOME, links=[section, listing, old, latest, dropped, raising])
    settings = {**STORE, "NEWSBODY_WORKERS": workers}
    run = crawl("links", url=HOME, trouble="items", may_fail=True, **settings)
    assert run.items.keys() == {HOME, section, first, moved, today}

    new, tomorrow = story(web, f"{HOME}story/3"), story(web, f"{HOME}story/4")
    story(web, section, links=[f"{first}?utm_source=section#top", new])
    put(web, latest, status=302, Location=tomorrow)
    run = crawl("links", url=HOME, **settings)
    assert run.items.keys() == {new, tomorrow, dropped, raising}
    assert sorted(run.fetched) == sorted([*run.items, HOME, section, listing, latest])


def test_scrapys_sitemap_spider_fetches_what_has_changed(web, crawl):
    same, changed, undated, target = (story(web, f"{HOME}story/{n}") for n in range(4))
    story(web, target, published="2025-03-09")
    redirect = put(web, f"{HOME}go/1", status=302, Location=target)
    dates = {same: "2025-03-09", changed: "2025-03-09", undated: None, redirect: "2025-03-09"}
    start = sitemap(web, f"{HOME}map.xml", dates)
    assert len(crawl("sitemap", url=start, **STORE).items) == 4

    alias = put(web, f"{HOME}go/2", status=302, Location=same)
    dates |= {changed: "2025-03-10", redirect: "2025-03-10", undated: "2025-03-09", alias: None}
    sitemap(web, start, dates)
    story(web, changed, [*lines(changed), "Correction: it was the northern bridge, not the old."])
    run = crawl("sitemap", url=start, NEWSBODY_DROP_DUPLICATES=True, **STORE)
    assert run.items.keys() == {changed}
    assert target in run.fetched
    assert same not in run.fetched

    sitemap(web, start, dates | {undated: "2025-03-11"})
    assert crawl("sitemap", url=start, **STORE).fetched == [start, undated]


def test_what_since_left_out_or_a_join_cut_short_can_still_be_had(web, crawl, tmp_path):
    old, both = story(web, f"{HOME}1", published="2025-01-01"), story(web, f"{HOME}2")
    mended, broken = (split_story(web, f"{HOME}harbour-report-{n}.html") for n in (100, 200))
    for last in mended[-1], broken[-1]:
        put(web, last, status=404)
    # Two lists give one story different dates.
    feed(web, f"{HOME}rss", {both: "2025-03-09"})
    sitemap(web, f"{HOME}map", {both: "2025-03-10", old: None, mended[0]: None, broken[0]: None})
    put(web, f"{HOME}robots.txt", "Sitemap: /map")
    front(web, HOME, head=FEED_LINK.format("/rss"))
    (tmp_path / "sites.txt").write_text(HOME)

    def run(since):
        return crawl(sites="sites.txt", since=since, **STORE)

    assert run("2025-03-01").items.keys() == {both, mended[0], broken[0]}
    split_story(web, mended[0])
    second = run("2025-03-01")
    assert second.items.keys() == {mended[0]}
    assert second.items[mended[0]]["change"] == "updated"
    assert broken[-1] in second.fetched
    assert second.items[mended[0]]["body"].endswith(lines(mended[-1])[-1])
    assert old not in second.fetched
    assert run("2024-12-01").items.keys() == {old}


@pytest.mark.parametrize(
    ("trouble", "options"),
    [
        ("export", {"feed": "out:troubled"}),
        ("finish", {"feed": "out:troubled"}),
        ("finish", {"feed": "out%(batch_id)d:troubled", "FEED_EXPORT_BATCH_ITEM_COUNT": 1}),
        ("kill", {"feed": "out:troubled"}),
        ("close", {}),
        ("", {"feed": "upload://out.jsonl"}),
        ("", {"feed": "news.db/out.jsonl"}),
        ("", {"feed": False, "FEEDS": '{"unknown://out": {"format": "jsonlines"}}'}),
        ("", {"feed": False, "ITEM_PIPELINES": '{"scrapy_newsbody.NewsBodyPipeline": 300}'}),
    ],
    ids=["export", "finish", "batch", "kill", "pipeline", "upload", "open", "scheme", "nowhere"],
)
def test_a_run_whose_output_fails_saves_nothing(trouble, options, web, crawl, tmp_path):
    stories = [story(web, f"{HOME}story/{n}") for n in range(3)]
    front(web, HOME, stories)
    run = crawl("links", url=HOME, trouble=trouble, may_fail=True, **options, **STORE)
    assert set(run.fetched) >= set(stories)
    assert trouble == "kill" or "ERROR Marked nothing as delivered in news.db, since" in run.log
    with closing(sqlite3.connect(tmp_path / "news.db")) as database:
        assert not database.execute("SELECT url FROM stories WHERE version").fetchall()


def test_any_spider_is_protected_from_holding_pages(web, crawl):
    urls = [f"{HOME}harbour-bridge-report-{n}" for n in range(3)]
    urls += [url.replace("a.test", "b.test") for url in urls]
    notice = pages.page(pages.paragraphs(99, 2), title="Palaamme pian takaisin")
    put(web, f"{HOME}maintenance.html", notice)
    for url in urls[:3]:
        put(web, url, status=302, Location="/maintenance.html")
    for url in urls[3:]:
        put(web, url, notice)
    start = sitemap(web, f"{HOME}map.xml", dict.fromkeys(urls, "2025-03-09"))
    assert not crawl("sitemap", url=start, **STORE).items
    for url in urls:
        story(web, url)
    assert sorted(crawl("sitemap", url=start, **STORE).items) == urls


def test_a_compressed_page_that_ends_early_is_no_item(web, crawl):
    url = story(web, f"{HOME}story/1", lines("long", 40), published="2025-03-09")
    packed = gzip.compress(web.pages[url][2])
    start = feed(web, f"{HOME}rss", {url: None})
    put(web, url, packed[: len(packed) // 2], **{"Content-Encoding": "gzip"})
    assert not crawl(url=start, **STORE).items
    put(web, url, packed, **{"Content-Encoding": "gzip"})
    assert crawl(url=start, **STORE).items[url]["change"] == "new"


def test_a_kill_loses_no_story_whose_list_has_moved_on(web, start, crawl, tmp_path):
    urls = [story(web, f"{HOME}story/{n}", published="2025-03-09") for n in range(3)]
    url = feed(web, f"{HOME}rss", dict.fromkeys(urls))
    web.held.add(urls[2])
    run = start(url=url, NEWSBODY_HEALTH_REPORT="report.json", **STORE)

    def count_pending():
        with closing(sqlite3.connect(tmp_path / "news.db")) as database:
            return database.execute("SELECT count(*) FROM stories").fetchone()[0]

    wait_until(lambda: web.visited() >= set(urls) and count_pending() == 3)
    run.process.kill()
    run.process.wait()
    assert json.loads((tmp_path / "report.json").read_text())["a.test"]["run"]["ended"] is None
    web.release.set()
    feed(web, url, {})
    assert sorted(crawl(url=url, **STORE).items) == urls


def test_feeds_that_end_in_half_a_line_on_the_second_day_of_a_new_project(web, crawl, tmp_path):
    first, second = (story(web, f"{HOME}story/{n}", published="2025-03-09") for n in range(2))
    url = feed(web, f"{HOME}rss", {first: None})
    feeds = {name: {"format": name.partition(".")[2]} for name in ("all.jsonl", "all.csv")}
    settings = {"FEEDS": json.dumps(feeds), "HTTPCACHE_ENABLED": True, **STORE}
    crawl(url=url, feed=False, **settings)
    for name in feeds:
        content = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(content + b'"cut')
    feed(web, url, {second: None})
    crawl(url=url, feed=False, **settings)
    rows = (tmp_path / "all.jsonl").read_text().splitlines()
    assert [json.loads(rows[n])["url"] for n in (0, 2)] == [first, second]
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["url"] for row in csv.DictReader(file)] == [first, "cut", second]


@pytest.mark.slow
def test_the_plain_pipeline_imports_no_database_library(web, tmp_path):
    web.add("/1", pages.story(1))
    (tmp_path / "plain.py").write_text(PLAIN_CRAWL)
    output = projects.run(sys.executable, "plain.py", f"{web.url}/1", cwd=tmp_path)
    assert output.splitlines()[0] == "1 []"


def test_a_file_that_is_no_store_stops_the_crawl(crawl, tmp_path):
    (tmp_path / "news.db").write_text("not a store")
    run = crawl(url=HOME, may_fail=True, **STORE)
    assert run.process.returncode == 1 or scrapy.version_info < (2, 19)  # 2.14 exits with 0
    assert "NEWSBODY_STORE: cannot use news.db" in run.log
    assert not run.fetched
