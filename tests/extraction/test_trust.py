"""A story survives what stands around it, and a result says how sure it is."""

import numpy as np
import pytest
from parsel import Selector

from scrapy_newsbody import Options, extract
from scrapy_newsbody.refiners.learned.confidence import estimate_confidence
from scrapy_newsbody.refiners.learned.network import Scores
from tests.extraction.pages import (
    OTHER,
    PROSE,
    REFINERS,
    TITLE,
    amid,
    body_of,
    joined,
    links,
    page,
    paragraphs,
)

TEXT, LEAD, REST = paragraphs(), paragraphs(PROSE[:2]), paragraphs(PROSE[2:])
COMMENTS = {
    "boxes": '<div class="_x"><div><b>user{n}</b> {n}h</div><div><p>{text}</p></div></div>',
    "items": '<li><img><a href="/u/{n}">user{n}</a><p>{text}</p><a href="#">Reply</a></li>',
    "flat": "<h5>user{n}, 2 May 2024</h5><p>{text}</p><hr>",
}


@pytest.mark.parametrize("count", [30, 610, 3000])
@pytest.mark.parametrize("comment", COMMENTS.values(), ids=COMMENTS)
def test_no_number_of_comments_swamps_a_story(comment, count):
    texts = (f"{OTHER[n % 3]} {OTHER[n % 2]} {chr(97 + n % 26) * (n % 7)}" for n in range(count))
    thread = "".join(comment.format(n=n, text=text) for n, text in enumerate(texts))
    article = extract(page(paragraphs(PROSE[:5]), after=f'<div class="_z9">{thread}</div>'))
    assert (article.body, article.is_article) == (joined(*PROSE[:5]), True)


@pytest.mark.parametrize("refiner", REFINERS)
@pytest.mark.parametrize("count", [1, 2, 6])
@pytest.mark.parametrize("name", ["has-comments", "share-enabled", "no-promo"])
def test_a_clutter_word_in_a_wrapper_drops_no_story(name, count, refiner):
    html = page(f'<div class="{name}">{paragraphs(PROSE[:count])}</div>')
    article = extract(html, options=Options(refiner=refiner))
    assert (article.body, article.is_article) == (joined(*PROSE[:count]), True)


FOLDS = {
    "hidden paragraphs": page(LEAD + REST.replace("<p>", "<p hidden>")),
    "a collapsed box": page(
        f'{paragraphs(PROSE[:5])}<div class="more hidden"><p>{PROSE[5]}</p></div>'
    ),
    "a hidden agreement": page(
        TEXT, after=f'<div class="agreement" hidden>{paragraphs(OTHER * 9)}<input></div>'
    ),
    "a hidden message": amid(f"<p hidden>{OTHER[0]}</p>"),
    "a hidden second copy": page(f"{TEXT}<div hidden>{TEXT}</div>"),
}


@pytest.mark.parametrize("html", FOLDS.values(), ids=FOLDS)
def test_only_the_story_is_unfolded(html):
    assert body_of(html) == joined(*PROSE)


def test_streamed_segments_stand_in_their_places():
    slots = '<template id="B:0"></template><template id="P:1"></template>'
    segments = f'<div hidden id="S:1">{paragraphs(PROSE[3:5])}</div>'
    segments += f'<div hidden id="S:0"><p>{PROSE[2]}</p></div>'
    html = page(f"{LEAD}{slots}<p>{PROSE[5]}</p>").replace("</body>", f"{segments}</body>")
    article = extract(html)
    assert article.body == joined(*PROSE)
    held = Selector(html).xpath(article.xpath).xpath("string()").get()
    assert all(text in held for text in PROSE)


TEASERS = "".join(
    f'<div><h3><a href="/{n}">Ferry fares rise again, part {n}</a></h3><p>{OTHER[n % 3]}</p></div>'
    for n in range(12)
)
REASONS = {
    None: page(TEXT),
    "too_short": page("<p>More follows.</p>"),
    "listing": page(TEASERS + f"<ul>{links(9)}</ul>", title="Transport"),
    "notice": page("<p>Check the address, or go back to the home page.</p>", title="Not found"),
}


