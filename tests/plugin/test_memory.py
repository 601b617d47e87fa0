import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody import Options, extract
from scrapy_newsbody.plugin.sites import memory
from scrapy_newsbody.plugin.sites.memory import SiteMemory, standing_lines
from tests.plugin.pages import SIGN_OFF, page, paragraphs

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


@pytest.mark.parametrize(("one_in", "lines"), [(4, {SIGN_OFF}), (8, set())])
def test_a_line_must_be_in_a_fifth_of_the_recent_stories(one_in, lines):
    bodies = [paragraphs(n) + [SIGN_OFF] * (n % one_in == one_in - 1) for n in range(60)]
    assert learned(bodies) == lines


def test_a_line_that_the_site_has_dropped_is_forgotten_but_still_known():
    site = SiteMemory()
    for n in range(40):
        site.learn(f"{HOST}/{n}", "\n".join(paragraphs(n) + [SIGN_OFF] * (n < 5)))
    assert (site.lines(HOST), site.known_lines(HOST)) == (set(), {SIGN_OFF})


def test_weather_reports_among_other_stories_keep_their_text():
    form = [
        "The forecast for {} says that the day will be dry, with a high of {} degrees by noon.",
        "Winds along the coast will reach {1} knots, and small boats should stay in the harbour.",
        "No warnings are in force.",
    ]
    bodies = []
    for n, town in enumerate(["Alby", "Brook", "Cray", "Dale", "Eston", "Ford"]):
        bodies += [[line.format(town, 10 + n) for line in form], paragraphs(n)]
    assert learned(bodies) == set()


@pytest.mark.parametrize("markup", ["</p><h2>{}</h2><p>", "<strong>{}</strong>"])
def test_a_subheading_stays_and_a_removed_line_goes_on_being_seen(markup):
    site = SiteMemory()
    for n in range(30):
        lines = paragraphs(n, 5)
        html = page([*lines[:2], markup.format("What happens next"), *lines[2:], SIGN_OFF])
        options = Options(content_selector=".story", exclude_lines=site.lines(HOST))
        article = extract(html, f"{HOST}/{n}", options)
        site.learn(f"{HOST}/{n}", article.running_text)
        assert "What happens next" in article.body
        assert (SIGN_OFF in article.body) == (n < 3)


def test_the_state_is_small_json_that_carries_on_in_the_next_run():
    saved = "null"
    for n in range(60):
        site = SiteMemory()
        site.restore("www.news.example", json.loads(saved))
        site.learn(f"{HOST}/{n}", "\n".join([*paragraphs(n, 12), SIGN_OFF]))
        saved = json.dumps(site.take("news.example"))
        assert (site.take("news.example"), site.lines(HOST)) == (None, set())
    assert standing_lines(json.loads(saved)) == [SIGN_OFF]
    assert len(saved) < 5000


def test_the_host_that_has_been_quiet_for_longest_is_forgotten(monkeypatch):
    monkeypatch.setattr(memory, "MAX_HOSTS", 2)
    site = SiteMemory()
    for n, host in enumerate("abac"):
        site.learn(f"https://{host}/{n}", "\n".join(paragraphs(n)))
    assert [host for host in "abc" if site.take(host)] == ["a", "c"]
