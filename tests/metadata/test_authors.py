import pytest

from tests.metadata.pages import CHINESE, article, chinese, meta, news, script

ADA, BO = "Ada Quill", "Bo de Wit"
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
