"""Pages a second of one spider in a whole loopback crawl, with each way to extract bodies.

The time runs from the spider's opening to its closing, so it includes starting the workers.
The server has a process of its own, which competes with the workers on a small machine.
"""

import re
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from scrapy.http import Response

from benchmarks.loopback import PIPELINE, PagesSpider, Served, crawl, serve
from corpus import score

BODY_START = re.compile(rb"<body\b[^<>]*>", re.IGNORECASE)
BODY_END = re.compile(rb"</body\s*>", re.IGNORECASE)


class TrafilaturaSpider(PagesSpider):
    def __init__(self, **args: Any) -> None:
        from trafilatura import extract  # Before the clock starts, and in this crawl alone.

        super().__init__(**args)
        self.extract = extract

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {"url": response.url, "body": self.extract(response.text, include_comments=False)}


SET_UPS: dict[str, tuple[type[PagesSpider], dict[str, Any]]] = {
    "trafilatura": (TrafilaturaSpider, {}),
    "no extraction": (PagesSpider, {}),
    "pipeline": (PagesSpider, PIPELINE),
    "add-on": (PagesSpider, {"ADDONS": {"scrapy_newsbody.Addon": 500}}),
    "1 worker": (PagesSpider, {**PIPELINE, "NEWSBODY_WORKERS": 1}),
    "2 workers": (PagesSpider, {**PIPELINE, "NEWSBODY_WORKERS": 2}),
}


def ten_times(html: bytes) -> bytes:
    opening = BODY_START.search(html)
    start = opening.end() if opening else 0
    closing = BODY_END.search(html, start)
    end = closing.start() if closing else len(html)
    return html[:start] + html[start:end] * 10 + html[end:]


def load(corpus: Path, size: str, sample: int | None) -> list[Served]:
    pages = [Served(page.html(), page.label.get("encoding")) for page in score.pages(corpus)]
    if size == "small":
        pages = sorted(pages, key=lambda page: len(page.html))[: len(pages) // 10 + 1]
    Random(0).shuffle(pages)
    if size == "ten-times":
        return [Served(ten_times(html), charset) for html, charset in pages[:sample]]
    return pages[:sample]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.crawl", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, metavar="N", help="crawl N pages chosen at random")
    parser.add_argument(
        "--size",
        choices=["small", "usual", "ten-times"],
        default="usual",
        help="the smallest tenth of the pages, all as they are, or all with ten times the <body>",
    )
    parser.add_argument("--runs", type=int, default=1, help="give the median of this many crawls")
    args = parser.parse_args()
    pages = load(args.corpus, args.size, args.sample)
    if not pages:
        parser.error(f"no labelled pages in {args.corpus}")

    kilobytes = sum(len(page.html) for page in pages) / len(pages) / 1000
    print(f"{len(pages)} pages of {kilobytes:.0f} kB on average")
    print(f"{'':14}{'pages/s':>9}{'x trafilatura':>15}{'items':>8}")
    rates = {}
    with serve(pages.__getitem__) as server:
        for name, set_up in SET_UPS.items():
            runs = [crawl(*set_up, server=server, count=len(pages)) for _ in range(args.runs)]
            rates[name] = len(pages) / median(stats["elapsed_time_seconds"] for stats in runs)
            ratio, items = rates[name] / rates["trafilatura"], runs[0].get("item_scraped_count", 0)
            print(f"{name:14}{rates[name]:9.1f}{ratio:15.2f}{items:8}", flush=True)


if __name__ == "__main__":
    main()
