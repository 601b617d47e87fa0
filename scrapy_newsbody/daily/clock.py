"""The one clock of the daily crawl. Every other module takes the time from here."""

import time
from datetime import UTC, datetime

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAILY = 20 * HOUR
"""What is due once a day is due after this time, since daily runs do not start to the second."""

offset = 0.0
"""Tests move the clock by this many seconds."""


def now() -> float:
    return time.time() + offset


def age(moment: float) -> float:
    """Return the seconds since *moment*. One that a wrong clock put in the future counts as old."""
    return abs(now() - moment)


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat("T", "seconds")
