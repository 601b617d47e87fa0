import json
from html import escape

import pytest

from scrapy_newsbody import extract
from tests.metadata.test_images import PARAGRAPH, SITE, article

VIDEO = "https://www.youtube.com/embed/abc123"
FRAME = f'<iframe src="{VIDEO}"></iframe>'
POST = "https://twitter.com/mayor/status/17"
QUOTED_POST = (
    '<blockquote class="twitter-tweet"><p>Third cancelled boat this week, and not a word of apology'
    f' from anyone. <a href="https://t.co/a">#ferry</a></p>The mayor <a href="{POST}">May 6</a>'
    "</blockquote>"
)
PHOTO_POST = "https://www.instagram.com/p/Abc/"


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        (FRAME, VIDEO),
        (FRAME * 2, VIDEO),
        (FRAME.replace("https:", ""), VIDEO),
        (f'<iframe src="about:blank" data-lazy-src="{VIDEO}"></iframe>', VIDEO),
        (f'<div class="cookie-consent" data-html="{escape(FRAME)}">Allow videos?</div>', VIDEO),
        (f"<noscript>{FRAME}</noscript>", VIDEO),
        ('<lite-youtube videoid="abc"></lite-youtube>', "https://www.youtube.com/watch?v=abc"),
        ('<video controls><source src="/clip.mp4"></video>', f"{SITE}/clip.mp4"),
        ('<iframe src="/embed/video/17"></iframe>', f"{SITE}/embed/video/17"),
        (QUOTED_POST, POST),
        (
            f'<blockquote data-instgrm-permalink="{PHOTO_POST}"><a href="{PHOTO_POST}">'
            "View this post on Instagram, where it was shared</a></blockquote>",
            PHOTO_POST,
        ),
        (
            '<div class="tweet"><a href="https://social.example/mayor/status/1">Late</a></div>',
            "https://social.example/mayor/status/1",
        ),
    ],
)
def test_an_embed_is_listed_and_linked_once(markup, url):
    found = article(markup)
    assert found.embeds == [url]
    assert found.markdown.count(f"]({url})") == 1
    assert found.html.count(f'href="{url}"') == 1
    assert url not in found.body


@pytest.mark.parametrize(
    "markup",
    [
        '<iframe src="https://ads.example/video/slot"></iframe>',
        '<iframe src="https://www.facebook.com/plugins/like.php?href=a"></iframe>',
        '<iframe src="https://maps.example/embed?q=harbour" allowfullscreen></iframe>',
        '<iframe src="https://player.podcasts.example/17" allowfullscreen></iframe>',
        '<video src="javascript:alert(1)"></video>',
        '<video src="blob:https://news.example/1"></video>',
        '<video src="http://[cdn]/a.mp4"></video>',
        f'<p>The mayor <a href="{POST}">wrote on Monday</a> that the boat was late again.</p>',
        f'<div class="related">{FRAME}</div>',
        f"<aside>{FRAME}</aside>",
    ],
)
def test_other_frames_and_plain_links_are_not(markup):
    assert article(markup).embeds == []


def test_only_the_articles_own_count():
    assert article(lead=FRAME).embeds == [VIDEO]
    assert article(after=FRAME).embeds == []
    assert article(f'<div class="x">{FRAME}</div>', exclude_selectors=[".x"]).embeds == []


def test_the_link_stands_where_the_embed_did():
    assert f"change.\n\n[{VIDEO}]({VIDEO})\n\nOn day 4" in article(FRAME).markdown


def test_a_body_from_a_script_has_its_own_embeds():
    body = PARAGRAPH.format(1) + FRAME + PARAGRAPH.format(2) + '<video src="/a.mp4"></video>'
    data = json.dumps({"@type": "NewsArticle", "articleBody": body})
    found = extract(f'<script type="application/ld+json">{data}</script>', SITE)
    assert found.embeds == [VIDEO, f"{SITE}/a.mp4"]
    assert f'<p><a href="{VIDEO}"' in found.html
