"""How soon a run starts, and what a story costs, with millions of stories in PostgreSQL.

The targets are a first request within 2 seconds, and at most 1.3 times the CPU that a story takes
on SQLite. The SQLite store is nearly empty, and the CPU is that of the crawl's own process.
"""

import resource
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection, inspect, text

from benchmarks.fleet.clones import TEMPLATE, clone, connect
from benchmarks.fleet.crawls import check_items, command, sites_with_news
from benchmarks.fleet.postgres import Postgres
from benchmarks.newsweb.commands import write_site_list
from benchmarks.newsweb.proxy import environment, serve
from benchmarks.tables import print_table

STORIES_PER_COPY = 250
SITES_CRAWLED = 20
TIMEOUT = 600


class Cost(NamedTuple):
    first_request: float
    """The seconds from the start of Python to the first request."""
    cpu_seconds: float


def crawl_new_sites(store: str, folder: Path, names: list[str], stories: int) -> Cost:
    """Crawl sites that each have so many *stories*, in a process that starts from nothing."""
    sites, times = sites_with_news(names, stories), []
    write_site_list(folder, sites)
    with serve(sites, lambda request: times.append(monotonic())) as proxy:
        started, used = monotonic(), _cpu_of_children()
        done = subprocess.run(
            command(store, "out.jsonl"),
            cwd=folder,
            env=environment(proxy),
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
    if done.returncode:
        raise RuntimeError(f"The crawl ended with {done.returncode}:\n{done.stderr}")
    check_items([folder / "out.jsonl"], len(sites) * stories)
    return Cost(times[0] - started, _cpu_of_children() - used)


def fill(store: str, stories: int, texts: int) -> dict[str, int]:
    """Copy the template's rows, and return the number of rows in each table."""
    copies = dict.fromkeys(("sites", "lists", "stories"), stories // STORIES_PER_COPY)
    copies |= dict.fromkeys(("texts", "fingerprints"), texts // STORIES_PER_COPY)
    rows = {}
    with connect(store) as connection:
        connection.execute(text("SET maintenance_work_mem = '512MB'"))
        for table, count in copies.items():
            with _without_indexes(connection, table):
                rows[table] = clone(connection, table, count)
        next_id = "SELECT setval(pg_get_serial_sequence('texts', 'id'), max(id)) FROM texts"
        connection.execute(text(next_id))
        connection.execute(text("ANALYZE"))
    return rows


def measure(store: str, folder: Path, sample: int) -> tuple[float, float, float]:
    """Return the seconds to start a usual run and a day's first run, and a story's CPU seconds."""
    few, many = ([f"{name}{number}" for number in range(SITES_CRAWLED)] for name in ("few", "many"))
    each = max(sample // SITES_CRAWLED, 1)
    small = crawl_new_sites(store, folder, few, 1)
    large = crawl_new_sites(store, folder, many, 1 + each)
    with connect(store) as connection:  # Once a day, a run deletes what has become too old.
        connection.execute(text("UPDATE newsbody SET clock = clock - 86400"))
    first_of_day = crawl_new_sites(store, folder, ["early"], 1)
    story = (large.cpu_seconds - small.cpu_seconds) / (each * SITES_CRAWLED)
    return small.first_request, first_of_day.first_request, story


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fleet.large", description=__doc__)
    add = parser.add_argument
    add("--stories", type=int, default=5_000_000)
    add("--texts", type=int, default=500_000, help="how many of them have a text and fingerprint")
    add("--sample", type=int, default=1000, help="how many stories to crawl for the CPU figure")
    args = parser.parse_args()
    with Postgres() as server, TemporaryDirectory() as temporary:
        folder = Path(temporary)
        stores = {"SQLite": str(folder / "news.db"), "PostgreSQL": server.new_database()}
        for store in stores.values():
            crawl_new_sites(store, folder, [TEMPLATE], STORIES_PER_COPY)
        counts = fill(stores["PostgreSQL"], args.stories, args.texts)
        results = {name: measure(store, folder, args.sample) for name, store in stores.items()}
    print("PostgreSQL has", ", ".join(f"{count:,} {table}" for table, count in counts.items()))
    header = ["Store", "First request", "In a day's first run", "CPU a story", "Times SQLite's"]
    base = results["SQLite"][2]
    rows = [
        [name, f"{usual:.2f} s", f"{first:.2f} s", f"{story * 1000:.1f} ms", f"{story / base:.2f}"]
        for name, (usual, first, story) in results.items()
    ]
    print_table(header, rows)


@contextmanager
def _without_indexes(connection: Connection, table: str) -> Iterator[None]:
    """Build a table's indexes after it is filled, which is several times as fast."""
    key = inspect(connection).get_pk_constraint(table)
    query = text("SELECT indexname, indexdef FROM pg_indexes WHERE tablename = :table")
    connection.execute(text(f"ALTER TABLE {table} DROP CONSTRAINT {key['name']}"))
    indexes = connection.execute(query, {"table": table}).all()
    for name, _ in indexes:
        connection.execute(text(f"DROP INDEX {name}"))
    yield
    columns = ", ".join(key["constrained_columns"])
    connection.execute(text(f"ALTER TABLE {table} ADD PRIMARY KEY ({columns})"))
    for _, definition in indexes:
        connection.exec_driver_sql(definition)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
