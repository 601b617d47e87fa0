"""Four days on the simulated web, whose sites each have bad habits."""

from math import inf

import pytest

from benchmarks.newsweb import HABITS, judge, newscrawl_command, run
from benchmarks.newsweb.mix import mixed_sites, planned_kills
from tests.models import FIXED_MODEL

pytestmark = pytest.mark.slow


def command(folder, day):
    return [*newscrawl_command(folder, day), f"-sNEWSBODY_MODEL={FIXED_MODEL}"]


def test_every_habit():
    assert judge(run([habit() for habit in HABITS.values()], command))


def test_a_mix_of_habits_and_kills():
    assert judge(run(mixed_sites(1, 30), command, planned_kills(1, 30)), inf)


def test_the_http_cache_hides_nothing():
    def with_cache(folder, day):
        return [*command(folder, day), "-sHTTPCACHE_ENABLED=1"]

    class CookieBounceOnLastDay(HABITS["CookieBounce"]):
        """No later run can make up for a story that this one misses."""

        def begin(self, day):
            self.stories_a_day = 1 if day == 4 else 0
            super().begin(day)

    sites = [HABITS[name]() for name in ("Outage", "ConsentWall", "Corrected", "FrontOnly")]
    assert judge(run([*sites, CookieBounceOnLastDay()], with_cache), inf)
