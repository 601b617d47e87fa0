import time
from datetime import date, datetime, timedelta, timezone

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.metadata.dates.datetext import read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.language import Language


def read(text, tag="en", host=""):
    code, _, region = tag.partition("-")
    return read_date(text, PageLocale(lambda: Language(code, region or None), host))


@pytest.mark.parametrize(
    ("text", "tag", "iso"),
    [
        ("2024-06-09", "en", "2024-06-09"),
        ("2024-06-09T10:30:15.123Z", "en", "2024-06-09T10:30:15+00:00"),
        ("2024-06-09T23:30-0500", "en", "2024-06-09T23:30:00-05:00"),
        ("2024-06-09 00:00", "en", "2024-06-09T00:00:00"),
        ("20240609103015", "en", "2024-06-09T10:30:15"),
        ("1717929000000", "en", "2024-06-09T10:30:00+00:00"),
        ("Sun, 09 Jun 2024 10:30:00 GMT", "de", "2024-06-09T10:30:00+00:00"),
        ("Sept. 9th, 2024 at 1:05 p.m. EDT", "en", "2024-09-09T13:05:00-04:00"),
        ("June 9, 2024 12:05 AM GMT+8", "en", "2024-06-09T00:05:00+08:00"),
        ("June 9, 2024 10:30 CST", "en", "2024-06-09T10:30:00"),
        ("June 9, 2024 10:00-12:00", "en", "2024-06-09T10:00:00"),
        ("June 9, 2024 25:61", "en", "2024-06-09"),
        ("June 9, 2024 · 5 min read", "en", "2024-06-09"),
        ("06/09/2024", "en", "2024-06-09"),
        ("06/09/2024", "en-GB", "2024-09-06"),
        ("13/06/2024", "en-US", "2024-06-13"),
        ("06.13.2024", "en", "2024-06-13"),
        ("09.06.2024", "en", "2024-06-09"),
        ("09 | 06 | 2024", "de", "2024-06-09"),
        ("9 / Juni / 2024", "de", "2024-06-09"),
        ("06/13/2024", "fr", "2024-06-13"),
        ("09.06.24, 10.30 Uhr", "de", "2024-06-09T10:30:00"),
        ("9 juin 2024 à 10h30", "fr", "2024-06-09T10:30:00"),
        ("9 июня 2024 г. в 10:30", "ru", "2024-06-09T10:30:00"),
        ("2024年6月9日10:30", "zh", "2024-06-09T10:30:00"),
        ("2024年06月09日 星期日 下午3：05", "zh", "2024-06-09T15:05:00"),
        ("２０２４年６月９日（日） 10時30分", "ja", "2024-06-09T10:30:00"),
        ("2024-06-0910:30", "zh", "2024-06-09T10:30:00"),
        ("民國113年6月9日", "zh", "2024-06-09"),
        ("令和6年6月9日", "ja", "2024-06-09"),
        ("2024. 6. 9. 오후 3:05", "ko", "2024-06-09T15:05:00"),
        ("9 มิ.ย. 2567 เวลา 10.30 น.", "th", "2024-06-09T10:30:00"),
        ("2567-06-09", "th", "2024-06-09"),
        ("٩ يونيو ٢٠٢٤", "ar", "2024-06-09"),
    ],
)
def test_forms(text, tag, iso):
    assert read(text, tag) == iso


@pytest.mark.parametrize(
    "text",
    [
        *("June 2024", "2024", "2024-06", "2024年6月", "June 9", "6月9日 10:30", "10:30"),
        *("yesterday", "3 hours ago", "3小时前", "2024-02-30", "12 comments 2024", "10.11.12.13"),
        *("0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2567-06-09", "2024年6月300人"),
    ],
)
def test_nothing_is_invented(text):
    assert read(text) is None


LANGUAGES = [
    *("en", "de", "fr", "es", "pt", "it", "nl", "pl", "cs", "fi", "sv", "tr", "hu", "el"),
    *("ru", "uk", "ar", "hi", "id", "vi", "zh", "ja", "ko"),
]


@given(
    st.dates(date(1971, 1, 1), date(2099, 12, 31)),
    st.sampled_from(LANGUAGES),
)
def test_long_form_of_each_language(day, code):
    assert read(format_date(day, "long", code).replace("\u202f", " "), code) == day.isoformat()


@given(st.datetimes(datetime(1971, 1, 1), datetime(2099, 1, 1)), st.integers(-48, 56))
def test_time_and_offset_survive(moment, quarters):
    zone = timezone(timedelta(minutes=15 * quarters))
    moment = moment.replace(microsecond=0, tzinfo=zone)
    assert read(moment.isoformat()) == moment.isoformat()
    assert read(moment.strftime("%d.%m.%Y %H:%M:%S %z")) == moment.isoformat()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs a settable time zone")
@pytest.mark.parametrize("zone", ["CST-8", "CST6", "EST-10", "UTC0"])
def test_machine_zone_is_never_used(zone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        found = [read(f"June 9, 2024 23:30 {name}") for name in ("CST", "EST", "")]
        found.append(read("1717975800"))
    time.tzset()
    assert found == [f"2024-06-09T23:30:00{offset}" for offset in ("", "-05:00", "", "+00:00")]
