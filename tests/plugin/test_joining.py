"""Stories that are split over pages, in crawls."""

import pickle

import pytest

from scrapy_newsbody import extract
from scrapy_newsbody.plugin.story import Story
from tests.plugin import pages
from tests.plugin.harness import ADDON, NO_REACTOR, PIPELINE, PROJECT, TWISTED

STANDFIRST = "The harbour bridge is closed, and nobody in the town can say for how long."
FAILURES = {
    "missing": "the server answered 404 Not Found",
    "abroad": "it redirects to another host",
    "circular": "the server answered 302 Found",
    "held": "nothing shows that it continues the story",
    "empty": "it has no article",
    "forbidden": "Forbidden by robots.txt",
    "data": "it is not HTML",
}
ENDINGS = "swapped", "repeated", "replaced"


def part(number, next_href=None, *, lines=None, label="Next page"):
    photo = f'<img src="/photos/{number}.jpg" width="800" height="600">'
    first, *rest = lines or pages.paragraphs(number)
    pager = f'<div class="pager"><a href="{next_href}">{label}</a></div>' if next_href else ""
    return pages.page([STANDFIRST, photo + first, *rest], after=pager)


def whole(*numbers):
    return "\n\n".join([STANDFIRST, *map(pages.body, numbers)])


def split(server, path, **step):
    server.add(f"{path}?page=2", part(2, "?page=3"))
    server.add(f"{path}?page=3", part(3))
    return server.add(path, part(1, "?page=2"), headers={"Set-Cookie": "seen=1"}) | step


@pytest.fixture(scope="module", params=[PIPELINE, ADDON | {"NEWSBODY_WORKERS": 1}])
def crawl(server, start, request):
    add = server.add
    plan = {
        "split": split(server, "/split", classes=["dict", "dict"], headers={"X-Key": "k"}),
        "later": split(server, "/later") | {"url": f"{server.url}/later?page=2"},
        "unjoined": split(server, "/unjoined", meta={"newsbody": {"max_pages": 1}}),
        "own body": split(server, "/own", own={"body": "mine"}),
        "proxied": add("/a", part(1, "?page=2"), host="proxied.example"),
        "www": add(
            "/b",
            part(1, "http://www.proxied.example/b?page=2"),
            host="proxied.example",
        )
        | {"headers": {"Authorization": "Bearer k"}},
        "bare numbers": add("/bare", part(1, "/bare/2", label="Next")),
        "loop": add("/loop", part(1, "/loop/2")),
        "moved": add("/moved", part(1, "?page=2")),
        "growing": add("/growing", part(1, "?page=2", lines=pages.paragraphs(1, 8))),
        "endless": add("/endless", part(1, "?page=2")),
    }
    add("/a?page=2", part(2), host="proxied.example")
    add("/b?page=2", part(2), host="www.proxied.example")
    add("/bare/2", part(2, "/bare/3", label="Next"))
    add("/bare/3", part(3))
    add("/loop/2", part(2, "/loop"))
    add("/moved?page=2", "", 301, {"Location": "/moved/2"})
    add("/moved/2", part(2))
    add("/growing?page=2", part(1, lines=pages.paragraphs(1, 10)))
    for n in range(2, 30):
        add(f"/endless?page={n}", part(n, f"?page={n + 1}"))

    for name in *FAILURES, *ENDINGS:
        plan[name] = split(server, f"/{name}")
    add("/missing?page=3", part(3), 404)
    add("/abroad?page=3", "", 302, {"Location": f"http://localhost:{server.server_port}/abroad"})
    add("/swapped?page=3", "", 302, {"Location": "/other"})
    add("/other", pages.story(3, title="Ferry news"))
    add("/circular?page=3", "", 302, {"Location": "?page=3"})
    add("/repeated?page=3", part(1, "?page=4"))
    add("/replaced?page=3", pages.story(3, title="Mayor opens the new clinic"))
    add("/held?page=3", pages.page(pages.paragraphs(3, 1), title="Sorry for the delay"))
    add("/empty?page=3", pages.INDEX)
    add("/robots.txt", "User-agent: *\nDisallow: /forbidden?page=3")
    add("/data?page=3", '{"page": 3}')

    server.requests.clear()
    settings = {
        "NEWSBODY_FIELDS": "body,xpath,markdown,html,images,next_page,title,fingerprint",
        "ROBOTSTXT_OBEY": True,
    }
    return start(plan, request.param | settings).finish()


def test_one_item_has_the_whole_story_in_every_format(crawl, server):
    item, first = crawl.named["split"], extract(part(1, "?page=2"))
    assert item["body"] == whole(1, 2, 3)
    for result in "markdown", "html":
        places = [item[result].index(line) for line in whole(1, 2, 3).split("\n\n")]
        assert places == sorted(places)
        assert item[result].count(STANDFIRST) == 1
    assert [image["url"] for image in item["images"]] == [
        f"{server.url}/photos/{n}.jpg" for n in (1, 2, 3)
    ]
    assert (item["body_xpath"], item["title"], item["next_page"]) == (first.xpath, first.title, "")
    assert item["fingerprint"] == extract(pages.page(item["body"].split("\n\n"))).fingerprint


