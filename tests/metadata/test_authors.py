import pytest

from scrapy_newsbody import Options, extract
from tests.metadata.pages import (
    CHINESE,
    ENGLISH,
    HEADLINE,
    article,
    chinese,
    meta,
    news,
    page,
    script,
)

ADA, BO = "Ada Quill", "Bo de Wit"
NO_REFINER = Options(refiner="none")
SITE = meta("og:site_name", "Coast Times")


@pytest.mark.parametrize(
    "parts",
    [
        {"head": news(author=[{"name": ADA}, {"givenName": "Bo", "familyName": "de Wit"}])},
        {"head": news(author=f"By {ADA} (aq) and {BO}, Staff Writer")},
        {"head": news(author=[{"@id": "#a"}, BO, BO]) + script({"@id": "#a", "name": ADA})},
        {"head": meta("author", f"{ADA}, PhD; {BO}, RD")},
        {"head": meta("citation_author", "Quill, Ada") + meta("citation_author", "de Wit, Bo")},
        {"head": meta("article:author", "https://example.com/a") + meta("author", f"{ADA} y {BO}")},
        {
            "below": f'<p itemprop="author"><b itemprop="name">{ADA}</b> @aq</p>'
            f'<i itemprop="author">{BO}</i>'
        },
        {
            "below": "".join(
                f'<div itemprop="author" itemscope><meta itemprop="name" content="{name}"></div>'
                for name in (ADA, BO)
            )
        },
        {"line": f"By {ADA} and {BO} on June 9, 2024"},
        {"line": f"9.6.2024 | Von <a>{ADA}</a>, <a>{BO}</a> / <a>Keine Kommentare</a>"},
        {"line": f"<p>Written by</p><p>{ADA} and {BO}</p>"},
        {"line": f"Photos and Story By {ADA} and {BO}"},
        {"line": f"By {ADA} and {BO}/Harbour News"},
        {"line": f"Written by {ADA} & {BO}. Edited by Cy Marsh"},
        {
            "line": f'<a rel="author">{ADA}</a><a rel="author">{BO}</a>'
            '<a class="author">Email us</a>'
        },
        {"line": f"By {ADA} and {BO}", "head": meta("author", "webdesk")},
        {"line": f"By {ADA} and {BO}", "head": SITE + news(author="Coast Times")},
    ],
)
def test_sources(parts):
    assert article(**parts).authors == [ADA, BO]


@pytest.mark.parametrize("head", [meta("author", "Coast Times"), news(author="Coast Times")])
@pytest.mark.parametrize("line", [f'<a rel="author">{ADA}</a>', f"By {ADA}, Coast Times"])
def test_a_site_that_only_the_title_names_gives_way_to_the_byline(head, line):
    found = article(line, head=head, title="Gales | Coast Times", heading="<h1>Gales</h1>")
    assert found.authors == [ADA]


def test_an_author_who_ends_the_title_stays():
    found = article(head=meta("author", ADA), title=f"Gales | {ADA}", heading="<h1>Gales</h1>")
    assert found.authors == [ADA]


@pytest.mark.parametrize(
    "head",
    [
        news(author="#a") + script({"@id": "#a", "name": ADA}),
        news(author=ADA).replace("}", ", }"),
        news(author=ADA, description="it's").replace("'", r"\'"),
    ],
    ids=["a bare ID", "a trailing comma", "an escaped apostrophe"],
)
def test_loosely_written_json_ld_is_read(head):
    assert article(head=head).authors == [ADA]


@pytest.mark.parametrize("name", ["José Ortega y Gasset", "Sam Hill, Jr.", "Ana O’Neil-Ray", "dpa"])
def test_name_stays_whole(name):
    assert article(head=news(author=name)).authors == [name]


@pytest.mark.parametrize(
    "parts",
    [
        {"head": SITE + meta("author", "Coast Times")},
        {"head": meta("author", "admin")},
        {"head": meta("author", "105092")},
        {"head": news(image={"@type": "ImageObject", "author": ADA})},
        {"line": f"Edited by {ADA}"},
        {"line": f"Photo by {ADA}"},
        {"line": "By the numbers"},
        {"line": "<p>By</p><p>Share</p>"},
        {"head": meta("author", "coast.de, Frankfurt, Germany")},
        {"title": "By Any Means"},
        {"above": f'<ul><li><a href="/2">Ferry fares to rise again</a><p>By {ADA}</p></li></ul>'},
        {"below": f'<div itemscope><b itemprop="author">{ADA}</b> Well said!</div>'},
    ],
)
def test_others_are_not_authors(parts):
    assert article(**parts).authors == []


