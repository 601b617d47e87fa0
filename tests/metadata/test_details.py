import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request

from scrapy_newsbody import Article, extract
from tests.metadata.pages import CHINESE, ENGLISH, HEADLINE, article, chinese, meta, news, script

SITE = "https://www.courier.example"
URL = f"{SITE}/local/harbour-inquiry-17"
NAME = meta("og:site_name", "Harbour Courier")
IS_ARTICLE = meta("og:type", "article")
SUMMARY = "Repairs to the sea wall will take longer, the council has told residents."
WITTY = "Time and tide wait for nobody, except perhaps builders."
PHOTO = "https://img.example/2024/06/wall.jpg"
TEXTS = ("description", "site_name", "section", "canonical_url", "lead_image", "credited_source")


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def trail(*steps):
    items = [{"@type": "ListItem", "name": name, "item": SITE + path} for name, path in steps]
    return script({"@type": "BreadcrumbList", "itemListElement": items})


@pytest.mark.parametrize("found", [article(), extract(""), Article("", "", 0, False)])
def test_unknown_values(found):
    assert [getattr(found, name) for name in TEXTS] == [None] * len(TEXTS)
    assert (found.tags, found.embeds) == ([], [])


@pytest.mark.parametrize(
    ("parts", "description"),
    [
        ({"head": meta("description", SUMMARY)}, SUMMARY),
        ({"head": news(description=f"<p>{SUMMARY}</p>")}, SUMMARY),
        ({"head": IS_ARTICLE + meta("og:description", WITTY)}, WITTY),
        ({"line": f'<p class="standfirst">{SUMMARY}</p>'}, SUMMARY),
        ({"head": meta("description", f"{SUMMARY[:50]}…") + news(description=SUMMARY)}, SUMMARY),
        ({"head": meta("description", f"{SUMMARY[:50]}…")}, f"{SUMMARY[:50]}…"),
        ({"head": meta("description", f"{HEADLINE} | Harbour Courier")}, None),
        ({"head": meta("description", "council,repairs,residents,winters,spring")}, None),
        ({"head": meta("description", "Breaking stories, sport and weather, daily.")}, None),
        ({"head": IS_ARTICLE + NAME + meta("description", f"Harbour Courier. {WITTY}")}, None),
    ],
)
def test_description(parts, description):
    assert article(**parts).description == description


def test_a_chinese_description_is_the_storys_and_not_the_portals():
    own, portals = "海堤的维修工作将耗时更长", "提供最新最快的国内国际体育娱乐财经资讯"
    assert chinese(head=meta("description", own)).description == own
    assert chinese(head=meta("description", portals)).description is None


@pytest.mark.parametrize(
    ("head", "suffix", "name"),
    [
        (NAME, "", "Harbour Courier"),
        (meta("og:site_name", "Harbour Courier | News since 1871"), "", "Harbour Courier"),
        (news(publisher={"name": "Harbour Courier"}), "", "Harbour Courier"),
        ("", " - The Harbour Courier", "The Harbour Courier"),
        ("", " | 港口新闻网", "港口新闻网"),
        ("", " - Local", None),
        (meta("og:site_name", f"Live: {HEADLINE}"), "", None),
        (meta("og:site_name", SITE), "", None),
    ],
)
def test_site_name(head, suffix, name):
    found = article(url=URL, head=head, title=HEADLINE + suffix, heading=f"<h1>{HEADLINE}</h1>")
    assert found.site_name == name


@pytest.mark.parametrize(
    ("parts", "section"),
    [
        ({"head": meta("article:section", "Local")}, "Local"),
        ({"head": news(articleSection=["Uncategorized", "Local,Top stories"])}, "Local"),
        ({"line": '<span itemprop="articleSection">Local</span>'}, "Local"),
        (
            {"head": trail(("Start", "/"), ("Local", "/local"), ("Inquiry", URL[len(SITE) :]))},
            "Local",
        ),
        ({"head": trail(("Start", "/"), ("June", "/2024/06"))}, None),
        (
            {"above": '<p>位置：<a href="/">首页</a> &gt; <a href="/gn/">国内</a> &gt; 正文</p>'},
            "国内",
        ),
        (
            {"above": '<ol class="breadcrumb"><li><a href="/">A</a><li><a href=/l>Local</a></ol>'},
            "Local",
        ),
        ({"above": '<p><a href="/">Start</a> | <a href="/sport">Sport</a></p>'}, None),
        ({"head": meta("article:section", "1742")}, None),
        ({"head": NAME + meta("article:section", "Harbour Courier")}, None),
    ],
)
def test_section(parts, section):
    assert article(url=URL, **parts).section == section


@pytest.mark.parametrize(
    ("parts", "tags"),
    [
        (
            {"head": meta("article:tag", "Floods") + meta("article:tag", "Ports")},
            ["Floods", "Ports"],
        ),
        ({"head": news(keywords=["tag:Floods", "floods", "access:free", 7])}, ["Floods"]),
        ({"head": NAME + news(keywords=f"Floods, Harbour Courier, {HEADLINE}")}, ["Floods"]),
        ({"below": '<p><a rel="tag" href="/t/1">Floods</a></p>'}, ["Floods"]),
        (
            {"head": meta("keywords", "council; sea wall; floods")},
            ["council", "sea wall", "floods"],
        ),
        ({"head": meta("keywords", "海堤 维修，居民"), "text": CHINESE}, ["海堤 维修", "居民"]),
        ({"head": meta("keywords", "海堤 维修"), "text": CHINESE}, ["海堤", "维修"]),
        ({"head": meta("keywords", "local news, council, sport")}, []),
        ({"head": meta("keywords", "The council said, that repairs would take much longer.")}, []),
    ],
)
def test_tags(parts, tags):
    assert article(**parts).tags == tags


