"""Compare ``--every auto`` with one fixed interval that makes as many visits. Nothing is crawled.

The sites publish at random, from one story a week to 500 a day, and most by day. A run starts
every ten minutes. A story is lost if it leaves its feed between two visits. The targets are no
lost story, and at most 0.6 of the fixed interval's mean delay.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from benchmarks.tables import print_table
from scrapy_newsbody.daily.schedule import auto_interval, is_due

STEP = 600
"""The seconds from one run to the next."""
STEPS_A_DAY = 86_400 // STEP
HISTORY_DAYS = 7
FEWEST_A_DAY, MOST_A_DAY = 1 / 7, 500
RHYTHM = 0.8
"""The busiest hour has this much more than the mean rate, and the quietest this much less."""
LONGEST_FEED = 100


class Web:
    """Sites whose feeds hold a quarter of a day's stories, but at least *shortest_feed*."""

    def __init__(self, sites: int, days: int, shortest_feed: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        self.sites, self.steps, self._seed = sites, days * STEPS_A_DAY, seed
        self._rates = np.exp(random.uniform(np.log(FEWEST_A_DAY), np.log(MOST_A_DAY), sites))
        self._time_zones = random.uniform(0, 2 * np.pi, sites)
        self.feed_lengths = np.clip(self._rates // 4, shortest_feed, LONGEST_FEED).astype(int)

    def news(self) -> Iterator[np.ndarray]:
        """Yield each site's number of new stories before each run. Every call gives the same."""
        random = np.random.default_rng(self._seed + 1)
        for step in range(self.steps):
            rhythm = 1 + RHYTHM * np.sin(2 * np.pi * step / STEPS_A_DAY + self._time_zones)
            yield random.poisson(self._rates * rhythm / STEPS_A_DAY)


class AutoSchedule:
    """Asks the crawl's own functions when each site is due."""

    def __init__(self, sites: int) -> None:
        self._last_visit, self._next_visit = np.full(sites, -1), np.zeros(sites, int)
        self._found, self._observed = np.zeros((2, HISTORY_DAYS, sites), int)

    def due(self, step: int) -> np.ndarray:
        return np.flatnonzero(self._next_visit <= step)

    def note(self, step: int, sites: np.ndarray, found: np.ndarray) -> None:
        today = step // STEPS_A_DAY % HISTORY_DAYS
        if step % STEPS_A_DAY == 0:
            self._found[today] = self._observed[today] = 0
        self._found[today, sites] += found
        self._observed[today, sites] += step - self._last_visit[sites]
        stories, steps = (days[:, sites].sum(0).tolist() for days in (self._found, self._observed))
        self._last_visit[sites] = step
        self._next_visit[sites] = step + np.fromiter(map(_steps_until_due, stories, steps), int)


class FixedSchedule:
    """Visits every site at the same mean *interval*, in steps, which need not be whole."""

    def __init__(self, sites: int, interval: float) -> None:
        self._interval = interval
        self._next_visit = np.linspace(-1, interval - 1, sites)

    def due(self, step: int) -> np.ndarray:
        return np.flatnonzero(self._next_visit <= step)

    def note(self, step: int, sites: np.ndarray, found: np.ndarray) -> None:
        self._next_visit[sites] += self._interval


class Result(NamedTuple):
    visits: int
    stories: int
    lost: int
    mean_delay: float
    """The seconds from a story's publication to the site's next visit."""


def simulate(web: Web, schedule: AutoSchedule | FixedSchedule) -> Result:
    waiting = np.zeros(web.sites, int)
    visits = stories = lost = waited = 0
    for step, new in enumerate(web.news()):
        waited += STEP * (waiting.sum() + new.sum() / 2)
        stories += new.sum()
        waiting += new
        due = schedule.due(step)
        found = np.minimum(waiting[due], web.feed_lengths[due])
        visits, lost = visits + len(due), lost + (waiting[due] - found).sum()
        waiting[due] = 0
        schedule.note(step, due, found)
    return Result(visits, int(stories), int(lost), waited / stories)


@lru_cache(maxsize=1_000_000)
def _steps_until_due(stories: int, steps_observed: int) -> int:
    interval = auto_interval(stories, steps_observed * STEP)
    return next(steps for steps in count(1) if is_due(steps * STEP, interval))


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fleet.schedule", description=__doc__)
    parser.add_argument("--sites", type=int, default=20_000)
    parser.add_argument("--days", type=int, default=14)
    parser.add_argument("--shortest-feed", type=int, default=20, metavar="STORIES")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    web = Web(args.sites, args.days, args.shortest_feed, args.seed)
    auto = simulate(web, AutoSchedule(web.sites))
    interval = web.sites * web.steps / auto.visits
    fixed = simulate(web, FixedSchedule(web.sites, interval))
    rows = [
        [
            name,
            *(f"{number:,}" for number in (result.visits, result.stories, result.lost)),
            f"{result.mean_delay / 60:.1f} min",
            f"{result.mean_delay / fixed.mean_delay:.2f}",
        ]
        for name, result in (("auto", auto), (f"{interval * STEP / 60:.0f} min", fixed))
    ]
    print_table(["Every", "Visits", "Stories", "Lost", "Mean delay", "Against fixed"], rows)


if __name__ == "__main__":
    main()
