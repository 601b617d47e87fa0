import json
from pathlib import Path

import pytest

from scrapy_newsbody import Options, extract

SITE = "https://news.example"
PARAGRAPH = (
    "<p>On day {} of the hearing, the council said that repairs to the sea wall would take longer "
    "than planned, and that residents of the lower town would be told of any change.</p>"
)
PHOTO = '<img src="/photo.jpg">'
FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def article(middle="", lead="", after="", above="", head="", **options):
    first, second = ("".join(map(PARAGRAPH.format, days)) for days in ((1, 2, 3), (4, 5, 6)))
    page = f"""<head><title>Harbour inquiry opens</title>{head}</head><body>
        <header><img src="/masthead.jpg"><a href="/">Home</a> <a href="/world">World</a></header>
        <article>{above}<h1>Harbour inquiry opens</h1>{lead}<div>{first}{middle}{second}</div>
        </article>{after}<footer><a href="/about">About us</a></footer>"""
    return extract(page, f"{SITE}/story", Options(**options))


def paths(*args, **kwargs):
    return [image["url"].removeprefix(SITE) for image in article(*args, **kwargs).images]


def test_an_image_is_a_plain_dict():
    figure = '<figure><img src="a.jpg" alt=" The\nwall "><figcaption>At dawn</figcaption></figure>'
    assert article(figure).images == [
        {"url": f"{SITE}/a.jpg", "alt": "The wall", "caption": "At dawn"}
    ]


@pytest.mark.parametrize("place", ["above", "lead", "middle"])
def test_images_from_the_top_of_the_article_on_are_its_own(place):
    found = article(**{place: PHOTO})
    assert found.images == [{"url": f"{SITE}/photo.jpg", "alt": None, "caption": None}]
    assert f"![]({SITE}/photo.jpg)" in found.markdown
    assert found.markdown.startswith("![") == (place != "middle")


def test_an_image_after_the_article_is_not():
    assert paths(after=f"<div>{PHOTO}</div>") == []


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="data:image/gif;base64,R0lG" data-src="/photo.jpg" width="1" height="1">',
        '<img src="/img/grey.gif" data-original="/photo.jpg">',
        '<img data-lazy="true" data-lazy-src="/photo.jpg" style="display:none">',
        '<img src="/s.jpg" srcset="/m.jpg 600w,/photo.jpg 1200w, /s.jpg 300w">',
        '<img data-srcset="/s.jpg, /photo.jpg 2x">',
        '<picture><source srcset="/photo.jpg 2x"><img></picture>',
        '<picture><source srcset="/photo.jpg"><img src="/s.jpg"></picture>',
        '<picture><source srcset="/s.jpg 400w"><source srcset="/photo.jpg 900w">'
        '<img src="/s.jpg" srcset="/m.jpg 600w"></picture>',
        '<picture><source media="(min-width: 500px)" srcset="/m.jpg"></source>'
        '<source media="(min-width: 1000px)" srcset="/photo.jpg"></source><img></picture>',
        f'<picture><source media="(max-width: 500px)" srcset="/s.jpg 2x">{PHOTO}</picture>',
        '<picture><source media="(max-width: 500px)" srcset="/photo.jpg"><img></picture>',
        '<picture><source type="image/avif" srcset="/a.avif 900w">'
        '<img srcset="/photo.jpg 900w"></picture>',
        '<picture><source srcset="data:image/gif;base64,R0lG"><img data-src=/photo.jpg></picture>',
        f'<img src="/placeholder.png"><noscript>{PHOTO}</noscript>',
        '<img data-src="/photo.jpg"><noscript><img src="/small.jpg"></noscript>',
        f'<a href="/photo-large.jpg">{PHOTO}</a>',
        f'<figure><a href="https://photos.example/1">{PHOTO}</a></figure>',
        PHOTO * 2,
    ],
)
def test_the_picture_is_found_once(markup):
    assert paths(markup) == ["/photo.jpg"]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "images" in case])
def test_case(name):
    found = extract((FOLDER / f"{name}.html").read_bytes(), CASES[name]["url"])
    assert [image["url"] for image in found.images] == CASES[name]["images"]


def test_a_pictures_sources_are_read_for_its_first_image_alone():
    picture = f'<picture><source srcset="/large.jpg"><img src="/small.jpg">{PHOTO}</picture>'
    assert paths(picture) == ["/large.jpg", "/photo.jpg"]


def test_a_described_drawing_is_no_icon():
    assert paths('<img src="/a.svg" alt="Herring prices since January">') == ["/a.svg"]


