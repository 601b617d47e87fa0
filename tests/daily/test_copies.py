import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.copies.fingerprint import fingerprint
from tests.daily.pages import feed, front, lines, split_story, story
from tests.plugin import pages
from tests.plugin.harness import ASYNCIO, NO_REACTOR, TWISTED

HOME = "http://a.test/"
MARKED = {"NEWSBODY_FIELDS": "body,fingerprint,duplicate_of"}
STORY = pages.paragraphs(1, 10)
DISCLAIMER = pages.paragraphs(2, 30)
OTHER_FLASH = (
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


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (pages.paragraphs(1, 12), STORY),
        ([*pages.paragraphs(3, 2), *STORY], STORY),
        (STORY[:2], STORY),
        ([pages.FLASH, *DISCLAIMER], [OTHER_FLASH, *DISCLAIMER]),
        ([*DISCLAIMER, pages.FLASH], [*DISCLAIMER, OTHER_FLASH]),
        ([*DISCLAIMER, pages.FLASH], [*DISCLAIMER, OTHER_FLASH.replace("again", PHRASE)]),
        ([pages.ZH_FLASH, CHINESE], ["老街夜市的八十个摊位本周起全面停用一次性餐具。", CHINESE]),
        ([FORM.format(4.1, "09:15", 12, 80)], [FORM.format(5.6, "22:40", 33, 45)]),
        ([pages.FLASH.replace("harbour", "northern")], [pages.FLASH]),
    ],
    ids=["grown", "blog", "excerpt", "below", "above", "phrase", "chinese", "form", "flash"],
)
def test_updates_and_other_stories(later, earlier):
    assert not is_copy(later, earlier)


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


@pytest.mark.parametrize("workers", [0, 1])
def test_copies_are_marked_within_a_run_and_across_runs(workers, web, crawl):
    canonical = f'<link rel="canonical" href="{HOME}">'
    first, amp, grown, other = (f"{HOME}{path}/1" for path in ("story", "amp", "grown", "other"))
    story(web, first, links=[amp, grown, other], head=canonical)
    story(web, amp, lines(first), head=canonical)
    story(web, grown, lines(first, 9), head=canonical)
    story(web, other, head=canonical)
    split = split_story(web, f"{HOME}harbour-report-100.html")
    front(web, HOME, [first, *reversed(split)])
    settings = {**MARKED, "NEWSBODY_STORE": "news.db", "NEWSBODY_WORKERS": workers}
    items = crawl("links", url=HOME, **settings).items
    assert {url: item["duplicate_of"] for url, item in items.items()} == {
        **dict.fromkeys([first, grown, other, split[0]], ""),
        amp: first,
        **dict.fromkeys(split[1:], split[0]),
    }
    assert items[amp]["fingerprint"] == items[first]["fingerprint"] != items[grown]["fingerprint"]

    wire = story(web, "http://b.test/1", [*lines(first), "Reporting by the Harbour wire."])
    items = crawl(url=feed(web, "http://b.test/rss", {wire: None}), NEWSBODY_STORE="news.db").items
    assert items[wire]["duplicate_of"] == first


@pytest.mark.parametrize("reactor", [ASYNCIO, TWISTED, NO_REACTOR])
def test_a_copy_is_dropped_only_once_the_first_is_through(reactor, web, crawl):
    for fate in "dropped", "raising", "story":
        first = f"{HOME}{fate}/1"
        story(web, first, links=[story(web, f"{HOME}print/{fate[0]}1", lines(first))])
    front(web, HOME, ["/dropped/1", "/raising/1", "/story/1"])
    settings = {"NEWSBODY_DROP_DUPLICATES": True, "NEWSBODY_STORE": "news.db", **reactor}
    run = crawl("links", url=HOME, trouble="items", may_fail=True, **settings)
    assert "Saved 4 URLs" in run.log
    assert run.items.keys() == {f"{HOME}print/d1", f"{HOME}print/r1", f"{HOME}story/1"}
    assert "'newsbody/items/dropped_duplicate': 1," in run.log


def test_unsure_bodies_are_not_compared(web, crawl):
    urls = [story(web, f"{HOME}story/{n}", STORY) for n in range(2)]
    front(web, HOME, urls)
    unsure = {"NEWSBODY_EXTRACTOR": "tests.daily.project.Unsure"}
    assert sorted(crawl("links", url=HOME, NEWSBODY_DROP_DUPLICATES=True, **unsure).items) == urls
