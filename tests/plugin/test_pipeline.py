import ast
import csv
import io

import pytest
from lxml import etree
from parsel import Selector

from scrapy_newsbody import extract
from scrapy_newsbody.article import FIELDS
from tests.plugin import pages
from tests.plugin.harness import PIPELINE, PROJECT, TROUBLED
from tests.plugin.project import UNWRITABLE, WRITABLE

EMPTY = {"body": "", "body_xpath": ""}
PASSED = {
    "start": "no_response",
    "not found": "errback",
    "download error": "errback",
    "refused by a spider middleware": "errback",
    "allowed 404": "bad_status",
    "json": "not_html",
    "off": "disabled",
    "too deep": "limit_exceeded",
    "too large": "limit_exceeded",
    "extractor raises": "failed",
    "extractor gives nothing": "failed",
    "bad meta": "failed",
}


@pytest.fixture(scope="module")
def crawl(server, start):
    add = server.add
    index = add("/index", pages.INDEX)
    story = add("/story", pages.story(1))
    gbk = pages.page([pages.ZH_FLASH], title="大桥封闭").encode("gbk")
    plan = {
        "story": story,
        "flash": add("/flash", pages.page([pages.FLASH])),
        "zh flash": add("/zh", gbk, headers={"Content-Type": "text/html; charset=gb2312"}),
        "index": index | {"classes": WRITABLE},
        "index kept": index | {"meta": {"newsbody": {"min_cluster_size": 0}}},
        "story dropped": story | {"meta": {"newsbody": {"min_cluster_size": 9000}}},
        "own body": index | {"own": {"body": "mine", "body_xpath": "//mine"}},
        "own body only": index | {"own": {"body": "mine"}},
        "own xpath": story | {"own": {"body": None, "body_xpath": 0}},
        "unwritable on index": index | {"classes": UNWRITABLE},
        "unwritable on story": story | {"classes": UNWRITABLE},
        "start": {},
        "not found": add("/404", pages.INDEX, 404),
        "download error": index | {"meta": {"download_maxsize": 10}},
        "refused by a spider middleware": index | {"meta": {"refuse": True}},
        "allowed 404": add("/404", pages.INDEX, 404, meta={"handle_httpstatus_all": True}),
        "json": add("/json", "{}", headers={"Content-Type": "application/json"}),
        "off": index | {"meta": {"newsbody": False}},
        "too deep": add("/deep", "<div>" * 3000 + pages.story(1)),
        "too large": story | {"meta": {"newsbody": {"max_page_size": 100}}},
        "extractor raises": add("/raise", pages.INDEX),
        "extractor gives nothing": add("/none", pages.INDEX),
        "bad meta": index | {"meta": {"newsbody": {"refner": "none"}}},
    }
    middlewares = {"SPIDER_MIDDLEWARES": {f"{PROJECT}.RefusingSpiderMiddleware": 10}}
    return start(plan, PIPELINE | TROUBLED | middlewares).finish()


def test_an_article_gets_its_body_and_xpath(crawl):
    item = crawl.named["story"]
    assert item.keys() == {"name", "body", "body_xpath"}
    assert item["body"] == pages.body(1)
    [node] = Selector(pages.story(1)).xpath(item["body_xpath"])
    assert node.attrib["class"] == "story"


def test_a_two_sentence_flash_is_kept(crawl):
    assert crawl.named["flash"]["body"] == pages.FLASH
    assert crawl.named["zh flash"]["body"] == pages.ZH_FLASH


def test_a_page_without_an_article_is_dropped(crawl, server):
    assert "index" not in crawl.named
    assert crawl.stats["item_dropped_reasons_count/NotAnArticle"] == len(WRITABLE) + 1
    reason = extract(pages.INDEX).drop_reason
    line = f"No article in {server.url}/index (cluster size 0 < 50): {reason}"
    assert line in crawl.logged("INFO")
    assert "Dropped:" not in crawl.log


def test_meta_overrides_options(crawl):
    assert "index kept" in crawl.named
    assert "story dropped" not in crawl.named


def test_the_spiders_values_win(crawl):
    assert crawl.named["own body"] == {"name": "own body", "body": "mine", "body_xpath": "//mine"}
    assert crawl.named["own body only"]["body"] == "mine"
    assert crawl.named["own xpath"] == {"name": "own xpath", "body": pages.body(1), "body_xpath": 0}


def test_a_class_without_a_writable_body_is_kept_with_one_warning(crawl):
    items = [item for item in crawl.items if item["name"].startswith("unwritable")]
    assert len(items) == 2 * len(UNWRITABLE)
    assert not any(item.get("body") for item in items)
    assert {
        "name": "unwritable on story",
        "body_xpath": crawl.named["story"]["body_xpath"],
    } in items
    for name in UNWRITABLE:
        [warning] = [line for line in crawl.logged("WARNING") if f".{name} " in line]
        assert "NEWSBODY_FIELDS" in warning


