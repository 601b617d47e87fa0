"""A site's last 30 days, and what they say of how many stories to expect."""

from statistics import median

from scrapy_newsbody.daily.clock import DAY, HOUR
from scrapy_newsbody.daily.schedule import auto_interval
from scrapy_newsbody.daily.store.records import Day

HISTORY_DAYS = 30
SCHEDULE_DAYS = 7
LONGEST_WEEKEND = 70 * HOUR
"""Until a site's weekdays are known, a shorter silence may be its days off."""
FEWEST_EXPECTED = 9
"""A site that publishes at random gives none of this many stories once in 8,000 times."""
COLLAPSE = 4
"""The yield has collapsed if it is this many times smaller than usual."""
SPANS = (1, 2, 3, 5, 7, 10, 14, 21)


def add_visit(
    history: list[Day], now: float, found: int, stories: int, problems: list[str]
) -> None:
    """Add a visit to its day. The first one gives a backlog of unknown age, so none is *found*."""
    history[:] = [day for day in history if day.ended <= now]  # A wrong clock made the others.
    seconds = now - history[-1].ended if history else 0
    today = Day(now, now, seconds, found if history else 0, stories, problems)
    if history and history[-1].started // DAY == now // DAY:
        last = history.pop()
        today = Day(
            last.started,
            now,
            last.seconds + seconds,
            last.found + found,
            last.stories + stories,
            problems,
        )
    history[:] = [*history[1 - HISTORY_DAYS :], today]


def interval_of(history: list[Day]) -> float:
    days = history[-SCHEDULE_DAYS - 1 :]
    return auto_interval(sum(day.found for day in days), sum(day.seconds for day in days))


def shortfall(history: list[Day], silence: float) -> tuple[int, float] | None:
    """Return the stories found and expected in the last days, if they are far too few.

    :param silence: The seconds since the site's last story.
    """
    # Today counts against the site only once it is a whole day.
    days = history if history and history[-1].seconds >= DAY - HOUR else history[:-1]
    today = sum(day.found for day in history[len(days) :])
    for span in SPANS:
        past, recent = [day for day in days[:-span] if day.seconds], days[-span:]
        if not past:
            break
        found = today + sum(day.found for day in recent)
        expected = sum(_expected(day, past, silence) for day in recent)
        if expected >= FEWEST_EXPECTED + COLLAPSE * found:
            return found, expected
        if COLLAPSE * found > expected:
            break
    return None


def _expected(day: Day, past: list[Day], silence: float) -> float:
    """Return the stories that *day* should have had, going by the same weekday in the *past*."""
    mean = sum(one.found for one in past) / sum(one.seconds for one in past)
    same = [one for one in past if (one.started // DAY - day.started // DAY) % 7 == 0]
    if same:
        return min(mean, median(one.found / one.seconds for one in same)) * day.seconds
    return mean * day.seconds if silence > LONGEST_WEEKEND else 0
