"""What a run costs when it lists many sites, of which a few are due and have no news.

The targets at the default size are 15 CPU seconds and 300 MB. Needs Linux.
"""

import os
from argparse import ArgumentParser
from contextlib import chdir
from copy import copy
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from unittest.mock import patch

from benchmarks.fleet.clones import TEMPLATE, clone, connect, table_of
from benchmarks.fleet.crawls import check_items, command, crawl
from benchmarks.newsweb.commands import write_site_list
from benchmarks.newsweb.proxy import environment, serve
from benchmarks.newsweb.site import Site
from benchmarks.processes import measure
from benchmarks.tables import print_table

REPORTS = {"None": None, "JSON": "report.json", "HTML": "report.html"}
EVERY = ("--every", "6h")
OVERDUE_SECONDS = 7 * 3600


def crawl_history(folder: Path, days: int) -> Site:
    """Crawl one site, which has a story a day, on each of the last *days*."""
    site = Site(TEMPLATE)
    site.stories_a_day, site.days_listed = 1, 2
    write_site_list(folder, [site])
    with serve([site]) as proxy:
        for day in range(1, days + 1):
            site.clock_offset = timedelta(days=day - days, hours=-8)
            site.begin(day)
            offset = site.clock_offset.total_seconds()
            crawl([command("news.db", "out.jsonl")], folder, proxy, offset)
            check_items([folder / "out.jsonl"], 1)
    return site


def renamed(template: Site, name: str) -> Site:
    site = copy(template)
    site.name, site.host = name, f"{name}.example"
    site.hosts, site.root = [site.host], f"http://{site.host}"
    return site


def make_due(store: Path, due: list[Site]) -> None:
    with connect(str(store)) as connection:
        sites = table_of(connection, "sites")
        connection.execute(sites.update().values(visited=time()))
        overdue = sites.update().where(sites.c.name.in_([site.host for site in due]))
        connection.execute(overdue.values(visited=time() - OVERDUE_SECONDS))


def measure_run(
    folder: Path, proxy: str, sites: list[Site], due: int, report: str | None
) -> list[str]:
    """Return a row of the table. Raises unless exactly the due sites were visited."""
    make_due(folder / "news.db", sites[:due])
    for site in sites:
        site.requests = 0
    (folder / "out.jsonl").unlink()
    options = ["--report", report] if report else []
    with chdir(folder), patch.dict(os.environ, environment(proxy), clear=True):
        cost = measure(command("news.db", "out.jsonl", *EVERY, *options))
    check_items([folder / "out.jsonl"], 0)
    if [site for site in sites if site.requests] != sites[:due]:
        raise RuntimeError("The run did not visit exactly the sites that were due")
    if report and sites[-1].host.encode() not in (folder / report).read_bytes():
        raise RuntimeError(f"{report} lacks {sites[-1].host}")
    requests = sum(site.requests for site in sites)
    return [f"{requests:,}", f"{cost.cpu_seconds:.1f}", f"{cost.megabytes:.0f}"]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fleet.quiet", description=__doc__)
    parser.add_argument("--sites", type=int, default=20_000)
    parser.add_argument("--due", type=int, default=500)
    parser.add_argument("--days", type=int, default=30, help="the length of each site's history")
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        template = crawl_history(folder, args.days)
        with connect(str(folder / "news.db")) as connection:
            for table in "sites", "lists", "stories":
                clone(connection, table, args.sites)
        sites = [renamed(template, f"site{number}") for number in range(1, args.sites + 1)]
        write_site_list(folder, sites)
        with serve(sites) as proxy:
            # This first visit gives the store the ETags of the copies, which differ by their URLs.
            make_due(folder / "news.db", sites[: args.due])
            crawl([command("news.db", "out.jsonl", *EVERY)], folder, proxy)
            rows = [
                [name, *measure_run(folder, proxy, sites, args.due, report)]
                for name, report in REPORTS.items()
            ]
    title = f"Report, for {args.sites:,} sites with {args.due:,} due"
    print_table([title, "Requests", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