def test_publisher_that_signs_its_article():
    assert article(head=SITE + news(author={"name": "Coast Times"})).authors == ["Coast Times"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("2024年6月9日 来源：海岸日报 作者：闻砚秋 祁野 责任编辑：冉知夏", ["闻砚秋", "祁野"]),
        ("作者：祁 野稿源：海岸日报", ["祁野"]),
        ("<span>作者：闻砚秋</span><span>海岸日报</span>", ["闻砚秋"]),
        ("作者：<a>闻砚秋</a>、<a>祁野</a>", ["闻砚秋", "祁野"]),
        ("作者：海岸日报记者 闻砚秋", ["闻砚秋"]),
        ("文/闻砚秋 图/祁野", ["闻砚秋"]),
        ("本报记者 闻砚秋 通讯员 祁野", ["闻砚秋", "祁野"]),
        ("記者藍映竹／霧嶺報導", ["藍映竹"]),
        ("記者藍映竹 霧嶺報導", ["藍映竹"]),
        ("海岸网6月9日电（记者闻砚秋、祁野）调查今天开始。", ["闻砚秋", "祁野"]),
        ("2024.06.09 김하늘 기자", ["김하늘"]),
        ("作者： 编辑：冉知夏", []),
        ("作者：佚名", []),
        ("海岸报记者 祁野 山东济南报道", ["祁野"]),
        ('<span class="author">闻砚秋</span>', ["闻砚秋"]),
        ('<span class="author">已有<b>2</b>人评论</span>', []),
        ("本报记者 祁野 摄", []),
        ("<a>作者简介</a> <a>记者博客</a>", []),
        ("记者了解到，调查今天开始。", []),
    ],
)
def test_east_asian_credits(line, names):
    assert chinese(line).authors == names


def test_credit_that_ends_the_story():
    below = CHINESE.replace("</p>", "（记者 闻砚秋）</p><p>（责任编辑：冉知夏）</p>")
    assert chinese(below=below).authors == ["闻砚秋"]


@pytest.mark.parametrize("name", ["冉知夏", "海岸网", "news.example.cn"])
def test_meta_tag_that_names_the_editor_or_a_site(name):
    assert chinese("编辑：冉知夏", head=meta("author", name)).authors == []


@pytest.mark.parametrize(
    ("credit", "names"),
    [
        ("Smith, Jane", ["Jane Smith"]),
        ("Quill, Ada; de Wit, Bo", [ADA, BO]),
        ("Reuters, AFP", ["Reuters", "AFP"]),
        (f"{ADA}, dpa", [ADA, "dpa"]),
        (f"{ADA}, Frankfurt", [ADA]),
        (f"{ADA}, New York", [ADA]),
        (f"{ADA}, Head of Research, {BO}", [ADA, BO]),
        (f"{ADA} Senior Staff Writer", [ADA]),
        (f"{ADA} | The Harbour Journal", [ADA]),
        (f"{ADA}, University of Leeds", [ADA]),
        ("Redaktion coast.de", ["Redaktion coast.de"]),
        *(
            (name, [name])
            for name in (
                "Centers for Disease Control and Prevention",
                "Food and Drug Administration",
            )
        ),
        *((junk, []) for junk in ("name", "Submitted", "整合", "RSS Feed", "web_desk", "coast.de")),
    ],
)
@pytest.mark.parametrize("declare", [lambda c: meta("author", c), lambda c: news(author=c)])
def test_credit(credit, names, declare):
    assert article(head=declare(credit)).authors == names


@pytest.mark.parametrize("head", [meta("author", "网易"), news(author="网易")])
def test_portal_is_no_author(head):
    assert chinese(title="港口调查听证会开幕_网易新闻", head=head).authors == []


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("كتب - ريما السعدون", "ريما السعدون"),
        ("بقلم: ريما السعدون", "ريما السعدون"),
        ("Από Ελένη Μάρκου", "Ελένη Μάρκου"),
        ("Szerző: Kovács Anna", "Kovács Anna"),
        (f"Submitted by {ADA} on 9 June 2024", ADA),
    ],
)
def test_byline_beats_the_account_in_json_ld(line, name):
    assert article(line, head=news(author="Coastal Publishing")).authors == [name]


@pytest.mark.parametrize(
    "parts",
    [
        {"head": news(author=ADA), "line": f"By {ADA} and {BO}"},
        {"head": news(author=ADA) + meta("author", f"{ADA},{BO}")},
        {"head": SITE + news(author=[ADA, BO, "Coast Times"])},
        {"below": f"<p>(Reporting by {ADA} and {BO}; Editing by Cy Marsh)</p>"},
    ],
)
def test_all_the_authors_and_no_one_else(parts):
    assert article(**parts).authors == [ADA, BO]


@pytest.mark.parametrize(
    "parts",
    [
        {"below": '<p style="text-align: right"><b>Kim Hòa</b> (<i>Theo Reuters</i>)</p>'},
        {"below": '<p align="right">Bài và ảnh: <b>Kim Hòa</b></p>'},
        {"below": '<p class="author_mail">Kim Hòa</p>'},
        {"below": "<p>— Kim Hòa</p>"},
        {"below": "<p><b>Reporter :</b> Kim Hòa</p>"},
        {"below": "<p>By Kim Hòa</p>"},
        {"line": '<a href="/authors/kim-hoa">Kim Hòa</a> - 9 June 2024'},
        {"line": "By Kim Hòa, Coast Mail"},
    ],
)
def test_a_shown_name_wins_over_the_site_as_author(parts):
    head = meta("og:site_name", "Coast Mail") + news(author="Coast Mail")
    assert article(head=head, **parts).authors == ["Kim Hòa"]


