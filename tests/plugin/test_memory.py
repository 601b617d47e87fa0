import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.plugin.sites import memory
from scrapy_newsbody.plugin.sites.memory import SiteMemory
from tests.plugin.pages import SIGN_OFF, paragraphs

HOST = "https://news.example"


def learned(bodies, path="/{}"):
    site = SiteMemory()
    for n, lines in enumerate(bodies):
        site.learn(HOST + path.format(n), "\n\n".join(lines))
    return site.lines(HOST)


def test_a_line_is_learned_from_its_third_story():
    bodies = [[*paragraphs(n), SIGN_OFF] for n in range(3)]
    assert learned(bodies[:2]) == set()
    assert learned(bodies) == {SIGN_OFF}


@pytest.mark.parametrize(
    ("stories", "sign_off"),
    [
        (
            """港口大桥今天封闭，工人正在抢修，预计三天后恢复通行。
            老街夜市的八十个摊位本周起全面停用一次性餐具。
            首座全天开放的图书馆在老码头正式启用，读者刷证即可进门。""",
            "未经授权，不得转载。",
        ),
        (
            """สะพานท่าเรือปิดวันนี้ คนงานกำลังซ่อม คาดว่าอีกสามวันจะเปิด
            ตลาดกลางคืนเลิกใช้ภาชนะพลาสติก ตั้งแต่สัปดาห์หน้าเป็นต้นไป
            ห้องสมุดแห่งใหม่ให้บริการตลอดคืน ผู้อ่านยืมหนังสือได้เอง""",
            "ติดตามข่าวได้ที่นี่",
        ),
    ],
    ids=["chinese", "thai"],
)
def test_other_scripts(stories, sign_off):
    assert learned([[story.strip(), sign_off] for story in stories.split("\n")]) == {sign_off}


def test_a_list_of_headlines_that_outweighs_the_stories_is_learned():
    headlines = [line.replace(".", "") for line in paragraphs(99, 8)]
    assert learned([[*paragraphs(n), *headlines] for n in range(3)]) == set(headlines)


def test_reports_from_one_form_keep_their_text():
    opening = (
        "An earthquake of magnitude {0} was felt on the coast at {0} this morning, police said."
    )
    assert learned([[opening.format(n), SIGN_OFF] for n in range(5)]) == set()


def test_a_short_story_that_is_mostly_sign_off_does_not_make_the_others_one_story():
    bodies = [["Bridge closed.", SIGN_OFF], *([*paragraphs(n), SIGN_OFF] for n in range(3))]
    assert learned(bodies[:3]) == set()
    assert learned(bodies) == {SIGN_OFF}


def test_long_paragraphs_and_repeats_within_a_story_are_not_learned():
    background = " ".join(paragraphs(99, 3))
    assert learned([[*paragraphs(n, 12), background] for n in range(5)]) == set()
    assert learned([[SIGN_OFF, *paragraphs(1), SIGN_OFF, SIGN_OFF]]) == set()


def test_a_story_rewritten_under_one_url_keeps_its_lines():
    assert learned([[*paragraphs(n), SIGN_OFF] for n in range(5)], path="/live") == set()


def test_a_live_page_that_rolls_on_keeps_its_lines():
    entries = paragraphs(1, 200)
    assert learned([[SIGN_OFF, *entries[n : n + 6]] for n in range(0, 190, 2)]) == set()


def test_a_story_with_every_paragraph_edited_keeps_its_lines():
    versions = [[SIGN_OFF, *(f"{line} Update {n}." for line in paragraphs(1))] for n in range(5)]
    assert learned(versions) == set()


@given(st.lists(st.integers(1, 300), min_size=3, max_size=6), st.booleans())
def test_no_cut_of_one_story_teaches_anything(lengths, newest_first):
    lines = paragraphs(1, 300)
    assert learned([lines[:n][:: -1 if newest_first else 1] for n in lengths]) == set()


def test_memory_is_bounded_per_host_and_in_hosts(monkeypatch):
    monkeypatch.setattr(memory, "MAX_HOSTS", 3)
    site = SiteMemory()

    def size_after(numbers):
        for n in numbers:
            body = "\n".join([*paragraphs(n, 2), f"Promotion {n // 3}"])
            site.learn(f"{HOST}/{n}", body)
            site.learn(f"https://{n}.example/", body)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = size_after(range(330)), size_after(range(330, 990))
    finally:
        tracemalloc.stop()
    assert site.lines(HOST) == {f"Promotion {n}" for n in range(330 - memory.MAX_LINES, 330)}
    assert late - early < 100_000
