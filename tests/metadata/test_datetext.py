import time
from datetime import date, datetime, timedelta, timezone

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.metadata.dates.datetext import read_certain_date, read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.language import Language


def read(text, tag="en", host=""):
    code, _, region = tag.partition("-")
    found = read_date(text, PageLocale(lambda: Language(code, region or None), host))
    return found and found.iso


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


@pytest.mark.parametrize(
    ("text", "tag", "iso"),
    [
        ("June 9, 2024 10:30 GMT−3", "en", "2024-06-09T10:30:00-03:00"),
        ("June 9, 2024 10:30 GMT + 7", "en", "2024-06-09T10:30:00+07:00"),
        ("June 9, 2024 10:30 (GMT+5.30)", "en", "2024-06-09T10:30:00+05:30"),
        ("June 9, 2024 10:30 UTC+5.5", "en", "2024-06-09T10:30:00+05:30"),
        ("June 9, 2024 10:30 GMT+10", "en", "2024-06-09T10:30:00+10:00"),
        ("June 9, 2024 10:30 PST", "en", "2024-06-09T10:30:00-08:00"),
        ("June 9, 2024 10:30 PST", "en-PH", "2024-06-09T10:30:00+08:00"),
        ("9 de junio de 2024 10:30 CDT", "es-CU", "2024-06-09T10:30:00-04:00"),
        ("2024-06-09-04:00", "en", "2024-06-09"),
        ("2024-06-09+02:00", "en", "2024-06-09"),
        ("2024-06-09Z", "en", "2024-06-09"),
        ("2024年6月9日 晚上12:30", "zh", "2024-06-09T00:30:00"),
        ("2024年6月9日 中午12:30", "zh", "2024-06-09T12:30:00"),
        ("Sun Jun 09 10:30:00 UTC 2024", "en", "2024-06-09T10:30:00+00:00"),
        ("Sun Jun 09 10:30:00 +0800 2024", "en", "2024-06-09T10:30:00+08:00"),
        ("Sun Jun 9 10:30:00 2024", "en", "2024-06-09T10:30:00"),
        ("1717950600", "zh", "2024-06-10T00:30:00+08:00"),
    ],
)
def test_times_and_offsets(text, tag, iso):
    assert read(text, tag) == iso


@pytest.mark.parametrize(
    ("tag", "texts"),
    [
        ("fa", ["۲۰ خرداد ۱۴۰۳", "۱۴۰۳/۰۳/۲۰", "1403-03-20", "یکشنبه ۲۰ خرداد ماه ۱۴۰۳"]),
        (
            "ar",
            [
                "٣ ذو الحجة ١٤٤٥ هـ",
                "3 ذي الحجة 1445",
                "1445/12/03",
                "٢ ذو الحجة ١٤٤٥ - ٩ يونيو ٢٠٢٤",
            ],
        ),
        ("ar", ["9 حزيران 2024", "9 حزيران/يونيو 2024", "9 جوان 2024"]),
        (
            "ja",
            [
                "令和六年六月九日",
                "R6.6.9",
                "Ｒ６年６月９日",
                "R06/06/09",
                "㋿6年6月9日",
                "24/06/09",
            ],
        ),
        ("ja", ["令和6（2024）年6月9日", "2024（令和6）年6月9日", "2024年（令和6年）6月9日"]),
        ("zh", ["二〇二四年六月九日", "24-06-09", "24年6月9日", "113/06/09", "113年6月9日"]),
        ("en", ["6/9/24", "9 Jun 24", "09-Jun-24", "June 9, '24"]),
        ("de", ["9.6.24"]),
        ("ko", ["24.06.09"]),
        ("th", ["9 มิ.ย. 67"]),
    ],
)
def test_calendars_and_short_years(tag, texts):
    assert {text: read(text, tag) for text in texts} == dict.fromkeys(texts, "2024-06-09")


