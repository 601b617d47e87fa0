"""Parts of a body that extractors lose, and clutter that they keep."""

import pytest

from scrapy_newsbody import extract
from scrapy_newsbody.refiners.learned import refiner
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

TEXT, ZH_TEXT = paragraphs(), paragraphs(ZH_PROSE)
LEAD, REST = paragraphs(PROSE[:2]), paragraphs(PROSE[2:])

ONLY_THE_PROSE = {
    "a lead with no tag": page(f"{PROSE[0]}<div>{paragraphs(PROSE[1:])}</div>"),
    "the rest behind a button": page(
        f'{LEAD}<a href="#more">Continue reading</a><div style="display:none">{REST}</div>'
    ),
    "the rest marked for a paywall": page(f'{LEAD}<div class="paywall">{REST}</div>'),
    "two columns": page(f'<div class="c1">{LEAD}</div><div class="c2">{REST}</div>'),
    "each in an unclosed div": page("<div>".join(PROSE) + "</div>" * 5),
    "each in an unclosed font": page(TEXT.replace("<p>", "<font><p>")),
    "in an aside": page(f"<aside>{TEXT}</aside>"),
    "in a footer": page(f"<footer>{TEXT}</footer>"),
    "under names that deny": page(f'<div class="ad-free no-comments social-embed">{TEXT}</div>'),
    "spans styled as blocks": page(
        "".join(f'<span style="display:block">{p}</span>' for p in PROSE)
    ),
    "in a textarea, for a script": page(f'<textarea style="display:none">{TEXT}</textarea>'),
    "a pull quote": amid(f"<blockquote>“{PROSE[4][39:]}”</blockquote>"),
    "a teaser": amid(f'<div><a href="/o"><img><h3>Fares rise</h3><p>{OTHER[0]}</p></a></div>'),
    "a gallery": amid(
        "".join(f"<figure><img><figcaption>{o}</figcaption></figure>" for o in OTHER)
    ),
    "tags": page(TEXT + '<p>Tags: <a href="/a">harbour</a>, <a href="/b">council</a></p>'),
    "a copyright line": page(TEXT + "<p>© 2024 Quay Times. All rights reserved.</p>"),
    "a logo in an h1": (
        '<title>Quay Times</title><h1><a href="/">Quay Times</a></h1>'
        f"<div><h3>{TITLE}</h3><div>3 May 2024</div><div>{TEXT}</div></div>"
    ),
    "a next story": (
        f"<title>{TITLE}</title><article><h1>{TITLE}</h1>{TEXT}</article>"
        f"<article><h1>Buses to run later</h1>{paragraphs(OTHER * 3)}</article>"
    ),
}


@pytest.mark.parametrize("html", ONLY_THE_PROSE.values(), ids=ONLY_THE_PROSE)
def test_only_the_prose(html):
    assert body_of(html) == joined(*PROSE)


KEPT = {
    "short lines": ("<p>“No.”</p><p>Why not?</p>", "“No.”\n\nWhy not?"),
    "a definition list": ("<dl><dt>Cost</dt><dd>Four million</dd></dl>", "Cost\nFour million"),
    "a nested list": ("<ul><li>First<ul><li>Survey</li></ul></li></ul>", "First\nSurvey"),
    "a linked subheading": ('<h2><a href="#a">What it will cost</a></h2>', "What it will cost"),
    "an h1 as a subheading": ("<h1>What it will cost</h1>", "What it will cost"),
    "a quoted post": (
        f'<blockquote class="twitter-tweet"><p>{OTHER[0]}</p></blockquote>',
        OTHER[0],
    ),
}


@pytest.mark.parametrize(("markup", "text"), KEPT.values(), ids=KEPT)
def test_a_part_is_kept(markup, text):
    assert body_of(amid(markup)) == joined(*PROSE[:2], text, *PROSE[2:])


def test_slides_in_the_markup_of_the_introduction_are_no_further_story():
    def slide(heading, credit, texts):
        text = f'<div class="t">{paragraphs(texts)}</div>'
        return f'<div class="slide">{heading}<div>{credit}</div>{text}</div>'

    html = slide(f"<h1>{TITLE}</h1>", "3 May 2024", PROSE[:3])
    html += slide("<h2>Who pays</h2>", "Quay Pictures", PROSE[3:])
    assert PROSE[-1] in body_of(f"<title>{TITLE}</title>{html}")


def test_a_body_in_an_unclosed_link_is_kept():
    article = extract(page(f'<a href="/next">{TEXT}{paragraphs(OTHER)}'))
    assert article.body == joined(*PROSE, *OTHER)
    assert article.is_article


def test_a_list_may_end_the_body():
    ending = "<p>Roads to be closed:</p><ul><li>Quay Street</li><li>Fish Lane</li></ul>"
    expected = joined(*PROSE, "Roads to be closed:", "Quay Street\nFish Lane")
    assert body_of(page(TEXT + ending)) == expected


def test_a_chinese_disclaimer_is_left_out():
    disclaimer = "<p>免责声明：本文仅代表作者个人观点，与本网无关。请读者仅作参考。</p>"
    assert body_of(page(ZH_TEXT + disclaimer, title=ZH_TITLE)) == joined(*ZH_PROSE)


ENTRIES = {
    "numbered lines": "<p><b>{n}. Pier {name}</b></p><p>{text}</p>",
    "cards": '<div class="item"><h3>{n}. Pier {name}</h3><img><div><p>{text}</p></div></div>',
    "slides": '<div class="slide"><h2>Pier {name}</h2><figure><img></figure><p>{text}</p></div>',
}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_a_list_story_keeps_its_entries(entry):
    texts = [f"{PROSE[n % 4 + 2]} {OTHER[n % 3]}" for n in range(12)]
    names = ["North", "South", "East", "West"] * 3
    entries = (entry.format(n=n + 1, name=names[n], text=text) for n, text in enumerate(texts))
    body = body_of(page(LEAD + "".join(entries), title="The twelve piers that most need repair"))
    assert [text for text in (*PROSE[:2], *texts) if text not in body] == []


def test_a_story_goes_on_in_a_copy_of_its_box():
    def box(texts):
        return f'<div class="_r"><div class="_b">{paragraphs(texts)}</div></div>'

    related = f"<div><h4>More on this</h4><ul>{links(3, 'Ferry fares rise, part')}</ul></div>"
    assert body_of(page(box(PROSE[:2]) + related + box(PROSE[2:]))) == joined(*PROSE)


def test_a_table_is_whole_however_long():
    rows = "".join(f"<tr><td>Ward {n}<td>{n % 97}<td>{n % 13}" for n in range(20_000))
    body = body_of(amid(f"<table>{rows}</table>"))
    assert (body.count("Ward "), PROSE[-1] in body) == (20_000, True)


def test_a_page_without_links_is_no_listing(monkeypatch):
    monkeypatch.setattr(refiner, "ARTICLE_PROBABILITY_AT_LISTING_URL", 2)  # No page reaches this.
    html, url = f"<article><h1>{TITLE}</h1>{TEXT}</article>", "https://news.example/tag/ferries"
    assert extract(html, url).drop_reason is None
    assert extract(html + links(3), url).drop_reason == "listing"
