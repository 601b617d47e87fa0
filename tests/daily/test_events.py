"""The state machine of a story, as a table and over days."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request

from scrapy_newsbody.daily.clock import DAY, HOUR, MINUTE
from scrapy_newsbody.daily.events import (
    Failed,
    Fetched,
    Filtered,
    Listed,
    Moved,
    Postponed,
    Removed,
    Seen,
    Skipped,
    Wanted,
    advance,
    is_time_to_try,
)
from scrapy_newsbody.daily.lists import Entry
from scrapy_newsbody.daily.story import Reason, State, StoryRow
from scrapy_newsbody.urls import Address, host_of

NOW = 1_800_000_000
URL = "https://a.test/story/1"
NEW = StoryRow("a.test/story/1", URL, "a.test", NOW, NOW)
STORY = Fetched("id", 1, digest=7, recheck=NOW + DAY)
DONE = advance(NEW, STORY, NOW)
LISTED = Listed(Entry(f"{URL}?s=2", "2025-03-09", title="Storm"), is_in_list=True)

TABLE = [
    (NEW, LISTED, {"state": "pending", "title": "Storm", "url": f"{URL}?s=2", "is_in_list": True}),
    (DONE, LISTED, {"state": "delivered", "url": URL, "published": None}),
    (
        NEW,
        Listed(Entry(URL, title="Storm"), seems_new=True),
        {"seems_new": True, "is_in_list": False},
    ),
    (DONE, Listed(Entry(URL), seems_new=True), {"seems_new": False}),
    (DONE, Seen(), {"state": "delivered", "seen": NOW + 1}),
    (NEW, Filtered(Reason.TOO_OLD), {"state": "filtered", "reason": "too_old", "fetched": 0}),
    (NEW, Filtered("too_old", None, True, "2020-01-01"), {"published": "2020-01-01", "tries": 1}),
    (NEW, Postponed(Reason.LIMIT), {"state": "pending", "reason": "limit", "tries": 0}),
    (NEW, Failed("status_503"), {"state": "pending", "tries": 1, "trying_since": NOW + 1}),
    (NEW, Skipped(Reason.LISTING), {"state": "skipped", "reason": "listing"}),
    (NEW, Skipped(Reason.COPY, URL), {"state": "delivered", "part_of": URL}),
    (NEW, STORY, {"state": "delivered", "reason": "", "version": 1, "digest": 7, "tries": 0}),
    (NEW, replace(STORY, doubt=Reason.DOUBTFUL), {"state": "pending", "version": 1, "tries": 1}),
    (DONE, Wanted("b.test"), {"state": "pending", "site": "b.test", "digest": 7}),
    (DONE, Wanted("a.test", even_if_unchanged=True), {"digest": None, "version": 1}),
    (replace(DONE, recheck=NOW), Wanted("a.test"), {"recheck": None}),
    (DONE, Failed(Reason.PIPELINE_ERROR), {"state": "pending", "digest": None}),
    (DONE, Moved(), {"state": "delivered", "recheck": None}),
    (DONE, Removed(), {"state": "removed", "version": 2, "digest": None, "story_id": "id"}),
]


@pytest.mark.parametrize(("row", "event", "expected"), TABLE)
def test_each_event(row, event, expected):
    after = advance(row, event, NOW + 1)
    assert {name: getattr(after, name) for name in expected} == expected


@given(st.lists(st.sampled_from([event for _, event, _ in TABLE])))
def test_a_story_that_is_not_delivered_has_a_reason(events):
    row = NEW
    for hours, event in enumerate(events):
        row = advance(row, event, NOW + 30 * hours * HOUR)
        assert row.reason or row.state in (State.DELIVERED, State.REMOVED)


def tries(event, interval):
    """Fail one story on every visit that tries it. Return the days of the tries, and its state."""
    row, days = NEW, []
    for now in range(NOW, NOW + 30 * DAY, interval):
        if row.state == State.PENDING and is_time_to_try(row, now):
            row = advance(row, event, now)
            days.append((now - NOW) / DAY)
    return days, row.state


def test_a_story_is_tried_daily_and_given_up_after_a_week():
    assert tries(Failed("status_503"), DAY) == (list(range(9)), State.GIVEN_UP)


def test_frequent_visits_back_off():
    days, state = tries(Failed(Reason.INTERSTITIAL), 10 * MINUTE)
    assert [round(day * DAY / MINUTE) for day in days[:5]] == [0, 10, 20, 40, 80]
    assert (len(days) < 20, 7 < days[-1] < 8, state) == (True, True, State.GIVEN_UP)


def test_every_visit_of_the_first_minutes_tries_again():
    assert is_time_to_try(replace(NEW, tries=9, trying_since=NOW, fetched=NOW + 60), NOW + 61)


@pytest.mark.parametrize("interval", [DAY, 10 * DAY])
def test_a_page_that_stays_missing_is_skipped_after_three_visits(interval):
    days, state = tries(Failed("status_404"), interval)
    assert (len(days), state) == (3, State.SKIPPED)


def test_a_story_that_stays_incomplete_is_given_up_too():
    assert tries(replace(STORY, doubt=Reason.INCOMPLETE), DAY) == (list(range(9)), State.GIVEN_UP)


def test_no_reason_is_final_while_the_whole_site_fails_so():
    days, state = tries(Failed(Reason.NO_ARTICLE, is_site_wide=True), DAY)
    assert (days[-1] > 7, state) == (True, State.GIVEN_UP)


def test_a_story_with_a_new_date_on_every_visit_is_fetched_less_and_less_often():
    row, fetches = DONE, []
    for now in range(NOW, NOW + 30 * DAY, 10 * MINUTE):
        if row.state == State.DELIVERED:
            row = advance(row, Wanted("a.test", reason=Reason.REDATED), now)
        if is_time_to_try(row, now):
            row = advance(row, replace(STORY, reason=Reason.UNCHANGED), now)
            fetches.append(now)
    assert len(fetches) < 15
    assert fetches[-1] > NOW + 15 * DAY
    assert advance(row, Failed("status_503"), now).state == State.PENDING


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("http://www.A.test:80/a/?y=2&x=1#top", "https://a.test/a?x=1&y=2&utm_source=rss", True),
        ("http://a.test/新闻", "http://a.test/%E6%96%B0%E9%97%BB?fbclid=1", True),
        ("http://a.test/news/20415?ref=rss&at_medium=RSS", "http://a.test/news/20415", True),
        ("http://a.test/map.php?source=local", "http://a.test/map.php?source=world", False),
        ("http://a.test/view.php?ns_id=1", "http://a.test/view.php?ns_id=2", False),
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
