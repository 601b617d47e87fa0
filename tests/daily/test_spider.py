import json
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
import scrapy

from tests.daily.pages import FEED_LINK, feed, front, lines, put, sitemap, split_story, story
from tests.plugin.harness import wait_until


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat("T", "seconds")


@pytest.fixture
def sites(tmp_path):
    def sites(*rows):
        (tmp_path / "sites.txt").write_text("\n".join(rows), "utf-8-sig")
        return "sites.txt"

    return sites


def test_it_finds_each_sites_lists_and_follows_its_links(web, sites, crawl):
    wanted, unwanted = [], []

    def listed(url):
        wanted.append(story(web, url))
        return {url: ago(0)}

    def home(host, head=""):
        wanted.append(story(web, f"http://{host}/linked/1"))
        front(web, f"http://{host}/", ["/linked/1", "http://feed.test/linked/1"], head)

    home("news.test")
    unwanted.append("http://news.test/2")
    archive = listed("http://news.test/only-in-the-archive") | {unwanted[-1]: ago(9)}
    sitemap(web, "http://news.test/archive.xml", archive)
    sitemap(web, "http://news.test/news.xml", listed("http://news.test/1"), is_news=True)
    put(web, "http://news.test/robots.txt", "Sitemap: /archive.xml\nSITEMAP: /news.xml")

    feeds = FEED_LINK.format("/comments/feed/") + FEED_LINK.format("/a")
    home("feed.test", feeds)
    unwanted += [feed(web, "http://feed.test/comments/feed/", {}), "http://feed.test/sport/1"]
    put(web, "http://feed.test/a", status=301, Location="/b")
    feed(web, "http://feed.test/b", listed("http://www.feed.test/1") | {unwanted[-1]: None})

    home("plain.test")
    home("gone.test", FEED_LINK.format("/404"))
    wanted.append(story(web, "http://dead.test/news/100001"))
    front(web, "http://dead.test/", ["/news/"], FEED_LINK.format("/rss"))
    front(web, "http://dead.test/news/", wanted[-1:])
    feed(web, "http://dead.test/rss", {"http://dead.test/1": ago(400)})
    home("quiet.test", FEED_LINK.format("/rss"))
    feed(web, "http://quiet.test/rss", {"http://quiet.test/1": ago(5)})
    wanted.append(story(web, "http://fronts.test/news/100001"))
    front(web, "http://fronts.test/", wanted[-1:])
    put(web, "http://fronts.test/robots.txt", "Sitemap: /map\nDisallow: /")
    sitemap(web, "http://fronts.test/map", {"http://fronts.test/about": None})

    # Its home page is down, its lists are deeper than DEPTH_LIMIT, and they loop.
    put(web, "http://deep.test/", status=403)
    put(web, "http://deep.test/robots.txt", "Sitemap: /0\nUser-agent: *\nDisallow: /private")
    for n in range(4):
        sitemap(web, f"http://deep.test/{n}", {f"/{n + 1}": None, "/0": None}, tag="sitemap")
    unwanted.append("http://deep.test/private/1")
    sitemap(web, "http://deep.test/4", listed("http://deep.test/story/1") | {unwanted[-1]: None})

    hosts = "news feed plain gone dead quiet fronts deep".split()
    rows = [f"{host}.test" for host in hosts]
    run = crawl(sites=sites("# Ours", *rows, "", "not a site"), since="2d", ROBOTSTXT_OBEY=True)
    assert sorted(run.items) == sorted(wanted)
    assert not set(unwanted) & set(run.fetched)
    assert sorted(run.warnings) == [
        "WARNING Could not read http://deep.test: status 403",
        "WARNING Could not read http://gone.test/404: status 404",
        "WARNING Skipped line 11 of sites, which is no domain or http(s) URL: 'not a site'",
    ]
    assert len(set(run.fetched)) == len(run.fetched), "a URL was fetched twice"


