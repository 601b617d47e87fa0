"""What takes days to show, on a clock that the tests move."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request

from scrapy_newsbody.daily import frontier as frontier_module
from scrapy_newsbody.daily.frontier import Frontier
from scrapy_newsbody.daily.report.problems import has_collapsed, usual_yield
from scrapy_newsbody.daily.store.records import DAY, Reason, State
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.urls import Address, host_of

URL = "https://a.test/story/1"


def tries(reason, interval, tmp_path, monkeypatch, problems=()):
    """Fail one story on every run that tries it. Return the days of the tries, and its state."""
    start, days = frontier_module.time(), []
    for run in range(1000):
        monkeypatch.setattr(frontier_module, "time", lambda run=run: start + run * interval)
        with closing(Frontier(Store(tmp_path / "news.db", 90))) as frontier:
            record = frontier.story(URL)
            frontier.site(record.site).record.history = [{"problems": problems}]
            if record.state != State.PENDING:
                return days, record.state
            if frontier.is_worth_trying(record):
                days.append(run * interval / DAY)
                frontier.fail(record, reason)
                frontier.store.save()
    raise AssertionError("the story stays pending for ever")


def test_a_story_is_tried_daily_and_given_up_after_a_week(tmp_path, monkeypatch):
    days, state = tries("status_503", DAY, tmp_path, monkeypatch)
    assert (days[:6], state) == ([0, 1, 2, 3, 4, 5], State.GIVEN_UP)
    assert 7 < days[-1] <= 9


def test_frequent_runs_back_off(tmp_path, monkeypatch):
    days, state = tries(Reason.WALL, DAY / 8, tmp_path, monkeypatch)
    assert (days[:3], state) == ([0, 1 / 8, 2 / 8], State.GIVEN_UP)
    assert len(days) < 20 < 7 * 8 < days[-1] * 8


def test_every_run_of_the_first_hour_tries_again(tmp_path):
    with closing(Frontier(Store(tmp_path / "news.db", 90))) as frontier:
        record = frontier.story(URL)
        record.tries, record.fetched = 5, frontier.started
        record.failing_since = frontier.started - 600
        assert frontier.is_worth_trying(record)
        record.failing_since = frontier.started - DAY
        assert not frontier.is_worth_trying(record)


def test_a_page_that_stays_missing_is_skipped_after_three_runs(tmp_path, monkeypatch):
    assert tries("status_404", DAY, tmp_path, monkeypatch) == ([0, 1, 2], State.SKIPPED)


def test_an_empty_page_is_tried_for_a_week_while_its_site_is_walled(tmp_path, monkeypatch):
    days, state = tries(Reason.NO_ARTICLE, DAY, tmp_path, monkeypatch, ["walled"])
    assert (days[-1] > 7, state) == (True, State.GIVEN_UP)


@pytest.mark.parametrize(
    ("earlier", "hours", "now", "is_problem"),
    [
        ([20, 22, 19], 24, 1, True),
        ([20, 22, 19, 0], 24, 0, True),
        ([20, 22, 19], 24, 12, False),
        ([20, 22, 19], 0.5, 0, False),
        ([20, 22], 24, 0, False),
        ([3, 2, 3, 3], 24, 0, False),
        ([20, 20, 20, 20, 20, 1, 1] * 4, 24, 1, False),
    ],
    ids=["collapse", "second day", "dip", "run again", "new site", "small site", "weekend"],
)
def test_a_yield_is_judged_by_the_sites_own_history(earlier, hours, now, is_problem):
    days = [datetime(2025, 3, 1, tzinfo=UTC) + timedelta(days=n) for n in range(len(earlier))]
    history = [
        {"started": day.isoformat(), "stories": count}
        for day, count in zip(days, earlier, strict=True)
    ]
    assert has_collapsed(now, usual_yield(history, days[-1] + timedelta(hours=hours))) is is_problem


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("http://www.A.test:80/a/?y=2&x=1#top", "https://a.test/a?x=1&y=2&utm_source=rss", True),
        ("http://a.test/新闻?ref=rss", "http://a.test/%E6%96%B0%E9%97%BB?fbclid=1", True),
        ("http://a.test/aB3x", "http://a.test/Ab3X", False),
        ("http://a.test/a.php?ref=20415", "http://a.test/a.php?ref=20416", False),
        ("http://a.test/?20415", "http://a.test/?20416", False),
        ("http://a.test:8080/a", "http://a.test/a", False),
    ],
)
def test_one_page_has_one_address(one, other, is_same):
    assert (str(Address.exact(one)) == str(Address.exact(other))) is is_same


@given(st.text("aß新%2F?&=+ é"))
def test_a_request_has_the_address_of_its_url(tail):
    url = f"http://straße.test/{tail}x"
    assert Address.exact(Request(url).url) == Address.exact(url)
    assert host_of(url) == host_of(Request(url).url)
