"""A page that stands in for a story is a notice in any language, but a story about one is not."""

import pytest

from scrapy_newsbody import extract
from tests.extraction.pages import PROSE, page, paragraphs

URL = "https://quay.example/news/harbour-wall-to-be-rebuilt"
DATED = '<meta property="article:published_time" content="2025-03-09">'
NOINDEX = '<meta name="robots" content="NOINDEX, nofollow">'
# The package knows no word of Finnish, so only the markup can tell.
FINNISH = "<p>Sivusto ei ole juuri nyt käytettävissä, mutta teemme parhaamme asian eteen.</p>"
ACCEPT = '<form action="/consent" method="post"><button>Hyväksy</button></form>'


def bare(heading, body, head=""):
    return f"<html><head><title>{heading}</title>{head}</head><body><h1>{heading}</h1>{body}"


def framed(body, **parts):
    """Return a page with the many links of a real site."""
    menu = "".join(f'<a href="/s/{n}">Osasto {n}</a>' for n in range(30))
    return page(body, before=f"<nav>{menu}</nav>", **parts)


BY_MARKUP = {
    "noindex": bare("Hetkinen", FINNISH, NOINDEX),
    "a refresh": bare("Hetkinen", FINNISH, '<meta http-equiv="Refresh" content="30">'),
    "a status": bare("Virhe 503", FINNISH),
    "a request's ID": bare("Hetkinen", f"{FINNISH}<p>Ray ID: 8f2c1a9b7e</p>"),
    "a challenge": bare("Hetkinen", f"{FINNISH}<script>window._cf_chl_opt = {{}}</script>"),
    "a challenge with no text": '<iframe src="https://geo.captcha-delivery.com/c"></iframe>',
    "a captcha": framed(f'{FINNISH}<div class="g-recaptcha"></div>', title="Tarkistus"),
    "a consent form": framed(FINNISH + ACCEPT, title="Evästeet"),
    "a login": framed(f'{FINNISH}<form><input type="password"></form>', title="Kirjaudu"),
}


@pytest.mark.parametrize("url", [URL, "https://quay.example/a/1042"])
@pytest.mark.parametrize("html", BY_MARKUP.values(), ids=BY_MARKUP)
def test_a_notice_is_known_by_its_markup(html, url):
    assert extract(html, url).drop_reason == "notice"


def test_a_bare_page_that_has_nothing_to_do_with_its_url_is_a_notice():
    assert extract(bare("Huoltokatko", FINNISH), URL).drop_reason == "notice"


WORDED = [
    ("We'll be back soon", "Our engineers are making the site faster and better for all of you."),
    ("Wartungsarbeiten", "Unser Angebot steht wegen einer Umstellung gerade nicht zur Verfügung."),
    ("Site en maintenance", "Nos équipes travaillent pour rétablir le service au plus vite."),
    ("Acceso denegado", "Hemos detectado una actividad inusual desde su conexión a internet."),
    ("Технические работы", "Сайт скоро заработает, приносим извинения за доставленные неудобства."),
    ("系统维护中", "为了提供更好的服务，本站正在进行升级，给您带来不便，敬请谅解。"),
    (
        "メンテナンス中です",
        "ご不便をおかけしますが、作業が終わるまでお待ちいただけますと幸いです。",
    ),
    ("서비스 점검 중입니다", "보다 나은 서비스를 위해 작업을 진행하고 있으니 양해 부탁드립니다."),
]


@pytest.mark.parametrize(("heading", "text"), WORDED)
def test_a_notice_is_known_by_its_heading(heading, text):
    assert extract(framed(f"<p>{text}</p>", title=heading)).drop_reason == "notice"


def test_a_notice_is_known_by_how_it_addresses_the_visitor():
    text = "<p>Something is wrong on our side, and the team is on it. Please try again later.</p>"
    assert extract(bare("Quay Times", text)).drop_reason == "notice"


def test_a_consent_wall_may_keep_the_metadata_of_its_story():
    text = "<p>We and our partners use cookies to store and read data on your device.</p>"
    assert extract(bare("Quay Times", text + ACCEPT, DATED), URL).drop_reason == "notice"


OUTAGE = [
    "The port's booking site was down for maintenance on Monday, and no ferry could be booked.",
    "Travellers saw only the words “Please try again later” and a captcha, the operator said.",
]
COOKIES = [
    "The council's site set cookies without consent for two years, the regulator said on Monday.",
    "It must now ask each visitor, and delete the data that it has gathered since the spring.",
]
BANNER = f"<div><p>We use cookies to count our readers and show them ads.</p>{ACCEPT}</div>"
COMMENT_FORM = '<form><textarea></textarea><div class="g-recaptcha"></div></form>'
STORIES = {
    "about an outage": bare("Ferry booking site is down for a day", paragraphs(OUTAGE)),
    "about cookies": framed(paragraphs(COOKIES), title="Council fined over cookies", after=BANNER),
    "with a comment form": framed(paragraphs(PROSE[:2]) + COMMENT_FORM),
    "not to be indexed": framed(paragraphs(PROSE[:1]), title="Wall to go up", head=NOINDEX),
    "a print version": bare("Harbour wall to be rebuilt", paragraphs(PROSE[:2]), NOINDEX + DATED),
    "with a number like a status": framed(paragraphs(PROSE[:2]), title="503 boats rescued"),
}


@pytest.mark.parametrize("html", STORIES.values(), ids=STORIES)
def test_a_short_story_is_no_notice(html):
    assert extract(html, "https://quay.example/a/1042").drop_reason is None
