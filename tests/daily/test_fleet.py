"""A table of outlets, the schedule, and two runs on one store."""

import time
from itertools import pairwise

import pytest
from scrapy.settings import Settings

from scrapy_newsbody import NewsSpider
from scrapy_newsbody.daily.clock import HOUR, MINUTE
from scrapy_newsbody.daily.middlewares.headers import private_headers
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.arguments import read_arguments
from scrapy_newsbody.plugin.settings import Config
from tests.daily.pages import lines, put
from tests.daily.paper import Paper
from tests.plugin.harness import wait_until


def test_each_row_has_its_own_rules_and_labels(web, daily, tmp_path):
    paper, bad, blocked = (Paper(web, name) for name in "abc")
    world, sport = paper.write("world/10001"), paper.write("games/10001")
    unwanted = paper.write("games/10002", [*lines("golf"), "The golf was rained off."])
    paper.page("world/", [world])
    paper.page("games/", [sport, unwanted])
    bad.add("news/10001")
    put(web, blocked.home, status=403)
    run = daily(
        "URL;Name;Country;exclude_keywords;every;ignore;timezone",
        f"{paper.home}world/;The World;GB;;;;",
        f"{paper.home}games/;The Sport;;golf;;;Asia/Tokyo",
        f"{bad.feed};Bad;NO;;often;;",
        f"{blocked.home};Blocked;NO;;;blocked;",
    )
    labels = {url: (item["site_name"], item["site_country"]) for url, item in run.items.items()}
    assert labels == {world: ("The World", "GB"), sport: ("The Sport", "")}
    assert run.problems == {"b.test": ["bad_row"], "c.test": ["blocked"]}
    assert "row 4" in run.report["b.test"]["problems"]["bad_row"].lower()
    assert run.report["c.test"]["ignored"] == ["blocked"]
    assert not any(bad.host in url for url in run.fetched)


def test_cookies_and_headers_go_to_their_site_alone(web, daily, tmp_path):
    paper = Paper(web, "a")
    own = paper.add("news/10001")
    put(web, paper.feed, status=302, Location=paper.publish("http://feeds.test/rss"))
    row = f'{paper.feed},pass=hunter2,"{{""X-Key"": ""hunter3""}}"'
    files = {"NEWSBODY_ARCHIVE": "pages", "HTTPCACHE_ENABLED": True, "JOBDIR": "job"}
    run = daily("url,cookies,headers", row, LOG_LEVEL="DEBUG", COOKIES_DEBUG=True, **files)
    assert list(run.items) == [own]
    sent = {url: (headers["Cookie"], headers["X-Key"]) for url, headers in web.requests}
    secrets = "pass=hunter2", "hunter3"
    assert sent == {paper.feed: secrets, own: secrets, "http://feeds.test/rss": (None, None)}
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "sites.txt"]
    assert [path for path in written if b"hunter" in path.read_bytes()] == []


def test_only_the_sites_that_are_due_are_visited(web, daily):
    hourly, own, broken = (Paper(web, name) for name in "abc")
    for paper in hourly, own:
        paper.add("news/10001")
    rows = "url,every", f"{hourly.feed},", f"{own.feed},10m", f"{broken.feed},"
    daily(*rows, every="1h")
    soon = daily(*rows, every="1h", later=20 * MINUTE)
    assert (soon.fetched, soon.problems) == ([own.feed], {"c.test": ["down"]})
    assert soon.report["a.test"]["stories"]["new"] == 0
    assert [day["stories"] for day in soon.report["a.test"]["history"]] == [1]
    assert len(daily(*rows, every="1h", later=HOUR).fetched) == 3
    # The site has had no news for an hour, so its interval is 43 minutes.
    assert daily(hourly.feed, every="auto", later=HOUR + 20 * MINUTE).fetched == []
    assert daily(hourly.feed, every="auto", later=2 * HOUR).fetched == [hourly.feed]


def test_a_time_limit_leaves_the_rest_pending_and_reports_a_site_that_keeps_falling_behind(
    web, daily
):
    slow, waiting = Paper(web, "a"), Paper(web, "b")
    urls = [slow.add(f"news/1000{n}") for n in range(3)]
    waiting.add("news/10001")
    first = daily("url,delay", f"{slow.feed},30", time_limit="2s")
    assert (first.fetched, first.problems) == ([slow.feed], {})
    assert first.report["a.test"]["pending_reasons"] == {"limit": 3}
    rows = slow.feed, waiting.feed
    problems = [daily(*rows, time_limit="0.001s", later=n * MINUTE).problems for n in (1, 2)]
    assert problems == [{}, {"a.test": ["cut_short"]}]
    last = daily(*rows, later=3 * MINUTE, CONCURRENT_REQUESTS=1)
    assert (last.items.keys() >= set(urls), last.problems) == (True, {})
    assert last.fetched[0] == waiting.feed, "the most overdue site goes first"


def test_two_runs_never_visit_one_site_together(web, start, tmp_path):
    busy, free = Paper(web, "a"), Paper(web, "b")
    web.held.add(held := busy.add("news/10001"))
    other = free.add("news/10001")
    (tmp_path / "both.txt").write_text(f"{busy.feed}\n{free.feed}")
    first = start(url=busy.feed, NEWSBODY_STORE="news.db")
    wait_until(lambda: held in web.visited())
    second = start(sites="both.txt", NEWSBODY_STORE="news.db").finish()
    assert second.fetched == [free.feed, other]
    web.release.set()
    assert list(first.finish().items) == [held]


def test_crawl_delay_and_a_sites_delay_hold_across_runs(web, daily):
    asking, listed = Paper(web, "a"), Paper(web, "b")
    put(web, f"{asking.home}robots.txt", "User-agent: *\nCrawl-delay: 0.4")
    times = {"a.test": [], "b.test": []}
    web.on_visit = lambda url: "robots" in url or times[url.split("/")[2]].append(time.monotonic())
    for n in range(2):
        for paper in asking, listed:
            paper.add(f"news/1000{n}")
        daily("url,delay", f"{asking.feed},", f"{listed.feed},0.9", ROBOTSTXT_OBEY=True)
    for (host, visits), delay in zip(times.items(), (0.4, 0.9), strict=True):
        assert len(visits) == 4
        assert min(b - a for a, b in pairwise(visits)) > 0.7 * delay, host


def test_a_time_limit_is_not_held_up_by_a_server_that_hangs(web, daily):
    paper = Paper(web, "a")
    quick = paper.add("news/10001")
    web.held.add(paper.add("news/10002"))
    run = daily(paper.feed, time_limit="2s", trouble="hurry", DOWNLOAD_TIMEOUT=600)
    assert (list(run.items), run.report["a.test"]["pending_reasons"]) == ([quick], {"limit": 1})


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("https://www.a.test/1", True),
        ("https://city.a.test/1", True),
        ("http://a.test/1", False),
        ("https://a.test:8443/1", False),
        ("https://not-a.test/1", False),
    ],
)
def test_cookies_stay_on_their_host_port_and_scheme(url, is_sent):
    arguments = read_arguments(
        NewsSpider(sites=["url,cookies", "https://a.test/,a=1"]), pytest.fail
    )
    scope = Scope(arguments.sites["a.test"], arguments, Config.from_settings(Settings()))
    assert private_headers(scope, None, url) == ({"Cookie": "a=1"} if is_sent else {})
