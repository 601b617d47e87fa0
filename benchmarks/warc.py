"""Time `scrapy newsbody` beside trafilatura on a WARC file of the corpus. Needs Linux.

Each runs as a user would run it: one process, from its start, with JSON Lines as its output.
"""

import argparse
import gzip
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import warc_records
from benchmarks.processes import COMMAND, measure
from benchmarks.tables import print_table
from corpus import score
from corpus.pages import response_of

JSON_LINES = [*COMMAND, "-f", "jsonl"]
PROGRAMS = {
    "trafilatura, body": [sys.executable, "-m", "benchmarks.warc_trafilatura"],
    "newsbody, body": [*JSON_LINES, "-s", "NEWSBODY_FIELDS=body"],
    "newsbody, body, --jobs 2": [*JSON_LINES, "-s", "NEWSBODY_FIELDS=body", "--jobs", "2"],
    "newsbody, all default fields": JSON_LINES,
}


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
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    args = parser.parse_args()
    pages = list(score.pages(args.corpus))[:: args.every]
    if not pages:
        parser.error(f"{args.corpus} has no */labels.jsonl.gz")
    with TemporaryDirectory() as folder:
        archive = Path(folder, "corpus.warc.gz")
        write_archive(archive, pages)
        runs = {name: measure([*program, str(archive)]) for name, program in PROGRAMS.items()}

    peer = runs["trafilatura, body"]
    rows = (
        [
            name,
            f"{run.lines:,}",
            f"{1000 * run.cpu_seconds / len(pages):.2f}",
            f"{peer.cpu_seconds / run.cpu_seconds:.1f}",
            f"{len(pages) / run.seconds:.0f}",
            f"{run.megabytes:.0f}",
        ]
        for name, run in runs.items()
    )
    header = ["records", "CPU ms a page", "times trafilatura's", "pages a second", "MB"]
    print_table([f"{len(pages):,} pages", *header], rows)


if __name__ == "__main__":
    main()