@pytest.mark.parametrize(
    ("text", "tag", "iso"),
    [
        ("令和元年5月1日", "ja", "2019-05-01"),
        ("H31.4.30", "ja", "2019-04-30"),
        ("昭和六十四年一月七日", "ja", "1989-01-07"),
        ("9 تشرين الثاني 2024", "ar", "2024-11-09"),
        ("١ ربيع الأول ١٤٤٦", "ar", "2024-09-04"),
        ("1403/03/20", "en", None),
        ("9 Jun 24 comments", "en", None),
        ("v1.2.24", "en", None),
    ],
)
def test_other_days(text, tag, iso):
    assert read(text, tag) == iso


@pytest.mark.parametrize("tag", ["en", "en-US"])
def test_domain_tells_the_order_unless_it_names_no_country(tag):
    def days(domains):
        return {read("06/09/2024", tag, f"news.{domain}") for domain in domains.split()}

    assert days("tr bd vn gr uk") == {"2024-09-06"} == {read("06/09/2024", "en-150")}
    assert days("com io tv fm ai us ph") == {"2024-06-09"}


PIECES = [
    *"0129/.- :年月日十元〇R令和۲٣²①T+",
    "1403",
    "1445",
    "2024",
    "24",
    "Jun",
    "خرداد",
    "GMT",
    "10:30",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["en", "zh", "fa", "th"]))
def test_any_text_gives_a_valid_date_or_none(pieces, tag):
    iso = read("".join(pieces), tag)
    assert iso is None or datetime.fromisoformat(iso).year >= 1800


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        (" 2025-03-09T08:00:00.000+08:00\n", "2025-03-09T08:00:00+08:00"),
        ("2025-03-09 08:00:00 +0800", "2025-03-09T08:00:00+08:00"),
        ("Sun, 09 Mar 2025 08:00:00 UT", "2025-03-09T08:00:00+00:00"),
        ("Sun, 9 Mar 25 08:00 EST", "2025-03-09T08:00:00-05:00"),
        ("Sun, 09 Mar 2025 08:00:00 CST", "2025-03-09T08:00:00"),
        ("Sun, 09 Mar 2025 08:00:00 Europe/Paris", "2025-03-09T08:00:00"),
        ("Sun Mar 09 08:00:00 GMT+08:00 2025", "2025-03-09T08:00:00+08:00"),
        ("So, 09 Mär 2025 08:00:00 MEZ", "2025-03-09T08:00:00+01:00"),
        ("mar, 09 dic 2025 08:00:00 -0300", "2025-12-09T08:00:00-03:00"),
        ("Вс, 09 мар 2025 08:00:00 +0300", "2025-03-09T08:00:00+03:00"),
        ("Paz, 09 Şub 2025 08:00:00 +0300", "2025-02-09T08:00:00+03:00"),
        ("周日, 09 3月 2025 08:00:00 +0800", "2025-03-09T08:00:00+08:00"),
        ("星期二, 09 十二月 2025 08:00:00 GMT", "2025-12-09T08:00:00+00:00"),
        ("2025/03/09 08:00", "2025-03-09T08:00:00"),
        ("2025.03.09", "2025-03-09"),
        ("2025年3月9日", "2025-03-09"),
        ("1741507200", "2025-03-09T08:00:00+00:00"),
        ("1741507200000", "2025-03-09T08:00:00+00:00"),
        ("25-03-2025", "2025-03-25"),
        ("03/25/2025", "2025-03-25"),
        ("03/03/2025", "2025-03-03"),
        ("09/03/2025", None),
        ("09.03.2025", None),
        ("25-03-19", None),
        ("09 lis 2025", None),  # This is October in Croatian and November in Polish.
        ("0001-01-01T00:00:00", None),
        ("Thu, 01 Jan 1970 00:00:00 GMT", None),
        ("2568-03-09", None),
        ("2025-02-30", None),
        ("2025-03", None),
        ("yesterday", None),
        ("", None),
    ],
)
def test_a_date_with_no_page_is_read_only_if_it_is_certain(text, iso):
    assert read_certain_date(text) == iso
