"""A site's yield against its own past, and the schedule that follows from it."""

from random import Random

import pytest

from scrapy_newsbody.daily.clock import DAY, HOUR, MINUTE
from scrapy_newsbody.daily.report.history import add_visit, interval_of, shortfall
from scrapy_newsbody.daily.schedule import auto_interval, is_due

MONDAY = 20_003 * DAY


def alarms(stories_a_day, interval=DAY):
    """Return the days on which a visit found a shortfall. Stories come in office hours."""
    history, days, last_story = [], set(), MONDAY
    times = [
        MONDAY + day * DAY + 9 * HOUR + n * 8 * HOUR / count
        for day, count in enumerate(stories_a_day)
        for n in range(count)
    ]
    for now in range(MONDAY + 18 * HOUR, MONDAY + len(stories_a_day) * DAY, interval):
        found = sum(now - interval < time <= now for time in times)
        last_story = now if found else last_story
        add_visit(history, now, found, found, [])
        if shortfall(history, now - last_story):
            days.add((now - MONDAY) // DAY)
    return sorted(days)


@pytest.mark.parametrize("interval", [DAY, 2 * HOUR])
@pytest.mark.parametrize(
    "week", [[20] * 5 + [0, 0], [4] * 6 + [0], [30] * 5 + [3, 1], [1] + [0] * 6]
)
def test_days_off_are_no_shortfall(week, interval):
    assert alarms(week * 4, interval) == []


@pytest.mark.parametrize(
    ("stories", "interval", "day"),
    [
        ([20] * 9 + [0] * 5, DAY, 9),
        ([20] * 9 + [2] * 5, DAY, 9),
        ([20] * 3 + [0] * 5, DAY, 5),
        ([4] * 9 + [0] * 5, DAY, 11),
        ([20] * 9 + [0] * 5, 2 * HOUR, 9),
    ],
    ids=["silence", "collapse", "new site", "small site", "frequent visits"],
)
def test_a_shortfall_is_found_within_three_days(stories, interval, day):
    assert alarms(stories, interval)[0] == day


def test_a_shortfall_ends_when_the_site_is_back():
    assert alarms([20] * 9 + [0] * 3 + [20] * 3) == [9, 10, 11]


@pytest.mark.parametrize("rate", [0.2, 1, 3, 10])
def test_chance_is_no_shortfall(rate):
    random = Random(rate)
    assert alarms([sum(random.random() < rate / 100 for _ in range(100)) for _ in range(60)]) == []


def test_the_history_has_one_entry_for_each_of_30_days():
    history = []
    for now in range(MONDAY, MONDAY + 40 * DAY, HOUR):
        add_visit(history, now, 1, 1, [])
    assert [day.stories for day in history] == [24] * 30
    assert interval_of(history) == pytest.approx(auto_interval(24 * 8, 8 * DAY), rel=0.01)
    add_visit(history, MONDAY + 20 * DAY, 0, 0, [])
    assert history[-1].ended == MONDAY + 20 * DAY > history[-2].ended


def test_visits_go_with_the_square_root_of_the_rate():
    assert auto_interval(399, 4 * DAY) == pytest.approx(2 * auto_interval(1599, 4 * DAY))
    assert auto_interval(0, 7 * DAY) == 6 * HOUR
    assert auto_interval(0, 0) < 10 * MINUTE


def test_a_run_that_starts_a_little_early_finds_the_site_due():
    assert is_due(HOUR - 30, HOUR)
    assert not is_due(50 * MINUTE, HOUR)
