import doctest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody import text
from scrapy_newsbody.page import identity
from scrapy_newsbody.page.identity import (
    Match,
    compare_any,
    compare_dates,
    compare_headlines,
    compare_slug,
    compare_urls,
)
from scrapy_newsbody.text import TermIndex, letters, words

SAME, DIFFERENT, UNKNOWN = Match.SAME, Match.DIFFERENT, Match.UNKNOWN
HEADLINE = "Harbour bridge closes for repairs"
OTHER_HEADLINE = "Mayor opens the new clinic"


@pytest.mark.parametrize("module", [text, identity])
def test_the_examples_in_the_docstrings_are_right(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed


def test_vowel_signs_are_part_of_a_word():
    assert words("पुल बंद, ＡＢ co\xadop") == ["पुल", "बंद", "ab", "coop"]
    assert letters("पुल!") != letters("पल")


@pytest.mark.parametrize(
    ("story", "related", "unrelated"),
    [
        ("Die Hafenbrücke wird gesperrt.", "Brücke gesperrt", "Neue Klinik"),
        ("临港大桥下周起封闭维修。", "大桥封闭维修", "市长视察医院"),
        ("항구 다리가 보수를 위해 폐쇄된다", "항구 다리 폐쇄", "시장 병원 방문"),
        ("สะพานท่าเรือปิดซ่อมแซมสัปดาห์หน้า", "สะพานปิดซ่อมแซม", "นายกเปิดโรงพยาบาล"),
    ],
)
def test_overlap_in_any_script(story, related, unrelated):
    assert TermIndex(story).overlap(related) > 0.5
    assert TermIndex(story).overlap(unrelated) < 0.2


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (HEADLINE, f"{HEADLINE.upper()} | The Post", SAME),
        (HEADLINE, "For repairs, the harbour bridge closes", SAME),
        ("临港大桥封闭维修", "临港大桥封闭维修（2）_临港日报", SAME),
        (HEADLINE, "Council shuts the bridge until spring", UNKNOWN),
        ("Flood warning for Northby", "Flood warning for Southwick", UNKNOWN),
        (
            "Magnitude 2.1 earthquake near Eastholm",
            "Magnitude 7.1 earthquake near Eastholm",
            UNKNOWN,
        ),
        ("Letters from the island, 1", "Letters from the island, 12", UNKNOWN),
        (HEADLINE, "Harbour", UNKNOWN),
        (HEADLINE, "", UNKNOWN),
        (HEADLINE, OTHER_HEADLINE, DIFFERENT),
        (HEADLINE, "Please wait", DIFFERENT),
        ("临港大桥封闭维修", "市长视察新建医院", DIFFERENT),
    ],
)
def test_headlines(first, second, expected):
    assert compare_headlines(first, second) is expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("https://a.test/news/bridge.html?utm_source=x", "//m.b.test/news/bridge/", SAME),
        ("https://a.test/news/harbour-bridge-is-shut", "harbour-bridge-is-shut", SAME),
        ("https://a.test/news/204151/old-name", "/news/204151/new-name", UNKNOWN),
        ("https://a.test/news/bridge", "https://a.test/#article", UNKNOWN),
        ("https://a.test/news/bridge", "http://[", UNKNOWN),
        ("https://a.test/?p=1", "https://a.test/?p=2", DIFFERENT),
        ("https://a.test/20250601/bridge", "https://a.test/20250601/clinic", DIFFERENT),
    ],
)
def test_urls(first, second, expected):
    assert compare_urls(first, second) is expected


def test_dates():
    days = "2025-06-01T23:00:00+02:00", "2025-06-02", "2025-06-03", "June", None
    results = [compare_dates("2025-06-01", day) for day in days]
    assert results == [SAME, UNKNOWN, DIFFERENT, UNKNOWN, UNKNOWN]


@pytest.mark.parametrize(
    ("headline", "path", "expected"),
    [
        (HEADLINE, "/news/harbour-bridge-to-close/20415", SAME),
        ("Le café du port fermé dès l'été", "/le_cafe_du_port_ferme.html", SAME),
        ("临港大桥封闭维修", "/%E4%B8%B4%E6%B8%AF%E5%A4%A7%E6%A1%A5%E5%B0%81%E9%97%AD", SAME),
        ("Мост закрыт на ремонт", "/most-zakryt-na-remont", UNKNOWN),
        (HEADLINE, "/news/4f2a-77b1-90cc-d41e", UNKNOWN),
        (HEADLINE, "/news/mayor-opens-the-new-clinic", DIFFERENT),
    ],
)
def test_slugs(headline, path, expected):
    assert compare_slug(headline, f"https://a.test{path}") is expected


@pytest.mark.parametrize(
    ("others", "expected"),
    [([OTHER_HEADLINE, HEADLINE], SAME), ([OTHER_HEADLINE, ""], DIFFERENT), ([], UNKNOWN)],
)
def test_lists_of_headlines(others, expected):
    assert compare_any(compare_headlines, [HEADLINE], others) is expected


@given(st.text(), st.text(), st.sampled_from([compare_headlines, compare_urls, compare_dates]))
def test_the_order_of_any_two_sources_makes_no_difference(first, second, compare):
    assert compare(first, second) is compare(second, first)
    assert compare(first, first) is not DIFFERENT
