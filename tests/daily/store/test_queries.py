from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import event

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.clock import DAY
from scrapy_newsbody.daily.store.records import ListRecord
from tests.daily.store.rows import DELIVERED, add_text, claim, finish, load, row, save, sql
from tests.plugin import pages


def test_every_value_comes_back(connect):
    claim(store := connect(), "a.test")
    story = row(
        1, is_in_list=True, feed_id=2**63 - 1, title="港口 🌉", lines=b"\0\xff", changed=0.1
    )
    feed = ListRecord("http://a.test/rss", "a.test", "feed", read=clock.now())
    save(store, story, lists=[feed])
    state = store.read(store.state_of, "a.test").result()
    assert (state.rows, state.lists) == ([story], {feed.url: feed})


def test_very_long_urls_that_differ_only_at_their_end(connect):
    claim(store := connect(), "a.test")
    stories = [row(f"{Random(1).randbytes(10_000).hex()}{n}") for n in range(2)]
    save(store, *stories, lists=[ListRecord(one.url, "a.test", "feed") for one in stories])
    assert [load(store, one) for one in stories] == [[one] for one in stories]
    assert len(store.read(store.state_of, "a.test").result().lists) == 2


def test_nul_and_lone_surrogates_in_any_text(connect):
    claim(store := connect(), "a.test")
    bad = "x\0y\ud800"
    names = "start title published modified keywords part_of reason".split()
    feed = ListRecord(bad, "a.test", "feed", served_from=bad, etag=bad, content=bad)
    save(store, story := row(bad, **dict.fromkeys(names, bad)), lists=[feed], report=bad)
    [saved] = load(store, story)
    assert {getattr(saved, name) for name in names} == {"xy?"}
    assert store.read(store.state_of, "a.test").result().lists["xy?"].etag == "xy?"
    assert add_text(store, 1, f"http://a.test/{bad}", title=bad).added
    assert store.write(store.leases.reserve, bad, 1, 1).result() == 0


def test_of_the_same_text_in_simultaneous_runs_one_is_the_original(connect):
    stores = {f"http://{name}.test/": connect() for name in "abc"}
    for store in stores.values():
        claim(store)
    with ThreadPoolExecutor(3) as threads:
        for number in range(5):
            adding = [threads.submit(add_text, one, number, url) for url, one in stores.items()]
            found = dict(zip(stores, (one.result() for one in adding), strict=True))
            [first] = [url for url in found if found[url].added]
            assert [one[:2] for one in found.values() if one.url] == [(first, False)] * 2


def test_an_original_is_found_among_many_stories_with_its_stock_phrases(connect):
    claim(store := connect(), "a.test")
    stock_parts = Text.of(pages.body(0)).parts[1:]

    def add(number, url):
        story = Text.of(pages.body(number))
        story = replace(story, parts=[story.parts[0], *stock_parts])
        return store.write(store.texts.add, story, url, is_update=False).result()

    for number in range(1, 30):
        assert add(number, f"http://a.test/{number}").added
    assert add(1, "http://b.test/copy").url == "http://a.test/1"


def test_only_a_delivered_text_stays_an_original(connect):
    claim(store := connect(), "a.test")
    for number in range(12):  # Each of these leaves its fingerprint behind.
        added = add_text(store, 1, "http://a.test/dropped").added
        add_text(store, 100 + number, f"http://a.test/{number}")
        add_text(store, 200 + number, f"http://a.test/{number}")
        store.write(store.texts.remove, added).result()
    add_text(store, 1, "http://a.test/delivered")
    finish(store)
    claim(failing := connect())
    add_text(failing, 2, "http://a.test/lost")
    failing.write(failing.leases.end).result()

    claim(store := connect())
    assert add_text(store, 1, "http://b.test/1") == ("http://a.test/delivered", True, None)
    assert add_text(store, 2, "http://b.test/2").url is None


@pytest.fixture
def on_day(connect, monkeypatch):
    """Run on a day, perhaps deliver a story, and return the days of the stories that are kept."""
    store = connect()

    def on_day(day, *, delivers=False):
        monkeypatch.setattr(clock, "offset", day * DAY)
        if delivers:
            claim(store, site := f"{day}.test")
            add_text(store, day, f"http://a.test/{day}")
            save(store, site=site, lists=[ListRecord("rss", site, "feed", read=clock.now())])
            finish(store, row(day, site, **DELIVERED), site=site)
        store.write(store.forget, 10).result()
        days = sorted(int(url.split("/")[-1]) for [url] in sql(store, "SELECT url FROM stories"))
        for table in "texts", "lists", "sites", "(SELECT DISTINCT story FROM fingerprints) AS ids":
            assert sql(store, f"SELECT count(*) FROM {table}") == [(len(days),)]
        return days

    return on_day


def test_it_forgets(on_day):
    assert [on_day(day, delivers=True) for day in (0, 5, 9)][-1] == [0, 5, 9]
    assert [on_day(day) for day in (11, 16, 20)] == [[5, 9], [9], []]


def test_a_clock_that_jumps_ahead_costs_at_most_a_week(on_day):
    for day in 0, 5, 9:
        on_day(day, delivers=True)
    assert [on_day(day) for day in (5000, 10, 11)] == [[9]] * 3


def test_it_forgets_again_after_a_clock_that_jumped_back(on_day):
    on_day(0, delivers=True)
    assert [on_day(day) for day in (-15_000, 3, 6, 11)] == [[0], [0], [0], []]


def test_the_queries_of_a_visit_use_indexes(connect, location):
    claim(store := connect(), "a.test")
    statements = {}

    def note(connection, cursor, statement, values, context, is_many):
        statements[statement] = values[0] if is_many else values

    store.read(event.listen, "before_cursor_execute", note).result()
    store.write(store.claim, {"a.test": 0}).result()
    save(store, story := row(1), lists=[ListRecord("rss", "a.test", "feed")])
    load(store, story)
    keys = dict.fromkeys(["digest", "sketch", "feed_id", "canonical"], 1)
    store.read(store.relatives, keys).result()
    store.read(store.filtered, "a.test", "too_new").result()
    store.write(store.texts.remove, add_text(store, 1, story.url).added).result()
    store.write(store.leases.reserve, "a.test", 1, 1).result()
    store.write(store.leases.note_behind, ["b.test"], 1).result()
    finish(store, replace(story, **DELIVERED))
    store.read(event.remove, "before_cursor_execute", note).result()

    def plans(connection):
        explain = "EXPLAIN QUERY PLAN"
        if "://" in location:  # Tables as small as these would be read through.
            connection.exec_driver_sql("SET enable_seqscan = off")
            explain = "EXPLAIN"
        return [
            step[-1]
            for statement, values in statements.items()
            if not statement.startswith("BEGIN")
            for step in connection.exec_driver_sql(f"{explain} {statement}", values)
        ]

    steps = store.read(plans).result()
    tables = "stories", "lists", "sites", "texts", "hosts", "fingerprints"
    scans = [f"{words} {table}" for words in ("SCAN", "Seq Scan on") for table in tables]
    assert [step for step in steps if any(scan in step for scan in scans)] == []
    indexes = "stories_unsettled stories_to_recheck stories_by_digest stories_by_feed_id"
    indexes += " stories_by_canonical sites_by_run texts_by_run"
    assert [name for name in indexes.split() if name not in " ".join(steps)] == []
