import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.plugin.sites.rules import RULE_KEYS, SiteRule, parse_duration
from scrapy_newsbody.selection import Keywords


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("90s", 90), ("9 Minutes", 540), ("1h 30m", 5400), ("1,5h", 5400), ("1w", 604800), (60, 60)],
)
def test_durations(value, seconds):
    assert parse_duration("limit", value) == seconds


@pytest.mark.parametrize("value", ["30", "", "-1h", "1 month", "1,000s", "h", True, -1, None])
def test_an_unclear_duration_is_refused(value):
    with pytest.raises(ValueError, match=r"^limit must be a duration"):
        parse_duration("limit", value)


@pytest.mark.parametrize(
    ("key", "text", "value", "expected"),
    [
        ("every", "Daily", 86400, 86400),
        ("every", "AUTO", "auto", "auto"),
        ("every", "", None, None),
        ("delay", "2,5", 2.5, 2.5),
        ("delay", "２．５", "2.5E+00", 2.5),
        ("cookies", "a=1;b=2;", {"a": 1, "b": "2"}, "a=1; b=2"),
        ("headers", '{"X-Key": 7}', {"X-Key": "7"}, {"X-Key": "7"}),
        ("browser", "No", False, False),
        ("keywords", "Ferry, bus", ["bus", "ferry"], Keywords(("bus", "ferry"))),
        ("domains", "A.example, b.example", ["a.example", "b.example"], ("a.example", "b.example")),
        ("ignore", "Down; rate-limited", ["down", "rate_limited"], {"down", "rate_limited"}),
    ],
)
def test_a_cell_means_what_its_python_value_does(key, text, value, expected):
    for given_value in text, value:
        assert getattr(SiteRule().updated({key: given_value}), key) == expected


def test_a_cell_holds_one_pattern_or_a_json_list():
    rule = SiteRule().updated({"allow": r"/\d{2,4}/", "deny": '["live", "video"]'})
    assert [rule.admits(url) for url in ("/25/a", "/a", "/25/video")] == [True, False, False]


@pytest.mark.parametrize(
    "cells",
    [
        {"cookies": "hunter2"},
        {"cookies": "a=hunter2\nb=1"},
        {"headers": "Key: hunter2"},
        {"headers": {"Key": "hunter2\r\nOther: 1"}},
        {"headers": {"hunter2 key": "1"}},
    ],
)
def test_a_bad_secret_is_not_quoted(cells):
    with pytest.raises(ValueError, match="must be") as caught:
        SiteRule().updated(cells)
    assert "hunter2" not in str(caught.value)


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)


@given(st.sampled_from(RULE_KEYS), scalars | st.lists(scalars) | st.dictionaries(scalars, scalars))
def test_any_value_is_taken_or_refused_by_its_key(key, value):
    try:
        outcome = SiteRule().updated({key: value})
    except ValueError as error:
        outcome = str(error)
    assert isinstance(outcome, SiteRule) or outcome.startswith(key)
