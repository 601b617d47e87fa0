"""Dates, keywords, URL rules and sections, and what comes out once they are widened."""

import json
from datetime import date

import pytest

from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.spider.sitemaps import choose_sitemaps
from scrapy_newsbody.selection import Period
from tests.daily.pages import FEED_LINK, feed, front, lines, put, sitemap, story

STORE = {"NEWSBODY_STORE": "news.db", "NEWSBODY_HEALTH_REPORT": "report.json"}
HOME = "http://a.test/"


def test_filtered_stories_come_out_once_the_filters_are_widened(web, crawl, tmp_path):
    def dated(path, day, more="The TYPHOON has passed."):
        return story(web, HOME + path, [*lines(path), more], published=day)

    wanted, other_words = dated("news/1", "2025-03-09"), dated("news/2", "2025-03-09", "Typhoons.")
    denied, not_allowed = dated("news/live/3", "2025-03-09"), dated("shop/4", "2025-03-09")
    old, new = dated("news/5", "2025-02-01"), dated("news/6", "2025-04-01")
    new_by_page = dated("news/7", "2025-04-01")
    dates = dict.fromkeys([wanted, other_words, denied, not_allowed], "2025-03-09")
    url = feed(web, f"{HOME}rss", dates | {old: "2025-02-01", new: "2025-04-01", new_by_page: None})
    rules = json.dumps({"a.test": {"allow": ["/news/"], "deny": ["/live/"]}})
    narrow = {"since": "2025-03-01", "until": "2025-03-31", "keywords": "台风, typhoon"}

    run = crawl(url=url, NEWSBODY_SITES=rules, **narrow, **STORE)
    assert list(run.items) == [wanted]
    assert sorted(run.fetched) == sorted([url, wanted, other_words, new_by_page])
    entry = json.loads((tmp_path / "report.json").read_text())["a.test"]
    assert entry["skip_reasons"] == {"denied": 2, "too_new": 2, "keywords": 1, "too_old": 1}
    assert (entry["stories"]["listed"], entry["stories"]["new"]) == (7, 1)

    feed(web, url, {})
    assert crawl(url=url, NEWSBODY_SITES=rules, **narrow, **STORE).fetched == [url]
    wide = crawl(url=url, **STORE)
    assert wide.items.keys() == {other_words, denied, not_allowed, old, new, new_by_page}


def test_stories_behind_a_feed_service_are_widened_and_redone_once(web, crawl):
    plain, typhoon, direct = (f"{HOME}news/{n}" for n in range(3))
    story(web, plain)
    for url in typhoon, direct:
        story(web, url, [*lines(url), "The typhoon has passed."])
    links = [
        put(web, f"http://feeds.test/{n}", status=301, Location=url)
        for n, url in enumerate([plain, typhoon])
    ]
    url = feed(web, f"{HOME}rss", dict.fromkeys([*links, direct]))
    assert crawl(url=url, keywords="typhoon", **STORE).items.keys() == {typhoon, direct}
    feed(web, url, {})
    assert list(crawl(url=url, **STORE).items) == [plain]
    assert crawl(url=url, redo="a.test", **STORE).items.keys() == {plain, typhoon, direct}


def test_a_section_keeps_to_its_own_stories(web, crawl, tmp_path):
    linked, listed, fed = (story(web, f"{HOME}world/10000{n}") for n in range(3))
    elsewhere = [story(web, f"{HOME}worldcup/20000{n}") for n in range(2)]
    front(web, f"{HOME}world/", [linked, elsewhere[0]], FEED_LINK.format("/rss"))
    feed(web, f"{HOME}rss", dict.fromkeys([fed, elsewhere[1]]))
    put(web, f"{HOME}robots.txt", "Sitemap: /map")
    sitemap(web, f"{HOME}map", dict.fromkeys([listed, *elsewhere]))
    # This site's URLs do not name their section.
    shown, beside, unshown = (story(web, f"http://b.test/a/10000{n}") for n in range(3))
    main = f'<main><a href="{shown}">One</a></main><aside><a href="{beside}">Two</a></aside>'
    put(web, "http://b.test/world", main)
    put(web, "http://b.test/robots.txt", "Sitemap: /map")
    sitemap(web, "http://b.test/map", dict.fromkeys([shown, unshown]))

    (tmp_path / "sites.txt").write_text(f"{HOME}world/\nhttp://b.test/world")
    assert crawl(sites="sites.txt", **STORE).items.keys() == {linked, listed, fed, shown}
    (tmp_path / "sites.txt").write_text(HOME)
    front(web, HOME)
    assert sorted(crawl(sites="sites.txt", **STORE).items) == elsewhere


def test_a_backfill_fetches_only_the_sitemaps_that_may_cover_it(web, crawl, tmp_path):
    months = {}
    for month in range(1, 7):
        day = f"2025-{month:02}-15"
        page = story(web, f"{HOME}news/10000{month}", published=day)
        months[sitemap(web, f"{HOME}map-2025-{month:02}.xml", {page: day})] = None
    sitemap(web, f"{HOME}index.xml", months | {f"{HOME}old.xml": "2024-01-01"}, tag="sitemap")
    put(web, f"{HOME}robots.txt", "Sitemap: /index.xml")
    front(web, HOME, [f"{HOME}news/100006"])
    (tmp_path / "sites.txt").write_text(HOME)
    run = crawl(sites="sites.txt", since="2025-03-02", until="2025-03-30", **STORE)
    assert list(run.items) == [f"{HOME}news/100003"]
    paths = "", "robots.txt", "index.xml", "map-2025-03.xml", "news/100003"
    assert run.fetched == [HOME + path for path in paths]


@pytest.mark.parametrize(
    "name",
    ["map-{:%Y-%m-%d}.xml", "{:%Y/%m/%d}/map.xml", "map{:%Y%m%d}.xml", "map?y={:%Y&m=%m&d=%d}"],
)
def test_sitemaps_that_are_named_for_their_day(name):
    urls = [HOME + name.format(date(2025, 3, day)) for day in range(1, 31)]
    period = Period.parse("2025-03-10", "2025-03-12")
    chosen = choose_sitemaps([Entry(url) for url in urls], None, {}, period, wants_archive=True)
    # The day before and the day after may be the wanted ones in another time zone.
    assert dict(chosen) == dict.fromkeys(urls[8:13], True)


def test_numbers_that_look_like_years_leave_out_no_sitemap():
    urls = [f"{HOME}map-{number}.xml" for number in range(1, 2100)]
    chosen = choose([Entry(url) for url in urls])
    assert chosen.keys() == set(urls)
    assert [url for url in chosen if chosen[url]] == [urls[-1], urls[0]]


def choose(entries):
    return dict(choose_sitemaps(entries, None, {}, Period.parse("2d"), wants_archive=False))


def test_a_lastmod_beats_a_name_and_an_old_name_only_puts_a_sitemap_off():
    urls = [f"{HOME}map-2021-{month:02}.xml" for month in range(1, 5)]
    entries = [
        Entry(urls[0]),
        Entry(urls[1], modified=date.today().isoformat()),
        *map(Entry, urls[2:]),
    ]
    assert choose(entries) == dict(zip(urls, [False, True, False, True], strict=True))
