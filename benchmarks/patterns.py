"""List the package's regular expressions whose time grows faster than their text.

Each is searched for in texts that repeat its own characters and words. One that is listed is
safe only if it is matched at one place, or on text of a bounded length.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from itertools import product
from pkgutil import walk_packages
from time import process_time

import scrapy_newsbody
from benchmarks.tables import print_table

LENGTH = 500
LINEAR = 30  # at ten times the length, linear time grows by 10 and quadratic by 100
NOTICEABLE_SECONDS = 0.003
COMMON = " \n\ta1A海.,-:/"


def patterns() -> Iterator[tuple[str, re.Pattern[str]]]:
    for module in walk_packages(scrapy_newsbody.__path__, "scrapy_newsbody."):
        for name, value in vars(import_module(module.name)).items():
            if isinstance(value, re.Pattern):
                yield f"{module.name}.{name}", value


def texts(pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield an opening, and a unit to repeat after it."""
    own = sorted({*re.findall(r"\w+|\W", pattern.pattern), *COMMON})
    yield from product(["", *own], " a1")
    yield from (("", unit + gap) for unit, gap in product(own, ["", " ", "a"]))


def seconds(pattern: re.Pattern[str], opening: str, unit: str, length: int) -> float:
    text = opening + unit * (length // len(unit)) + "\0"
    began = process_time()
    pattern.findall(text)
    return process_time() - began


def rows() -> Iterator[list[str]]:
    for name, pattern in patterns():
        for opening, unit in texts(pattern):
            long = seconds(pattern, opening, unit, 10 * LENGTH)
            if long > max(NOTICEABLE_SECONDS, LINEAR * seconds(pattern, opening, unit, LENGTH)):
                yield [name, f"{opening!r}, then {unit!r}", f"{1000 * long:.0f}"]
                break


if __name__ == "__main__":
    print(f"{len(list(patterns()))} patterns\n")
    print_table(["Pattern", "Text", f"ms for {10 * LENGTH} characters"], rows())