def test_it_keeps_requests_where_they_may_go(web, sites, crawl, tmp_path):
    """Every request goes to the test's proxy, which forwards nothing."""
    (tmp_path / "own.html").write_text("<p>A file of this test's own.</p>")
    closed = [(tmp_path / "own.html").as_uri(), "data:text/html,<p>text</p>", "http://a.test:81/1"]
    closed += [f"http://{host}/1" for host in ("localhost", "127.0.0.2", "2130706434", "[::1]")]
    named = [*closed, "http://lists.test/map"]
    put(web, "http://a.test/robots.txt", "".join(f"Sitemap: {url}\n" for url in named))
    front(web, "http://a.test/", [*closed, "http://away.test/100001"], FEED_LINK.format("/rss"))
    put(web, "http://a.test/rss", status=302, Location="http://feeds.test/rss")
    through = story(web, "http://a.test/3")
    links = [put(web, "http://feeds.test/r/3", status=301, Location=through)]
    links.append(story(web, "http://feeds.test/an-advertisement"))
    feed(web, "http://feeds.test/rss", dict.fromkeys(links))
    leaving = [
        put(web, f"http://a.test/out/{n}", status=301, Location=url)
        for n, url in enumerate(["http://away.test/2", *closed[2:]])
    ]
    own = story(web, "http://a.test/1")
    listed = [*closed, *leaving, own, "http://away.test/1"]
    sitemap(web, "http://lists.test/map", dict.fromkeys(listed))
    put(web, "http://diverted.test/", status=302, Location="http://other.test/")
    front(web, "http://other.test/", [story(web, "http://other.test/100001")])

    run = crawl(sites=sites("http://a.test/", "http://diverted.test/"))
    assert sorted(run.items) == [own, through]
    hosts = {urlsplit(url).netloc for url in run.fetched}
    assert hosts == {"a.test", "lists.test", "feeds.test", "diverted.test", "other.test"}
    assert "http://other.test/100001" not in run.fetched
    assert any("another domain), e.g. http://other.test/" in line for line in run.warnings)


def test_a_name_that_leads_to_a_private_address_is_refused(web, daily):
    """The crawl has no proxy, and the project resolves every name to the test's own server."""
    home = f"http://a.test:{web.server_port}/"
    own, inside = f"{home}1", home.replace("a.test", "inside.a.test") + "2"
    story(web, f"{web.url}/1")
    feed(web, f"{web.url}/rss", {own: None, inside: None})
    run = daily(f"{home}rss", trouble="names", HTTPPROXY_ENABLED=False)
    assert list(run.items) == [own]
    assert run.report["a.test"]["pending_reasons"] == {"forbidden_address": 1}


@pytest.mark.parametrize("workers", [0, 1])
def test_since_and_the_dates_of_lists(workers, web, crawl):
    new, old = ago(1), ago(3)
    dates = {  # the list's, the page's, and the item's
        "listed-old": (old, new, False),
        "page-old": (new, old, False),
        "unlisted-old": (None, old, False),
        "both": (ago(0), new, new),
        "listed": (new, None, new),
        "undated": (None, None, ""),
    }
    urls = {name: story(web, f"http://a.test/{name}", published=dates[name][1]) for name in dates}
    start = feed(web, "http://a.test/rss", {urls[name]: dates[name][0] for name in dates})
    run = crawl(url=start, since="2d", NEWSBODY_WORKERS=workers)
    assert {url: item["published"] for url, item in run.items.items()} == {
        urls[name]: date for name, (_, _, date) in dates.items() if date is not False
    }
    assert urls["listed-old"] not in run.fetched
    assert "'newsbody/items/dropped_old': 2," in run.log


def test_a_hanging_site_holds_up_no_other(web, sites, start):
    slow = [story(web, f"http://slow.test/{n}") for n in range(20)]
    fast = [story(web, f"http://fast.test/{n}") for n in range(3)]
    feeds = [feed(web, "http://slow.test/rss", dict.fromkeys(slow)), "http://fast.test/0.xml"]
    web.held.update(slow)
    # Between these lists, only the slow site has requests waiting.
    for n in range(5):
        sitemap(web, f"http://fast.test/{n}.xml", {f"/{n + 1}.xml": None}, tag="sitemap")
    sitemap(web, "http://fast.test/5.xml", dict.fromkeys(fast))
    limits = {"CONCURRENT_REQUESTS": 4, "CONCURRENT_REQUESTS_PER_DOMAIN": 2}
    run = start(sites=sites(*feeds), DOWNLOAD_TIMEOUT=600, **limits)
    wait_until(lambda: web.visited() >= set(fast))
    web.release.set()
    assert run.finish().items.keys() == {*slow, *fast}