@pytest.mark.parametrize(
    "parts",
    [
        {"below": "<p>Harbour Watch</p>"},
        {"below": '<p align="right"><a href="/news">Coast News</a></p>'},
        {"below": '<p align="right">Sea Wall - Photo: Cy Marsh</p>'},
        {"below": "<blockquote><p>The sea always wins.</p><p>— Cy Marsh</p></blockquote>"},
        {"line": '<a href="/authors/cy-marsh">Send Mail</a>'},
    ],
)
def test_other_capitalised_lines_are_not_signatures(parts):
    assert article(**parts).authors == []


def test_authors_on_lines_of_their_own():
    line = '<p class="byline">Ada Quill</p><p>Twitter</p><p class="byline">Cy Marsh</p>'
    assert article(line).authors == ["Ada Quill", "Cy Marsh"]


@pytest.mark.parametrize("head", [news(creator="Ada Quill"), meta("article:byline", "Ada Quill")])
def test_rarer_declarations(head):
    assert article(head=head).authors == ["Ada Quill"]


def test_an_outlet_whose_name_ends_in_digits_is_not_cut_to_a_word():
    assert chinese("<b>作者：</b><b>海岸01</b><b>責任編輯</b>").authors == ["海岸01"]


def test_a_section_is_not_the_creator():
    assert article(head=news(creator="Local", articleSection="Local news")).authors == []


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ('<a href="/aq">Ada Quill</a> <span>Northby</span>', "Ada Quill"),
        ('<a href="/aq"><b>Ada Quill</b> <b>Northby</b></a>', "Ada Quill Northby"),
        ("<b>Ada Quill</b> <b>Northby</b>", "Ada Quill Northby"),
    ],
)
def test_a_declared_name_ends_where_its_link_does(line, name):
    assert article(line, head=news(author="Ada Quill Northby")).authors == [name]


WEN, LAN = "溫書庭", "藍子晴"
SALMA, YASSER, WALID = "سلمى الحداد", "ياسر النجار", "محمد وليد حسن"
MARTA, JOAO = "Marta Quintela", "João Prado"
REGIONAL_BYLINES = {
    f"生活中心／{WEN}、{LAN}報導": [WEN, LAN],
    f"{WEN}／綜合報導": [WEN],
    f"編譯{WEN}／綜合報導": [WEN],
    f"2024/06/09 18:58 {WEN} {LAN} 報導": [WEN, LAN],
    f"【{WEN}╱台北報導】市議會今天開會。": [WEN],
    f"（中央社記者{WEN}、{LAN}台北9日電）市議會今天開會。": [WEN, LAN],
    f"文．{WEN}": [WEN],
    f"◎{WEN}": [WEN],
    f"本报记者 {WEN} 北京报道": [WEN],
    "政治中心／綜合報導": [],
    "國際組／台北報導": [],
    f"كتب ــ {SALMA} و{YASSER}:": [SALMA, YASSER],
    f"كتب: {WALID}": [WALID],
    f"بواسطة {SALMA}": [SALMA],
    f"القاهرة - {SALMA}": [SALMA],
    f"{SALMA} (أبوظبي)": [SALMA],
    f"Por {MARTA} e {JOAO}, TV Costa": [MARTA, JOAO],
    f"{MARTA} Do G1, em São Paulo": [MARTA],
    f"<p>{MARTA}</p><p>Da Agência Costa</p>": [MARTA],
    f"<p itemprop=author>{MARTA}<br>Política</p>": [MARTA],
    "<p itemprop=author>ANA LUZ<br>RUI PAZ<br>DE PORTO ALEGRE</p>": ["ANA LUZ", "RUI PAZ"],
}


@pytest.mark.parametrize(("line", "names"), REGIONAL_BYLINES.items())
def test_taiwanese_arabic_and_brazilian_bylines(line, names):
    assert article(line).authors == names


def unrefined(text, **parts):
    return extract(page(text="", heading=f"<h1>{HEADLINE}</h1>{text}", **parts), options=NO_REFINER)


@pytest.mark.parametrize("line", [f"By {ADA}", f"記者{WEN}／台北報導", f"كتبت: {SALMA}"])
def test_the_byline_that_gave_the_authors_is_not_in_the_body(line):
    found = unrefined(f"<p>{line}</p>{ENGLISH}")
    assert len(found.authors) == 1
    assert found.body == found.markdown == unrefined(ENGLISH).body
    assert found.cluster_size == unrefined(ENGLISH).cluster_size


@pytest.mark.parametrize("line", ["Sam Hill", f"{ADA} went to see the wall."])
def test_other_lines_with_names_stay_in_the_body(line):
    assert line in unrefined(f"<p>{line}</p>{ENGLISH}", head=news(author=ADA)).body
