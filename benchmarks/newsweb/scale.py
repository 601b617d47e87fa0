"""Crawl many plain sites for two days, and print what the crawl's process costs. Needs Linux."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.newsweb.commands import spider_command, write_site_list
from benchmarks.newsweb.proxy import environment, serve
from benchmarks.newsweb.site import Site
from benchmarks.processes import measure
from benchmarks.tables import print_table


def two_days(site_count: int) -> Iterator[list[str]]:
    """Yield a row of the table for each day. Raises unless each story came out once."""
    sites = [Site(f"site{number}") for number in range(site_count)]
    with serve(sites) as proxy, TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_site_list(folder, sites)
        for day in 1, 2:
            for site in sites:
                site.begin(day)
            command = [*spider_command(folder, str(day)), "-sLOG_LEVEL=WARNING"]
            with chdir(folder), patch.dict(os.environ, environment(proxy), clear=True):
                cost = measure(command)
            items = len((folder / f"{day}.jsonl").read_bytes().splitlines())
            if items != site_count * Site.stories_a_day:
                raise RuntimeError(f"{site_count} sites gave {items} items on day {day}")
            counts = site_count, day, items, sum(site.requests for site in sites)
            yield [*map(str, counts), f"{cost.cpu_seconds:.1f}", f"{cost.megabytes:.0f}"]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.newsweb.scale", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000], metavar="SITES")
    rows = [row for size in parser.parse_args().sizes for row in two_days(size)]
    print_table(["Sites", "Day", "Stories", "Requests", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
