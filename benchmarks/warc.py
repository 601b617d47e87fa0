"""Time `scrapy newsbody` beside trafilatura on a WARC file of modern pages. Needs Linux.

Each runs as a user would run it: one process, from its start, with JSON Lines as its output.
"""

import argparse
import gzip
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import warc_records
from benchmarks.processes import COMMAND, Run, measure
from benchmarks.tables import print_table
from benchmarks.trust import MODERN
from corpus import score
from corpus.pages import response_of

PAGES = 900
PEER = [sys.executable, "-m", "benchmarks.warc_trafilatura"]
JSON_LINES = [*COMMAND, "-f", "jsonl"]
WITH_METADATA = [*JSON_LINES, "-s", "NEWSBODY_FIELDS=body,title,published,authors"]
# The programs of each group are compared with its first.
GROUPS = {
    "body": {"trafilatura": PEER, "newsbody": [*JSON_LINES, "-s", "NEWSBODY_FIELDS=body"]},
    "with title, date and authors": {
        "trafilatura": [*PEER, "--metadata"],
        "newsbody": WITH_METADATA,
        "newsbody --jobs 2": [*WITH_METADATA, "--jobs", "2"],
    },
    "all default fields": {"newsbody": JSON_LINES, "newsbody --jobs 2": [*JSON_LINES, "--jobs=2"]},
}


def modern_pages(corpus: Path, count: int) -> list[score.Page]:
    """Return up to *count* of the corpus's modern news pages, the same ones on every run."""
    pages = [page for page in score.pages(corpus) if page.group in MODERN]
    Random(0).shuffle(pages)
    return pages[:count]


def write_archive(path: Path, pages: Iterable[score.Page]) -> None:
    """Write pages as Common Crawl does: a request and a response each, gzipped one by one."""
    with path.open("wb") as file:
        for response in map(response_of, pages):
            header = f"Content-Type: {response.headers['Content-Type'].decode()}"
            file.write(gzip.compress(warc_records.request(response.url)))
            file.write(gzip.compress(warc_records.response(response.url, response.body, header), 6))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=PAGES, help="default: %(default)s")
    args = parser.parse_args()
    if not (pages := modern_pages(args.corpus, args.pages)):
        parser.error(f"{args.corpus} has no modern pages")
    with TemporaryDirectory() as folder:
        archive = Path(folder, "corpus.warc.gz")
        write_archive(archive, pages)
        for group, programs in GROUPS.items():
            runs = {name: measure([*program, str(archive)]) for name, program in programs.items()}
            print_runs(f"{len(pages):,} pages, {group}", runs, len(pages))


def print_runs(title: str, runs: Mapping[str, Run], pages: int) -> None:
    first, *_ = runs.values()
    rows = (
        [
            name,
            f"{run.lines:,}",
            f"{1000 * run.cpu_seconds / pages:.2f}",
            f"{first.cpu_seconds / run.cpu_seconds:.1f}",
            f"{pages / run.seconds:.0f}",
            f"{run.megabytes:.0f}",
        ]
        for name, run in runs.items()
    )
    print_table([title, "records", "CPU ms a page", "times as fast", "pages a second", "MB"], rows)


if __name__ == "__main__":
    main()
