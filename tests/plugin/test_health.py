import json

import pytest

from scrapy_newsbody import Article
from scrapy_newsbody.plugin.sites import health
from scrapy_newsbody.plugin.sites.health import SiteHealth
from scrapy_newsbody.urls import is_listing_url


def article(body, *, missed=False):
    return Article(str(body), "/html/body", 500, is_article=True, selector_missed=missed)


def warnings(kept):
    found = []
    sites = SiteHealth(None, found.append)
    for path, page in kept:
        sites.record(f"https://news.example{path}", page, dropped=False)
    sites.close()
    return found


def test_a_selector_that_stops_matching_late_is_reported():
    [warning] = warnings((f"/{n}", article(n, missed=n >= 95)) for n in range(100))
    assert "matched no text on 5 of 100 article pages, e.g. https://news.example/95" in warning


def test_a_selector_that_misses_now_and_then_is_healthy():
    assert not warnings((f"/{n}", article(n, missed=n % 10 == 0)) for n in range(100))


def test_a_wall_is_remembered_after_the_site_recovers():
    [warning] = warnings((f"/{n}", article("wall" if n < 6 else n)) for n in range(200))
    assert "6 or more URLs gave the same body" in warning


def test_a_wall_is_seen_where_stories_differ_only_in_their_query():
    [warning] = warnings((f"/story.php?id={n}", article("wall")) for n in range(6))
    assert "same body" in warning


@pytest.mark.parametrize(("walled", "is_reported"), [(8, True), (6, False)])
def test_a_mostly_paywalled_host_is_reported(walled, is_reported):
    kept = [(f"/{n}", article(n)) for n in range(12)]
    for _, page in kept[:walled]:
        vars(page)["paywalled"] = True
    problem = "8 of 12 article pages are paywalled, e.g. https://news.example/0"
    assert warnings(kept) == [f"news.example looks broken: {problem}"] * is_reported


def test_one_page_fetched_many_times_is_healthy():
    assert not warnings(("/1", article(1)) for _ in range(20))


def test_a_host_that_is_forgotten_is_checked_first(monkeypatch, tmp_path):
    monkeypatch.setattr(health, "MAX_HOSTS", 2)
    found = []
    sites = SiteHealth(tmp_path / "health.json", found.append)
    for host in "abc":
        sites.record(f"https://{host}.example/1", article(1, missed=host == "a"), dropped=False)
    sites.close()
    assert [warning.split()[0] for warning in found] == ["a.example"]
    assert list(json.loads((tmp_path / "health.json").read_text())) == ["b.example", "c.example"]


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/world/",
        "/local-news/index.html",
        "/Tag/Ferry",
        "/news/page/2",
        "/a?page=2",
        "/2024/06",
    ],
)
def test_listing_urls(path):
    assert is_listing_url(f"https://news.example{path}")


@pytest.mark.parametrize(
    "path",
    [
        "/a/1",
        "/bridge-closed-today",
        "/ferry.html",
        "/?p=12",
        "/2024/06/09/ferry/index.html",
        "/新闻/港口大桥今日临时封闭",
    ],
)
def test_story_urls(path):
    assert not is_listing_url(f"https://news.example{path}")
