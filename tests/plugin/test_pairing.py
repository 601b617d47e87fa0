import pytest

from tests.plugin import pages
from tests.plugin.harness import ADDON, ASYNCIO, NO_REACTOR, PIPELINE, PROJECT, TWISTED
from tests.plugin.project import WRITABLE

PAGES = 40


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("reactor", [ASYNCIO, TWISTED, NO_REACTOR])
def test_each_item_gets_its_own_pages_body(server, start, reactor, workers):
    plan = {}
    for n in range(PAGES):
        step = server.add(f"/{n}", pages.story(n), classes=WRITABLE)
        if n % 3 == 0:
            step = server.add(f"/old/{n}", "", 302, {"Location": f"/{n}"}, classes=WRITABLE)
        plan[n] = step
    pipelines = PIPELINE["ITEM_PIPELINES"] | {f"{PROJECT}.ShufflingPipeline": 100}
    settings = {"ITEM_PIPELINES": pipelines, "NEWSBODY_WORKERS": workers}

    crawl = start(plan, settings | reactor).finish()

    assert len(crawl.items) == PAGES * len(WRITABLE)
    for item in crawl.items:
        assert item["body"] == pages.body(int(item["name"]))
        assert item["body_xpath"].startswith("/")
    assert crawl.ours == {"items/filled": len(crawl.items), "pages/extracted": PAGES}
    assert crawl.stats["test/live_responses"] == 0
    assert not crawl.logged("WARNING")
    deprecations = [line for line in crawl.log.splitlines() if "DeprecationWarning" in line]
    assert [line for line in deprecations if "Using a Twisted reactor other than" not in line] == []


@pytest.mark.parametrize("set_up", [ASYNCIO, TWISTED, ADDON | {"NEWSBODY_WORKERS": 1}])
def test_responses_are_freed_without_the_garbage_collector(server, start, set_up):
    bodies = [pages.INDEX, pages.story(1)] * PAGES
    plan = {n: server.add(f"/freed/{n}", body) for n, body in enumerate(bodies)}
    crawl = start(plan, PIPELINE | set_up | {"TEST_WITHOUT_GC": True}).finish()
    assert crawl.ours["items/dropped"] == crawl.ours["items/filled"] == PAGES
    assert crawl.stats["test/live_responses"] <= 1  # the last one may still be closing the crawl


def test_cached_responses_give_the_same_items(server, start, tmp_path):
    plan = {n: server.add(f"/cached/{n}", pages.story(n)) for n in range(5)}
    plan[5] = server.add("/cached/old", "", 301, {"Location": "/cached/new"})
    server.add("/cached/new", pages.story(5))
    settings = PIPELINE | {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}

    start(plan, settings).finish()
    crawl = start(plan, settings).finish()

    assert crawl.stats["httpcache/hit"] == 7
    assert {int(item["name"]): item["body"] for item in crawl.items} == {
        n: pages.body(n) for n in plan
    }


def test_a_scrapy_without_the_hook_stops_the_crawl(server, start):
    pipelines = PIPELINE["ITEM_PIPELINES"] | {f"{PROJECT}.HookRemover": 100}
    crawl = start({"a": server.add("/a", pages.story(1))}, {"ITEM_PIPELINES": pipelines}).finish()
    assert "which has no scraper.start_itemproc_async" in crawl.log
    assert not crawl.items
