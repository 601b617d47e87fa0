from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_newsbody.selection import Keywords, Period


def place(period, when):
    return "before" if period.is_before(when) else "after" if period.is_after(when) else "in"


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("2025-02-28", "before"),
        ("2025-03-01", "in"),
        ("2025-03-31", "in"),
        ("2025-04-01", "after"),
        ("2025-02-28T23:59:59+00:00", "before"),
        ("2025-03-01T00:30:00+08:00", "in"),
        ("2025-02-28T22:00:00-05:00", "in"),
        ("2025-03-31T23:59:59Z", "in"),
        ("2025-04-01T09:00:00+08:00", "after"),
        ("2025-02-28T09:59:00", "before"),
        ("2025-02-28T10:01:00", "in"),
        ("2025-04-01T13:59:00", "in"),
        ("2025-04-01T14:01:00", "after"),
        ("0001-01-01T00:00:00+14:00", "before"),
        ("9999-12-31", "after"),
        ("yesterday", "in"),
        (None, "in"),
    ],
)
def test_dates_are_inclusive(when, expected):
    assert place(Period.parse("2025-03-01", "2025-03-31"), when) == expected


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("2025-03-07", "before"),
        ("2025-03-08", "in"),
        ("2025-03-10", "in"),
        ("2025-03-11", "after"),
        ("2025-03-09T19:59:00+08:00", "before"),
        ("2025-03-09T20:30:00+08:00", "in"),
    ],
)
def test_a_day_covers_every_zone_beside_a_moment(when, expected):
    assert place(Period.parse("2025-03-09T12:00Z", "2025-03-09T13:00Z"), when) == expected


def test_ages_count_back_from_now():
    period = Period.parse("1 week", "36H")
    times = [(datetime.now(UTC) - timedelta(days=days)).isoformat() for days in (8, 3, 1)]
    assert [place(period, when) for when in times] == ["before", "in", "after"]


def test_an_age_can_be_counted_from_an_earlier_moment():
    listed = datetime.now(UTC) - timedelta(days=3)
    period = Period.parse("2d", "1h")
    assert place(period, listed.isoformat()) == "before"
    earlier = period.as_of(listed.timestamp())
    assert (earlier.since, earlier.until) == (listed - timedelta(days=2), period.until)
    assert Period.parse("2025-03-09").as_of(0) == Period.parse("2025-03-09")


def test_an_open_period_excludes_nothing():
    assert not Period.parse(None, "")
    assert place(Period(), "1999-01-01") == "in"


def test_a_span_of_days_overlaps_in_any_zone():
    period = Period.parse("2025-03-10", "2025-03-10")
    days = [date(2025, 3, day) for day in range(1, 20)]
    assert [day.day for day in days if period.may_overlap(day, day)] == [9, 10, 11]
    assert period.may_overlap(date(2025, 1, 1), date(2025, 12, 31))


@pytest.mark.parametrize(
    ("since", "until", "message"),
    [
        ("March", None, "since must be a date"),
        (None, "2025-13-01", "until must be a date"),
        ("99999999999w", None, "since must be a date"),
        ("2025-03-09", "2025-03-08", "is before since"),
        ("1d", "2d", "is before since"),
    ],
)
def test_a_bad_period_is_refused(since, until, message):
    with pytest.raises(ValueError, match=message):
        Period.parse(since, until)


@pytest.mark.parametrize(
    ("keyword", "found", "missed"),
    [
        ("art", "Party ART.", "A party starts"),
        ("istanbul", "İSTANBUL'da", "İstanbullu"),
        ("ışık", "IŞIK", "ışıklar"),
        ("Straße", "STRASSE", "Straßenbahn"),
        ("Ελλάδα", "ΕΛΛΑΔΑ", "Ελλάδας"),
        ("café", "CAFE\u0301", "cafe"),
        ("cafe", "cafe", "cafe\u0301"),
        ("서울", "서울에서 열린", "동서울"),
        ("LG", "LG는", "LGBT"),
        ("AI", "发展ＡＩ技术", "发展OpenAI技术"),
        ("台风", "强台\n风登陆", "台湾大风"),
        ("iPhone 手机", "新iPhone手机", "iPhone 壳"),
        ("น้ำท่วม", "เกิดน้ำท่วมหนัก", "น้ำตก"),
        ("भारत", "भारत में", "भारतीय"),
        ("مصر", "مِصْر", "مصري"),
        ("C++", "in c++, too", "in C or ObjC++"),
        ("a.b", "A.B", "axb"),
        ("G7", "the G7's", "the G77"),
        ("climate change", "Climate\n\xa0change", "climate changes"),
        ("O'Brien", "O’Brien", "OBrien"),
        ("Acme", "Ac\xadme™", "Acme\xads"),
    ],
)
def test_a_keyword_matches_whole_words_in_any_spelling(keyword, found, missed):
    keywords = Keywords.parse(f"unrelated，{keyword}")
    assert keywords.matches(found, None)
    assert keywords.matches("", found)
    assert not keywords.matches(missed, missed)


def test_no_keywords_match_everything():
    assert Keywords.parse(None).matches(None, None)
    with pytest.raises(ValueError, match="keywords must be"):
        Keywords.parse(" , ")


def test_the_same_keywords_have_the_same_text():
    assert str(Keywords.parse("Flood,  heat wave、台风,")) == str(
        Keywords.parse("台风，HEAT  WAVE,flood,flood")
    )
    assert str(Keywords.parse("flood")) != str(Keywords.parse("flood, fire"))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(categories=["Lu", "Ll", "Nd"]), min_size=1))
def test_a_word_is_found_among_others(word):
    assert Keywords.parse(word).matches(None, f"Before ({word}) and after")


def test_the_date_filter_says_why_it_excludes_a_story():
    march = Period.parse("2025-03-01", "2025-03-31")
    days = "2025-02-27", "2025-03-09", None, "2025-04-02"
    assert list(map(march.excludes, days)) == ["too early", None, None, "too late"]
