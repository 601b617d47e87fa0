"""The body is found, whole and alone, in the layouts that trip extractors."""

import pytest

from scrapy_newsbody import Options, extract
from tests.extraction.pages import (
    OTHER,
    PROSE,
    TITLE,
    ZH_PROSE,
    ZH_TITLE,
    amid,
    body_of,
    joined,
    links,
    page,
    paragraphs,
)

TEXT = paragraphs()


def cards(count):
    return "".join(
        f'<div class="k"><h3><a href="/{n}">Ferry fares rise again, part {n}</a></h3>'
        f"<p>{n}: {OTHER[n % 3]}</p></div>"
        for n in range(count)
    )


def thread(count):
    return "".join(
        f'<div class="r"><div class="w"><b>user{n}</b> 2 May 2024</div>'
        f'<div class="s"><p>{OTHER[n % 3]} {OTHER[n % 2]} ({n})</p></div></div>'
        for n in range(count)
    )


LAYOUTS = {
    "plain": page(TEXT),
    "upper case": page(TEXT).replace("<p>", "<P>").replace("<div class", "<DIV CLASS"),
    "unclosed paragraphs": page(TEXT.replace("</p>", "")),
    "line breaks": page("<br><br>".join(PROSE)),
    "divs": page(TEXT.replace("p>", "div>")),
    "each paragraph wrapped": page("".join(f"<div><div><p>{p}</p></div></div>" for p in PROSE)),
    "in a form": page(f'<form action="/"><input type="hidden">{TEXT}</form>'),
    "in an unclosed anchor": page(f'<a name="top">{TEXT}'),
    "in an unclosed nav": page(TEXT, before="<nav>"),
    "in an unclosed header": page(TEXT, before="<header>"),
    "in an unclosed button": page(TEXT, before="<button>Menu"),
    "in noscript": page(f"<noscript>{TEXT}</noscript>"),
    "in the head": f"<html><head><title>{TITLE}</title><main><h1>{TITLE}</h1>{TEXT}</main>",
    "after the end of the page": page(TEXT, before="</body></html>"),
    "across the end of the page": amid("</body></html>"),
    "hidden until a script runs": page(f'<div hidden id="S:0">{TEXT}</div>'),
    "named as comment": page(f'<div class="comment has-share sidebar-right">{TEXT}</div>'),
    "twice, for two screens": page(f'<div class="wide">{TEXT}</div><div class="slim">{TEXT}</div>'),
    "a caption": amid(
        "<figure><img><figcaption>The wall, seen from the sea.</figcaption></figure>"
    ),
    "a pointer": amid(
        '<p><b>Read more:</b> <a href="/a">Ferry fares rise for a third year</a></p>'
    ),
    "related links": amid(f"<div><h4>Related</h4><ul>{links(3, 'Ferry fares, part')}</ul></div>"),
    "an advert": amid('<div class="ad"><span>Advertisement</span></div>'),
    "a newsletter box": amid(
        '<div class="newsletter"><h4>Stay informed</h4><p>Sign up for our newsletter, and get the '
        "news in your inbox.</p><input><button>Go</button></div>"
    ),
    "a byline": page('<p class="byline">By Ann Quill, 3 May 2024</p>' + TEXT),
    "an author's note": page(
        TEXT,
        after='<div class="author-box"><img><p>Ann Quill has covered the coast since 2009, and '
        "lives in the old town with two dogs.</p></div>",
    ),
    "a long thread": page(TEXT, after=f"<div><h3>20 replies</h3>{thread(20)}</div>"),
    "teasers": page(TEXT, after=f"<div><h2>More news</h2>{cards(9)}</div>"),
    "a hidden dialog": page(
        TEXT, before=f'<div style="display:none">{paragraphs(OTHER * 4)}</div>'
    ),
}


@pytest.mark.parametrize("html", LAYOUTS.values(), ids=LAYOUTS)
def test_english(html):
    article = extract(html)
    assert article.body == joined(*PROSE)
    assert article.is_article


ZH_TEXT = paragraphs(ZH_PROSE)
ZH_LAYOUTS = {
    "indented by ideographic spaces": "<br>".join(f"　　{text}<br>" for text in ZH_PROSE),
    "a date line": '<div class="info">2024年6月9日 08:15 来源：海港日报 作者：林舟</div>' + ZH_TEXT,
    "an editor": ZH_TEXT + '<p class="edit">责任编辑：陈帆</p>',
    "a caption": ZH_TEXT.replace(
        "</p>", '</p><p align="center"><img></p><p align="center">图为受损海堤。林舟 摄</p>', 1
    ),
    "page numbers": ZH_TEXT + '<div><b>1</b> <a href="2">2</a> <a href="2">下一页</a></div>',
    "an app plug": ZH_TEXT + "<div><img><p>扫描二维码，下载海港日报客户端</p></div>",
}


