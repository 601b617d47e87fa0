"""A healthy site raises no alarm, and a broken one names its cause."""

from scrapy_newsbody.daily.clock import DAY, HOUR
from tests.daily.pages import lines, put, sitemap
from tests.daily.paper import Paper
from tests.plugin import pages

VIDEO = pages.page([], after="<video src=/v.mp4></video>")


def test_on_the_first_visit(web, daily):
    names = "videos", "blank", "empty", "consent", "away", "large", "dormant", "faulty"
    videos, blank, empty, consent, away, large, dormant, faulty = (Paper(web, n) for n in names)
    for n in range(9):
        put(web, videos.add(f"video/1000{n}"), VIDEO) if n > 2 else videos.add(f"news/1000{n}")
    for n in range(3):
        put(web, blank.add(f"news/1000{n}"), VIDEO)
    empty.page("", menu=[empty.page("about")])
    notice = (
        "<h1>We value your privacy</h1><p>We use cookies. Please accept cookies to continue.</p>"
    )
    put(web, consent.home, f"<html><body>{notice}<button>Accept all cookies</button></body></html>")
    away.page("", [f"http://other.test/news/1000{n}" for n in range(3)])
    large.page("", [large.write("news/10001")])
    put(web, f"{large.home}robots.txt", "Sitemap: /map")
    sitemap(web, f"{large.home}map", {f"{large.home}{n}": None for n in range(2000)})
    dormant.add("news/10001", hours=-1000)
    faulty.add("news/10001")
    rows = [paper.feed for paper in (videos, blank, dormant, faulty)]
    rows += [paper.home for paper in (empty, consent, away, large)]
    middlewares = '{"tests.daily.project.FaultyMiddleware": 500}'
    settings = {"DOWNLOAD_MAXSIZE": 50_000, "DOWNLOADER_MIDDLEWARES": middlewares}
    run = daily(*rows, since="2d", may_fail=True, **settings)
    assert run.problems == {
        "blank.test": ["dropped"],
        "empty.test": ["nothing_found"],
        "consent.test": ["walled"],
        "away.test": ["moved"],
        "large.test": ["list_broken"],
        "faulty.test": ["dropped"],
    }
    assert 'KeyError: "a mistake of the user\'s"' in run.log


def test_against_the_sites_own_past(web, daily):
    names = "shrunk", "briefs", "stopped", "cached", "videos", "dead", "silent"
    papers = shrunk, briefs, stopped, cached, videos, dead, silent = [Paper(web, n) for n in names]
    rows = [paper.home if paper in (stopped, cached) else paper.feed for paper in papers]

    def publish(day):
        for n in range(10 * day, 10 * day + 7):
            path, hours = f"news/{10_000 + n}", 24 * day
            shrunk.add(path, lines(f"a{n}", 2 if day else 12), hours=hours)
            briefs.add(path, lines(f"b{n}", 2 if day or n < 2 else 12), hours=hours)

    publish(0)
    for n in range(6):
        videos.add(f"news/1000{n}") if n % 2 else put(web, videos.add(f"video/1000{n}"), VIDEO)
    for paper in stopped, cached:
        paper.page("", [paper.add("news/10000")], has_feed=True)
    dead.add("news/10000")
    put(web, dead.add("news/10001"), status=500)
    silent.add("news/10000")
    assert daily(*rows, RETRY_ENABLED=False).problems == {}

    publish(1)
    for n in range(3):
        put(web, videos.add(f"video/1001{n}"), VIDEO)
    stopped.page("", [stopped.write(f"news/1001{n}", hours=1) for n in range(2)], has_feed=True)
    ahead = [cached.write(f"news/1001{n}", hours=1) for n in range(2)]
    cached.page("", [*ahead, *cached.listed], has_feed=True)
    for n in range(5):
        silent.add(f"news/1001{n}")
    problems = daily(*rows, RETRY_ENABLED=False, later=2 * HOUR).problems
    assert problems == {"shrunk.test": ["short_bodies"], "stopped.test": ["list_stopped"]}

    assert not daily(silent.feed, later=2 * DAY).problems
    for days in 4, 60:
        assert daily(silent.feed, later=days * DAY).problems == {"silent.test": ["yield_collapsed"]}


def test_a_problem_of_the_pages_outlasts_a_quiet_visit_and_an_ignored_one_hides_no_other(
    web, daily
):
    paid, broken = Paper(web, "paid"), Paper(web, "broken")
    flag = '<meta property="article:content_tier" content="locked">'
    for n in range(3):
        paid.add(f"news/1000{n}", head=flag)
    broken.publish()
    rows = "url,ignore", f"{paid.feed},", f"{broken.feed},list_broken", f"{broken.home}gone,"
    assert daily(*rows).problems == {"broken.test": ["list_broken", "nothing_found"]}
    for n in range(3):
        paid.add(f"news/1001{n}", head=flag)
    assert "paid.test has problems: Its last 6 stories are paywalled" in daily(paid.feed).log
    assert daily(paid.feed).problems == {"paid.test": ["paywalled"]}
    paid.add("news/10020")
    assert daily(paid.feed).problems == {}
