"""Each item gets its own page's text, or none."""

import pytest

from tests.plugin import pages
from tests.plugin.harness import PIPELINE, PROJECT

SECOND_REPLIES = {
    "fragment": "<span>12 comments</span>",
    "json": '{"comments": 12}',
    "author": pages.story(99),
    "query": pages.story(98, head='<link rel="canonical" href="/built/query">'),
}
SAME_PAGE = {
    "cleaned": ("/same/1.html?id=1&session=9", "{}/same/1.html"),
    "not cleaned": ("/same/bridge-closed-today", "{}/same/bridge-closed-today/?ito=rss#top"),
    "relative": ("/same/3", "/same/3"),
    "canonical": ("/same/4", "https://www.news.example/2024/bridge"),
}
TYPES = {"plain": "text/plain", "binary": "application/octet-stream"}


@pytest.fixture(scope="module", params=[0, 1], ids=["in-process", "workers"])
def crawl(server, start, request):
    add, plan = server.add, {}
    for name, reply in SECOND_REPLIES.items():
        second = add(f"/built/{name}?more=1" if name == "query" else f"/second/{name}", reply)
        plan[name] = add(f"/built/{name}", pages.story(1), callback="build", then=[second["url"]])
        plan[f"{name}, of a page not kept"] = second | {"own": {"url": f"{server.url}/elsewhere"}}
    add("/moved", "", 302, {"Location": "/second/author"})
    plan["three steps"] = plan["author"] | {"then": ["/second/json", "/moved"]}
    for name in "fragment", "json":
        plan[f"{name}, with no url"] = plan[name] | {"own": {"url": None}}
    story = add("/listed", pages.story(1))
    plan["listed"] = add("/front", pages.INDEX, callback="build", then=["/listed"], own=story)

    head = '<link rel="canonical" href="https://news.example/2024/bridge/">'
    for name, (path, url) in SAME_PAGE.items():
        plan[name] = add(path, pages.story(1, head=head), own={"url": url.format(server.url)})
    shared = add("/same/5?share=1", pages.story(1), own={"url": f"{server.url}/same/5"})
    plan["linked from itself"] = shared | {"headers": {"Referer": f"{server.url}/same/5"}}
    plan["redirected"] = add("/old", "", 301, {"Location": "/listed"}, own={"url": ["/old"]})

    for n in range(10):
        plan[f"reused {n}"] = add(f"/reused/{n}", pages.story(n), callback="reuse")
    for name, kind in TYPES.items():
        page = "\n<!-- cached -->\n<!DOCTYPE html>" + pages.story(1)
        plan[name] = add(f"/{name}", page, headers={"Content-Type": kind})
    plan["text"] = add("/text", "Write <html> first.", headers={"Content-Type": "text/plain"})
    signed = pages.story(1, head='<meta name="author" content="Ann Lee">')
    plan["defaults"] = add("/signed", signed, classes=["DefaultsItem"], own={"cluster_size": 0})

    settings = {
        "NEWSBODY_FIELDS": "body,authors,is_article,cluster_size",
        "NEWSBODY_WORKERS": request.param,
        "TEST_WITHOUT_GC": True,
    }
    crawl = start(plan, PIPELINE | settings).finish()
    assert len(crawl.items) == len(plan)
    return crawl


def test_an_item_built_over_several_requests_gets_its_own_body(crawl):
    for name in *SECOND_REPLIES, "three steps", "listed":
        assert crawl.named[name]["body"] == pages.body(1), name
    assert crawl.stats["test/live_responses"] <= 1


def test_an_item_whose_page_is_gone_passes_empty_and_counted(crawl):
    lost = [item for name, item in crawl.named.items() if ", " in name]
    assert [item["body"] for item in lost] == [""] * 6
    assert crawl.ours["items/passed/other_page"] == 4
    assert crawl.ours["items/passed/not_html"] == 2 + 1
    assert crawl.log.count("which is not its page") == 1


def test_another_form_of_the_url_is_the_same_page(crawl):
    for name in *SAME_PAGE, "redirected", "linked from itself":
        assert crawl.named[name]["body"] == pages.body(1), name


def test_a_dict_that_is_yielded_again_gets_each_pages_body(crawl):
    items = [item for item in crawl.items if item["name"].startswith("reused")]
    assert len(items) == 10
    for item in items:
        assert item["body"] == pages.body(int(item["url"][-1]))


def test_html_is_known_by_its_content(crawl):
    assert [crawl.named[name]["body"] for name in (*TYPES, "text")] == [pages.body(1)] * 2 + [""]


def test_a_declared_default_is_empty_and_the_spiders_zero_is_not(crawl):
    item = crawl.named["defaults"]
    assert (item["authors"], item["is_article"], item["cluster_size"]) == (["Ann Lee"], True, 0)


def test_an_item_that_a_middleware_holds_back_gets_no_other_pages_body(server, start):
    steps = (
        server.add(f"/held?id={n}", pages.story(n) if n % 2 else pages.INDEX) for n in range(6)
    )
    plan = {n: step | {"own": step} for n, step in enumerate(steps)}
    settings = {"SPIDER_MIDDLEWARES": {f"{PROJECT}.HoldingSpiderMiddleware": 10}}
    crawl = start(plan, PIPELINE | settings).finish()
    assert len(crawl.items) == 5  # The middleware still has the last.
    for item in crawl.items:
        assert item["body"] in ("", pages.body(int(item["name"])))
    assert crawl.ours["items/passed/other_page"] == sum(not item["body"] for item in crawl.items)
