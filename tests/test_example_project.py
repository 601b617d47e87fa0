import gzip
import subprocess
from urllib.parse import urlsplit

import pytest
from scrapy.http import HtmlResponse

from example_project.newscrawler.demo import SITE, DemoSite
from tests.plugin.harness import PATIENCE
from tests.plugin.pages import FLASH
from tests.projects import EXAMPLE, crawl_in, read_feed, scrapy
from tests.sites import Site

# Where each article's paragraphs are, as a rule written for that page would say.
STORY_BODY = "//div[@class='story-body']/*[self::p or self::h2]"
TEXT = "//div[@class='text']/p"
ARTICLES = {
    "/en/night-ferry.html": STORY_BODY,
    "/en/bridge-closed.html": STORY_BODY,
    "/zh/library.html": "//div[@id='zoom']",
    "/zh/fog.html": "//div[@id='zoom']",
    "/zh/night-market.html": TEXT,
    "/zh/old-port.html": "//div[@class='content']/p",
    "/ja/station.html": TEXT,
    "/de/leuchtturm.html": TEXT,
    "/ru/tram.html": TEXT,
    "/ar/market.html": TEXT,
}
STORY = f"<article><p>{FLASH}</p></article>"


def body_of(path):
    """The text of a page, and of its further pages."""
    files = sorted(SITE.glob(path[1:].replace(".html", "*.html")))
    pages = (HtmlResponse(file.as_uri(), body=file.read_bytes()) for file in files)
    texts = (text for page in pages for text in page.xpath(ARTICLES[path]).xpath("string()"))
    lines = "\n".join(text.get() for text in texts).splitlines()
    return "\n\n".join(filter(None, map(str.strip, lines)))


@pytest.fixture
def crawl(tmp_path):
    def crawl(**arguments):
        """Give the bodies by path, and the log."""
        feed = tmp_path / "articles.jsonl"
        options = [f"-a{name}={value}" for name, value in arguments.items()]
        log = crawl_in(EXAMPLE, tmp_path / "log", "crawl", "news", "-O", feed, *options)
        assert "ERROR" not in log, log
        items = read_feed(feed)
        bodies = {urlsplit(item["url"]).path: item["body"] for item in items}
        assert len(bodies) == len(items), "an article came out twice"
        return bodies, log

    return crawl


@pytest.fixture(scope="module")
def demo():
    site = DemoSite()
    yield site
    site.stop()


@pytest.fixture
def site():
    with Site() as site:
        yield site


def links(*urls):
    return "".join(f'<a href="{url}">More</a>' for url in urls)


def test_with_no_argument_it_crawls_the_bundled_site(crawl):
    bodies, log = crawl()
    assert bodies == {path: body_of(path) for path in ARTICLES}
    # The front page, two section fronts and a "not found" page.
    assert "'item_dropped_count': 4," in log
    assert "'robotstxt/forbidden': 1," in log
    assert "WARNING" not in log


@pytest.mark.parametrize(
    ("start", "articles", "dropped"),
    [
        ("/zh/", list(ARTICLES), 4),
        ("/sitemap.xml", [path for path in ARTICLES if path.startswith(("/en/", "/zh/"))], 3),
        ("/rss.xml", ["/en/night-ferry.html", "/zh/library.html"], 1),
        ("/atom.xml", ["/ja/station.html", "/de/leuchtturm.html"], 0),
    ],
    ids=["page", "sitemap", "rss", "atom"],
)
def test_each_kind_of_start(start, articles, dropped, demo, crawl):
    bodies, log = crawl(url=demo.url + start)
    assert bodies == {path: body_of(path) for path in articles}
    assert (f"'item_dropped_count': {dropped}," in log) if dropped else "item_dropped" not in log


def test_lists_are_read_as_sites_serve_them(site, crawl):
    index = """\ufeff<sitemapindex>
        <sitemap><loc>/one.xml.gz</loc></sitemap><sitemap><loc>/two</loc></sitemap></sitemapindex>"""
    urls = "http://[broken", "mailto:desk@news.example", "\n /a ", "/report"
    sitemap = f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>"
    rdf = """
        <?xml version="1.0" encoding="gbk"?>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
            xmlns="http://purl.org/rss/1.0/"><item><title>新闻</title><link>/b</link></item></rdf:RDF>"""
    site.serve("/", index, "text/plain")
    site.serve("/one.xml.gz", gzip.compress(sitemap.encode()), "application/gzip")
    site.serve("/two", rdf.encode("gbk"), "text/html")
    site.serve("/report", b"%PDF-1.7", "application/pdf")
    site.add("/a", STORY)
    site.add("/b", STORY)
    bodies, _ = crawl(url=f"{site.url}/")
    assert bodies.keys() == {"/a", "/b"}


def test_it_follows_only_links_that_may_lead_to_news_on_the_site(site, crawl):
    elsewhere = f"http://localhost:{site.server_port}/elsewhere"
    unwanted = links(elsewhere, "/Login?next=/", "/search?q=storm", "/photo.jpg")
    wanted = links("/search-ends-at-sea", "/search-ends-at-sea?utm_source=front#top", "/1")
    site.add("/", unwanted + '<a href="/sponsor" rel="nofollow">Offer</a>' + wanted)
    site.add("/search-ends-at-sea", STORY)
    for depth in range(1, 6):
        site.add(f"/{depth}", links(f"/{depth + 1}"))
    crawl(url=f"{site.url}/")
    assert site.visited() == {"/robots.txt", "/", "/search-ends-at-sea", "/1", "/2", "/3"}


def test_a_feed_whose_stories_are_on_another_private_host_needs_domains(site, crawl):
    feed = f"<rss><channel><item><link>{site.url}/story</link></item></channel></rss>"
    site.serve("/feed", feed, "application/rss+xml")
    site.add("/story", STORY)
    url = f"http://localhost:{site.server_port}/feed"

    bodies, log = crawl(url=url)
    assert not bodies
    assert "another port, or a private address" in log

    bodies, _ = crawl(url=url, domains="127.0.0.1")
    assert bodies.keys() == {"/story"}


def test_a_start_that_is_no_url_is_refused():
    command = scrapy("crawl", "news", "-a", "url=front.html")
    done = subprocess.run(command, cwd=EXAMPLE, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode != 0
    assert "url must start with http:// or https://, not 'front.html'" in done.stderr
