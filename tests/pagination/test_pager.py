"""Which link is a story's next page, and which only looks like it."""

from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_newsbody import extract
from scrapy_newsbody.pagination.pager import find_pager
from tests.plugin import pages

SITE = "https://news.example"
SLUG = "/world/bridge-closed-today"
TEASER = '<a href="/world/77777">The school roof needs repairs</a>'
TEASERS = TEASER + TEASER.replace("77777", "88888")


def extraction(path, markup, head=""):
    return extract(pages.story(1, after=markup, head=head), SITE + path).origin.extraction


def a(href, label, attributes=""):
    return f'<a href="{href}" {attributes}>{label}</a>'


@pytest.mark.parametrize(
    ("path", "href", "label", "is_first"),
    [
        (SLUG, "?page=2", "Seuraava", True),
        (SLUG, "?page=2#top", "What the engineers found under the second pier", True),
        (SLUG, "?page=2", "Continue reading the story", True),
        (SLUG + "?from=rss&s=1", SLUG + "?oldal=2", "2", True),
        (SLUG, f"https://www.news.example{SLUG}?page=2", "2", True),
        (SLUG + "/", "2/", "[2]", True),
        (SLUG + "/2/", SLUG + "/3/", "»", False),
        (SLUG, SLUG + "/seite-2", "Nächste Seite", True),
        (SLUG + "/page/2", SLUG + "/page/3", "Ifuatayo", False),
        (SLUG + ".html", SLUG + "-2.html", "Weiter", True),
        (SLUG + ".html", SLUG + "-p2.html", "2", True),
        ("/id_875/bridge.html", "/id_875/page_2/bridge.html", "2", True),
        ("/2024/c_12257.htm", "c_12257_2.htm", "下一页", True),
        ("/2024/c_12257_2.htm", "c_12257_3.htm", "第3页", False),
        ("/t2024_16685.shtml", "t2024_16685_1.shtml", "2", True),
        ("/t2024_16685_1.shtml", "t2024_16685_2.shtml", "3", False),
        ("/t2024_16685_1.shtml", "t2024_16685_2.shtml", "2", True),
        ("/news/4471/index.html", "index_2.html", "次へ", True),
        ("/view.php?id=5", "/view.php?id=5&amp;pg=2", "다음", True),
        ("/view.php?id=5&start=10", "/view.php?id=5&amp;start=20", "Далее", False),
        ("/?p=123", "/?p=123&amp;page=2", "2", True),
        ("/story/1", "/story/2", "Next page", True),
        ("/新闻/港口大桥临时封闭", "/新闻/港口大桥临时封闭/2", "2", True),
        (SLUG, SLUG + "/the-repairs", "Next page", True),
        ("/column/4471", "/column/4471?page=2", "2", True),
        ("/2025/06/01/4471", "/2025/06/01/4471/2", "2", True),
        (SLUG, "?article_page=2", "2", True),
        (SLUG, "?p=2", "What the engineers found", True),
        (SLUG, SLUG + "%2C2.html", "2", True),
    ],
)
def test_a_next_page(path, href, label, is_first):
    pager = find_pager(extraction(path, a(href, label)))
    expected = urljoin(SITE + path, href.replace("&amp;", "&").removesuffix("#top"))
    assert (pager.next_page, pager.is_later_page) == (expected, not is_first)


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("/news/1", a("/news/2", "Next", 'rel="next"')),
        ("/news/1041.html", a("/news/1042.html", "下一页")),
        ("/news/4471_1.html", a("/news/4471_2.html", "下一篇：夜市重开")),
        ("/?p=12", a("/?p=13", "Next")),
        ("/?p=123", a("/?paged=2", "2")),
        ("/view.php?id=5", a("/view.php?id=6&amp;page=2", "2")),
        ("/view.php?id=5", a("/view.php?id=6", "Next page")),
        (SLUG, a("/world/ferry-runs-again", "Next page", 'rel="next"')),
        (SLUG, a(SLUG + "-2", "Bridge closed today")),
        (SLUG + "-part-2", a(SLUG + "-part-3", "Next")),
        (SLUG, a("/world?page=2", "2") + a("/world?page=2", "Next")),
        (SLUG, a(SLUG + "/comment-page-2/", "Next page")),
        (SLUG, a("?cpage=2", "2")),
        (SLUG, a("?page=2#comments", "2")),
        (SLUG, a("?page=2", "More comments")),
        (SLUG, f'<div id="comments"><ul><li>{a("?page=2", "2")}</ul></div>'),
        (SLUG, a("?photo=2", "Next")),
        (SLUG, a("?page=1", "1")),
        (SLUG, a(f"https://other.example{SLUG}?page=2", "2")),
        (SLUG, a(f"{SITE}:8080{SLUG}?page=2", "2")),
        (SLUG + "?page=3", a("?page=1", "1") + a("?page=2", "2") + a("?page=3", "Next")),
        (SLUG + "/3", a(SLUG + "/2", "2") + a(SLUG, "Next")),
        ("/tag/bridges", a("/tag/bridges/page/2", "Next page")),
        ("/2024/06/", a("/2024/06/page/2", "Next page")),
        ("/news", a("/news?page=2", "Next page")),
        ("/events/2024-06-09", a("?page=2", "Next page")),
        ("/page/2", a("/page/3", "Next page")),
        ("/", a("/?page=2", "Next page")),
        ("/police-log/", a("/police-log-2/", "Police log: barn fire", 'rel="next"')),
        ("/police-log/", f'<nav class="post-navigation">{a("/police-log-2/", "Next")}</nav>'),
        ("/police-log/", a("/police-log-2/", "Police log", 'rel="next"')),
        (SLUG, a("?query-3-page=2", "2") + a("?page_b=2", "2") + a("?4f2ac1de_page=2", "Next")),
        ("/briefing/2025/06/01", a("/briefing/2025/06/02", "2")),
        ("/briefing/2025-6-1.html", a("/briefing/2025-6-2.html", "2")),
        ("/briefing/june/1", f'<div class="calendar">{a("/briefing/june/2", "2")}</div>'),
        ("/blog1/?p=6578", a("/blog1/?page_id=2", "About")),
        ("/journal/?p=1", a("/journal/?p=2", "Farmers count the cost of the flood")),
        (SLUG, f"<aside>{TEASER}<div>{a('?page=2', '2')}</div></aside>"),
        (SLUG, f'<div class="related-posts">{TEASER}{a(SLUG + "/page/2/", "Next")}</div>'),
        (SLUG, f'<div id="sidebar"><div>{TEASERS}{a("?pg=2", "2")}</div>{TEASER}</div>'),
    ],
)
def test_no_next_page(path, markup):
    assert find_pager(extraction(path, markup)).next_page is None


