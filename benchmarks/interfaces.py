"""Time each way to call the extractor, on small, usual and ten-times-usual pages.

It needs Linux, and takes about three minutes.
"""

import argparse
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import get_args

from scrapy.http import HtmlResponse
from tqdm import tqdm

from benchmarks.daily.job import daily_command, serve_site
from benchmarks.loopback import Served
from benchmarks.processes import measure
from benchmarks.tables import print_table
from corpus import score
from corpus.pages import response_of
from scrapy_newsbody import Options, extract
from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.extractor import extract_many
from scrapy_newsbody.options import RefinerName

PAGES = 30
SMALL_PAGE = 11_000  # bytes
RUNS = 2
FURTHER_BYTES = 20_000_000  # The commands read about this much, which hides their start-up.
LAZY_FIELDS = FIELDS[FIELDS.index("title") :]


def samples(corpus: Path) -> dict[str, list[HtmlResponse]]:
    """Return the corpus's pages nearest to `SMALL_PAGE`, its median size, and ten times that."""
    responses = [response_of(page) for page in score.pages(corpus)]
    median = sorted(len(response.body) for response in responses)[len(responses) // 2]
    return {
        f"{size / 1000:.0f} kB": sorted(responses, key=lambda r: abs(len(r.body) - size))[:PAGES]
        for size in (SMALL_PAGE, median, median * 10)
    }


def milliseconds(
    call: Callable[[object], object], prepare: Callable[[], Sequence[object]], pages_each: int = 1
) -> str:
    def once() -> float:
        inputs = prepare()
        began = process_time()
        for value in inputs:
            call(value)
        return (process_time() - began) / (len(inputs) * pages_each)

    return f"{1000 * min(once() for _ in range(RUNS)):.2f}"


def repeated(bodies: list[bytes]) -> list[bytes]:
    return bodies * min(10, max(1, FURTHER_BYTES // sum(map(len, bodies))))


def column(responses: list[HtmlResponse]) -> dict[str, str]:
    bodies = [response.body for response in responses]
    cells = {
        "bytes": milliseconds(extract, lambda: bodies),
        "text": milliseconds(extract, lambda: [response.text for response in responses]),
        "response": milliseconds(lambda page: extract(page.copy()), lambda: responses),
        "extract_many": milliseconds(
            lambda pages: deque(extract_many(pages), 0), lambda: [bodies], len(bodies)
        ),
    }
    for refiner in get_args(RefinerName)[1:]:
        options = Options(refiner=refiner)
        cells[refiner] = milliseconds(
            lambda body, o=options: extract(body, None, o), lambda: bodies
        )
    for field in LAZY_FIELDS:
        cells[f"+ {field}"] = milliseconds(attrgetter(field), lambda: list(map(extract, bodies)))
    with TemporaryDirectory() as folder:
        files = repeated(bodies)
        for number, body in enumerate(files):
            Path(folder, f"{number}.html").write_bytes(body)
        command = ["-m", "scrapy", "newsbody", "-f", "jsonl"]
        extra = seconds(*command, folder) - seconds(*command, f"{folder}/0.html")
        cells["command, each further file"] = f"{1000 * extra / (len(files) - 1):.2f}"
    return cells | daily_crawls(responses)


def daily_crawls(responses: list[HtmlResponse]) -> dict[str, str]:
    """Return the CPU time of each further story of ``newscrawl``, alone and with each output."""
    pages = [Served(response.body, response.encoding) for response in responses]

    def cpu_seconds(served: list[Served], option: str, name: str) -> float:
        with serve_site(served) as sitemap, TemporaryDirectory() as folder:
            output = [option, str(Path(folder, name))] if option else []
            return measure(daily_command(sitemap, Path(folder), *output)).cpu_seconds

    def least(served: list[Served], option: str, name: str) -> float:
        return min(cpu_seconds(served, option, name) for _ in range(RUNS))

    cells = {}
    for option, name in ("", ""), ("--archive", "pages"), ("--report", "report.html"):
        extra = least(pages, option, name) - least(pages[:1], option, name)
        label = f"newscrawl {option}".strip()
        cells[f"{label}, each further story"] = f"{1000 * extra / (len(pages) - 1):.2f}"
    return cells


def seconds(*arguments: str) -> float:
    def once() -> float:
        began = perf_counter()
        done = subprocess.run([sys.executable, *arguments], input=b"<p>a", capture_output=True)
        if done.returncode not in (0, 3):  # 3: no article
            sys.exit(done.stderr.decode())
        return perf_counter() - began

    return min(once() for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    sizes = tqdm(samples(parser.parse_args().corpus).items(), unit="size", disable=None)
    columns = {size: column(pages) for size, pages in sizes}
    names = next(iter(columns.values()))
    print_table(["ms a page", *columns], ([n, *(c[n] for c in columns.values())] for n in names))
    starts = {
        "python alone": ["-c", "pass"],
        "import scrapy_newsbody": ["-c", "import scrapy_newsbody"],
        "first extract()": ["-c", "import scrapy_newsbody as n; n.extract('<p>a')"],
        "scrapy version": ["-m", "scrapy", "version"],
        "scrapy newsbody -": ["-m", "scrapy", "newsbody", "-"],
    }
    print_table(["Start-up", "s"], ([name, f"{seconds(*a):.2f}"] for name, a in starts.items()))


if __name__ == "__main__":
    main()
