"""The stories a minute of several processes on one PostgreSQL store, against those of one.

Every reply takes 200 ms, and each process may have only a few requests open, so the network is
the limit and the CPU is not. The target is 3.3 times as many stories with four processes.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from benchmarks.fleet.crawls import check_items, command, crawl, sites_with_news
from benchmarks.fleet.postgres import Postgres
from benchmarks.newsweb.commands import write_site_list
from benchmarks.newsweb.messages import Request
from benchmarks.newsweb.proxy import serve
from benchmarks.tables import print_table

LATENCY = 0.2


def stories_a_minute(store: str, processes: int, args: Namespace) -> float:
    """Time a crawl from its first request until its last process has ended."""
    sites = sites_with_news((f"site{number}" for number in range(args.sites)), args.stories)
    times = []

    def delay(request: Request) -> None:
        times.append(monotonic())
        sleep(LATENCY)

    with TemporaryDirectory() as temporary, serve(sites, delay) as proxy:
        folder = Path(temporary)
        write_site_list(folder, sites)
        options = "--every", "1h", f"-sCONCURRENT_REQUESTS={args.requests}"
        commands = [command(store, f"{number}.jsonl", *options) for number in range(processes)]
        crawl(commands, folder, proxy)
        seconds = monotonic() - times[0]
        check_items(folder.glob("*.jsonl"), args.sites * args.stories)
    return 60 * args.sites * args.stories / seconds


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fleet.machines", description=__doc__)
    parser.add_argument("--sites", type=int, default=80)
    parser.add_argument("--stories", type=int, default=5, help="how many each site has")
    parser.add_argument("--requests", type=int, default=2, help="CONCURRENT_REQUESTS")
    parser.add_argument("--processes", type=int, default=4)
    args = parser.parse_args()
    with Postgres() as server:
        rates = {
            count: stories_a_minute(server.new_database(), count, args)
            for count in (1, args.processes)
        }
    rows = [[str(count), f"{rate:.0f}", f"{rate / rates[1]:.2f}"] for count, rate in rates.items()]
    print_table(["Processes", "Stories a minute", "Times those of one"], rows)


if __name__ == "__main__":
    main()