@pytest.mark.parametrize(
    ("head", "url"),
    [
        (canonical("/local/17#top"), f"{SITE}/local/17"),
        (canonical("https://wire.example/17"), "https://wire.example/17"),
        (canonical(URL), URL),
        (canonical("/?p=17"), f"{SITE}/?p=17"),
        (canonical("/index.html") + meta("og:url", URL), URL),
        (news(mainEntityOfPage={"@id": f"{URL}#page"}), URL),
        (canonical("/local/"), None),
        (canonical("www.courier.example/local/17"), None),
        (canonical("http://[host]/17"), None),
        (canonical("javascript:alert(1)"), None),
    ],
)
def test_canonical_url(head, url):
    assert article(url=f"{URL}?utm_source=feed", head=head).canonical_url == url


@pytest.mark.parametrize(
    ("head", "url"),
    [
        (meta("og:image", PHOTO), PHOTO),
        (meta("twitter:image", "/wall.jpg"), f"{SITE}/wall.jpg"),
        (news(image=[{"@type": "ImageObject", "url": PHOTO}]), PHOTO),
        (meta("og:image", "/i/logo-1200.png") + news(image=PHOTO), PHOTO),
        (meta("og:image", "/i/og-default.png"), None),
        (meta("og:url", URL) + meta("og:image", "/i/courier_1200x630.png"), None),
        (meta("og:image", "/i/c.png") + news(publisher={"logo": {"url": "/i/c.png"}}), None),
        (meta("og:image", "https://img.example/"), None),
        (meta("og:image", "http://[cdn]/a.jpg"), None),
    ],
)
def test_lead_image(head, url):
    assert article(url=URL, head=head).lead_image == url
    shown = article('<img src="/first.jpg">', url=URL, head=head)
    assert shown.lead_image == (url or f"{SITE}/first.jpg")


def opening(start, text=ENGLISH):
    return {"text": text.replace("<p>", f"<p>{start}")}


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ({"line": "2024-06-09 10:30 来源：<a href=/x>新华社</a> 作者：李明"}, "新华社"),
        ({"line": "来源: 中新网作者: 李明"}, "中新网"),
        ({"below": "<p>（文章来源：港口日报）</p>"}, "港口日报"),
        ({"below": "<p>[來源：Port Weekly]</p>"}, "Port Weekly"),
        ({"line": "来源： 作者：李明"}, None),
        ({"line": "来源：本站原创"}, None),
        ({"line": "图片来源：视觉中国"}, None),
        (opening("新华社北京6月9日电（记者李明）", CHINESE), "新华社"),
        (opening("（中央社記者林明台北9日電）", CHINESE), "中央社"),
        (opening("据港口日报6月9日讯，", CHINESE), None),
        (opening("LONDON, June 9 (Reuters) - "), "Reuters"),
        (opening("LOUISVILLE, Ky. (AP) — "), "AP"),
        (opening("МОСКВА, 9 июн - РИА Новости. "), "РИА Новости"),
        (opening("(서울=연합뉴스) "), "연합뉴스"),
        (opening("The Associated Press (AP) asked, and Reuters too. "), None),
        (opening("LONDON (Tuesday) - "), None),
        ({"text": ENGLISH.replace("</p>", " (mk/dpa)</p>")}, "dpa"),
        ({"text": ENGLISH.replace(".</p>", " (APA).</p>")}, None),
        ({"below": "<p>Quelle: Hafenblatt</p>"}, "Hafenblatt"),
        ({"line": "Von Ana Ruiz, dpa"}, "dpa"),
        ({"head": news(author={"name": "AFP"})}, "AFP"),
        ({"line": '<img src="/a.jpg"><p>Reuters</p>'}, None),
        ({"line": "<p>Photo by Ana Ruiz, AP</p>"}, None),
        ({"below": '<img src="/chart.png"><p>Source: Port Authority</p>'}, None),
    ],
)
def test_credited_source(parts, name):
    assert article(**parts).credited_source == name


KEYS = "description keywords articleSection image url publisher logo name @id item itemListElement"
keys = st.sampled_from([*KEYS.split(), "mainEntityOfPage", "inLanguage", "author"])
leaves = st.sampled_from([None, 1, "", "/", " | ", "http://[a]/", "http://a/\ud800", PHOTO])
values = st.recursive(
    leaves | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(keys, values, min_size=3))
def test_any_json_ld_gives_plain_values_and_urls_that_can_be_requested(properties):
    head = news(**properties) + script({"@type": "BreadcrumbList", **properties})
    found = article(url=URL, head=head)
    texts = [getattr(found, name) for name in TEXTS if getattr(found, name) is not None]
    assert all(isinstance(text, str) and text for text in texts + found.tags)
    json.dumps(texts + found.tags, ensure_ascii=False).encode()
    for url in filter(None, [found.canonical_url, found.lead_image]):
        Request(url)


def test_a_result_says_where_it_came_from():
    origin = article(head=news(articleSection="Local")).origin
    sources = [origin.found(name).source for name in ("section", "language", "tags", "images")]
    assert sources == ["JSON-LD", "text", None, None]
