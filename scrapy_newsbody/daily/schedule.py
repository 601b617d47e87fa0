"""Decide when a site is due for a visit."""

from math import sqrt

from scrapy_newsbody.daily.clock import DAY, HOUR, MINUTE

DAILY_STORY_INTERVAL = 3.5 * HOUR
"""The interval of a site with one story a day. One with 500 a day then gets nine minutes."""
LONGEST_INTERVAL = 6 * HOUR
CRON_JITTER = 2 * MINUTE


def auto_interval(stories: float, seconds: float) -> float:
    """Return the interval for a site that published so many *stories* in so many *seconds*.

    Visits go with the square root of the rate of stories, which gives the least mean delay for
    a given number of requests. A new site counts as busy until its history says otherwise.
    """
    stories_a_day = DAY * (stories + 1) / (seconds + MINUTE)
    return min(DAILY_STORY_INTERVAL / sqrt(stories_a_day), LONGEST_INTERVAL)


def is_due(elapsed: float, interval: float) -> bool:
    """A site is due a little early, or a run that starts a second too soon would pass it over."""
    return abs(elapsed) >= interval - min(interval / 10, CRON_JITTER)