def test_a_page_on_the_host_with_www_is_joined_and_gets_no_credentials(crawl, server):
    assert crawl.named["www"]["body"] == whole(1, 2)
    sent = [headers for url, headers in server.requests if url.endswith(("/b", "/b?page=2"))]
    assert [headers["Authorization"] for headers in sent] == ["Bearer k", None]


def test_each_page_is_fetched_once_as_the_first_was(crawl, server):
    [headers] = [headers for url, headers in server.requests if url.endswith("/split?page=3")]
    assert (headers["Cookie"], headers["X-Key"]) == ("seen=1", "k")
    assert crawl.named["proxied"]["body"] == whole(1, 2)
    assert not any(headers["Host"].startswith("localhost") for _, headers in server.requests)


def test_what_is_not_joined(crawl, server):
    for name, body, page in ("later", whole(2), 3), ("unjoined", whole(1), 2):
        item = crawl.named[name]
        assert (item["body"], item["next_page"]) == (body, f"{server.url}/{name}?page={page}")
    assert not any("/own?" in url for url, _ in server.requests)


def test_odd_pagers(crawl):
    assert crawl.named["bare numbers"]["body"] == whole(1, 2, 3)
    assert crawl.named["loop"]["body"] == crawl.named["moved"]["body"] == whole(1, 2)
    assert crawl.named["growing"]["body"] == "\n\n".join([STANDFIRST, *pages.paragraphs(1, 10)])


def test_an_endless_pager_stops_at_max_pages(crawl, server):
    item = crawl.named["endless"]
    assert item["body"] == whole(*range(1, 21))
    assert item["next_page"] == f"{server.url}/endless?page=21"
    assert crawl.ours["further_pages/max_pages_reached"] == 1


def test_a_page_that_fails_leaves_what_was_joined(crawl, server):
    for name, cause in FAILURES.items():
        item, url = crawl.named[name], f"{server.url}/{name}?page=3"
        assert (item["body"], item["next_page"]) == (whole(1, 2), url)
        [warning] = [line for line in crawl.logged("WARNING") if f"join {url} " in line]
        assert cause in warning
    assert crawl.ours["further_pages/failed"] == len(FAILURES)
    stopped = len(FAILURES) + len(ENDINGS)
    assert crawl.ours["further_pages/joined"] == 2 + 1 + 1 + 2 + 1 + 1 + 1 + 19 + stopped
    assert not crawl.logged("ERROR")


@pytest.mark.parametrize("name", ENDINGS)
def test_another_story_or_a_repeat_ends_the_story_whole(crawl, name):
    assert (crawl.named[name]["body"], crawl.named[name]["next_page"]) == (whole(1, 2), "")


@pytest.mark.parametrize("set_up", [{"NEWSBODY_WORKERS": 1}, TWISTED, NO_REACTOR])
def test_the_tightest_limits_and_a_users_extractor(server, start, set_up):
    plan = {n: split(server, f"/tight/story{n}", classes=["dict"] * 2) for n in range(4)}
    limits = """CONCURRENT_REQUESTS CONCURRENT_REQUESTS_PER_DOMAIN CONCURRENT_ITEMS
        SCRAPER_SLOT_MAX_ACTIVE_SIZE"""
    settings = dict.fromkeys(limits.split(), 1) | set_up
    settings |= {"NEWSBODY_EXTRACTOR": f"{PROJECT}.ShoutingExtractor", "TEST_WITHOUT_GC": True}
    crawl = start(plan, PIPELINE | settings).finish()
    assert len(crawl.items) == 8
    for item in crawl.items:
        assert all(pages.body(n).upper() in item["body"] for n in (1, 2, 3))
    assert "response_max_active_size/bypass_count" not in crawl.stats


def test_a_story_survives_pickling():
    story = Story([extract(pages.story(n)) for n in (1, 2)], ["/1", "/2"])
    copy = pickle.loads(pickle.dumps(story))
    assert (copy.body, copy.html, copy.title) == (story.body, story.html, "Harbour news")
    assert copy.cluster_size == sum(page.cluster_size for page in story.pages)


def test_further_pages_come_from_the_cache(server, start, tmp_path):
    plan = {"story": split(server, "/cached")}
    settings = PIPELINE | {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    start(plan, settings).finish()
    crawl = start(plan, settings).finish()
    assert crawl.stats["httpcache/hit"] == 3
    assert crawl.named["story"]["body"] == whole(1, 2, 3)
