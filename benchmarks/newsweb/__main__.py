"""Run the daily crawl for four days on sites that misbehave, and count its faults."""

import sys
from argparse import ArgumentParser
from math import inf
from pathlib import Path

from benchmarks.newsweb import HABITS, judge, newscrawl_command, run, spider_command
from benchmarks.newsweb.days import MOST_REQUESTS
from benchmarks.newsweb.mix import mixed_sites, planned_kills


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.newsweb", description=__doc__)
    parser.add_argument("habits", nargs="*", metavar="HABIT", help="by default, all of them")
    parser.add_argument("--mix", type=int, metavar="SEED", help="mix habits, and kill the crawl")
    parser.add_argument("--sites", type=int, default=30, help="how many sites a mix has")
    parser.add_argument("--newscrawl", action="store_true", help="crawl with `scrapy newscrawl`")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep feeds and logs here")
    args = parser.parse_args()
    if unknown := set(args.habits) - set(HABITS):
        parser.error(f"no habit {', '.join(sorted(unknown))}; choose from {', '.join(HABITS)}")
    if args.habits and args.mix is not None:
        parser.error("--mix chooses its own habits")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists, and the first day needs a new store")
    command = newscrawl_command if args.newscrawl else spider_command

    if args.mix is None:
        sites = [HABITS[name]() for name in args.habits or HABITS]
        # The limit is for the average site. Some habits cost more than it on their own.
        limit = inf if args.habits else MOST_REQUESTS
        return not judge(run(sites, command, folder=args.keep), limit)
    sites, kills = mixed_sites(args.mix, args.sites), planned_kills(args.mix, args.sites)
    print(*kills, sep="\n")
    return not judge(run(sites, command, kills, args.keep), inf)


if __name__ == "__main__":
    sys.exit(main())