@pytest.mark.parametrize("refiner", REFINERS)
@pytest.mark.parametrize("reason", REASONS)
def test_a_drop_has_its_reason(reason, refiner):
    assert extract(REASONS[reason], options=Options(refiner=refiner)).drop_reason == reason


def test_confidence_is_high_for_a_story_alone():
    assert extract(page(TEXT)).confidence > 0.9
    assert extract(REASONS["listing"]).confidence < 0.2
    assert extract(REASONS["notice"]).confidence == 0


def test_a_story_in_an_unclosed_hidden_box_outlasts_a_larger_hidden_dialog():
    vendors = f"<div hidden>{paragraphs(f'{n}: {OTHER[n % 3]}' for n in range(200))}</div>"
    story = [*PROSE, *(f"{text} That was in {1990 + n}." for n, text in enumerate(PROSE))]
    html = page(paragraphs(story), before='<div><div class="search" style="display:none"><input>')
    assert body_of(html.replace("</body>", f"</div></div>{vendors}")) == joined(*story)


def test_a_further_story_is_known_by_its_headlines_class():
    def story(tag, title, texts):
        top = f'<div class="_t"><{tag} class="_h">{title}</{tag}></div>'
        return f'<div class="_s">{top}<div class="_b">{paragraphs(texts)}</div></div>'

    other = [f"{text} It was day {n}." for n in range(3) for text in OTHER]
    stories = story("h1", TITLE, PROSE[:2]) + story("h2", "Buses to run later from May", other)
    assert body_of(f"<title>{TITLE}</title><main>{stories}</main>") == joined(*PROSE[:2])


@pytest.mark.parametrize(("count", "is_sure"), [(95, True), (140, True), ('"900"', False)])
def test_a_body_far_below_its_declared_length_is_not_confident(count, is_sure):
    data = f'{{"@type": "NewsArticle", "headline": "{TITLE}", "wordCount": {count}}}'
    confidence = extract(
        page(TEXT, head=f'<script type="application/ld+json">{data}</script>')
    ).confidence
    assert confidence > 0.9 if is_sure else confidence < 0.3


def test_likely_prose_outside_the_body_lowers_the_confidence():
    clusters = extract(page(TEXT)).origin.extraction.clusters
    prose = clusters.winners[:, None].astype(float)
    lead = prose * (prose.cumsum(axis=0) == 1)
    whole, cut = (Scores(prose, None, body, np.ones((1, 1))) for body in (prose, lead))
    styles = clusters.strict
    assert estimate_confidence(clusters, styles, whole, prose[:, 0] > 0) == pytest.approx(1)
    assert estimate_confidence(clusters, styles, cut, lead[:, 0] > 0) < 0.5


def test_text_in_a_style_of_its_own_lowers_the_confidence_however_sure_the_network_is():
    clusters = extract(page(TEXT)).origin.extraction.clusters
    kept = clusters.winners
    scores = Scores(kept[:, None] * 1.0, None, kept[:, None] * 1.0, np.ones((1, 1)))
    each_its_own = np.arange(len(kept))
    assert 0.9 < estimate_confidence(clusters, each_its_own, scores, kept) < 0.98


def test_a_requests_id_marks_a_notice_even_if_it_is_no_part_of_the_body(trained_model):
    text = "Sivusto ei ole juuri nyt käytettävissä, mutta teemme parhaamme asian eteen."
    html = f"<title>Hetkinen</title><h1>Hetkinen</h1><p>{text}</p><p>Ray ID: 8f2c1a9b7e</p>"
    article = extract(html, "https://quay.example/a/1042", Options(model=trained_model))
    assert article.drop_reason == "notice"
