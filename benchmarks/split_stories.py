"""How many real stories, split in three with varied pagers, come out whole from a crawl.

usage: python -m benchmarks.split_stories CORPUS_DIR [--sites tuning] [--every N] [--errors]

Each part keeps the page's real template. A story is whole if no page is left in `next_page`,
and the joined body has an F1 of 0.9 or more against the label. The smallest, middling and largest
stories are then timed.
"""

import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple

from lxml import html
from scrapy import Request
from scrapy.http import Response

from benchmarks.loopback import PIPELINE, PagesSpider, crawl
from benchmarks.tables import print_table
from benchmarks.trials import cuts
from benchmarks.trust import MODERN
from corpus import score
from corpus.pages import is_held_out

PARTS = 3
TIMED_STORIES = 40

# What follows the story's name on its first page, and on page `n`, which is page `z` from 0.
URL_FORMS = [
    ("", "?page={n}"),
    ("", "?seite={n}"),
    ("", "?page={z}"),
    ("", "/seite-{n}"),
    ("/", "/{n}/"),
    ("/", "/page/{n}/"),
    (".html", "_{n}.html"),
    (".shtml", "_{z}.shtml"),
    (".html", "-{n}.html"),
    (".html", "-p{n}.html"),
    ("/index.html", "/index_{n}.html"),
    (".php?id=7", ".php?id=7&pg={n}"),
]
LABELS = [
    ("Previous", "Next"),
    ("‹ Previous page", "Next page ›"),
    ("上一页", "下一页"),
    ("前へ", "次へ"),
    ("Zurück", "Nächste Seite"),
    ("Előző", "Következő oldal"),
    ("Назад", "Далее"),
    ("«", "»"),
]
STYLES = ("numbers", "words", "numbers and words")


class Split(NamedTuple):
    page: score.Page
    style: str
    paths: list[str]
    parts: list[bytes]


@contextmanager
def serve(parts: Mapping[str, bytes]) -> Iterator[str]:
    """Serve each part at its path, and give the server's URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(HTTPStatus.OK if self.path in parts else HTTPStatus.NOT_FOUND)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(part := parts.get(self.path, b""))))
            self.end_headers()
            self.wfile.write(part)

        def log_message(self, *args: object) -> None:
            """Keep the output for the results."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class StoriesSpider(PagesSpider):
    paths: list[str]

    def request(self, number: int) -> Request:
        return Request(self.server + self.paths[number])

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {"path": response.url.removeprefix(self.server)}


def split(page: score.Page) -> Split | None:
    if not (found := cuts.parsed(page)):
        return None
    root, body = found
    random = Random(page.label["id"])
    first, later = random.choice(URL_FORMS)
    name = f"/news/a-story-of-{page.label['id']}"
    paths = [name + first, *(name + later.format(n=z + 1, z=z) for z in range(1, PARTS))]
    style, labels, tag = random.choice(STYLES), random.choice(LABELS), random.choice(["div", "p"])
    for base in root.xpath("//base"):
        base.drop_tag()
    for script in root.xpath("//script[not(contains(@type, 'ld+json'))]"):
        script.text = ""  # It may hold the whole story.
    for number, block in enumerate(body):
        block.set("data-part", str(number * PARTS // len(body)))
    parts = []
    for index in range(PARTS):
        pager = f"<{tag}>{pager_links(paths, index, style, labels)}</{tag}>"
        parts.append(part_of(deepcopy(root), index, pager))
    return Split(page, style, paths, parts)


def pager_links(paths: list[str], index: int, style: str, labels: tuple[str, str]) -> str:
    links = []
    if "numbers" in style:
        links = [f'<a href="{path}">{number}</a>' for number, path in enumerate(paths, 1)]
        links[index] = f"<span>{index + 1}</span>"
    if "words" in style and index > 0:
        links.insert(0, f'<a href="{paths[index - 1]}">{labels[0]}</a>')
    if "words" in style and index < PARTS - 1:
        links.append(f'<a href="{paths[index + 1]}">{labels[1]}</a>')
    return " ".join(links)


def part_of(root: cuts.Element, index: int, pager: str) -> bytes:
    blocks = root.xpath("//*[@data-part]")
    blocks[-1].addnext(html.fragment_fromstring(pager))
    for block in blocks:
        if block.attrib.pop("data-part") != str(index):
            block.drop_tree()
    return cuts.without_article_body(cuts.written(root)).encode()


def crawled(splits: list[Split], *, joins: bool) -> tuple[dict[str, dict[str, Any]], float]:
    """Return the items and the seconds, of a crawl that *joins* the parts or asks for each."""
    parts = {path: part for one in splits for path, part in zip(one.paths, one.parts, strict=True)}
    with TemporaryDirectory() as folder, serve(parts) as server:
        feed = Path(folder, "items.jsonl")
        settings = PIPELINE | {
            "FEEDS": {str(feed): {"format": "jsonlines"}},
            "NEWSBODY_FIELDS": "body,next_page",
            "NEWSBODY_MAX_PAGES": PARTS if joins else 1,
        }
        paths = [one.paths[0] for one in splits] if joins else list(parts)
        stats = crawl(StoriesSpider, settings, server=server, paths=paths, count=len(paths))
        items = {item["path"]: item for item in map(json.loads, feed.read_bytes().splitlines())}
        return items, stats["elapsed_time_seconds"]


def print_times(splits: list[Split]) -> None:
    by_size = sorted(splits, key=lambda one: len(one.parts[0]))
    count, middle = min(TIMED_STORIES, len(splits)), max(len(splits) - TIMED_STORIES, 0) // 2
    rows = []
    for sample in by_size[:count], by_size[middle : middle + count], by_size[-count:]:
        kilobytes = sum(len(one.parts[0]) for one in sample) / count / 1000
        seconds = (crawled(sample, joins=joins)[1] for joins in (True, False))
        rows.append([f"{kilobytes:.0f}", *(f"{1000 * s / count / PARTS:.1f}" for s in seconds)])
    print_table(["kB a page", "ms a page, joined", "as items of their own"], rows)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sites", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--errors", action="store_true", help="list the stories that are not whole")
    parser.add_argument("--untimed", action="store_true", help="leave out the timing")
    args = parser.parse_args()
    pages = [
        page
        for page in score.pages(args.corpus)
        if page.group in MODERN and is_held_out(page) == (args.sites == "held-out")
    ]
    splits = list(filter(None, map(split, pages[:: args.every])))
    items, _ = crawled(splits, joins=True)
    results = defaultdict(list)
    for one in splits:
        item = items.get(one.paths[0], {"body": "", "next_page": "dropped"})
        precision, recall = score.body_match(one.page.label, item["body"])
        is_whole = score.f1(precision, recall) >= score.CLEAN_F1 and not item["next_page"]
        results[one.style].append(is_whole)
        results["all"].append(is_whole)
        if args.errors and not is_whole:
            print(one.paths[1], one.style, f"P {precision:.2f} R {recall:.2f}", item["next_page"])
    rows = [
        [style, str(len(hits)), f"{sum(hits) / len(hits):.1%}"]
        for style, hits in sorted(results.items())
    ]
    print_table(["Pager", "Stories", "Whole"], rows)
    if not args.untimed:
        print_times(splits)


if __name__ == "__main__":
    main()
