import pytest

from scrapy_newsbody import extract
from tests.metadata.pages import ENGLISH, HEADLINE, article, chinese, meta, news, page, script

MOMENT = "2024-06-09T10:30:00+02:00"
TEASER = '<li><a href="/2">Ferry fares to rise again</a><p>3 May 2021</p></li>'


@pytest.mark.parametrize(
    "parts",
    [
        {"head": news(datePublished=MOMENT)},
        {"head": news(datePublished="soon") + meta("article:published_time", MOMENT)},
        {"head": meta("DC.Date.Issued", MOMENT)},
        {"head": f'<script type="application/ld+json">{{"datePublished": "{MOMENT}",,</script>'},
        {"below": f'<span itemprop="datePublished" content="{MOMENT}"></span>'},
        {"line": f'<time datetime="{MOMENT}">3 hours ago</time>'},
        {"line": "<b>Posted</b><i>9 June 2024</i><i>10:30 CEST</i>"},
        {"line": "Sunday, 9 June 2024, 10:30 +0200", "head": meta("date", "2024-06-09")},
        {"below": f'{"<p><a href=/t>Tag</a></p>" * 30}<time datetime="{MOMENT}">Sunday</time>'},
    ],
)
def test_sources(parts):
    found = article(**parts)
    assert (found.published, found.modified) == (MOMENT, None)


@pytest.mark.parametrize(
    "parts",
    [
        {"head": news(datePublished="2024-06-09", dateModified="2024-07-01")},
        {"head": meta("date", "2024-06-09") + meta("og:updated_time", "2024-07-01")},
        {"line": "Updated July 1, 2024 | Published June 9, 2024"},
        {"line": "发布日期：2024年6月9日 更新时间：2024年7月1日"},
        {
            "line": '<time class="published updated" datetime="2024-06-09">June 9</time>'
            '<time class="updated" datetime="2024-07-01">July 1</time>'
        },
    ],
)
def test_published_and_modified(parts):
    found = article(**parts)
    assert (found.published, found.modified) == ("2024-06-09", "2024-07-01")


def test_a_shown_update_dates_a_page_that_has_no_other_date():
    found = article("Last updated: July 1, 2024")
    assert (found.published, found.modified) == ("2024-07-01", "2024-07-01")
    assert found.origin.metadata.found("published").source == "date of update"


def test_a_shown_update_does_not_replace_a_publication():
    found = article("Last updated: July 1, 2024", head=news(datePublished="2021-05-03"))
    assert (found.published, found.modified) == ("2021-05-03", "2024-07-01")


def test_a_change_that_is_only_declared_is_not_a_publication():
    found = article(head=news(dateModified="2024-07-01"))
    assert (found.published, found.modified) == (None, "2024-07-01")


@pytest.mark.parametrize(
    "parts",
    [
        {"heading": f"<article><aside>June 9, 2024</aside><h1>{HEADLINE}</h1>"},
        {"above": "<p>Published June 9, 2024</p>" + "<p>Share</p>" * 7},
        {"below": "<nav>" + "<p><a href='/'>Home</a></p>" * 12 + "</nav>Erschienen am: 9.6.2024"},
        {"line": ENGLISH.replace("<p>", "<p>(June 9, 2024) ")},
    ],
)
def test_date_in_an_unusual_place(parts):
    assert article(**parts).published == "2024-06-09"


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"line": "3 hours ago"},
        {"line": "<p>The wall fell on 3 May 2021, and the town has waited ever since.</p>"},
        {"line": "<figure><figcaption>The wall, 3 May 2021</figcaption></figure>"},
        {
            "line": '<p class="caption">The sea wall in the lower town on 3 May 2021'
            " (Coast Photo/Bo de Wit)</p>"
        },
        {"line": "Born: 3 May 2021"},
        {"above": "<p>Public hearing: 3 May 2021</p>" + "<p>Share</p>" * 7},
        {"above": "<aside><p>Posted 3 May 2021</p></aside>" + "<p>Share</p>" * 7},
        {"above": "<aside>3 May 2021</aside>"},
        {"title": "What happened on 3 May 2021"},
        {"above": f"<ul>{TEASER}</ul>"},
        {"below": f"<ul>{TEASER}</ul>"},
        {"below": "<p>© 2024 The Coast Times</p>"},
        {
            "below": '<div itemscope><i itemprop="dateCreated" content="2021-05-03">Hi</i></div>',
        },
        {"head": script({"@type": "ImageObject", "dateCreated": "2021-05-03"})},
        {
            "head": script(
                {"itemListElement": [{"@type": "NewsArticle", "datePublished": "2021-05-03"}]}
            )
        },
    ],
)
def test_other_dates_are_not_taken(parts):
    assert article(**parts).published is None


