"""Resident memory along a loopback crawl of generated pages, with and without the plugin.

Every field and site memory are on. The pages differ in host, script, words, tags and class names,
so that any cache keyed by those keeps meeting new keys. Reads /proc, so it needs Linux.
"""

import mmap
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

from scrapy import Request
from scrapy.http import Response

from benchmarks.loopback import PIPELINE, PagesSpider, Served, crawl, serve

READINGS = 10
# Letters, what stands between words, and the full stop.
SCRIPTS = (
    (ascii_lowercase, " ", ". "),
    ("".join(map(chr, range(0x430, 0x450))), " ", ". "),
    ("".join(map(chr, range(0x4E00, 0x5E00))), "", "。"),
)


class Writer:
    """Random text in one script."""

    def __init__(self, seed: str, script: int) -> None:
        self.random = Random(seed)
        self.letters, self.space, self.stop = SCRIPTS[script % len(SCRIPTS)]

    def name(self) -> str:
        return "".join(self.random.choices(ascii_lowercase, k=8))

    def words(self, count: int) -> str:
        lengths = self.random.choices(range(2, 8), k=count)
        return self.space.join("".join(self.random.choices(self.letters, k=n)) for n in lengths)

    def sentences(self, most: int) -> str:
        return "".join(self.words(12) + self.stop for _ in range(self.random.randint(1, most)))

    def links(self, count: int) -> str:
        links = (f'<li><a href="/{self.name()}">{self.words(3)}</a>' for _ in range(count))
        return f'<ul class="{self.name()}">{"".join(links)}</ul>'


def generate(hosts: int, number: int) -> Served:
    host = number % hosts
    site, page = Writer(f"site {host}", host), Writer(f"page {number}", host)
    paragraphs = "".join(f"<p>{page.sentences(4)}</p>" for _ in range(page.random.randint(3, 30)))
    title, wrapper = page.words(6), f"x-{page.name()}"
    day = f"{2000 + number % 25}-{1 + number % 12:02}-{1 + number % 28:02}"
    html = f"""<!DOCTYPE html><html><head><title>{title} | {site.words(2)}</title>
        <meta name="author" content="{page.words(2)}">
        <meta property="article:published_time" content="{day}T08:{number % 60:02}:00Z"></head>
        <body><nav>{site.links(40)}</nav><{wrapper}><h1>{title}</h1><div class="{page.name()}">
        <figure><img src="/{page.name()}.jpg"><figcaption>{page.words(8)}</figcaption></figure>
        {paragraphs}<p>{site.sentences(1)}</p></div></{wrapper}>
        <aside>{page.links(20)}</aside><footer>{site.sentences(2)}</footer></body></html>"""
    return Served(html.encode(), "utf-8")


class MeasuringSpider(PagesSpider):
    hosts: int
    seen = 0

    def request(self, number: int) -> Request:
        # As a proxy, the one server stands for every host, and no name is looked up.
        url = f"http://site{number % self.hosts}.test/{number}"
        return Request(url, meta={"proxy": self.server}, dont_filter=True)

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        self.seen += 1
        if self.seen % max(self.count // READINGS, 1) == 0:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
            self.crawler.stats.get_stats().setdefault("resident", {})[self.seen] = resident / 1e6
        return super().parse(response)


def main() -> None:
    from scrapy_newsbody.article import FIELDS  # Here, or the bare crawl would load the extractor.

    parser = ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--hosts", type=int, default=500)
    args = parser.parse_args()
    fields = {name: name for name in FIELDS}
    everything = {**PIPELINE, "NEWSBODY_FIELDS": fields, "NEWSBODY_SITE_MEMORY": True}
    with serve(partial(generate, args.hosts)) as server:
        bare, ours = (
            crawl(MeasuringSpider, settings, server=server, count=args.pages, hosts=args.hosts)
            for settings in ({}, everything)
        )
    print(f"{ours.get('item_scraped_count', 0)} articles from {args.hosts} hosts")
    print(f"{'pages':>7}{'MB without':>12}{'MB with':>10}")
    for pages, megabytes in ours["resident"].items():
        print(f"{pages:7}{bare['resident'][pages]:12.1f}{megabytes:10.1f}")


if __name__ == "__main__":
    main()
