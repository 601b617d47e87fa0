import pytest

from tests.metadata.pages import ENGLISH, HEADLINE, article, chinese, meta, news

SITE = meta("og:site_name", "The Coast Times")


@pytest.mark.parametrize(
    ("declared", "title"),
    [
        (f"{HEADLINE} | Local | Some Paper", HEADLINE),
        (f"{HEADLINE} - Some Paper", HEADLINE),
        (f"Coast Times - {HEADLINE}", HEADLINE),
        ("Gales - The Coast Times", "Gales"),
        ("Sea wall - what we know so far - coast.example", "Sea wall - what we know so far"),
        ("Rovers win 78-76 in a well-earned final", "Rovers win 78-76 in a well-earned final"),
        ("港口调查听证会开幕_本地_海岸网", "港口调查听证会开幕"),
        ("飞鱼78-76险胜松鼠--体育--海岸网", "飞鱼78-76险胜松鼠"),
        ("大桥封闭_海岸市人民政府门户网站", "大桥封闭"),
        (f"{HEADLINE}_Coast Times", HEADLINE),
        (f"{HEADLINE} ⋆ Coast Times", HEADLINE),
        ("Coast Times - 独家｜港口调查听证会开幕", "独家｜港口调查听证会开幕"),
        ("여야 정부 예산안 합의 · 내일 본회의 처리", "여야 정부 예산안 합의 · 내일 본회의 처리"),
        ("The Coast Times", None),
        ("", None),
    ],
)
def test_declared_title_loses_the_site_name(declared, title):
    found = article(title=declared, heading="", head=SITE, url="https://www.coast.example/a")
    assert found.title == title


@pytest.mark.parametrize(
    "heading",
    [
        f"<h1>{HEADLINE}</h1>",
        f"<h1><span>Sea wall</span><span>{HEADLINE}</span></h1>",
        f"<h1><div>Sponsored</div>{HEADLINE}</h1>",
        "<h1>Harbour inquiry opens<br>with new evidence</h1>",
        f"<h1>{HEADLINE} | The Coast Times</h1>",
        f"<h1>Local news</h1><h2>{HEADLINE}</h2>",
    ],
)
def test_shown_headline(heading):
    assert article(heading=heading, title=f"{HEADLINE} | Local news", head=SITE).title == HEADLINE


@pytest.mark.parametrize(
    "logo", ['<h1><a href="/">Tide Tables</a></h1>', '<h1 class="site-title">Tide Tables</h1>']
)
@pytest.mark.parametrize("heading", ["<h3>{}</h3>", '<div class="post-title">{}</div>'])
def test_logo_is_not_the_headline(logo, heading):
    assert (
        article(title="Tide Tables", above=logo, heading=heading.format(HEADLINE)).title == HEADLINE
    )


def test_headline_wins_over_a_title_for_search_engines():
    found = article(title="Sea wall inquiry: latest updates", heading=f"<h1>{HEADLINE}</h1>")
    assert found.title == HEADLINE


def test_news_article_corrects_a_heading_that_nothing_bears_out():
    found = article(title="", heading="<h1>Local news</h1>", head=news(headline=HEADLINE))
    assert found.title == HEADLINE


def test_dash_in_a_shown_headline_stays():
    assert (
        chinese(title="海堤维修_海岸网", heading="<h1>海堤维修-第二期</h1>").title
        == "海堤维修-第二期"
    )


def test_entities_and_tags_in_json_ld():
    head = news(headline="Fish &amp;amp; <em>chips</em> &#8211; cut&copy, 1 < 2")
    assert article(title="", heading="", head=head).title == "Fish & chips – cut&copy, 1 < 2"


@pytest.mark.parametrize(
    ("heading", "lines"),
    [
        ("<h1>Harbour inquiry opens<br>with new evidence</h1>", 2),
        (f"<h1>Local news</h1><h2>{HEADLINE}</h2>", 1),
        (f"<div class=breadcrumb>{HEADLINE}</div><div>{HEADLINE}</div>", 1),
    ],
)
def test_title_is_the_headline_that_the_body_leaves_out(heading, lines):
    found = article(heading=heading, title=f"{HEADLINE} | Local news")
    extraction = found.origin.extraction
    shown = [extraction.page.blocks.text(line) for line in extraction.headline.lines]
    assert (len(shown), " ".join(shown), found.title) == (lines, HEADLINE, HEADLINE)
    assert "inquiry" not in found.body


def test_declared_title_wins_over_a_subheading_that_shares_its_words():
    found = article(heading="<h2>Harbour inquiry</h2>", head=meta("og:title", HEADLINE))
    assert found.title == HEADLINE


