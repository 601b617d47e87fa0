"""The crawl on the simulated web, whose sites each have bad habits."""

from datetime import timedelta
from math import inf

import pytest

from benchmarks.newsweb import HABITS, Plan, judge, newscrawl_command, run
from benchmarks.newsweb.mix import (
    mixed_sites,
    planned_kills,
    planned_restart,
    sites_for_several_processes,
)
from benchmarks.newsweb.plan import DAY
from benchmarks.newsweb.score import MOST_QUIET_REQUESTS
from tests import postgres
from tests.models import FIXED_MODEL

pytestmark = pytest.mark.slow


def command(folder, name):
    return [*newscrawl_command(folder, name), f"-sNEWSBODY_MODEL={FIXED_MODEL}"]


def test_every_habit_of_four_days():
    assert judge(run([habit() for habit in HABITS.values() if Plan().suits(habit)], command))


def test_the_habits_that_need_a_moved_clock():
    habits = [habit for habit in HABITS.values() if habit.needs_days]
    plan = Plan(max(habit.needs_days for habit in habits), DAY)
    assert judge(run([habit() for habit in habits], command, plan=plan), inf)


def test_many_runs_a_day():
    names = "NewsSitemap", "Rss", "Outage", "Ticker", "SectionOutsideSitemap"
    scores = run([HABITS[name]() for name in names], command, plan=Plan(3, timedelta(hours=3)))
    assert judge(scores, inf, MOST_QUIET_REQUESTS)


def test_a_mix_of_habits_and_kills():
    assert judge(run(mixed_sites(1, 15), command, planned_kills(1, 15)), inf)


def test_three_processes_share_postgresql_through_kills_and_a_restart():
    sites = mixed_sites(2, 15) + sites_for_several_processes()
    server = postgres.server()
    plan = Plan(
        interval=DAY,
        store=server.new_database(),
        processes=3,
        restarts=[planned_restart(2, 15)],
        restart_server=server.restart,
    )
    assert judge(run(sites, command, planned_kills(2, 15), plan=plan), inf)


def test_the_http_cache_hides_nothing():
    def with_cache(folder, name):
        return [*command(folder, name), "-sHTTPCACHE_ENABLED=1"]

    class CookieBounceOnLastDay(HABITS["CookieBounce"]):
        """No later run can make up for a story that this one misses."""

        may_be_flagged_on = (1, 2, 3)  # Until then it has never given a story.

        def count_today(self):
            return 1 if self.day == 4 else 0

    sites = [HABITS[name]() for name in ("Outage", "ConsentWall", "Corrected", "FrontOnly")]
    assert judge(run([*sites, CookieBounceOnLastDay()], with_cache), inf)
