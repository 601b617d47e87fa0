"""A paywalled page gives what it shows to a reader who has not paid, and says so."""

import codecs
from random import Random

import pytest

from scrapy_newsbody import Options, extract
from tests.extraction.pages import (
    OTHER,
    PROSE,
    TITLE,
    ZH_PROSE,
    ZH_TITLE,
    joined,
    page,
    paragraphs,
)
from tests.scriptstate.pages import BODY, OTHER_STORY, STORY, URL, assigned, linked, read

ENTITY = {"@type": "NewsArticle", "headline": TITLE, "articleBody": BODY}
DECLARED = linked(ENTITY | {"isAccessibleForFree": False})
TEASER = paragraphs(PROSE[:2])
OFFER = (
    "<div><h3>Subscribe to continue reading</h3>"
    "<p>Get unlimited access to every story on the site and in the app, for $2 a week.</p>"
    "<p>Your subscription renews by itself, and you can cancel it whenever you like.</p></div>"
)


def assert_stub(article, body=joined(*PROSE[:2])):  # noqa: B008
    assert (article.body, article.paywalled, article.is_article) == (body, True, True)
    assert article.confidence <= 0.3


@pytest.mark.parametrize(
    "head",
    [
        DECLARED,
        linked(ENTITY | {"isAccessibleForFree": "False"}),
        linked(ENTITY | {"hasPart": [{"@type": "WebPageElement", "isAccessibleForFree": False}]}),
        '<meta property="article:content_tier" content="locked">',
    ],
)
def test_a_declared_wall_hides_the_state(head):
    assert_stub(extract(page(TEASER, head=head + assigned(STORY)), URL))


@pytest.mark.parametrize(
    "flag", [{"isPremium": True}, {"content_restrictions": {"content_code": "premium"}}]
)
def test_the_state_may_declare_the_wall(flag):
    assert_stub(extract(page(TEASER, head=assigned(STORY | flag)), URL))


def test_a_paywalled_shell_needs_no_browser():
    article = read(DECLARED + assigned(STORY))
    assert (article.body, article.paywalled, article.drop_reason) == ("", True, "too_short")


@pytest.mark.parametrize(
    "offer",
    [
        OFFER,
        "<p>This article is for subscribers only.</p>",
        "<p>Il vous reste 80% de cet article à lire. La suite est réservée aux abonnés.</p>",
        "<p>Suscríbete para seguir leyendo</p>",
        "<p>この記事は有料記事です。</p>",
    ],
)
def test_a_shown_wall(offer):
    assert_stub(extract(page(TEASER + offer, head=assigned(STORY)), URL))


def test_a_chinese_wall():
    html = page(paragraphs(ZH_PROSE[:2]) + "<p>订阅后继续阅读</p>", title=ZH_TITLE)
    assert_stub(extract(html), joined(*ZH_PROSE[:2]))


def test_what_a_wall_hides_stays_folded():
    hidden = f'<div style="display:none">{paragraphs(PROSE[2:])}</div>'
    assert extract(page(TEASER + hidden)).body == BODY
    assert_stub(extract(page(TEASER + hidden, head=DECLARED), URL))
    assert_stub(extract(page(TEASER + hidden + OFFER)))


def shuffled(text):
    return " ".join("".join(Random(0).sample(word, len(word))) for word in text.split())


@pytest.mark.parametrize(
    "scramble",
    [
        shuffled,
        lambda text: codecs.encode(text, "rot13"),
        lambda text: f"Lorem ipsum dolor sit amet, {len(text)} sed do eiusmod tempor ut labore.",
    ],
)
def test_filler_is_left_out(scramble):
    filler = paragraphs(map(scramble, PROSE[2:] + OTHER))
    assert_stub(extract(page(TEASER + filler, head=DECLARED), URL))


def test_a_whole_story_under_a_declared_wall_is_no_stub():
    story = [*PROSE, *OTHER, *(f"On day {n}: {text}" for n, text in enumerate(PROSE))]
    free, walled = (extract(page(paragraphs(story), head=head), URL) for head in ("", DECLARED))
    assert (walled.body, walled.paywalled) == (free.body, True)
    assert walled.confidence > 0.5


