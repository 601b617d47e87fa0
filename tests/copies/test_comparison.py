import doctest
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.copies import comparison
from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.copies.fingerprint import fingerprint
from tests.plugin import pages

STORY = pages.paragraphs(1, 10)
DISCLAIMER = pages.paragraphs(2, 30)
OTHER_SHORT_STORY = (
    "A night ferry will sail to the islands again from April, its owners said this morning."
)
PHRASE = " ".join(DISCLAIMER[0].split()[:4])
FORM = (
    "An earthquake of magnitude {} struck off the northern coast at {} local time, the survey said."
    " It was {} kilometres deep, and {} kilometres from the nearest town. There were no reports of"
    " damage or injuries, and no warning of a tsunami was given. Small tremors are common in the"
    " region, which lies where two plates meet. This report was made from the survey's own data."
)
CHINESE = (
    "临港市首座全天开放的图书馆在老码头正式启用，开馆第一夜就有三百多名读者前来看书。这座图书馆由旧仓库改建而成，"
    "共有两层，藏书十二万册。夜间没有工作人员值守，读者刷身份证即可进门，借书还书都在自助机上完成。据馆方介绍，"
    "附近码头和医院有不少人上夜班，过去很难赶上开放时间。按照计划，明年年底前全市还将建成三座同样的图书馆。"
)
CHANGED = " ".join("strange" if n % 40 == 9 else w for n, w in enumerate(" ".join(STORY).split()))


def is_copy(later, earlier, *, is_same_site=True):
    later, earlier = (Text.of("\n\n".join(text)) for text in (later, earlier))
    is_found = not set(later.parts).isdisjoint(earlier.parts)
    return later.is_copy_of(earlier.sketch, is_same_site=is_same_site) and is_found


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ([line.upper().replace(",", " –") for line in STORY], STORY),
        ([CHANGED], STORY),
        (["PORTSEA (Wire) -", *STORY[:-2], "Reporting by Ana Silva; editing by Kim Rhee"], STORY),
        (["本报讯", CHINESE.replace("正式", "昨天"), "责任编辑：林晓"], [CHINESE]),
        (["Bridge shut."], ["bridge shut"]),
    ],
    ids=["layout", "words", "wire", "chinese", "tiny"],
)
def test_copies(later, earlier):
    assert is_copy(later, earlier)


@pytest.mark.parametrize(("old", "new"), [("临港", "北山"), ("三百", "六百")])
def test_a_chinese_form_with_another_place_or_figure_is_no_copy(old, new):
    assert not is_copy([CHINESE.replace(old, new)], [CHINESE])


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (pages.paragraphs(1, 12), STORY),
        ([*pages.paragraphs(3, 2), *STORY], STORY),
        (STORY[:2], STORY),
        ([pages.FLASH, *DISCLAIMER], [OTHER_SHORT_STORY, *DISCLAIMER]),
        ([*DISCLAIMER, pages.FLASH], [*DISCLAIMER, OTHER_SHORT_STORY]),
        ([*DISCLAIMER, pages.FLASH], [*DISCLAIMER, OTHER_SHORT_STORY.replace("again", PHRASE)]),
        ([pages.ZH_FLASH, CHINESE], ["老街夜市的八十个摊位本周起全面停用一次性餐具。", CHINESE]),
        ([FORM.format(4.1, "09:15", 12, 80)], [FORM.format(5.6, "22:40", 33, 45)]),
        ([pages.FLASH.replace("harbour", "northern")], [pages.FLASH]),
    ],
    ids=["grown", "blog", "excerpt", "below", "above", "phrase", "chinese", "form", "short"],
)
def test_updates_and_other_stories(later, earlier):
    assert not is_copy(later, earlier)


@pytest.mark.parametrize("is_same_site", [True, False])
@pytest.mark.parametrize("note", ["Correction: the mayor was not charged.", "更正：市长未被捕。"])
def test_a_story_that_gains_a_correction_is_no_copy(note, is_same_site):
    assert not is_copy([*STORY, note], STORY, is_same_site=is_same_site)
    assert is_copy([CHANGED, note], [*STORY, note], is_same_site=is_same_site)


def test_a_story_that_gains_a_short_paragraph_on_its_site_is_no_copy():
    assert not is_copy([*STORY, f"{OTHER_SHORT_STORY} Tickets go on sale next week."], STORY)


def test_another_sites_template_may_add_more_than_the_same_sites():
    with_appeal = [*pages.paragraphs(1, 20), *pages.paragraphs(3, 2)]
    assert is_copy(with_appeal, pages.paragraphs(1, 20), is_same_site=False)
    assert not is_copy(with_appeal, pages.paragraphs(1, 20))
    assert not is_copy(pages.paragraphs(1, 13), STORY, is_same_site=False)


