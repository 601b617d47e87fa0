"""No guess about a URL, a list or a page costs a story, and none costs needless requests."""

from scrapy_newsbody.daily.clock import DAY, MINUTE
from tests.daily.pages import FEED_LINK, lines, put, sitemap
from tests.daily.paper import Paper, at
from tests.plugin import pages

CONSENT = pages.paragraphs("consent", 2)
NOTICE = pages.page(
    ["Aivan toinen teksti, jota ei ole muualla. " * 5], title="Tervetuloa takaisin lukemaan"
)


def test_pages_that_say_the_same_for_different_stories(web, daily):
    forms, quoting, numbered, lone = (Paper(web, name) for name in ("a", "b", "c", "d"))
    reports = [
        forms.add(
            f"weather/5100{n}",
            [f"The high will be {11 + n} degrees. {CONSENT[0]}", CONSENT[1]],
            title=f"Town{'xyzw'[n]} weather forecast for Saturday",
        )
        for n in range(4)
    ]
    held = []
    for n in range(2):
        title = quoting.titles[quoting.write(f"news/1000{n}")]
        held.append(quoting.add(f"news/1000{n}", [f"To go on to “{title}”, agree.", *CONSENT]))
    for n in range(3):
        details = f"Your number is {n}f3a9c0417be at 10:1{n}, for http://c.test/news/1000{n} today."
        held.append(numbered.add(f"news/1000{n}", [*CONSENT, details]))
    usual = [lone.add(f"news/1000{n}") for n in range(3)]
    feeds = [paper.feed for paper in (forms, quoting, numbered, lone)]
    run = daily(*feeds)
    assert sorted(run.items) == reports + usual
    assert run.problems == {"b.test": ["walled"], "c.test": ["walled"]}

    # One page alone is judged by what the site's stories usually have.
    odd = lone.add("news/10009")
    put(web, odd, NOTICE)
    for paper, url in zip([quoting] * 2 + [numbered] * 3, held, strict=True):
        paper.write(url)
    run = daily(*feeds)
    assert (sorted(run.items), run.problems) == (held, {})
    assert run.report["d.test"]["pending_reasons"] == {"wall": 1}


def test_weak_signs_hold_no_story_back_for_good(web, daily):
    tides, briefs = Paper(web, "a"), Paper(web, "b")
    wanted = [
        tides.add(
            f"tides/5100{n}",
            [f"The harbour office expects high tide at 10:1{n} today.", CONSENT[0]],
            title=f"Tide times for Town{'xyz'[n]} harbour",
        )
        for n in range(3)
    ]
    wanted += [briefs.add(f"news/1000{n}") for n in range(3)]
    assert sorted(daily(tides.feed, briefs.feed).items) == wanted
    renamed, odd = briefs.add("news/10008"), briefs.add("news/10009")
    put(web, renamed, pages.page(lines(renamed, 2), title="Lyhyesti tänään maakunnasta"))
    put(web, odd, status=302, Location="/page/1")
    put(web, f"{briefs.home}page/1", NOTICE)
    days = [list(daily(briefs.feed, later=day * DAY).items) for day in range(3)]
    assert days == [[renamed], [], [f"{briefs.home}page/1"]]


def test_a_story_follows_a_notice_that_stood_in_its_place_for_days(web, daily):
    paper = Paper(web, "a")
    url = paper.add("news/10008")
    put(web, url, NOTICE)
    days = [list(daily(paper.feed, later=day * DAY).items) for day in range(3)]
    assert days == [[url], [], []]
    paper.write("news/10008")
    assert daily(paper.feed, later=3 * DAY).items[url]["change"] == "updated"