def test_endless_sites_are_cut_short(web, sites, crawl):
    front(web, "http://links.test/", [f"/page/{n}" for n in range(30)] + ["/story/1"])
    for n in range(30):
        sitemap(web, f"http://lists.test/{n}", {f"/{n + 1}": None}, tag="sitemap")
    feed(web, "http://many.test/rss", {f"/story/{n}": None for n in range(30)})
    wanted = story(web, "http://links.test/story/1")
    split = split_story(web, "http://split.test/harbour-report-100.html")
    starts = sites("http://links.test/", "http://lists.test/0", "http://many.test/rss")
    run = crawl(sites=starts, max_links=5, max_lists=6, max_stories=7)
    counts = [
        sum(f"{host}.test" in url for url in run.fetched) for host in ("links", "lists", "many")
    ]
    # The site with no lists also has its robots.txt, three guessed lists and its story.
    assert counts == [1 + 5 + 5, 1 + 6, 1 + 7]
    assert wanted in run.items
    assert "'newsbody/spider/sites_cut_short': 3," in run.log

    run = crawl(sites=sites(feed(web, "http://split.test/rss", {split[0]: None})), max_stories=1)
    assert run.items[split[0]]["body"].endswith(lines(split[-1])[-1])

    run = crawl(sites=sites("http://many.test/rss", "http://lists.test/0"), max_minutes=1e-9)
    assert len(run.fetched) == 2
    assert "many.test was cut short at max_minutes" in run.log


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sites": "missing.txt"}, "sites must be a readable file"),
        ({}, "No site to crawl"),
        ({"url": "http://a.test/", "max_links": "all"}, "max_links must be a positive number"),
        ({"url": "http://a.test/", "redo": "a.tset"}, "Did you mean a.test?"),
        ({"url": "http://a.test/", "ITEM_PIPELINES": "{}"}, "NewsSpider needs the pipeline"),
    ],
)
def test_bad_arguments_stop_the_crawl(arguments, message, crawl):
    run = crawl(may_fail=True, **arguments)
    assert run.process.returncode != 0 or scrapy.version_info < (2, 19)  # 2.14 may exit with 0.
    assert message in run.log
    assert not run.fetched


def test_an_error_in_a_subclass_costs_only_its_own_list_or_story(web, sites, crawl, tmp_path):
    listed, raising, linked = (
        story(web, url) for url in ("http://a.test/1", "http://a.test/raising", "http://b.test/1")
    )
    front(web, "http://a.test/", head=FEED_LINK.format("/first") + FEED_LINK.format("/second"))
    feed(web, "http://a.test/first", {"http://a.test/unwanted": None})
    feed(web, "http://a.test/second", dict.fromkeys([listed, raising]))
    front(web, "http://b.test/", [linked])
    starts = sites("http://a.test/", "http://b.test/")
    run = crawl("careless", sites=starts, NEWSBODY_HEALTH_REPORT="report.json", may_fail=True)
    assert sorted(run.items) == [listed, linked]
    assert "ERROR Error while reading http://a.test/first" in run.log
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["a.test"]["pending_reasons"] == {"spider_error": 1}


def test_a_second_run_on_sites_whose_lists_have_nothing_new(web, sites, crawl, tmp_path):
    # The feed is short, so a section shows stories that it has already dropped.
    dropped = [story(web, f"http://short.test/news/10000{n}", published=ago(3)) for n in range(2)]
    front(web, "http://short.test/", ["/news/"], FEED_LINK.format("/rss"))
    front(web, "http://short.test/news/", dropped)
    feed(web, "http://short.test/rss", {story(web, "http://short.test/1"): ago(0)})
    # The pending story's link looks like a section's.
    late = put(web, "http://plain.test/budget", status=404)
    front(web, "http://plain.test/", [late], FEED_LINK.format("/rss"))
    feed(web, "http://plain.test/rss", {late: ago(0)})
    # The site stops naming its only list, which fails.
    front(web, "http://lost.test/", ["/news/"], FEED_LINK.format("/a"))
    feed(web, "http://lost.test/a", {story(web, "http://lost.test/1"): ago(0)})
    options = {"NEWSBODY_STORE": "news.db", "NEWSBODY_HEALTH_REPORT": "report.json"}
    options["sites"] = sites(*(f"http://{host}.test/" for host in ("short", "plain", "lost")))
    assert crawl(**options).items.keys() >= set(dropped)

    story(web, late)
    front(web, "http://lost.test/", ["/news/"])
    put(web, "http://lost.test/a", status=404)
    assert crawl(**options).items.keys() == {late}
    report = json.loads((tmp_path / "report.json").read_text())
    assert {host: list(entry["problems"]) for host, entry in report.items()} == {
        "short.test": [],
        "plain.test": [],
        "lost.test": ["list_broken"],
    }


def test_a_subclass_may_make_its_own_start_requests(web, start):
    own = story(web, "http://a.test/1")
    url = feed(web, "http://a.test/rss", {own: None, "http://away.test/1": None})
    assert start("own_start", start_feed=url).finish().fetched == [url, own]


def test_a_changed_scrapy_stops_only_the_crawls_that_use_the_changed_part(web, crawl):
    url = story(web, "http://a.test/1")
    assert list(crawl("links", url=url, trouble="scrapy").items) == [url]
    run = crawl(url=url, trouble="scrapy", may_fail=True)
    assert "which has no downloader.per_slot_settings for the daily crawl. Upgrade" in run.log
    assert not run.fetched
