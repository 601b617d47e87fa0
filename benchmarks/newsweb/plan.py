"""How long a simulation lasts, how often the crawl runs, and what goes wrong on our side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from benchmarks.newsweb.site import DAYS, Site

DAY = timedelta(days=1)
HOUR_OF_FIRST_RUN = 5
SHARE_WITH_NEWS = 2 / 3
"""Sites publish from five in the morning until nine in the evening."""


class Kill(NamedTuple):
    """A SIGKILL of a process in a day's first run. Its stories must be delivered again."""

    day: int
    request: int
    """The request with this number gets no reply, and the process that sent it is killed."""
    wait: float
    """The seconds from that request to the kill, during which other requests are served."""
    is_run_again: bool
    """If it is not, the lists have moved on by the next run."""


class Restart(NamedTuple):
    """A restart of the database server at one request of a day's first run."""

    day: int
    request: int


@dataclass(frozen=True)
class Plan:
    days: int = DAYS
    interval: timedelta | None = None
    """The time between runs. Without it no clock is moved, and a day lasts a few seconds."""
    store: str | None = None
    """The URL of an empty PostgreSQL database, in place of an SQLite file."""
    processes: int = 1
    """So many crawls start at once in each run, and share the sites."""
    restarts: Sequence[Restart] = ()
    restart_server: Callable[[], None] | None = None

    def __post_init__(self) -> None:
        if self.interval and DAY % self.interval and self.interval % DAY:
            raise ValueError("the interval must divide a day, or be a whole number of days")
        if self.processes > 1 and not self.interval:
            raise ValueError("several processes need an interval, to tell which sites are due")

    @property
    def runs_a_day(self) -> int:
        return max(DAY // self.interval, 1) if self.interval else 1

    def has_runs_on(self, day: int) -> bool:
        """At an interval of several days, the last day has a run too."""
        days_apart = max(self.interval.days, 1) if self.interval else 1
        return (day - 1) % days_apart == 0 or day == self.days

    def runs_with_news(self, day: int) -> int:
        """The last day's stories all come at its start, so that the crawl has a day for each."""
        return 1 if day == self.days else max(int(self.runs_a_day * SHARE_WITH_NEWS), 1)

    def suits(self, habit: type[Site]) -> bool:
        if habit.is_daily_only and self.runs_a_day > 1:
            return False
        return habit.needs_days <= (self.days if self.interval else 0)


def next_monday() -> datetime:
    """Return when a moved clock starts. A habit can then count on the weekday of each day."""
    today = datetime.now(UTC).replace(hour=HOUR_OF_FIRST_RUN, minute=0, second=0, microsecond=0)
    return today + (7 - today.weekday()) * DAY
