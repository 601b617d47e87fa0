"""The CPU time of following a page's links, up to and with Scrapy's duplicate filter.

It is measured on the corpus's Chinese and older news, which have several pages of each site.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path
from time import process_time

from scrapy import Request
from scrapy.dupefilters import RFPDupeFilter
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.test import get_crawler
from scrapy_newsbody.daily.spider.sitelist import domain_of

from benchmarks.tables import print_table
from corpus.pages import response_of
from corpus.score import Page, pages
from scrapy_newsbody import NewsSpider

SETS = ("chinese-news", "older-news")


def measure(follow: Callable[[HtmlResponse], Iterable[object]], sample: list[Page]) -> list[str]:
    seen, seconds, made, new = RFPDupeFilter(), 0.0, 0, 0
    for page in sample:
        response = response_of(page)
        response.request = Request(response.url)
        start = process_time()
        for request in follow(response):
            if isinstance(request, Request):
                made += 1
                new += not seen.request_seen(request)
        seconds += process_time() - start
    return [f"{number / len(sample):.1f}" for number in (seconds * 1000, made, new)]


def with_link_extractor(response: HtmlResponse) -> Iterable[Request]:
    links = LinkExtractor(allow_domains=domain_of(response.url)).extract_links(response)
    return (Request(link.url) for link in links if not link.nofollow)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, help="take only so many")
    args = parser.parse_args()
    sample = [page for page in pages(args.corpus) if page.group in SETS][: args.pages]
    crawler = get_crawler(NewsSpider, {"TWISTED_REACTOR": None})
    spider = NewsSpider.from_crawler(crawler, sites=[page.label["url"] for page in sample])
    methods = {"NewsSpider": spider.parse_page, "Scrapy's LinkExtractor": with_link_extractor}
    print_table(
        [f"Per page, of {len(sample)}", "CPU ms", "Requests made", "Of them new"],
        ([name, *measure(follow, sample)] for name, follow in methods.items()),
    )


if __name__ == "__main__":
    main()