@pytest.mark.parametrize(
    ("path", "href", "label", "is_first_page"),
    [
        (SLUG + "/3", SLUG, "1", True),
        (SLUG + "?page=3", SLUG + "?page=1", "1", True),
        (SLUG + "?page=3", SLUG, "Bridge closed today", True),
        ("/c_12257_1.htm", "/c_12257.htm", "上一页", True),
        (SLUG + "?page=1", SLUG, "1", False),
        (SLUG + "-2", SLUG, "Previous", False),
        ("/news/17", "/news", "Zurück", False),
        ("/page/17.html", "/", "Home", False),
        ("/story?page=3", "/story", "1", True),
    ],
)
def test_a_later_page_knows_the_first(path, href, label, is_first_page):
    pager = find_pager(extraction(path, a(href, label)))
    assert pager.first_url == (SITE + href if is_first_page else None)
    assert pager.is_later_page == is_first_page


@pytest.mark.parametrize(
    ("path", "current", "following"),
    [("", 3, "/2"), ("/3", 3, "/2"), ("/2", 2, "/1"), ("/1", 1, "")],
)
def test_a_live_blog_may_count_down(path, current, following):
    items = (n if n == current else a(f"{SLUG}/{n}", n) for n in (3, 2, 1))
    pager = find_pager(extraction(SLUG + path, f"<ul><li>{'<li>'.join(map(str, items))}</ul>"))
    assert pager.next_page == (SITE + SLUG + following if following else None)
    assert pager.is_later_page == (current < 3)