def test_commas_in_a_srcset_url_stay():
    assert paths('<img srcset="/w_1,h_1/a.jpg 100w, /w_9,h_9/a.jpg 900w">') == ["/w_9,h_9/a.jpg"]


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="/t.jpg" width="1" height="1">',
        '<noscript><img src="https://stats.example/hit?id=1"></noscript>',
        '<img src="/a.jpg" style="width: 24px">',
        '<img src="/a.jpg" style="display: none">',
        '<img src="/a.jpg" width="728" height="90">',
        '<img src="/img/siteLogo.png">',
        '<img src="/avatars/17.jpg">',
        '<img src="/img/tick-24x24.png">',
        '<img src="/img/check.svg" alt="Yes">',
        '<img src="/img/star.png">' * 3,
        '<img src="/count.gif?id=17">',
        '<img src="/img/mail.gif">',
        '<img src="/img/no-image.jpg">',
        '<img src="/img/loading.jpg">',
        '<img src="http://[cdn]/a.jpg">',
        '<img src="/a.jpg" alt="扫描二维码关注">',
        '<img src="javascript:alert(1)">',
        '<img src="data:image/png;base64,QUJD">',
        f'<div class="ad-slot">{PHOTO}</div>',
        f'<div class="authorBox">{PHOTO}</div>',
        f'<a href="https://shop.example/offer">{PHOTO}</a>',
        f'<div>{PHOTO}<h3><a href="/other">Storm closes the coast road for a week</a></h3></div>',
        f"<div hidden>{PHOTO}<p>Subscribe now</p></div>",
        '<figure><img src="/a.jpg" alt="Ana Ruiz"><figcaption>By Ana Ruiz</figcaption></figure>',
    ],
)
def test_boilerplate_is_left_out(markup):
    assert paths(markup) == []


def test_a_graphic_of_no_size_counts_only_amid_the_text():
    assert paths('<img src="/chart.png">', lead='<img src="/print.gif">') == ["/chart.png"]


def test_og_image_vouches_for_a_linked_image_but_adds_none():
    head, lead = f'<meta property="og:image" content="{SITE}/photo.jpg">', f"<a href=/g>{PHOTO}</a>"
    assert paths(lead=lead) == paths(head=head) == []
    assert paths(lead=lead, head=head) == ["/photo.jpg"]


def test_exclude_selectors_apply():
    assert paths(f'<div class="x">{PHOTO}</div>', exclude_selectors=[".x"]) == []


@pytest.mark.parametrize(
    ("markup", "caption"),
    [
        (
            f"<figure><div>{PHOTO}<p class=credit>AP</p></div><figcaption>Dawn"
            "</figcaption></figure>",
            "AP Dawn",
        ),
        (f'<div>{PHOTO}<p class="wp-caption-text">At dawn</p></div>', "At dawn"),
        (f'<p>{PHOTO}</p><p style="text-align: center">清晨的海堤</p>', "清晨的海堤"),
        (f"<p>{PHOTO}</p><p>图为清晨的海堤。</p>", "图为清晨的海堤。"),
        (f"<p>{PHOTO}</p><p>The wall. Photo: AP</p>", "The wall. Photo: AP"),
        (f"<p>{PHOTO}</p><p>Work resumed at noon.</p>", None),
        (f'<p>{PHOTO}</p><h2 align="center">What comes next</h2>', None),
        (f'{PHOTO}<figure><img src="/b.jpg"><figcaption>Another</figcaption></figure>', None),
    ],
)
def test_captions(markup, caption):
    assert article(markup).images[0]["caption"] == caption


def test_a_caption_is_the_title_in_markdown_and_html():
    found = article(lead=f'<figure>{PHOTO}<figcaption>The "wall"</figcaption></figure>')
    assert found.markdown.startswith(f'![]({SITE}/photo.jpg "The \\"wall\\"")')
    assert 'title="The &quot;wall&quot;"' in found.html


def test_a_body_from_json_ld_has_its_own_images_and_the_pages_base():
    body = PARAGRAPH.format(1) + '<img src="photo.jpg">' + PARAGRAPH.format(2)
    data = json.dumps({"@type": "NewsArticle", "articleBody": body})
    page = f'<base href="/a/"><script type="application/ld+json">{data}</script><img src="b.jpg">'
    found = extract(page, SITE)
    assert [image["url"] for image in found.images] == [f"{SITE}/a/photo.jpg"]
    assert f"change.\n\n![]({SITE}/a/photo.jpg)\n\nOn day 2" in found.markdown