def test_words_in_urls_other_domains_and_neighbours(web, daily):
    paper, host, blog, city = (Paper(web, name) for name in ("a", "feeds", "me.b", "www.c"))
    wanted = [paper.write("?page=news&id=4000"), paper.write("columns/why"), paper.write("budget")]
    about = paper.write("about", hours=None)
    wanted.append(paper.write("news/10001", hours=None, title="Harbour bridge closes after storm"))
    wanted += [paper.add(f"view.php?ns_id={n}") for n in range(2)]
    paper.page("", wanted[:2], menu=[*wanted[2:4], about], has_feed=True)
    wanted += [host.add(f"http://elsewhere.test/news/1000{n}?utm_source=x") for n in range(2)]
    wanted.append(blog.write("news/10001"))
    blog.page("", [wanted[-1], neighbour := blog.write("http://you.b.test/news/10001")])
    wanted.append(city.write("http://city.c.test/news/10001"))
    city.page("", wanted[-1:])
    run = daily(paper.home, host.feed, blog.home, city.home)
    assert (sorted(run.items), run.problems) == (sorted(wanted), {})
    assert neighbour not in run.fetched
    assert run.report["me.b.test"]["skip_reasons"] == {"off_site": 1}


def test_a_move_lasts_while_the_site_redirects_and_keeps_the_section(web, daily):
    old, new, old_desk, new_desk = (Paper(web, name) for name in "abcd")
    put(web, old.home, status=301, Location=new.page("", has_feed=True))
    moved = new.add("news/10001")
    inside, outside = new_desk.write("world/10001"), new_desk.write("games/10001")
    put(
        web,
        f"{old_desk.home}world/",
        status=301,
        Location=new_desk.page("world/", [inside, outside]),
    )
    run = daily(old.home, f"{old_desk.home}world/")
    assert run.items.keys() == {moved, inside}
    assert run.problems == {"a.test": ["moved"], "c.test": ["moved"]}

    new.add("news/10002")
    old.page("", [own := old.write("news/10003")])
    run = daily(old.home)
    assert list(run.items) == [own]
    assert not any(new.host in url for url in run.fetched)


def test_a_gap_in_a_feed_is_filled_from_its_pages_and_the_sections(web, daily):
    paged, plain = Paper(web, "a"), Paper(web, "b")
    known = [paper.add("news/10000") for paper in (paged, plain)]
    plain.page("", menu=[plain.page("world/", known[1:])], has_feed=True)
    daily(paged.feed, plain.home)
    daily(paged.feed, plain.home, later=10 * MINUTE)

    missed = [paged.add("news/10001"), plain.write("news/10001")]
    paged.publish(f"{paged.feed}/2", f'<link rel="next" href="{paged.feed}/3"/>')
    paged.listed, plain.listed = {}, {}
    shown = [paper.add("news/10002") for paper in (paged, plain)]
    paged.publish(head=f'<link rel="next" href="{paged.feed}/2"/>')
    plain.page("world/page/2", [missed[1], known[1]])
    plain.page("world/", [plain.write("news/10003")], after='<a href="/world/page/2">Older</a>')
    run = daily(paged.feed, plain.home, later=20 * MINUTE)
    assert run.items.keys() == {*missed, *shown, f"{plain.home}news/10003"}
    assert f"{paged.feed}/3" not in run.fetched


def test_an_outage_neither_ages_stories_nor_uses_up_their_tries(web, daily):
    paper = Paper(web, "a")
    failing = put(web, paper.add("news/10001"), status=503)
    daily(paper.feed, since="2d", RETRY_ENABLED=False)
    put(web, paper.feed, status=503)
    for day in 3, 6, 8:
        run = daily(paper.feed, since="2d", RETRY_ENABLED=False, later=day * DAY)
        assert (run.problems, run.report["a.test"]["stories"]["pending"]) == (
            {"a.test": ["down"]},
            1,
        )
    paper.write(failing)
    meanwhile = paper.add("news/10002", hours=24)
    paper.add("news/10003", hours=-100)
    assert daily(paper.feed, since="2d", later=9 * DAY).items.keys() == {failing, meanwhile}


