"""List the shapes of page whose CPU time or memory grows faster than the page.

`tests/test_growth.py` counts calls on small pages, and so misses work that is done within one
call, as by a regular expression or by lxml. This measures CPU time on larger ones.
"""

import argparse
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

from benchmarks.shapes import SHAPES, URL, Shape
from benchmarks.tables import print_table
from scrapy_newsbody import LimitExceeded, extract
from scrapy_newsbody.article import FIELDS

LINEAR = 30  # At ten times the size, a linear cost grows by 10 and a quadratic one by 100.
NOTICEABLE = {"ms": 50, "MB": 5}


def steps(page: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield the name of each result with a function that computes it. Call them in order."""
    articles = []
    yield "body", lambda: articles.append(extract(page, URL))
    for field in FIELDS[FIELDS.index("paywalled") :]:
        yield field, partial(getattr, articles[0], field)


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


def rows(name: str, shape: Shape, count: int, unit: str) -> Iterator[list[str]]:
    measure = {"ms": milliseconds, "MB": megabytes}[unit]
    # The first page loads whatever the shape needs, and is not compared.
    pages = [shape(size) for size in (2, count, 10 * count)]
    try:
        _, small, large = ({field: measure(step) for field, step in steps(one)} for one in pages)
    except LimitExceeded:
        yield [name, "refused", f"{len(pages[-1]) // 1000:,}", ""]
        return
    for field, cost in large.items():
        if cost > max(NOTICEABLE[unit], LINEAR * small[field]):
            costs = f"{small[field]:.1f}, {cost:.1f} {unit}"
            yield [name, field, f"{len(pages[-1]) // 1000:,}", costs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="the shapes to measure (default: all)")
    parser.add_argument("--count", type=int, default=200, help="repeats in the smaller page")
    parser.add_argument("--unit", choices=NOTICEABLE, default="ms")
    args = parser.parse_args()
    found = (
        row
        for name in args.shapes or SHAPES
        for row in rows(name, SHAPES[name], args.count, args.unit)
    )
    print_table(["Shape", "Result", "kB at 10x", "Cost at 1x, 10x"], found)


if __name__ == "__main__":
    main()
