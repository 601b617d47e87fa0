"""Per-site rules, site memory and site health, in crawls of many hosts."""

import json

import pytest

from tests.plugin import pages
from tests.plugin.harness import ADDON, PIPELINE

IN_ORDER = {
    "CONCURRENT_REQUESTS": 1,
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 1,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
}
ASIDE = "A note in the margin, which only the site's own rule would take for the article's body."
SITES = {
    "ruled.example": {"content_selector": "aside", "exclude_selectors": ["//aside/p[2]"]},
    "redesigned.example": {"content_selector": "#gone"},
    "strict.example": {"min_cluster_size": 9000},
}


@pytest.fixture(scope="module")
def crawl(server, start):
    ruled = pages.story(1, after=f"<aside><p>{ASIDE}</p><p>Left out.</p></aside>")
    hosts = {
        "www.ruled.example": {"/1": ruled},
        "unruled.example": {"/1": ruled},
        "redesigned.example": {f"/{n}": pages.story(n) for n in range(3)},
        "strict.example": {f"/news/{n}": pages.story(n) for n in range(6)},
        "paywall.example": {f"/{n}": pages.story(n if n < 8 else 99) for n in range(13)},
        "healthy.example": {
            **{f"/news/{n}": pages.story(n) for n in range(10)},
            **{f"/news/1?from={n}": pages.story(1) for n in range(6)},
            **{f"/tag/{n}": pages.INDEX for n in range(20)},
            "/video/1": pages.INDEX,
        },
    }
    plan = {
        host + path: server.add(path, html, host=host, classes=["dict", "dict"])
        for host, site in hosts.items()
        for path, html in site.items()
    }
    meta = {"newsbody": {"content_selector": ".story"}}
    plan["meta"] = server.add("/2", ruled, host="www.ruled.example", meta=meta)
    plan["redirected"] = server.add(
        "/old", "", 302, {"Location": "http://www.ruled.example/1"}, host="strict.example"
    )
    settings = {"NEWSBODY_SITES": json.dumps(SITES), "NEWSBODY_HEALTH_REPORT": "out/health.json"}
    return start(plan, PIPELINE | settings).finish()


def test_a_rule_applies_to_its_domain_only(crawl):
    assert crawl.named["www.ruled.example/1"]["body"] == ASIDE
    assert crawl.named["unruled.example/1"]["body"] == pages.body(1)
    assert "strict.example/news/1" not in crawl.named


def test_the_final_url_chooses_the_rule_and_meta_overrides_it(crawl):
    assert crawl.named["redirected"]["body"] == ASIDE
    assert crawl.named["meta"]["body"] == pages.body(1)


def test_a_selector_that_misses_falls_back_and_is_reported(crawl):
    assert crawl.named["redesigned.example/1"]["body"] == pages.body(1)
    assert crawl.ours["pages/selector_missed"] == 3
    assert "content_selector matched no text in http://redesigned.example/1" in crawl.logged("INFO")


def test_only_broken_hosts_are_warned_of(crawl):
    assert [line.partition(", e.g. http://")[0] for line in crawl.logged("WARNING")] == [
        "paywall.example looks broken: 5 or more URLs gave the same body"
        " (a paywall or consent page?)",
        "redesigned.example looks broken: content_selector matched no text on 3 of 3 article pages",
        "strict.example looks broken: 6 of 6 article pages were dropped (too_short: 6)",
    ]
    assert crawl.ours["site_health/unhealthy_hosts"] == 3


def test_the_report_describes_each_host(crawl):
    report = json.loads(crawl.read("out/health.json"))
    assert len(report) == 6
    healthy = report["healthy.example"]
    assert (healthy["kept"], healthy["dropped"], healthy["dropped_listings"]) == (16, 21, 20)
    assert healthy["typical_size"] == pytest.approx(len(pages.body(1)), rel=0.25)
    assert healthy["usual_xpath"] == crawl.named["healthy.example/news/1"]["body_xpath"]
    assert healthy["problems"] == {}
    assert report["strict.example"]["drop_reasons"] == {"too_short": 6}
    assert healthy["samples"]["dropped"] == ["http://healthy.example/video/1"]
    same_body = report["paywall.example"]["samples"]["same_body"]
    assert {crawl.named[url.removeprefix("http://")]["body"] for url in same_body} == {
        pages.body(99)
    }


@pytest.mark.parametrize(
    ("settings", "learns"),
    [
        pytest.param(PIPELINE, False, id="off"),
        pytest.param(PIPELINE | {"NEWSBODY_SITE_MEMORY": True}, True, id="pipeline"),
        pytest.param(
            ADDON | {"NEWSBODY_SITE_MEMORY": 1, "NEWSBODY_WORKERS": 1}, True, id="workers"
        ),
    ],
)
def test_site_memory_leaves_a_sign_off_out_of_later_bodies(server, start, settings, learns):
    def add(host, n, html):
        return {f"{host}{n}": server.add(f"/{n}", html, host=f"{host}.example")}

    plan = {}
    for n in range(8):
        plan |= add("signing", n, pages.story(n, pages.SIGN_OFF))
        plan |= add("updating", n, pages.page([pages.SIGN_OFF, *pages.paragraphs(1, 2 + n)]))
    plan |= add("other", 0, pages.story(0, pages.SIGN_OFF))
    fields = {"NEWSBODY_FIELDS": "body,markdown,html"}
    crawl = start(plan, settings | IN_ORDER | fields).finish()

    for result in "body", "markdown", "html":
        signed = {name: pages.SIGN_OFF in item[result] for name, item in crawl.named.items()}
        signing = [is_signed for name, is_signed in signed.items() if name.startswith("signing")]
        assert signing == [True] * 3 + [not learns] * 5
        assert sum(signed.values()) == sum(signing) + 9
    for n in range(8):
        assert crawl.named[f"signing{n}"]["body"].startswith(pages.body(n))
        assert crawl.named[f"updating{n}"]["body"].count("\n\n") == 2 + n
    assert crawl.ours.get("site_memory/lines_learned") == (1 if learns else None)
