"""A simulated news web, on which the daily crawl runs for four days and is scored.

Each invented site has one habit that real sites have. No clock is moved: a run follows the
last within seconds. Run it with ``python -m benchmarks.newsweb [HABIT...]``, or from a test::

    assert judge(run([HABITS["Outage"](), HABITS["Quiet"]()]))
"""

from benchmarks.newsweb.days import judge, newscrawl_command, run, spider_command
from benchmarks.newsweb.habits import HABITS
from benchmarks.newsweb.proxy import serve
from benchmarks.newsweb.site import Site

__all__ = ["HABITS", "Site", "judge", "newscrawl_command", "run", "serve", "spider_command"]
