"""The spider as a guest. The simulated web checks the lengths of its pauses."""

import json

from tests.daily.pages import FEED_LINK, feed, front, put, story

SETTINGS = {"NEWSBODY_STORE": "news.db", "NEWSBODY_HEALTH_REPORT": "report.json"}


def test_rests_robots_and_conditional_requests(web, crawl, tmp_path):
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
    assert not fetched["resting"], "the rest outlasts the run"
    assert report["resting"]["stories"]["pending"] == 3
