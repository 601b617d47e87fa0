"""The spider as a guest. The simulated web checks the lengths of its pauses."""

import json
import time

from tests.daily.pages import FEED_LINK, feed, front, put, story

SETTINGS = {"NEWSBODY_STORE": "news.db", "NEWSBODY_HEALTH_REPORT": "report.json"}


def test_back_offs_robots_and_conditional_requests(web, crawl, tmp_path):
    hosts = "sound", "resting", "slow", "failing", "forbidden"
    stories = {}
    for host in hosts:
        home = f"http://{host}.test/"
        stories[host] = [story(web, f"{home}{n}", published="2025-03-09") for n in range(3)]
        front(web, home, head=FEED_LINK.format("/rss"))
        feed(web, f"{home}rss", dict.fromkeys(stories[host]))
    web.pages["http://sound.test/rss"][1]["ETag"] = '"one"'
    for url in stories["resting"]:
        put(web, url, status=429, **{"Retry-After": "3600"})
    put(web, "http://slow.test/robots.txt", "User-agent: *\nCrawl-delay: 3600")
    put(web, "http://failing.test/robots.txt", status=503)
    put(web, "http://forbidden.test/robots.txt", "User-agent: *\nDisallow: /")
    (tmp_path / "sites.txt").write_text("\n".join(f"http://{host}.test/" for host in hosts))
    polite = {"ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 1, "RETRY_TIMES": 1}

    def run():
        done = crawl(sites="sites.txt", may_fail=True, **polite, **SETTINGS)
        fetched = {host: [url for url in done.fetched if f"//{host}" in url] for host in hosts}
        report = json.loads((tmp_path / "report.json").read_text())
        return done, fetched, {host: report[f"{host}.test"] for host in hosts}

    first, fetched, report = run()
    assert sorted(first.items) == stories["sound"]
    assert [len(urls) for urls in fetched.values()] == [6, 4, 1, 2, 1]
    assert [entry["requests"] for entry in report.values()] == [6, 4, 1, 2, 1]
    assert {host: list(entry["problems"]) for host, entry in report.items()} == {
        "sound": [],
        "resting": ["rate_limited"],
        "slow": ["rate_limited"],
        "failing": ["down", "robots"],
        "forbidden": ["robots"],
    }
    assert report["resting"]["pending_reasons"] == {"rate_limited": 3}

    put(web, "http://sound.test/rss", status=304)
    _, fetched, report = run()
    [*_, headers] = (headers for url, headers in web.requests if url == "http://sound.test/rss")
    assert headers["If-None-Match"] == '"one"'
    assert not set(fetched["sound"]) & set(stories["sound"])
    assert not report["sound"]["problems"]
    assert not fetched["resting"], "the back-off outlasts the run"
    assert report["resting"]["stories"]["pending"] == 3


def test_the_rules_of_robots_txt_as_rfc_9309_has_them(web, daily):
    files = {
        "word": "User-agent: crawler\nDisallow: /\n",
        "prefix": "User-agent: news\nAllow: /\n\nUser-agent: *\nDisallow: /\n",
        "ours": "User-agent: News-Bot\nDisallow: /\n",
        "refresh": '<html><meta http-equiv="refresh" content="5; url=/rss"></html>',
    }
    for host, text in files.items():
        put(web, f"http://{host}.test/robots.txt", text, status=503 if host == "refresh" else 200)
        feed(web, f"http://{host}.test/rss", {story(web, f"http://{host}.test/1"): None})
    agent = "Mozilla/5.0 (compatible; news-bot/1.0; a news crawler)"
    feeds = (f"http://{host}.test/rss" for host in files)
    run = daily(*feeds, ROBOTSTXT_OBEY=True, USER_AGENT=agent, RETRY_TIMES=0, may_fail=True)
    assert list(run.items) == ["http://word.test/1"]
    assert not any(headers["Accept-Language"] for _, headers in web.requests)


def test_a_short_back_off_is_waited_out_and_validators_follow_no_redirect(web, daily):
    url = story(web, "http://a.test/1", published="2025-03-09")
    page, times = web.pages[url], []
    put(web, url, status=429, **{"Retry-After": "1"})
    start = feed(web, "http://a.test/rss", {url: None})
    web.pages[start][1]["ETag"] = '"one"'

    def note(path):
        times.append(time.monotonic())
        if len(times) == 3:
            web.pages[url] = page

    web.on_visit = note
    assert list(daily(start).items) == [url]
    assert times[2] - times[1] >= 1
    put(web, start, status=302, Location=put(web, "http://a.test/maintenance", "<h1>Soon</h1>"))
    assert daily(start).problems == {"a.test": ["list_broken"]}
    assert [headers["If-None-Match"] for _, headers in web.requests][-2:] == ['"one"', None]


def test_a_cookie_makes_no_request_for_the_public_suffixes(web, daily):
    start = feed(web, "http://a.test/rss", {story(web, "http://a.test/1"): None})
    web.pages[start][1]["Set-Cookie"] = "seen=1; Domain=a.test"
    assert daily(start, trouble="suffixes").fetched == [start, "http://a.test/1"]
    assert web.requests[-1][1]["Cookie"] == "seen=1"