def test_declared_title_wins_over_an_unrelated_h1_far_from_the_start_of_the_story():
    appeal = "<h1>A message from our founder, who needs your help</h1>"
    found = article(heading="", below=appeal + ENGLISH, head=meta("og:title", HEADLINE))
    assert found.title == HEADLINE


def test_json_ld_that_is_cut_at_a_quotation_mark_corrects_nothing():
    headline = "Harbour inquiry hears of a « grave risk » to the town"
    assert (
        article(title=headline, head=news(headline="Harbour inquiry hears of a")).title == headline
    )


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("<span>Sea wall</span><span>Inquiry opens today</span>", "Sea wall Inquiry opens today"),
        ("You<b>Tube shows the inquiry</b>", "YouTube shows the inquiry"),
    ],
)
def test_phrases_of_a_heading_do_not_run_together(heading, title):
    assert article(heading=f"<h1>{heading}</h1>").title == title


@pytest.mark.parametrize(
    "heading",
    [
        f'<h1 class="text-brand">{HEADLINE}</h1>',
        f'<h1><span class="plus-logo">Plus</span> {HEADLINE}</h1>',
    ],
)
def test_a_colour_or_a_badge_does_not_make_a_headline_a_logo(heading):
    assert HEADLINE in article(title="The Coast Times", heading=heading, head=SITE).title


def test_a_site_that_gives_the_headline_as_its_name():
    head = meta("og:title", HEADLINE) + meta("og:site_name", HEADLINE)
    found = article(head=head + news(publisher={"name": "The Coast Times"}))
    assert (found.title, found.site_name) == (HEADLINE, "The Coast Times")


WHOLE_HEADLINES = [
    "Digue : pour « faire plus et mieux », la ville ouvre une enquête",
    "« The Coast Times » lance une enquête sur la digue du port",
    "« Assez » : le port ouvre une enquête ‹ sans délai › sur la digue",
    "방파제 보수 공사 다음 주 시작…26일 주민 설명회 · 27일 착공",
    "海堤五級火｜多個路段封閉 運輸署料交通較繁忙",
    "海堤大火│頭七公眾悼念 大批市民到場獻花│多圖",
    "港の調査が始まる ・ 住民説明会は26日",
    "Live | Harbour inquiry opens with new evidence",
    "Harbour inquiry opens • What we know so far",
    "Дамба :: порт начинает расследование > подробности",
]


@pytest.mark.parametrize("suffix", ["", " - The Coast Times", "│The Coast Times", " « Coast Times"])
@pytest.mark.parametrize("headline", WHOLE_HEADLINES)
def test_only_the_site_name_leaves_a_headline(headline, suffix):
    declared = headline + suffix
    head = SITE + meta("og:title", declared) + news(headline=declared)
    for heading in headline, declared:
        assert article(title=declared, head=head, heading=f"<h1>{heading}</h1>").title == headline


@pytest.mark.parametrize("headline", WHOLE_HEADLINES)
def test_a_declared_headline_stays_whole_where_none_shows(headline):
    found = article(title="", heading="", head=SITE + meta("og:title", headline))
    assert found.title == headline


@pytest.mark.parametrize("separator", [*"|｜│┃丨︱", " · ", " :: ", " > ", " — ", " : ", "：", "_"])
def test_site_name_goes_after_any_separator(separator):
    declared = f"港口調查聽證會開幕{separator}海岸新聞網"
    head = meta("og:site_name", "海岸") + news(headline=declared)
    assert chinese(title=declared, head=head, heading="").title == "港口調查聽證會開幕"


def test_json_ld_does_not_add_an_unknown_site_name_to_the_headline():
    declared = f"{HEADLINE} │ Tide Tables"
    found = article(title=declared, head=news(headline=declared), heading=f"<h1>{HEADLINE}</h1>")
    assert found.title == HEADLINE


def test_a_kicker_stays_if_the_page_shows_it_with_the_headline():
    whole = f"Sea wall - {HEADLINE}"
    below = f"<h2><span>Sea wall</span> <span>{HEADLINE}</span></h2>"
    assert article(head=news(headline=whole)).title == HEADLINE
    assert article(head=news(headline=whole), below=below).title == whole


def test_a_standfirst_marked_as_h1_is_not_the_title():
    standfirst = "Find out what the town can expect this winter, and who pays for it. " * 4
    found = article(heading=f"<h1>{standfirst}</h1>", head=meta("og:title", HEADLINE))
    assert found.title == HEADLINE


def test_a_headline_above_the_story_wins_over_unrelated_json_ld():
    other = "Town awaits verdict"
    found = article(title=other, head=news(headline=other), heading=f"<h1>{HEADLINE}</h1>")
    assert found.title == HEADLINE
