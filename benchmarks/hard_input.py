"""Time and memory on awkward pages. Needs Linux.

Each page is read in a process of its own, under a cap on CPU time and on memory.
"""

import gzip
import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import awkward
from benchmarks.loopback import Served, serve
from benchmarks.processes import COMMAND, Run, measure
from benchmarks.tables import print_table
from benchmarks.warc_records import HTML, record, response
from scrapy_newsbody import LimitExceeded, extract
from scrapy_newsbody.article import FIELDS

CAPS = {resource.RLIMIT_CPU: 60, resource.RLIMIT_DATA: 1_000_000_000}
LAZY_FIELDS = FIELDS[FIELDS.index("title") :]
PROSE = awkward.ENGLISH.paragraph


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


def costs(page: bytes) -> dict[str, tuple[float, float]]:
    """Return the seconds of each result, and the process's peak megabytes up to then."""
    for limit, value in CAPS.items():
        resource.setrlimit(limit, (value, value))
    first_use = extract(awkward.page(awkward.ENGLISH.html()))
    for field in FIELDS:
        getattr(first_use, field)
    found, began = {"start": (0.0, peak_megabytes())}, perf_counter()
    try:
        article = extract(page, "https://news.example/")
    except LimitExceeded:
        return {**found, "body": (perf_counter() - began, peak_megabytes())}
    for field in "body", *LAZY_FIELDS:
        getattr(article, field)
        found[field], began = (perf_counter() - began, peak_megabytes()), perf_counter()
    return found


def costs_apart(page: bytes) -> dict[str, tuple[float, float]]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(costs, page).result()


def awkward_rows() -> Iterator[list[str]]:
    for case in awkward.all_cases():
        found = costs_apart(case.body)
        seconds, megabytes = zip(*found.values(), strict=True)
        figures = *found["body"], sum(seconds), max(megabytes)
        yield [case.name, *"{:.2f} {:.0f} {:.2f} {:.0f}".format(*figures).split()]


def warc_bombs() -> dict[str, bytes]:
    """Return small WARC files with a record of a gigabyte, and then one sound page."""
    url, size = "https://news.example/", 1_000 * awkward.MB
    spaces = gzip.compress(b" " * awkward.MB) * 1_000  # Gzip data may be joined end to end.
    block = f"HTTP/1.1 200 OK\r\n{HTML}\r\n\r\n<p>".encode()
    start = record("response", url, block).rstrip()
    start = start.replace(b"Length: %d" % len(block), b"Length: %d" % (len(block) + size))
    packed = response(url, spaces, HTML, "Content-Encoding: gzip")
    bombs = {
        "warc_bomb_record": gzip.compress(start) + spaces,
        "warc_bomb_content_encoding": gzip.compress(packed),
        "warc_bomb_header": gzip.compress(b"WARC/1.1\r\nWARC-Type: response") + spaces,
    }
    sound = gzip.compress(response(url, awkward.page(awkward.ENGLISH.html()).encode()))
    return {name: bomb + sound for name, bomb in bombs.items()}


def endless_story(number: int) -> Served:
    article = awkward.ENGLISH.html(middle="".join(map(PROSE, range(20 * number, 20 * number + 20))))
    pager = f'<a rel="next" href="/story/{number + 1}">Next page</a>'
    return Served(awkward.page(article + pager).encode())


def command_rows() -> Iterator[list[str]]:
    def row(name: str, run: Run) -> list[str]:
        return [name, str(run.lines), f"{run.seconds:.2f}", f"{run.megabytes:.0f}"]

    with serve(endless_story) as server:
        yield row("endless_pager", measure([*COMMAND, "-f", "jsonl", f"{server}/story/1"]))
    with TemporaryDirectory() as folder:
        for name, bomb in warc_bombs().items():
            path = Path(folder, f"{name}.warc.gz")
            path.write_bytes(bomb)
            yield row(name, measure([*COMMAND, "-f", "jsonl", str(path)]))


def main() -> None:
    print_table(["Page", "body, s", "MB", "every field, s", "MB"], awkward_rows())
    print_table(["Input of the command", "records, of 1", "s, with start-up", "MB"], command_rows())


if __name__ == "__main__":
    main()
