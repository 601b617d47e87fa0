"""When a sitemap, a feed or a section is read again, and when it can wait."""

from scrapy_newsbody.daily.clock import DAY, HOUR, MINUTE
from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.spider.sitemaps import choose_sitemaps
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.selection import Period
from tests.daily.pages import put, sitemap
from tests.daily.paper import Paper, at


def index(web, paper, count):
    """Serve an undated index of empty sitemaps, and return their URLs."""
    parts = [sitemap(web, f"{paper.home}map-{n}.xml", {}) for n in range(count)]
    sitemap(web, f"{paper.home}map.xml", dict.fromkeys(parts), tag="sitemap")
    put(web, f"{paper.home}robots.txt", "Sitemap: /map.xml")
    paper.page("")
    return parts


def test_the_middle_of_an_index_is_read_if_it_is_new_or_has_a_new_date():
    entries = [Entry(f"http://a.test/map-{n}.xml", modified=at(-n)) for n in range(5)]
    entries.insert(3, Entry("http://a.test/map-9.xml"))
    earlier = {entry.url: entry.date for entry in entries[:3] + entries[4:]}
    known = {url: ListRecord(url, "a.test", "sitemap", read_in_full=1) for url in earlier}
    earlier[entries[2].url] = at(-9)
    chosen = dict(choose_sitemaps(entries, earlier, known, Period.parse("2d"), wants_archive=False))
    assert [chosen[entry.url] for entry in entries] == [True, False, True, True, False, True]


def test_an_index_is_searched_for_missing_news_but_not_to_its_end(web, daily):
    small, large = Paper(web, "a"), Paper(web, "b")
    parts = index(web, small, 5)
    sitemap(web, parts[0], {small.write("news/10001"): at(-1)})
    index(web, large, 30)
    news = sitemap(web, f"{large.home}news.xml", {large.write("news/10001"): at(-1)}, is_news=True)
    put(web, f"{large.home}robots.txt", f"Sitemap: /map.xml\nSitemap: {news}")
    first = daily(small.home, large.home, since="2d")
    assert sum("b.test/map-" in url for url in first.fetched) == 2 + 10

    sitemap(web, parts[2], {(moved := small.write("news/10002")): at(0)})
    assert list(daily(small.home, since="2d", later=10 * MINUTE).items) == [moved]
    # A news sitemap has lost the stories of an outage, which only the others still have.
    sitemap(web, news, {large.write("news/10002", hours=95): at(95)}, is_news=True)
    sitemap(web, f"{large.home}map-15.xml", {(missed := large.write("news/10003", hours=9)): at(9)})
    assert missed in daily(large.home, since="2d", later=4 * DAY).items


def test_dates_in_lists_and_long_lists(web, daily):
    misdating, archive = Paper(web, "a"), Paper(web, "b")
    misdating.add("news/10001")
    entries = {f"{archive.home}old/{n}": "2020-01-01" for n in range(600)}
    long = sitemap(web, f"{archive.home}map.xml", entries)
    assert daily(misdating.feed, long, since="2d").report["b.test"]["skip_reasons"] == {
        "too_old": 600
    }
    misdating.list(late := misdating.write("news/10002"), hours=-1000)
    run = daily(misdating.feed, long, since="2d", LOG_LEVEL="DEBUG")
    assert list(run.items) == [late]
    assert "'newsbody/spider/listed_old': 600" in run.log


def test_a_304_is_not_believed_for_long_or_while_the_list_seems_stuck(web, daily):
    quiet, stuck = Paper(web, "a"), Paper(web, "b")
    for paper in quiet, stuck:
        paper.page("", [paper.add("news/10001")], has_feed=True)
        web.pages[paper.feed][1]["ETag"] = '"one"'

    def conditional(hours):
        daily(quiet.home, stuck.home, later=hours * HOUR)
        sent = {url: headers["If-None-Match"] for url, headers in web.requests}
        return [bool(sent[paper.feed]) for paper in (quiet, stuck)]

    conditional(0)
    stuck.page("", [stuck.write(f"news/1001{n}", hours=1) for n in range(2)], has_feed=True)
    assert [conditional(hours) for hours in (2, 3, 40)] == [
        [True, True],
        [True, False],
        [False, False],
    ]


def test_sections_are_read_while_they_are_new_and_after_a_gap(web, daily):
    fresh, gap = Paper(web, "a"), Paper(web, "b")
    shown = {paper: paper.write("news/10000") for paper in (fresh, gap)}
    for paper in fresh, gap:
        paper.page("", [shown[paper]], menu=[paper.page("world/", [shown[paper]])])
    daily(fresh.home, gap.home)
    fresh.page("world/", [own := fresh.write("news/10001"), shown[fresh]])
    assert list(daily(fresh.home, gap.home, later=10 * MINUTE).items) == [own]

    gap.page("", [latest := gap.write("news/10002")], menu=[f"{gap.home}world/"])
    gap.page("world/", [missed := gap.write("news/10001"), shown[gap]])
    put(web, f"{fresh.home}world/", status=404)
    run = daily(fresh.home, gap.home, later=20 * MINUTE)
    assert (run.items.keys(), run.problems) == ({latest, missed}, {"a.test": ["list_broken"]})


def test_a_row_may_name_a_story_or_a_section_that_redirects(web, daily):
    single, desk = Paper(web, "a"), Paper(web, "b")
    story = single.write("news/10001")
    inside, outside = desk.write("news/world/10001"), desk.write("news/games/10001")
    put(web, f"{desk.home}world", status=301, Location=desk.page("news/world/", [inside, outside]))
    assert daily(story, f"{desk.home}world").items.keys() == {story, inside}
