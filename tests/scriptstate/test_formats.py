"""The ways in which scripts hold state, and in which state holds a body."""

import json
from base64 import b64encode
from html import escape
from urllib.parse import quote

import pytest

from tests.extraction.pages import PROSE, TITLE, ZH_PROSE, ZH_TITLE, joined, paragraphs
from tests.scriptstate.pages import BODY, STORY, assigned, read, script

JSON = json.dumps(STORY)
HTML = paragraphs()


def streamed(rows):
    """Next.js cuts its stream anywhere."""
    chunks = [rows[start : start + 90] for start in range(0, len(rows), 90)]
    return "".join(script(f"self.__next_f.push({json.dumps([1, chunk])})") for chunk in chunks)


ELEMENTS = [["$", "p", None, {"children": text}] for text in PROSE]
TREE = ["$", "main", None, {"children": [["$", "h1", None, {"children": TITLE}], "$L1"]}]
ANGULAR = JSON.replace('"', "&q;").replace("<", "&l;").replace(">", "&g;")
TURBO = json.dumps([{"_1": 2}, "post", {"_3": 4, "_5": 6}, "title", TITLE, "body", HTML])
DEFERRED = json.dumps([{"_1": 2, "_3": 4}, "title", TITLE, "body", ["P", 4]]) + "\n"
ASTRO = {"title": [0, TITLE], "body": [1, [[0, {"text": [0, text]}] for text in PROSE]]}


def enqueued(*chunks):
    return "".join(script(f"c.streamController.enqueue({json.dumps(one)})") for one in chunks)


SCRIPTS = {
    "Next.js pages": script(json.dumps({"props": {"post": STORY}}), 'type="application/json"'),
    "any name": assigned({"a": {"b": [STORY]}}, "var pageData"),
    "undefined": script(f'window.S = {{"user":undefined,"story":{JSON}}}'),
    "JSON.parse": script(f"window.S = JSON.parse({json.dumps(JSON)})"),
    "JSON.parse in single quotes": script(f"window.S = JSON.parse('{JSON}')"),
    "percent-encoded": script(f'S = JSON.parse(decodeURIComponent("{quote(JSON)}"))'),
    "Base64": script(f'S = JSON.parse(atob("{b64encode(JSON.encode()).decode()}"))'),
    "a literal": script(f"init({{ok: !0, /* the story */ title: '{TITLE}', body: `{HTML}`,}})"),
    "Nuxt 2": script(
        "window.__NUXT__=(function(a,b,c){c.title=a;c.body=b;return {data:[{post:c}]}}"
        f"({json.dumps(TITLE)},{json.dumps(HTML)},{{}}));"
    ),
    "Nuxt 3": script(
        json.dumps([["Reactive", 1], {"data": 2}, ["Ref", 3], {"title": 4, "body": 5}, TITLE, HTML])
    ),
    "React Router": script(f"context.streamController.enqueue({json.dumps(TURBO)})"),
    "a streamed text": streamed(
        f"1:I[7,[]]\n2:T{len(HTML):x},{HTML}0:{json.dumps({'title': TITLE, 'body': '$2'})}\n"
    ),
    "streamed elements": streamed(f"0:{json.dumps(TREE)}\n1:{json.dumps(ELEMENTS)}\n"),
    "Apollo": assigned(
        {"Post:1": {"title": TITLE, "body": [{"__ref": f"Text:{n}"} for n in range(len(PROSE))]}}
        | {f"Text:{n}": {"text": text} for n, text in enumerate(PROSE)}
    ),
    "Relay": assigned(
        {"a": {"title": TITLE, "body": {"__refs": [f"p{n}" for n in range(len(PROSE))]}}}
        | {f"p{n}": {"text": text} for n, text in enumerate(PROSE)}
    ),
    "devalue's own types": script(
        json.dumps([["Reactive", 1], ["null", "title", 2, "body", 3], TITLE, ["Set", 4], HTML])
    ),
    "a deferred body": enqueued(DEFERRED, f"P4:{json.dumps([HTML])}\n"),
    "Astro": f'<astro-island props="{escape(json.dumps(ASTRO))}"></astro-island>',
    "a whole script in percent-encoding": script(quote(JSON), 'type="application/json"'),
    "a comment": script(f"<!--{JSON}-->", 'type="application/json"'),
    "joined strings": script(f"S = {{title: '{TITLE}', body: '{HTML[:99]}' + '{HTML[99:]}'}}"),
    "names": script(
        f"!function() {{ var title = '{TITLE}', body = '{HTML}'; f({{title, body}}) }}()"
    ),
    "Angular": script(ANGULAR, 'type="application/json"'),
    "an attribute": f'<div data-page="{escape(JSON)}"></div>',
}


