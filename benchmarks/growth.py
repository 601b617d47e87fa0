"""List the shapes of page and archive whose CPU time or memory grows faster than their size.

`tests/test_growth.py` counts calls on small pages, and so misses work that is done within one
call, as by a regular expression or by lxml. This measures CPU time on larger ones.
"""

import argparse
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from time import process_time

from benchmarks.shapes import ARCHIVES, SHAPES, URL
from benchmarks.tables import print_table
from scrapy_newsbody import LimitExceeded, Options, extract
from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.commands.archives.warc import read_warc
from scrapy_newsbody.commands.streams import open_stream

LINEAR = 30  # At ten times the size, a linear cost grows by 10 and a quadratic one by 100.
NOTICEABLE = {"ms": 50, "MB": 5}


def steps(page: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield the name of each result with a function that computes it. Call them in order."""
    articles = []
    yield "body", lambda: articles.append(extract(page, URL))
    for field in FIELDS[FIELDS.index("paywalled") :]:
        yield field, partial(getattr, articles[0], field)


def read_archive(content: bytes) -> None:
    for _ in read_warc("a", open_stream(BytesIO(content)), lambda url: Options.max_page_size):
        pass


def milliseconds(step: Callable[[], object]) -> float:
    began = process_time()
    step()
    return 1000 * (process_time() - began)


def megabytes(step: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        step()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def rows(name: str, count: int, unit: str) -> Iterator[list[str]]:
    measure = {"ms": milliseconds, "MB": megabytes}[unit]

    def costs(count: int) -> dict[str, float]:
        if name in ARCHIVES:
            return {"reading": measure(partial(read_archive, ARCHIVES[name](count)))}
        return {field: measure(step) for field, step in steps(SHAPES[name](count))}

    costs(2)  # This imports and loads what the shape needs.
    try:
        small, large = costs(count), costs(10 * count)
    except LimitExceeded:  # Nested shapes reach the limit on depth.
        yield from rows(name, count // 2, unit)
        return
    steep = [one for one in large if large[one] > max(NOTICEABLE[unit], LINEAR * small[one])]
    # A cost also jumps where more of the page becomes the body, but then it goes on in step.
    half = costs(5 * count) if steep else {}
    for field in steep:
        if large[field] > 3 * half[field]:
            yield [name, field, f"{count:,}", f"{small[field]:.1f}, {large[field]:.1f} {unit}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="the shapes to measure (default: all)")
    parser.add_argument("--count", type=int, default=400, help="repeats in the smaller page")
    parser.add_argument("--unit", choices=NOTICEABLE, default="ms")
    args = parser.parse_args()
    names = args.shapes or [*SHAPES, *ARCHIVES]
    found = (row for name in names for row in rows(name, args.count, args.unit))
    print_table(["Shape", "Result", "Repeats at 1x", "Cost at 1x, 10x"], found)


if __name__ == "__main__":
    main()
