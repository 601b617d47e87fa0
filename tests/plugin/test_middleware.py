import gzip
import json
from collections import Counter

import pytest

from tests.plugin import pages
from tests.plugin.harness import ADDON, MIDDLEWARE, PIPELINE, PROJECT, TROUBLED


@pytest.mark.parametrize(
    "setup",
    [
        pytest.param(PIPELINE, id="pipeline"),
        pytest.param(ADDON, id="addon"),
        pytest.param(PIPELINE | {"NEWSBODY_WORKERS": 1}, id="pipeline-workers"),
        pytest.param(ADDON | PIPELINE | MIDDLEWARE | {"NEWSBODY_WORKERS": 1}, id="all-workers"),
    ],
)
def test_callback_and_pipeline_share_one_extraction(server, start, setup):
    left_out = pages.paragraphs(1)[-1]
    story = pages.story(1)
    plan = {
        "read": server.add("/read", story, callback="read"),
        "after": server.add("/after", story, callback="read_after_item"),
        "again": server.add("/again", story, callback="read_again"),
        "failed": server.add("/raise", story, callback="read"),
        "deep": server.add("/deep", "<div>" * 3000, callback="read"),
    }
    crawl = start(plan, setup | TROUBLED | {"NEWSBODY_EXCLUDE_LINES": left_out}).finish()

    body = "\n\n".join(pages.paragraphs(1)[:-1])
    assert crawl.named["read"]["seen"] == crawl.named["read"]["body"] == body
    assert crawl.named["read"]["shared"]
    assert crawl.named["after later"]["seen"] == crawl.named["after"]["body"] == body
    assert (crawl.named["again"]["is_article"], crawl.named["again"]["body"]) == (False, body)
    assert crawl.named["failed"]["error"] == "ExtractionFailed"
    assert crawl.named["deep"]["error"] == "LimitExceeded"
    calls = Counter(url.rpartition("/")[2] for _, url in crawl.calls)
    assert calls == {"read": 1, "after": 1, "again": 2, "raise": 1, "deep": 1}
    assert crawl.ours["items/filled"] == 4
    assert "items/passed/has_body" not in crawl.ours


def test_the_middleware_alone_extracts_final_pages_and_drops_none(server, start):
    links = '<main><a href="/moved">One</a><a href="/zipped">Two</a></main>'
    server.add("/robots.txt", pages.story(0))
    server.add("/moved", pages.story(0), 301, {"Location": "/final"})
    server.add("/final", pages.story(1))
    zipped = gzip.compress(pages.story(2).encode())
    server.add("/zipped", zipped, headers={"Content-Encoding": "gzip"})
    plan = {
        "front": server.add("/front", links, callback="follow"),
        "busy": server.add("/busy", pages.story(3), 503),
        "off": server.add("/off", pages.story(4), meta={"newsbody": False}),
        "feed": server.add("/feed", "<rss/>", headers={"Content-Type": "application/xml"}),
    }
    settings = {"ROBOTSTXT_OBEY": True, "NEWSBODY_HEALTH_REPORT": "health.json"}
    crawl = start(plan, MIDDLEWARE | TROUBLED | settings).finish()

    assert crawl.named.keys() == {"/moved", "/zipped", "busy", "off", "feed"}
    assert crawl.named["/moved"] == {"name": "/moved", "seen": pages.body(1), "shared": True}
    assert crawl.named["/zipped"]["seen"] == pages.body(2)
    extracted = sorted(url.removeprefix(server.url) for _, url in crawl.calls)
    assert extracted == ["/final", "/front", "/zipped"]
    health = json.loads(crawl.read("health.json"))["127.0.0.1"]
    assert (health["kept"], health["dropped"]) == (2, 1)


@pytest.mark.parametrize("workers", [0, 1])
def test_an_extractor_of_the_users_may_build_on_extract(server, start, workers):
    plan = {
        "story": server.add("/story", pages.story(1), callback="read"),
        "index": server.add("/index", pages.INDEX),
    }
    settings = {
        "ITEM_PIPELINES": {f"{PROJECT}.CustomPipeline": 1},
        "NEWSBODY_EXTRACTOR": f"{PROJECT}.ShoutingExtractor",
        "NEWSBODY_FIELDS": "body,title,confidence,paywalled",
        "NEWSBODY_WORKERS": str(workers),
    }
    crawl = start(plan, ADDON | settings).finish()

    body = pages.body(1).upper()
    unknown = {"title": "", "confidence": "", "paywalled": ""}
    assert crawl.items == [{"name": "story", "seen": body, "shared": True, "body": body, **unknown}]
    # The add-on left the subclass as the only pipeline.
    assert crawl.ours == {"items/filled": 1, "items/dropped": 1, "pages/extracted": 2}