def test_date_in_a_chinese_sentence_is_not_taken():
    assert chinese("<p>2021年5月3日，海堤倒塌。</p>").published is None


def test_headline_outside_the_article_element():
    link = '<a href="/2">what the council said before</a>'
    html = f"<h1>{HEADLINE}</h1><article><p>9 June 2024</p>{ENGLISH * 3}{link}</article>"
    assert extract(html).published == "2024-06-09"


@pytest.mark.parametrize(
    "line",
    [
        '<p class="text-caption">9 June 2024</p>',
        '<ul><li><a href="/2024/06">Published on 9 June 2024</a></li></ul>',
        '<a href="/1">9 June 2024</a><a href="/2">Adelaide Quillfeather</a>'
        '<a href="/3">Leave a comment</a>',
        ENGLISH.replace("<p>", "<p><b>9 June 2024</b>"),
    ],
)
def test_own_date_that_looks_like_an_aside(line):
    assert article(line).published == "2024-06-09"


def test_dateline():
    line = "<p>Bremen, 9.6.2024 - Der Senat hat am Sonntag über den neuen Deich beraten.</p>"
    assert article(line, lang="de").published == "2024-06-09"


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("2024/06/09/inquiry", "2024-06-09"),
        ("202406/t20240609_71.htm", "2024-06-09"),
        ("2024/06/inquiry", None),
        ("story/9920240609", None),
    ],
)
def test_url(path, day):
    assert article(url=f"https://coast.example/{path}").published == day


@pytest.mark.parametrize(
    ("line", "published"),
    [
        ("24 April 2000", "2000-04-24"),
        ("Published 24 April 2000", "2000-04-24"),
        ("The wall on 24 April 2000", "2024-09-06"),
        ("5 September 2024", "2024-09-06"),
        ("06/09/2024", "2024-09-06"),
        ("1 December 2024", "2024-09-06"),
    ],
)
def test_only_a_clearly_earlier_shown_date_overrules_the_declared_one(line, published):
    assert article(line, head=news(datePublished="2024-09-06")).published == published


def test_domain_tells_the_order_of_day_and_month():
    assert article("06/09/2024", lang="en", url="https://example.co.uk/a").published == "2024-09-06"


def test_month_in_an_undeclared_language():
    assert article("9 czerwca 2024").published == "2024-06-09"


@pytest.mark.parametrize(
    "parts",
    [
        {"line": '<span data-timestamp="1717929000000">3 hours ago</span>'},
        {"line": '<b data-expiry-date="1817929000">Video</b><i data-time="1717929000">3h</i>'},
        {"below": '<script>var ct = "1717929000";</script>'},
        {"below": '<script>DATA = {"pubtime": "2024-06-09 10:30:00Z"}</script>'},
        {"below": "<script>state = {publishTime: 1717929000000}</script>"},
    ],
)
def test_attributes_and_scripts(parts):
    assert article(**parts).published == "2024-06-09T10:30:00+00:00"


@pytest.mark.parametrize("text", [ENGLISH, "<p>The wall fell at night, and nobody was hurt.</p>"])
@pytest.mark.parametrize(
    "below",
    [
        "<aside><h3>Events</h3><p>3 May 2021</p></aside>",
        '<div class="sidebar"><a href="/2">Ferries</a> <time>3 May 2021</time></div>',
        '<div><div><a href="/2">Ferry fares to rise again</a></div><div>3 May 2021</div></div>',
        '<script>list = [{"pubtime": "2021-05-03"}, {"pubtime": "2021-05-04"}]</script>',
    ],
)
def test_undated_page_gets_no_date_from_other_stories(below, text):
    assert article(below=below, text=text).published is None


@pytest.mark.parametrize("row", ["<p>{}: {}</p>", "<dl><dt>{}</dt><dd>{}</dd></dl>"])
def test_published_beats_received(row):
    history = row.format("Received", "3 May 2021") + row.format("Published", "9 June 2024")
    assert article(history).published == "2024-06-09"


