"""A spider for any news site. It only finds pages: the pipeline reads them."""

import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request, Selector, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, XmlResponse
from scrapy.linkextractors import LinkExtractor
from tldextract import TLDExtract
from w3lib.url import url_query_cleaner

from newscrawler.demo import DemoSite

SITEMAPS = "/sitemapindex/sitemap/loc/text()"
ARTICLES = """
    /urlset/url/loc/text()
    | /rss/channel/item/link/text()
    | /rss/channel/item[not(link)]/guid[not(@isPermaLink = 'false')]/text()
    | /RDF/item/link/text()
    | /feed/entry/link[not(@rel) or @rel = 'alternate']/@href
"""
NEVER_NEWS = r"(?i)/(log-?(in|out)|sign-?(in|up)|register|search|cdn-cgi)(/|\.\w+$|\?|$)"
# These would make one story come out under several URLs.
TRACKING = ("utm_source", "utm_medium", "utm_campaign", "utm_content", "utm_term", "fbclid", "spm")


class NewsSpider(Spider):
    """Crawl one site: ``scrapy crawl news -a url=START [-a domains=a.example,b.example]``.

    ``url`` is a page to follow links from, a sitemap, or an RSS or Atom feed; without it, the
    bundled site is crawled. ``domains`` are those to stay on, by default that of ``url``.
    """

    name = "news"
    url = ""
    domains = ""
    links = LinkExtractor(deny=NEVER_NEWS)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.url = spider.url or serve_demo_site(crawler)
        if not is_web_url(spider.url):
            raise ValueError(f"url must start with http:// or https://, not {spider.url!r}")
        domains = spider.domains.lower().replace(",", " ").split()
        spider.allowed_domains = domains or [domain_of(spider.url)]
        return spider

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url, meta={"allow_offsite": True})

    def parse(self, response: Response) -> Iterator[Any]:
        """Tell sitemaps and feeds by their content, since servers often give a wrong type."""
        xml = read_xml(response, self.settings.getint("DOWNLOAD_MAXSIZE"))
        sitemaps, articles = xml.xpath(SITEMAPS).getall(), xml.xpath(ARTICLES).getall()
        yield from follow(response, sitemaps, self.parse)
        yield from follow(response, articles, self.parse_article)
        if not sitemaps and not articles:
            yield from self.parse_page(response)

    def parse_page(self, response: Response) -> Iterator[Any]:
        """Offer every page as an item: the pipeline drops those that hold no article."""
        yield from self.parse_article(response)
        if isinstance(response, HtmlResponse):
            urls = (link.url for link in self.links.extract_links(response) if not link.nofollow)
            yield from follow(response, urls, self.parse_page)

    def parse_article(self, response: Response) -> Iterator[dict[str, str]]:
        if isinstance(response, HtmlResponse):
            yield {"url": response.url}

    def closed(self, reason: str) -> None:
        stats = self.crawler.stats.get_stats()
        if "offsite/filtered" in stats and "item_scraped_count" not in stats:
            self.logger.warning(
                "No article found on %s. If the start URL leads elsewhere, pass -a domains=...",
                ", ".join(self.allowed_domains),
            )


def serve_demo_site(crawler: Crawler) -> str:
    site = DemoSite()
    crawler.signals.connect(site.stop, signals.engine_stopped, weak=False)
    crawler.settings.setdict({"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}, "spider")
    return f"{site.url}/"


def is_web_url(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def domain_of(url: str) -> str:
    """``example.co.uk`` for ``rss.example.co.uk``: a site's stories often span its subdomains."""
    split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    host = urlsplit(url).hostname or ""
    return split(host).top_domain_under_public_suffix or host


def read_xml(response: Response, max_size: int) -> Selector:
    body = response.body
    if body.startswith(b"\x1f\x8b"):  # gzip
        body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, max_size)
    xml = XmlResponse(response.url, body=body).selector
    xml.remove_namespaces()
    return xml


def follow(
    response: Response, urls: Iterable[str], callback: Callable[[Response], Any]
) -> Iterator[Request]:
    for url in filter(None, map(str.strip, urls)):
        try:
            url = url_query_cleaner(response.urljoin(url), TRACKING, remove=True, unique=False)
            request = Request(url, callback)
        except ValueError:  # One malformed URL must not cost the rest of the list.
            continue
        if is_web_url(url):
            yield request