def test_stores_rely_on_the_fingerprint_never_changing():
    assert fingerprint(f"{pages.FLASH} {pages.ZH_FLASH}") == (
        "ad09e1b2ae11629c0a0376c9393621e0ae11629c0a0376c99514107aff71951ed05a62cb4cabf74e"
    )
    assert Text.of("The harbour 桥 12").sketch.hex() == "7d5e78f4"


@given(st.text(), st.text())
def test_any_texts_can_be_compared(first, second):
    assert re.fullmatch("[0-9a-f]{80}|None", str(fingerprint(first)))
    assert is_copy([first], [first]) == (fingerprint(first) is not None)
    assert is_copy([first, *STORY, second], [second]) is False


WARNING = (
    "The weather service has issued a flood warning for {0}, where the river is expected to rise"
    " above its banks overnight after two days of heavy rain. Residents in low-lying streets should"
    " move their cars and valuables to higher ground, and be ready to leave their homes at short"
    " notice. Drivers are urged never to cross a flooded road. The warning holds until {1}."
)
ZH_WARNING = (
    "气象台今天发布暴雨橙色预警信号：预计未来三小时内，{0}将出现五十毫米以上的降水，并伴有雷电和短时大风。"
    "请有关单位做好防范，切断有危险的室外电源，暂停户外作业。居民应尽量留在室内，{1}的学校可以停课。"
)
OFFER = "Members get every story from our newsroom, the weekly puzzle and the evening newsletter."
REPORT = f"{WARNING.format('Northby', 'noon')} {' '.join(STORY)}"


def is_marked(later, earlier, *, is_same_site=True):
    """Each story is the arguments of `Text.of`."""
    later, earlier = Text.of(*later), Text.of(*earlier)
    return later.is_copy_of(
        earlier.sketch, is_same_site=is_same_site, title=earlier.title, published=earlier.published
    )


@pytest.mark.parametrize("is_same_site", [True, False])
@pytest.mark.parametrize("knows_earlier_title", [True, False])
@pytest.mark.parametrize(
    ("form", "title", "later", "earlier"),
    [
        (WARNING, "Flood warning for {0}", ("Southwick", "noon"), ("Northby", "noon")),
        (WARNING, "Flood warning", ("Upper Southwick", "noon"), ("Northby", "noon")),
        (WARNING, "Flood warning", ("Northby", "9"), ("Northby", "11")),
        (FORM, "Earthquake", (2.1, "09:15", 12, 80), (1.2, "09:15", 12, 80)),
        (ZH_WARNING, "{0}发布暴雨预警", ("临港", "当地"), ("青山", "当地")),
        (ZH_WARNING, "暴雨预警", ("临港", "临港"), ("青山", "青山")),
    ],
    ids=["town", "town in the body", "last figure", "digits", "chinese", "chinese body"],
)
def test_reports_from_one_form(form, title, later, earlier, knows_earlier_title, is_same_site):
    earlier = form.format(*earlier), title.format(*earlier) if knows_earlier_title else None
    later = form.format(*later), title.format(*later)
    assert not is_marked(later, earlier, is_same_site=is_same_site)


def test_one_site_publishes_a_form_again_at_another_time():
    later, earlier = ((ZH_WARNING.format(town, "当地"), "暴雨预警") for town in ("临港", "青山"))
    assert not is_marked((*later, "2025-06-01T14:05:00"), (*earlier, "2025-06-01T09:15:00"))
    assert is_marked((*earlier, "2025-06-01T14:05:00"), (*earlier, "2025-06-01T09:15:00"))


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ((OFFER, "Ferry fares to double"), (OFFER, "Mayor resigns after audit")),
        ((OFFER, "Ferry fares to double", None, True), (OFFER,)),
        ((OFFER, "Newsletter: the weekly puzzle", None, True), (OFFER, "Newsletter: our story")),
        ((REPORT, "Tax rises for landlords"), (REPORT, "Striker signs long contract")),
        ((OFFER, "Flood warning for Northby"), (OFFER, "Flood warning for Southwick")),
    ],
    ids=["offer", "no earlier title", "paywalled", "long", "like headlines"],
)
def test_one_stock_text_under_two_headlines(later, earlier):
    assert not is_marked(later, earlier)
    assert is_marked(later, later)


def test_a_rewritten_headline_or_a_late_correction_is_still_a_copy():
    earlier = f"{REPORT} Ana Silva said so. {pages.SIGN_OFF}", "Flood warning for Northby"
    assert is_marked((earlier[0], "Residents told to be ready to leave"), earlier)
    assert is_marked((earlier[0], "Residents told to be ready to leave", None, True), earlier)
    assert is_marked((earlier[0], "Après moi, le déluge"), earlier, is_same_site=False)
    assert is_marked((earlier[0].replace("Ana", "Anna"), earlier[1]), earlier)


def test_the_example_in_the_docstring_is_right():
    assert doctest.testmod(comparison) == (0, 2)
