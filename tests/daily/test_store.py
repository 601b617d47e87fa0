import sqlite3
from contextlib import closing
from time import time

import pytest
import scrapy

from benchmarks.daily.days import simulate
from benchmarks.daily.sites import KINDS
from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import store as store_module
from scrapy_newsbody.daily.store import DAY, Page, Store
from tests.daily.pages import FEED_LINK, feed, front, lines, put, sitemap, split_story, story
from tests.plugin import pages
from tests.plugin.harness import wait_until

STORE = {"NEWSBODY_STORE": "news.db"}
HOME = "http://a.test/"


def test_three_days_and_a_kill(tmp_path):
    days, written = simulate(len(KINDS), tmp_path)
    assert written
    for day in days:
        assert day.delivered == day.due > 30
        assert (day.lost, day.repeated, day.needless_fetches, day.off_site) == (0, 0, 0, 0)


@pytest.mark.parametrize("workers", [0, 1])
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
    assert run.items.keys() == {HOME, new, tomorrow, dropped, raising}
    assert sorted(run.fetched) == sorted([*run.items, section, listing, latest])


def test_scrapys_sitemap_spider_fetches_what_has_changed(web, crawl):
    same, changed, undated, target = (story(web, f"{HOME}story/{n}") for n in range(4))
    redirect = put(web, f"{HOME}go/1", status=302, Location=target)
    dates = {same: "2025-03-09", changed: "2025-03-09", undated: None, redirect: "2025-03-09"}
    start = sitemap(web, f"{HOME}map.xml", dates)
    assert len(crawl("sitemap", url=start, **STORE).items) == 4

    alias = put(web, f"{HOME}go/2", status=302, Location=same)
    dates |= {changed: "2025-03-10", redirect: "2025-03-10", undated: "2025-03-09", alias: None}
    sitemap(web, start, dates)
    story(web, changed, [*lines(changed), "Correction: it was the northern bridge, not the old."])
    run = crawl("sitemap", url=start, NEWSBODY_DROP_DUPLICATES=True, **STORE)
    assert run.items.keys() == {changed, target}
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
    assert second.items.keys() == {mended[0], broken[0]}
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
    ],
    ids=["export", "finish", "batch", "kill", "pipeline", "upload", "open", "scheme"],
)
def test_a_run_whose_output_fails_saves_nothing(trouble, options, web, crawl, tmp_path):
    stories = [story(web, f"{HOME}story/{n}") for n in range(3)]
    front(web, HOME, stories)
    run = crawl("links", url=HOME, trouble=trouble, may_fail=True, **options, **STORE)
    assert set(run.fetched) >= set(stories)
    assert trouble == "kill" or "ERROR Saved nothing in news.db, since" in run.log
    with closing(Store(tmp_path / "news.db", 90)) as store:
        assert not any(map(store.earlier_page, stories))


def test_two_crawls_share_a_store(web, start, crawl):
    homes = [f"http://{host}.test/" for host in "ab"]
    for home in homes:
        front(web, home, [story(web, f"{home}story/{n}") for n in range(3)])
        web.held.add(f"{home}story/0")
    runs = [start("links", url=home, **STORE) for home in homes]
    wait_until(lambda: web.visited() >= web.held)
    web.release.set()
    assert [len(run.finish().items) for run in runs] == [3, 3]
    assert sorted(crawl("links", url=" ".join(homes), **STORE).fetched) == homes


def fill(path, numbers):
    with closing(Store(path, 90)) as store:
        for number in numbers:
            now = store_module.time()
            store.add_page(Page(f"{HOME}{number}", now, now))
            store.add_original(f"{HOME}{number}", Text.of(pages.body(number)))
        store.save()


def test_it_forgets(tmp_path, monkeypatch):
    path, now = tmp_path / "news.db", time()
    fill(path, [1])
    monkeypatch.setattr(store_module, "time", lambda: now + 89 * DAY)
    fill(path, [2])

    def known():
        with closing(Store(path, 90)) as store:
            texts = (store.originals_of(Text.of(pages.body(n)), HOME) for n in (1, 2, 3))
            urls = [f"{HOME}{n}" for n in (1, 2, 3) if store.earlier_page(f"{HOME}{n}")]
            assert [url for found in texts for url in found] == urls
            return [int(url[-1]) for url in urls]

    assert known() == [1, 2]
    monkeypatch.setattr(store_module, "time", lambda: now + 91 * DAY)
    assert known() == [2]
    fill(path, [3])
    assert known() == [2, 3]
    with closing(sqlite3.connect(path)) as database:
        counts = (
            "(SELECT count(*) FROM pages), (SELECT count(*) FROM stories), count(DISTINCT story)"
        )
        assert database.execute(f"SELECT {counts} FROM fingerprints").fetchone() == (2, 2, 2)


def execute(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)

    return spoil


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (execute("PRAGMA user_version = 2"), "its format is version 2"),
        (execute("PRAGMA application_id = 0"), "no store"),
        (execute("DROP TABLE stories"), "no such table"),
        (rewrite(lambda data: b"url\nhttp://a.test/\n" * 50), "not a database"),
        (rewrite(lambda data: b"\n"), "no store"),
        (rewrite(lambda data: data[: len(data) // 2]), "malformed"),
        (rewrite(lambda data: data[:-8192] + b"\xff" * 8192), "damaged|malformed"),
    ],
    ids=["newer", "foreign", "table", "text", "byte", "cut", "overwritten"],
)
def test_a_file_that_cannot_be_used_is_left_alone(spoil, message, tmp_path):
    path = tmp_path / "news.db"
    fill(path, range(200))
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"left untouched: .*({message})"):
        Store(path, 90)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_such_a_file_stops_the_crawl(crawl, tmp_path):
    (tmp_path / "news.db").write_text("not a store")
    run = crawl(url=HOME, may_fail=True, **STORE)
    assert run.process.returncode == 1 or scrapy.version_info < (2, 19)  # 2.14 exits with 0
    assert "NEWSBODY_STORE: cannot use news.db" in run.log
    assert not run.fetched