def test_an_opinion_piece_is_no_comment():
    page = pages.story(1, a("?page=2", "2")).replace('class="story"', 'class="tone-comment"')
    assert extract(page, SITE + SLUG).next_page == f"{SITE}{SLUG}?page=2"


@pytest.mark.parametrize(
    "box",
    [
        '<aside class="pagination">{}</aside>',
        '<div class="widget">{}<a href="/share">Share</a></div>',
        f'<div class="widget">{{}}{TEASERS}</div>',
        f'<div class="has-sidebar">{TEASERS}{{}}</div>',
        f'{{}}<aside>{TEASER}<a href="?page=2">2</a></aside>',
    ],
)
def test_a_storys_own_pager_may_be_in_or_beside_a_widget(box):
    pager = box.format(a("?page=2", '<img src="/arrow.png" alt="Next">'))
    assert find_pager(extraction(SLUG, pager)).next_page == f"{SITE}{SLUG}?page=2"


@pytest.mark.parametrize(
    ("path", "call", "following"),
    [
        ("/t2024_16685.html", '3, 0, "t2024_16685"', "/t2024_16685_1.html"),
        ("/t2024_16685_1.html", '3, 1, "t2024_16685"', "/t2024_16685_2.html"),
        ("/t2024_16685_2.html", '3, 2, "t2024_16685"', None),
        ("/t2024_16685.html", '1, 0, "t2024_16685"', None),
        ("/local/index.html", '9, 0, "index"', None),
    ],
)
def test_a_pager_that_a_script_writes(path, call, following):
    pager = find_pager(extraction(path, f'<script>createPageHTML({call}, "html");</script>'))
    assert pager.next_page == (following and SITE + following)
    assert pager.is_later_page == (", 0," not in call)


def test_a_listing_has_none():
    listing = extract(pages.INDEX + a("?page=2", "2"), SITE + SLUG)
    assert find_pager(listing.origin.extraction).next_page is None


def test_the_head_counts_unless_it_names_comments():
    head = '<link rel="next" href="?page=2">'
    comments = f'<div class="comment-pager">{a("?page=2", "2")}</div>'
    assert find_pager(extraction(SLUG, "", head)).next_page == f"{SITE}{SLUG}?page=2"
    assert find_pager(extraction(SLUG, comments, head)).next_page is None


def test_a_pager_may_build_on_the_canonical_url():
    head = f'<link rel="canonical" href="{SLUG}">'
    second = a(f"{SLUG}/2", "2")
    assert find_pager(extraction("/s/4471", second, head)).next_page == f"{SITE}{SLUG}/2"
    assert find_pager(extraction(f"{SLUG}/3", second, head)).next_page is None


def test_the_nearest_page_is_next_where_a_site_counts_from_0():
    links = a("?page=2", "3") + a("?page=1", "2") + a("?page=2", "»")
    assert find_pager(extraction(SLUG, links)).next_page == f"{SITE}{SLUG}?page=1"


pieces = st.sampled_from([SLUG, *"/ // ? & = # _ - : [ ] % @ 2 3 ² ٢ page .html http:".split()])
urls = st.lists(pieces, max_size=6).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(urls, urls, st.sampled_from(["2", "Next page", "²", ""]))
def test_any_link_gives_none_or_a_url_of_the_same_host(path, href, label):
    found = find_pager(extraction(f"/{path}", a(href, label))).next_page
    assert found is None or found.split("/")[2].rpartition("@")[2].startswith("news.example")