@pytest.mark.parametrize("content", ZH_LAYOUTS.values(), ids=ZH_LAYOUTS)
def test_chinese(content):
    assert body_of(page(content, title=ZH_TITLE)) == joined(*ZH_PROSE)


WHOLE = {
    "an interview": [f"{who}: {text}" for text in PROSE for who in ("Quill", "Marsh")],
    "a poem": [
        "The tide comes in",
        "the tide goes out",
        "the wall stands",
        "gulls shout",
        PROSE[0],
    ],
    "arabic": [f"صوّت المجلس يوم الثلاثاء على إعادة بناء الجزء {n} من جدار الميناء." for n in "أبت"],
    "hindi": [
        f"परिषद ने मंगलवार को बंदरगाह की दीवार का भाग {n} फिर बनाने का फैसला किया।" for n in "कखग"
    ],
    "korean": [
        f"시의회는 화요일 폭풍으로 무너진 방파제 {n} 구간을 다시 짓기로 했다." for n in "가나다"
    ],
    "a very long story": [f"Day {n}. {PROSE[n % 6]}" for n in range(1500)],
}


@pytest.mark.parametrize("texts", WHOLE.values(), ids=WHOLE)
def test_nothing_is_lost(texts):
    assert body_of(page(paragraphs(texts))) == joined(*texts)


def test_prose_full_of_links_stays():
    linked = [text.replace("the ", '<a href="/t">the</a> ') for text in PROSE]
    assert body_of(page(paragraphs(linked))) == joined(*PROSE)


FLASHES = {
    "on an outage": (
        "某银行网站今日故障",
        "不少用户反映网站无法登录，访问异常。银行正在紧急抢修。",
    ),
    "english": (TITLE, "The harbour bridge is shut after a crash. Police say to avoid the area."),
    "chinese": (ZH_TITLE, "海港大桥因事故临时封闭。警方提醒过往车辆绕行。"),
}


@pytest.mark.parametrize("refiner", ["learned", "statistical", "fdr", "none"])
@pytest.mark.parametrize(("title", "text"), FLASHES.values(), ids=FLASHES)
def test_a_news_flash_is_an_article(title, text, refiner):
    article = extract(page(f"<p>{text}</p>", title=title), options=Options(refiner=refiner))
    assert (article.body, article.is_article) == (text, True)


APOLOGY = "<p>It may have moved, or the address may be wrong. Try the search box, or go home.</p>"
ZH_APOLOGY = "<p>可能是网址有误，或者内容已经调整，请稍后再试，给您带来不便，敬请谅解。</p>"
NO_ARTICLES = {
    "a section front": page(cards(8), title="Transport"),
    "a list of headlines": page(f"<ul>{links(30, 'Ferry fares rise, part')}</ul>", title="Latest"),
    "not found": page(APOLOGY, title="Oops! Page not found"),
    "not found, at length": page(APOLOGY, title="Sorry, we can’t find that page"),
    "not found, in German": page(APOLOGY, title="404 – Seite nicht gefunden"),
    "not found, in Chinese": page(ZH_APOLOGY, title="抱歉，您访问的页面不存在"),
    "a bot check": page(APOLOGY, title="Just a moment..."),
    "a bot check, in Chinese": page(ZH_APOLOGY, title="请完成安全验证"),
    "not found, under the site's title": page(f"<h2>Page not found</h2>{APOLOGY}", title="News"),
    "a blocked country": page(APOLOGY, title="451: Unavailable for legal reasons"),
    "maintenance": page(APOLOGY, title="We’ll be back soon!"),
    "a login form": page(APOLOGY, title="Sign in"),
    "an empty shell": "<p>Your browser does not support JavaScript. Please enable it to go on.</p>",
    "a consent wall": page(APOLOGY, title="We value your privacy"),
    "consent text alone": (
        '<div id="app"></div><div class="cookie-banner"><p>We and our partners use cookies to '
        "personalise content and ads. You can withdraw your consent at any time.</p></div>"
    ),
}


@pytest.mark.parametrize("html", NO_ARTICLES.values(), ids=NO_ARTICLES)
def test_no_article(html):
    assert not extract(html).is_article


@pytest.mark.parametrize("title", ["Missing sailor not found", "Access denied", "404", "安全验证"])
def test_a_headline_alone_drops_no_story(title):
    assert extract(page(TEXT, title=title)).is_article
    assert extract(page(f"<div>3 May 2024</div><p>{PROSE[0]}</p>", title=title)).is_article


@pytest.mark.parametrize("title", ["Toll rises to 1,404", "Access denied: quay shut to anglers"])
def test_a_flash_with_a_clause_like_a_notice_is_kept(title):
    assert extract(page(f"<p>{PROSE[0]}</p>", title=title)).is_article