def test_a_label_does_not_take_the_story_with_it():
    label = "<p>This article is for subscribers only.</p>"
    assert extract(page(label + paragraphs())).body == BODY


FREE = {
    "declared free": page(paragraphs(), head=linked(ENTITY | {"isAccessibleForFree": True})),
    "a newsletter": page(paragraphs() + "<p>Subscribe to our newsletter for more.</p>"),
    "a class": page(f'<div class="paywall">{paragraphs()}</div>'),
    "a quotation": page(
        paragraphs() + "<p>Readers were told to “subscribe to continue reading”, he said.</p>"
    ),
    "another story's wall": page(
        paragraphs(),
        head=linked({"@type": "ItemList", "itemListElement": [{"isAccessibleForFree": False}]}),
    ),
}


@pytest.mark.parametrize("html", FREE.values(), ids=FREE)
def test_a_free_page(html):
    article = extract(html, URL)
    assert not article.paywalled
    assert BODY in article.body


def test_a_content_selector_keeps_its_body():
    html = page(TEASER + OFFER)
    article = extract(html, URL, Options(content_selector=".text"))
    assert article.paywalled
    assert "Subscribe" in article.body


LATIN = [
    "Quia dolor nemo et est. Sed rerum sint qui natus ea, ut ipsa vero quod magni odit et animi.",
    "Eos autem velit ut id. Omnis iure et sequi a libero, quasi minus non saepe sunt in culpa.",
    "Nihil aut modi qui totam. Illum ex enim vitae sit fugit, at porro unde nam harum ab facere.",
]


def test_latin_filler_shows_a_wall_by_itself():
    assert_stub(extract(page(TEASER + paragraphs(LATIN)), URL))


def test_blurred_and_scrambled_text_shows_a_wall_by_itself():
    filler = paragraphs(codecs.encode(text, "rot13") for text in PROSE[2:] + OTHER)
    assert_stub(extract(page(f'{TEASER}<div class="is-blurred">{filler}</div>'), URL))


def test_blurred_text_under_a_wall_is_left_out_in_any_script():
    filler = paragraphs(text[::-1] for text in ZH_PROSE[2:])
    body = f'{paragraphs(ZH_PROSE[:2])}<div style="filter: blur(4px)">{filler}</div>'
    tier = '<meta property="article:content_tier" content="locked">'
    assert_stub(extract(page(body, title=ZH_TITLE, head=tier)), joined(*ZH_PROSE[:2]))


def test_a_story_may_quote_latin():
    article = extract(page(paragraphs([*PROSE, LATIN[0]])), URL)
    assert not article.paywalled
    assert BODY in article.body


@pytest.mark.parametrize("ending", [" …", "...", " […]", "… Read more", "……[阅读全文]"])
def test_an_excerpt_is_not_trusted(ending):
    article = extract(page(paragraphs([PROSE[0], PROSE[1][:70] + ending])), URL)
    assert (article.is_article, article.paywalled) == (True, False)
    assert article.confidence <= 0.3


def test_a_whole_story_may_end_in_an_ellipsis():
    assert extract(page(paragraphs([*PROSE, OTHER[0] + ".."])), URL).confidence > 0.5


def test_a_box_that_is_named_as_a_wall_hides_the_state():
    box = '<div id="regwall"><h4>Have an account? Log in</h4><h4>Cancel any time</h4></div>'
    assert_stub(extract(page(TEASER, after=box, head=assigned(STORY)), URL))


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("flag", [{"isPremium": True}, {"isFree": False}, {"access": "paid"}])
def test_a_flag_in_the_state_holds_for_json_ld(flag, count):
    head = linked(ENTITY) + assigned({"title": TITLE, "url": URL, "note": "x" * 200} | flag)
    assert_stub(extract(page(paragraphs(PROSE[:count]), head=head), URL), joined(*PROSE[:count]))


def test_a_flag_in_the_state_keeps_text_folded():
    hidden = f'<div style="display:none">{paragraphs(PROSE[2:])}</div>'
    assert_stub(extract(page(TEASER + hidden, head=assigned(STORY | {"isPremium": True})), URL))


def test_the_flag_of_another_story_does_not_count():
    article = read(assigned(STORY | {"related": [OTHER_STORY | {"isPremium": True}]}))
    assert (article.body, article.paywalled) == (BODY, False)
