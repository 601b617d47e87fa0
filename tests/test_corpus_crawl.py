"""One crawl of a sample of the corpus over loopback HTTP, with the one-line set-up."""

import csv
import html
import re
from collections import Counter

import pytest
from lxml import etree
from scrapy.http import HtmlResponse
from w3lib.encoding import html_encoding

from benchmarks.loopback import PIPELINE, PagesSpider, Served, crawl, serve
from corpus import score
from scrapy_newsbody import extract
from tests.corpus import CORPUS, needs_corpus
from tests.models import FIXED_MODEL
from tests.projects import read_feed

LEAST_KEPT = 0.98
LEAST_HELD = 0.9

pytestmark = [needs_corpus, pytest.mark.slow]


@pytest.fixture(scope="module")
def pages():
    return list(score.pages(CORPUS))[::7]


@pytest.fixture(scope="module")
def feeds(pages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feeds")
    feeds = {kind: folder / f"items.{kind}" for kind in ("jsonl", "csv", "xml")}
    settings = {**PIPELINE, "FEEDS": {path: {"format": kind} for kind, path in feeds.items()}}
    settings["NEWSBODY_MAX_PAGES"] = 1  # The server would answer "/2" with another site's page.
    settings["NEWSBODY_MODEL"] = str(FIXED_MODEL)
    with serve([served(page) for page in pages].__getitem__) as server:
        crawl(PagesSpider, settings, server=server, count=len(pages))
    return feeds


@pytest.fixture(scope="module")
def items(feeds):
    return read_feed(feeds["jsonl"])


def served(page):
    return Served(page.html(), page.label.get("encoding"))


def number(item):
    return int(item["url"].rpartition("/")[2])


def response_of(item, pages):
    page = served(pages[number(item)])
    return HtmlResponse(item["url"], body=page.html, headers={"Content-Type": page.content_type})


def holds_body(item, response):
    """Whether the XPath selects one node, which has the body's letters."""
    if len(response.xpath(item["body_xpath"])) != 1:
        return False
    # Scrapy garbles many pages that declare no encoding.
    encoding = html_encoding(response.headers["Content-Type"].decode(), response.body)
    node = response.replace(encoding=encoding).xpath(item["body_xpath"])[0]
    # A CDN may have masked an email address in the node, which the body has restored.
    letters = list(filter(str.isalpha, re.sub(r"\S+@\S+", "", item["body"])))
    rest = iter(node.xpath("string()").get())
    if all(letter in rest for letter in letters):
        return True
    # Script state and streamed parts come in any order, and a shown lead may be put before them.
    extraction = extract(response).origin.extraction
    if extraction.body is extraction.page and not extraction.page.blocks.document.is_streamed:
        return False
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), node.get())
    return (Counter(letters) & Counter(html.unescape(text))).total() >= LEAST_HELD * len(letters)


def test_nearly_all_articles_are_kept(pages, items):
    articles = {n for n, page in enumerate(pages) if page.label["article"]}
    kept = {number(item) for item in items if item["body"]}
    assert len(kept & articles) / len(articles) >= LEAST_KEPT


def test_each_item_has_its_own_pages_body(pages, items):
    wrong = [item for item in items if item["body"] != extract(response_of(item, pages)).body]
    assert [pages[number(item)].path.name for item in wrong] == []


def test_each_xpath_selects_one_node_that_holds_the_body(pages, items):
    wrong = [item for item in items if not holds_body(item, response_of(item, pages))]
    assert [pages[number(item)].path.name for item in wrong] == []


def test_the_csv_feed_reads_back_whole(feeds, items):
    limit = csv.field_size_limit(feeds["csv"].stat().st_size)
    with feeds["csv"].open(encoding="utf-8", newline="") as rows:
        read = list(csv.DictReader(rows))
    csv.field_size_limit(limit)
    assert read == items


def test_the_xml_feed_reads_back_whole(feeds, items):
    root = etree.parse(feeds["xml"]).getroot()
    assert [{field.tag: field.text for field in item} for item in root] == items
