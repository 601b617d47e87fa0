"""Answers that are not what they seem, and what the next visit makes of them."""

import gzip
import time

from scrapy_newsbody.daily.clock import DAY
from scrapy_newsbody.daily.edits import Edits, hash_lines
from tests.daily.pages import feed, lines, put, split_story
from tests.daily.paper import Paper
from tests.plugin import pages

NOTICE = ["Aivan toinen teksti, jota ei ole muualla. " * 5]
ONE_BY_ONE = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOAD_DELAY": 0.2}


def test_a_cookie_bounce_a_wrong_type_and_a_429_with_no_time(web, daily):
    bouncing, mistyped, limiting = (Paper(web, name) for name in "abc")
    bounced, plain, limited = (paper.add("news/10001") for paper in (bouncing, mistyped, limiting))
    web.pages[plain][1]["Content-Type"] = "application/json"
    good, times = dict(web.pages), []
    put(
        web,
        bounced,
        status=302,
        Location=put(web, f"{bouncing.home}session", status=302, Location=bounced),
    )
    put(web, limited, status=429)

    def recover(url):
        times.extend([time.monotonic()] * (url == limited))
        if url.endswith("session") or (url == limited and len(times) == 2):
            target = bounced if url.endswith("session") else limited
            web.pages[target] = good[target]

    web.on_visit = recover
    run = daily(
        bouncing.feed, mistyped.feed, limiting.feed, HTTPCACHE_ENABLED=True, trouble="hurry"
    )
    assert run.items.keys() == {bounced, plain, limited}
    assert times[1] - times[0] >= 0.3


def test_a_host_that_keeps_asking_for_pauses_is_left_for_a_later_run(web, daily):
    paper = Paper(web, "a")
    for n in range(9):
        put(web, paper.add(f"news/1000{n}"), status=429, **{"Retry-After": "0"})
    run = daily(paper.feed, RETRY_ENABLED=False, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert (len(run.fetched), run.problems) == (1 + 5, {"a.test": ["rate_limited"]})


def test_a_page_that_seems_a_listing_is_tried_again_and_one_that_seems_a_story_is_read(web, daily):
    paper = Paper(web, "a")
    replaced = paper.write("news/10001")
    old = [paper.write(f"news/2000{n}") for n in range(8)]
    behind = paper.write("news/30001")
    section = paper.write("news/10002", after=f'<a href="{behind}">{paper.titles[behind]}</a>')
    paper.page("", [replaced, section])
    paper.page("news/10001", old)
    unsure = {"NEWSBODY_EXTRACTOR": "tests.daily.project.Unsure"}
    first = daily(paper.home, **unsure)
    assert behind in first.items
    assert first.report["a.test"]["pending_reasons"] == {"listing": 1}


def test_a_page_that_came_out_before_its_look_alike_is_fetched_again(web, daily):
    paper = Paper(web, "a")
    second = put(web, paper.add("news/10001", hours=-5), pages.page(NOTICE, title="Palaamme pian"))
    first = paper.add("news/10002", NOTICE, title="Aivan toinen muualla")
    run = daily(paper.feed, trouble="crowded", **ONE_BY_ONE)
    assert list(run.items) == [first]
    for url in first, second:
        paper.write(url)
    assert daily(paper.feed).items.keys() == {first, second}


def test_a_later_page_that_cannot_wait_for_its_first_is_marked_as_a_copy(web, daily):
    first, second = split_story(web, "http://a.test/harbour-report-100.html", count=2)
    start = feed(web, "http://a.test/rss", {second: "2025-03-10", first: "2025-03-09"})
    assert daily(start, trouble="crowded", **ONE_BY_ONE).items[second]["duplicate_of"] == first


def test_a_page_that_always_stops_in_mid_text_and_an_ambiguous_date(web, daily):
    paper = Paper(web, "a")
    open_ended = paper.add("news/10001")
    content = web.pages[open_ended][2].rpartition(b"</p>")[0]
    put(web, open_ended, gzip.compress(content), **{"Content-Encoding": "gzip"})
    british = paper.write("news/10002", hours=None)
    put(
        web,
        british,
        web.pages[british][2].replace(b"</h1>", b"</h1><div>Published 02/10/2025</div>"),
    )
    feed(web, paper.feed, dict.fromkeys([open_ended, british], "2025-10-02T09:00:00+00:00"))
    visits = [list(daily(paper.feed, since="2025-10-01").items) for _ in range(3)]
    assert visits == [[british], [], [open_ended]]


def test_https_is_retried_only_once_the_site_itself_has_asked_for_it(web, daily):
    put(web, "http://a.test/", status=301, Location="https://a.test/")
    put(web, "http://b.test/", "<p>Home</p>")
    log = daily("a.test", "b.test", ROBOTSTXT_OBEY=True, may_fail=True).log
    assert [f"retrying <GET https://{host}.test/robots.txt>" in log for host in "ab"] == [
        True,
        False,
    ]


def test_a_site_that_shows_one_page_everywhere_or_no_article_anywhere(web, daily):
    walled, blank = Paper(web, "a"), Paper(web, "b")
    walled.page("", [walled.add("news/10001")], has_feed=True)
    urls = [put(web, blank.add(f"news/1000{n}"), pages.page([])) for n in range(3)]
    daily(walled.home, blank.feed)
    for url in walled.home, walled.feed:
        put(web, url, pages.page(NOTICE, title="Palaamme pian").replace(pages.MENU, ""))
    for day in 1, 2:
        run = daily(walled.home, blank.feed, later=day * DAY)
    assert "walled" in run.problems["a.test"]
    for url in urls:
        blank.write(url)
    assert sorted(daily(blank.feed, later=3 * DAY).items) == urls


def test_a_story_that_has_moved_is_not_reported_as_removed(web, daily):
    paper = Paper(web, "a")
    old = paper.add("news/old-10001", guid=1)
    daily(paper.feed, recheck="1d")
    paper.listed = {}
    new = paper.add("news/new-10001", lines(old), guid=1)
    put(web, old, status=404)
    daily(paper.feed, recheck="1d")
    assert daily(paper.feed, recheck="1d", later=2 * DAY).fetched == [paper.feed, new]


def test_a_story_that_is_still_listed_is_not_forgotten(web, daily):
    paper = Paper(web, "a")
    url = paper.add("news/10001")
    days = [
        list(daily(paper.feed, NEWSBODY_STORE_DAYS=3, later=n * DAY).items) for n in (0, 2, 4, 6)
    ]
    assert days == [[url], [], [], []]


def test_a_known_ticker_is_no_edit_in_a_single_story():
    def is_noise(numbers, price):
        edits = Edits(tickers)
        bodies = [
            [f"{pages.body(n)}\nShares: {p}.{n}" for p in (price - 1, price)] for n in numbers
        ]
        found = [edits.compare(new, hash_lines(old), ()) for old, new in bodies]
        return all(map(edits.is_noise, found))

    tickers = []
    assert [is_noise([1], 5), is_noise([1, 2, 3], 6), is_noise([4], 7)] == [False, True, True]
