"""A simulated news web, on which the daily crawl runs for some days and is scored.

Each invented site has one habit that real sites have. By default there are four days and no
clock is moved: a run follows the last within seconds. A `Plan` with an interval moves the clock.
Run it with ``python -m benchmarks.newsweb [HABIT...]``, or from a test::

    assert judge(run([HABITS["Outage"](), HABITS["Quiet"]()]))
"""

from benchmarks.newsweb.commands import newscrawl_command, spider_command
from benchmarks.newsweb.days import run
from benchmarks.newsweb.habits import HABITS
from benchmarks.newsweb.plan import Plan
from benchmarks.newsweb.proxy import serve
from benchmarks.newsweb.score import judge
from benchmarks.newsweb.site import Site

__all__ = ["HABITS", "Plan", "Site", "judge", "newscrawl_command", "run", "serve", "spider_command"]
