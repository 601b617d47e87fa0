"""Run the daily crawl for some days on sites that misbehave, and count its faults."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from math import inf
from pathlib import Path

from benchmarks.fleet.postgres import Postgres
from benchmarks.newsweb import HABITS, Plan, Site, judge, newscrawl_command, run, spider_command
from benchmarks.newsweb.mix import (
    mixed_sites,
    planned_kills,
    planned_restart,
    sites_for_several_processes,
)
from benchmarks.newsweb.plan import DAY
from benchmarks.newsweb.score import MOST_QUIET_REQUESTS, MOST_REQUESTS
from benchmarks.newsweb.site import DAYS, MOST_DAYS

OWN_SERVER = "postgresql"
UNITS = {"m": "minutes", "h": "hours", "d": "days"}
DOZEN = """NewsSitemap Outage ConsentWall Ticker CorrectionAmongRebuilds SectionOutsideSitemap
    Forecasts HalfVideos WeekendsOff RandomWeekly GoesSilent ShrunkenBodies""".split()
"""A short interval means thousands of runs, so by default it takes only these habits."""


def duration(text: str) -> timedelta:
    if not (match := re.fullmatch(r"([1-9]\d*)([mhd])", text)):
        raise ArgumentTypeError("give a time such as 10m, 6h or 1d")
    return timedelta(**{UNITS[match[2]]: int(match[1])})


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m benchmarks.newsweb", description=__doc__)
    add = parser.add_argument
    add("habits", nargs="*", metavar="HABIT", help="by default, all that suit the days")
    add("--days", type=int, metavar="N", help="move the clock through so many days")
    add("--interval", type=duration, help="move the clock by this between runs: 1d, 10m")
    add("--all", action="store_true", help="take all habits at a short interval too, not a dozen")
    add("--mix", type=int, metavar="SEED", help="mix habits, and kill the crawl")
    add("--sites", type=int, default=30, help="how many sites a mix has")
    add("--processes", type=int, default=1, help="how many crawls share the store")
    add(
        "--store",
        metavar="URL",
        help=f"an empty PostgreSQL database; or `{OWN_SERVER}` for a temporary server, which a"
        " mix also restarts",
    )
    add("--newscrawl", action="store_true", help="use `scrapy newscrawl`, as a moved clock does")
    add("--keep", type=Path, metavar="FOLDER", help="keep feeds and logs here")
    return parser


def read_plan(args: Namespace) -> Plan:
    """Raise ValueError for a mistake in the options."""
    if unknown := set(args.habits) - set(HABITS):
        raise ValueError(f"no habit {', '.join(sorted(unknown))}; choose from {', '.join(HABITS)}")
    if args.habits and args.mix is not None:
        raise ValueError("--mix chooses its own habits")
    if args.keep and args.keep.exists():
        raise ValueError(f"{args.keep} exists, and the first day needs a new store")
    if args.days is not None and not DAYS <= args.days <= MOST_DAYS:
        raise ValueError(f"--days must be from {DAYS} to {MOST_DAYS}")
    interval = args.interval or (DAY if args.days or args.processes > 1 else None)
    plan = Plan(args.days or DAYS, interval, args.store, args.processes)
    if unsuited := [name for name in args.habits if not plan.suits(HABITS[name])]:
        raise ValueError(f"{', '.join(unsuited)}: see the habit's needs_days and is_daily_only")
    return plan


def choose_sites(args: Namespace, plan: Plan) -> list[Site]:
    if args.mix is not None:
        more = sites_for_several_processes() if plan.processes > 1 else []
        return mixed_sites(args.mix, args.sites) + more
    names = args.habits or (DOZEN if plan.runs_a_day > 1 and not args.all else HABITS)
    return [HABITS[name]() for name in names if plan.suits(HABITS[name])]


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    try:
        plan = read_plan(args)
    except ValueError as error:
        parser.error(str(error))
    is_mix = args.mix is not None
    command = newscrawl_command if args.newscrawl or plan.interval or plan.store else spider_command
    kills = planned_kills(args.mix, args.sites) if is_mix else []
    with ExitStack() as stack:
        if plan.store == OWN_SERVER:
            server = stack.enter_context(Postgres())
            plan = replace(
                plan,
                store=server.new_database(),
                restarts=[planned_restart(args.mix, args.sites)] if is_mix else [],
                restart_server=server.restart,
            )
        for event in *kills, *plan.restarts:
            print(event)
        scores = run(choose_sites(args, plan), command, kills, args.keep, plan)
    # The limits are for the average site. Some habits cost more than that on their own.
    if args.habits or is_mix:
        return not judge(scores, inf)
    if plan.runs_a_day > 1:
        return not judge(scores, inf, MOST_QUIET_REQUESTS)
    return not judge(scores, inf if plan.interval else MOST_REQUESTS)


if __name__ == "__main__":
    sys.exit(main())