def test_a_quiet_site_costs_its_home_page_and_its_active_sections(web, daily):
    paper = Paper(web, "a")
    shown, own = [paper.write("news/10000")], [paper.write("news/10001")]
    active, idle = paper.page("world/", own), paper.page("games/", shown)
    topic = paper.page("the-long-harbour-dispute/", shown)
    paper.page("", shown, menu=[active, idle, topic])

    def run(later):
        return daily(paper.home, later=later, ROBOTSTXT_OBEY=True)

    assert run(0).items.keys() == {*shown, *own}
    paper.page("world/", own := [paper.write("news/10002"), *own])
    assert list(run(DAY).items) == own[:1]
    assert f"{paper.home}robots.txt" in run(DAY + 10 * MINUTE).fetched, "the last visit had news"
    paper.page("games/", [late := paper.write("news/10003"), *shown])
    quiet = run(DAY + 20 * MINUTE)
    assert (quiet.fetched, quiet.problems) == ([paper.home, active], {})
    next_day = run(2 * DAY + 10 * MINUTE)
    assert list(next_day.items) == [late]
    assert f"{paper.home}robots.txt" in next_day.fetched


def test_a_split_news_sitemap_and_a_sections_own_feed(web, daily):
    split, desk = Paper(web, "a"), Paper(web, "b")
    wanted = [split.write(f"news/1000{n}") for n in range(5)]
    parts = [
        sitemap(web, f"{split.home}news-{n}.xml", {url: at(-1)}, is_news=True)
        for n, url in enumerate(wanted)
    ]
    sitemap(web, f"{split.home}map.xml", dict.fromkeys(parts), tag="sitemap")
    put(web, f"{split.home}robots.txt", "Sitemap: /map.xml")
    split.page("", menu=[section := split.page("world/")])

    desk.add("2025/politics-10009")
    desk.publish(whole := f"{desk.home}all.xml")
    desk.listed = {}
    wanted += [desk.add(f"2025/travel-1000{n}") for n in range(3)]
    travel = desk.page("travel", wanted[-2:], has_feed=True, after=FEED_LINK.format(whole))
    run = daily(split.home, travel, since="2d")
    assert sorted(run.items) == wanted
    assert section in run.fetched, "no sitemap is trusted to have every story"


def test_a_link_that_looks_like_a_story_leads_to_a_section(web, daily):
    paper = Paper(web, "a")
    behind = [paper.write(f"news/1000{n}") for n in range(8)]
    paper.page("", [paper.page("news/the-long-harbour-dispute", behind)])
    run = daily(paper.home)
    assert (sorted(run.items), run.problems) == (behind, {})


def test_a_page_that_only_redirects_and_one_that_has_a_story_too(web, daily):
    paper = Paper(web, "a")
    refresh = '<meta http-equiv="refresh" content="5; url=/">'
    wanted = [
        paper.add("news/10001", head=refresh),
        paper.write("news/10002"),
        paper.write("news/10003"),
    ]
    paper.list(put(web, f"{paper.home}go/2", f'<script>location.replace("{wanted[1]}")</script>'))
    paper.list(put(web, f"{paper.home}go/3", refresh.replace("url=/", f"url={wanted[2]}")))
    items = daily(paper.feed).items
    assert sorted(items) == wanted
    assert items[wanted[0]]["body"].startswith(lines(wanted[0])[0])


def test_a_pinned_post_hides_no_gap_and_a_feed_without_pages_is_asked_once(web, daily):
    pinned, flat = Paper(web, "a"), Paper(web, "b")
    pinned.feed, flat.feed = f"{pinned.home}feed", f"{flat.home}feed"
    old = pinned.add("news/10000", hours=-9)
    flat.add("news/10000")
    daily(pinned.feed, flat.feed)
    for day in 1, 2:
        pinned.listed, flat.listed = {}, {}
        pinned.list(old, hours=-9)
        missed = pinned.add(f"news/100{day}0", hours=-4)
        pinned.publish(f"{pinned.feed}?paged=2")
        pinned.listed = {}
        for n in 1, 2:
            pinned.add(f"news/100{day}{n}", hours=n - 4)
        pinned.list(old, hours=-9)
        flat.add(f"news/100{day}0")
        second_page = flat.publish(f"{flat.feed}?paged=2")
        run = daily(pinned.feed, flat.feed)
        assert (missed in run.items, second_page in run.fetched) == (True, day == 1)