@pytest.mark.parametrize("name", PASSED)
def test_an_item_that_cannot_be_judged_passes_with_empty_fields(crawl, name):
    assert crawl.named[name] == {"name": name, **EMPTY}


def test_failures_are_logged_with_their_cause(crawl):
    warnings, errors = "\n".join(crawl.logged("WARNING")), "\n".join(crawl.logged("ERROR"))
    assert "/deep: the page is nested deeper than the limit" in warnings
    assert "over max_page_size" in warnings
    assert "meta['newsbody']: 'refner' is not an option. Did you mean refiner?" in errors
    assert "returned NoneType, not an Article" in errors
    assert "RuntimeError: no luck" in crawl.log


def test_every_item_is_counted_once(crawl):
    reasons = [*PASSED.values(), *["has_body"] * 2, *["no_body_field"] * 2 * len(UNWRITABLE)]
    drops = [extract(pages.INDEX).drop_reason] * len(WRITABLE) + ["too_short"]
    assert crawl.ours == {
        **{f"drop_reason/{reason}": drops.count(reason) for reason in drops},
        "items/filled": 5,
        "items/dropped": 6,
        **{f"items/passed/{reason}": reasons.count(reason) for reason in reasons},
        "pages/extracted": 10,
        "pages/limit_exceeded": 2,
        "pages/failed": 3,
    }
    [summary] = [line for line in crawl.logged("INFO") if line.startswith("Items:")]
    assert summary.startswith("Items: 5 given a body, 6 dropped as no article, 22 passed on (")
    assert "errback: 3" in summary


def test_no_response_outlives_its_items_even_after_a_failure(crawl):
    assert crawl.stats["test/live_responses"] == 0


RICH = pages.story(
    7,
    '“Quoted”, &lt;b&gt; &amp; "more", said the mayor\x0b, in 港口 and on a second\x01 occasion.',
    '<img src="/photos/bridge.jpg" width="800" height="600">' + pages.paragraphs(8)[0],
    head='<meta name="author" content="Ann Lee"><meta http-equiv="content-language" content="en">'
    '<meta name="keywords" content="bridges, roads">'
    '<meta property="article:published_time" content="2024-06-09T08:30:00+02:00">',
)


@pytest.mark.parametrize("workers", [0, 1])
def test_every_result_reads_back_whole_from_each_feed(server, start, workers):
    plan = {
        "first": {},
        "rich": server.add("/rich", RICH),
        "broken": server.add("/broken-title", RICH),
    }
    settings = {
        "FEEDS": {f"items.{name}": {"format": name} for name in ("jl", "csv", "xml")},
        "NEWSBODY_FIELDS": {result: f"the_{result}" for result in FIELDS},
        "NEWSBODY_WORKERS": workers,
    }
    crawl = start(plan, PIPELINE | TROUBLED | settings).finish()

    article = extract(RICH, plan["rich"]["url"])
    assert article.authors == ["Ann Lee"]
    image = {"url": f"{server.url}/photos/bridge.jpg", "alt": "", "caption": ""}
    values = {result: getattr(article, result) for result in FIELDS}
    expected = {result: "" if value is None else value for result, value in values.items()}
    expected["images"] = [image]
    assert (expected["tags"], expected["paywalled"]) == (["bridges", "roads"], False)
    assert {result: crawl.named["rich"][f"the_{result}"] for result in FIELDS} == expected

    [row] = [r for r in csv.DictReader(io.StringIO(crawl.read("items.csv"))) if r["name"] == "rich"]
    [node] = etree.parse(crawl.folder / "items.xml").xpath("item[name='rich']")
    assert row["the_authors"] == node.findtext("the_authors/value") == "Ann Lee"
    assert ast.literal_eval(row["the_images"]) == [image]
    assert {part.tag: part.text or "" for part in node.find("the_images/value")} == image
    lists = {result for result in FIELDS if isinstance(expected[result], list)}
    assert lists == {result for result in FIELDS if crawl.named["first"][f"the_{result}"] == []}
    for result in set(FIELDS) - lists:
        assert row[f"the_{result}"] == node.findtext(f"the_{result}") == str(expected[result])

    assert crawl.named["broken"] == crawl.named["rich"] | {"name": "broken", "the_title": ""}
    assert crawl.ours["fields/failed"] == 1
    assert "RuntimeError: no title today" in crawl.log


def test_another_format_can_be_the_body(server, start):
    plan = {"story": server.add("/story", pages.story(1)), "index": server.add("/i", pages.INDEX)}
    crawl = start(plan, PIPELINE | {"NEWSBODY_FIELDS": '{"markdown": "text"}'}).finish()
    assert crawl.items == [{"name": "story", "text": extract(pages.story(1)).markdown}]