@pytest.mark.parametrize("scripts", SCRIPTS.values(), ids=SCRIPTS)
def test_a_format(scripts):
    article = read(scripts)
    assert (article.body, article.is_article) == (BODY, True)
    assert article.confidence > 0.5


def spans(text):
    return text[:20], text[20:40], text[40:]


def contentful(text):
    start, link, end = ({"nodeType": "text", "value": part} for part in spans(text))
    link = {"nodeType": "hyperlink", "data": {"uri": "/a"}, "content": [link]}
    return {"nodeType": "paragraph", "content": [start, link, end]}


def portable(text):
    children = [{"_type": "span", "marks": [], "text": part} for part in spans(text)]
    return {"_type": "block", "style": "normal", "children": children}


BODIES = {
    "plain text": "\n\n".join(PROSE),
    "escaped HTML": escape(HTML),
    "Markdown": "\n\n".join(PROSE).replace("council", "**council**"),
    "strings": PROSE,
    "Arc": [{"type": "text", "content": text} for text in PROSE],
    "Editor.js": {"blocks": [{"type": "paragraph", "data": {"text": text}} for text in PROSE]},
    "Contentful": {"nodeType": "document", "content": list(map(contentful, PROSE))},
    "Portable Text": list(map(portable, PROSE)),
    "JsonML": ["div", *(["p", a, ["em", b], c] for a, b, c in map(spans, PROSE))],
    "Quill": {"ops": [{"insert": part} for text in PROSE for part in spans(text + "\n")]},
    "Draft.js": {"blocks": [{"key": "ad", "type": "unstyled", "text": text} for text in PROSE]},
    "Mobiledoc cards": {"sections": [[10, 0]], "cards": [["html", {"html": HTML}]]},
    "Mobiledoc": {"sections": [[1, "p", [[0, [], 0, s] for s in spans(t)]] for t in PROSE]},
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_a_body(body):
    assert read(assigned({"headline": TITLE, "content": body})).body == BODY


def test_a_streamed_length_is_in_bytes():
    html = paragraphs(ZH_PROSE)
    rows = f"1:T{len(html.encode()):x},{html}0:{json.dumps({'title': ZH_TITLE, 'body': '$1'})}\n"
    assert read(streamed(rows), title=ZH_TITLE).body == joined(*ZH_PROSE)


def test_every_result_comes_from_the_nodes():
    texts = [{"type": "text", "content": text} for text in PROSE]
    elements = [
        {"type": "text", "content": PROSE[0].replace("council", '<a href="/council">council</a>')},
        {"type": "image", "url": "https://quay.example/wall.jpg", "caption": "The breach."},
        texts[1],
        {"type": "header", "level": 3, "content": "What it will cost"},
        texts[2],
        {"type": "list", "list_type": "unordered", "items": texts[3:5]},
        {"type": "related_links", "content": "Read about the buses, which will run later now."},
        texts[5],
    ]
    story = {
        "headlines": {"basic": TITLE},
        "canonical_url": "/news/harbour-wall-to-be-rebuilt/",
        "first_publish_date": "2024-05-03T08:00:00+02:00",
        "credits": {"by": [{"name": "Ines Varga"}, {"name": "Tom Reed"}]},
        "content_elements": elements,
    }
    article = read(assigned(story, "Fusion.globalContent"), title="Quay Times")
    assert "[council](https://quay.example/council)" in article.markdown
    assert "# What it will cost" in article.markdown
    assert f"<li>{PROSE[3]}</li>" in article.html
    assert "buses" not in article.body
    assert [(image["url"], image["caption"]) for image in article.images] == [
        ("https://quay.example/wall.jpg", "The breach.")
    ]
    assert article.title == TITLE
    assert article.published == "2024-05-03T08:00:00+02:00"
    assert article.authors == ["Ines Varga", "Tom Reed"]


def test_text_stays_text():
    text = "The wall's sign reads <script>alert(1) & more, which the council will have removed."
    article = read(assigned({"title": TITLE, "body": [*PROSE[:3], text, *PROSE[3:]]}))
    assert text in article.body
    assert "<script" not in article.html