def test_time_in_utc_takes_the_offset_that_a_meta_tag_gives_it():
    local = "2024-06-08T22:30:00-05:00"
    head = news(datePublished="2024-06-09T03:30:00Z") + meta("article:published_time", local)
    assert article(head=head).published == local


def test_shown_date_decides_between_declarations():
    head = news(datePublished="2021-05-03") + meta("article:published_time", MOMENT)
    assert article("9 June 2024", head=head).published == MOMENT


def test_month_that_two_languages_name_alike():
    text = (
        "<p>Gradsko vijeće priopćilo je da će popravak lukobrana trajati dulje nego što je bilo"
        " planirano, a stanovnici će o svakoj promjeni biti obaviješteni na vrijeme.</p>"
    )
    assert article("9. listopada 2024.", text=text, lang="en").published == "2024-10-09"


@pytest.mark.parametrize(
    ("parts", "is_doubtful"),
    [
        ({"head": news(datePublished=MOMENT)}, False),
        ({"line": "9 June 2024"}, False),
        ({"line": "19/06/2024"}, False),
        ({"line": "09/06/2024"}, True),
        ({"head": meta("date", "09/06/2024")}, True),
        ({"line": "Updated 9 June 2024"}, True),
        ({"head": '<script>var page = {pubtime: "2024-06-09"}</script>'}, True),
        ({"line": "9 June 2021", "head": news(datePublished=MOMENT)}, True),
    ],
)
def test_a_guessed_date_is_marked_as_doubtful(parts, is_doubtful):
    found = article(**parts).origin.metadata.found("published")
    assert found.value
    assert found.is_doubtful == is_doubtful


@pytest.mark.parametrize(
    "parts",
    [
        {"url": "https://coast.example/news/2024/jun/09/inquiry"},
        {"url": "https://coast.example/news/09-06-2024-inquiry", "lang": "en-GB"},
        {
            "url": "https://feeds.example/a",
            "head": meta("og:url", "https://c.example/2024/06/09/a"),
        },
        {"title": f"9.6.2024 - {HEADLINE}"},
        {"line": "09/06/2024", "below": "<p>Archive of 25/05/2024</p>"},
        {"line": "06/09/2024", "below": "<p>Archive of 05/25/2024</p>", "lang": "en-GB"},
        {"line": "Submitted on 2024, June 9"},
        {"line": "9 June'24"},
    ],
)
def test_rarer_places_and_forms(parts):
    assert article(**parts).published == "2024-06-09"


def test_a_time_in_utc_gets_the_day_that_the_page_and_its_url_show():
    parts = {
        "line": "June 9, 2024 at 8:48 p.m.",
        "head": news(datePublished="2024-06-10T00:48:19Z"),
    }
    assert article(**parts).published == "2024-06-10T00:48:19+00:00"
    found = article(**parts, url="https://coast.example/2024/06/09/inquiry")
    assert found.published == "2024-06-09T20:48:19-04:00"


@pytest.mark.parametrize(
    ("line", "published"),
    [
        ("2025-12-02 HKT 18:43", "2025-12-02T18:43:00+08:00"),
        ("2025年12月2日 北京时间 18:43", "2025-12-02T18:43:00+08:00"),
        ("2025.12.2 화 18:43", "2025-12-02T18:43:00"),
        ("18:43 GMT, 2 December 2025", "2025-12-02T18:43:00+00:00"),
        ("08:11 15/11/2022 (GMT+7)", "2022-11-15T08:11:00+07:00"),
        ("Posted: Thu 10:53 PM, Feb 14, 2019", "2019-02-14T22:53:00"),
    ],
)
def test_a_time_is_kept_wherever_it_stands(line, published):
    assert article(line).published == published


@pytest.mark.parametrize(
    "footer",
    [
        "<footer>Coast Times, 3 March 2021</footer>",
        '<div class="site-foot"><p>Last updated: 3 March 2021</p></div>',
        "<div>등록일자 : 2012.03.05 | 발행인 : 문서하</div>",
        "<blockquote>— Ada Quill (@ada) March 3, 2021</blockquote>",
    ],
)
def test_an_undated_page_does_not_get_the_date_in_its_footer(footer):
    assert extract(page().replace("</main>", f"</main>{footer}")).published is None


def test_the_storys_own_footer_dates_it():
    assert article(below="<footer>3 March 2021</footer>").published == "2021-03-03"
