"""Pages and archives of any size, with one shape for each thing that a reader loops over.

A shape is a function from a count to a page, whose length is in proportion to the count.
`tests/test_growth.py` and `benchmarks.growth` check that the cost of each is in proportion too.
"""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from random import Random

from benchmarks.warc_records import HTML, record, response

Shape = Callable[[int], str]

URL = "https://news.example/2025/harbour-wall-to-be-rebuilt-by-spring"
TITLE = "Harbour wall to be rebuilt by spring"
WORDS = """the council said that work on harbour wall would start in spring and traders along quay
    have asked for a meeting with engineers who expect ferry to run as usual until then""".split()


def sentence(seed: int) -> str:
    return " ".join(Random(seed).choices(WORDS, k=18)).capitalize() + "."


def repeat(unit: str, count: int) -> str:
    """Repeat markup in which ``{n}`` stands for a number, and ``{text}`` for a sentence."""
    texts = (sentence(n) if "{text}" in unit else "" for n in range(count))
    numbered = enumerate(texts, 2)
    return "".join(unit.replace("{n}", str(n)).replace("{text}", text) for n, text in numbered)


OPENING = "".join(f"<p>{sentence(-seed - 5000)}</p>" for seed in range(3))
STORY = {
    "title": TITLE,
    "url": URL,
    "body": "".join(f"<p>{sentence(9000 + n)}</p>" for n in range(8)),
}
PLACES = {
    "head": f"<head>@<title>{TITLE}</title></head><article><h1>{TITLE}</h1>{OPENING}</article>",
    "top": f"<title>{TITLE}</title><body>@<article><h1>{TITLE}</h1>{OPENING}</article>",
    "byline": f"<title>{TITLE}</title><article><h1>{TITLE}</h1>@{OPENING}</article>",
    "story": f"<title>{TITLE}</title><article><h1>{TITLE}</h1>{OPENING}@</article>",
    "end": f"<title>{TITLE}</title><article><h1>{TITLE}</h1>{OPENING}</article>@",
    "shell": f'<title>{TITLE}</title><body><div id="app"><h1>{TITLE}</h1></div>@',
}

# Each entry has a place in the page, and markup in which the parts between «» are repeated.
MARKUP = {
    "paragraphs": ("story", "«<p>{text}</p>»"),
    "equal paragraphs": ("story", f"«<p>{sentence(1)}</p>»"),
    "Chinese paragraphs": ("story", "«<p>市议会表示，海堤的维修工作将在第{n}周开始。</p>»"),
    "one paragraph": ("story", "<p>«{text} »</p>"),
    "line breaks": ("story", "<div>«{text}<br>»</div>"),
    "subheadings": ("story", "«<h2>Part {n}</h2><p>{text}</p>»"),
    "wrapped paragraphs": ("story", '«<div class="part-{n}"><p>{text}</p></div>»'),
    "nested divisions": ("story", "«<div><p>{text}</p>»"),
    "nested quotes": ("story", "«<blockquote>{text}»"),
    "nested lists": ("story", "«<ul><li>{text}»"),
    "nested emphasis": ("story", "<p>«<b>{text}<i>»</p>"),
    "nested tables": ("story", "«<table><tr><td>{text}»"),
    "attributes": ("story", "<p« data-a{n}=b»>Work starts in spring.</p>"),
    "class names": ("story", '<div class="«ab-cd{n} »">«<p>{text}</p>»</div>'),
    "hidden text": ("story", '«<p style="display:none" hidden>{text}</p>»'),
    "style rules": ("story", '<style>«.a{n}{display:none}»</style>«<p class="a{n}">{text}</p>»'),
    "comments": ("story", "«<!-- <p>{text}</p> -->»"),
    "noscripts": ("story", "«<noscript><p>{text}</p></noscript><template>{text}</template>»"),
    "roots": ("end", "«</html><p>{text}</p>»"),
    "articles": ("end", "«<article><h1>Story {n}</h1><p>{text}</p></article>»"),
    "readers' posts": ("end", '«<div class="comment"><b>Reader {n}</b><p>{text}</p></div>»'),
    "paywall offers": ("story", '«<div class="paywall">Subscribe to read for ${n}.</div>»'),
    "list items": ("story", "<ol>«<li>{text}</li>»</ol>"),
    "code": ("story", '<pre class="«a{n} »">«print({n}) ``\n»</pre>«<pre>{n}</pre>»'),
    "links in text": ("story", '<p>«{text} <a href="/{n}">plan</a> »</p>'),
    "emphasis": ("story", "<p>«他说<b>“{n}”</b>就走<i>了</i><code>`</code>»</p>"),
    "Markdown signs": ("story", "<p>«Work *_[`&a <b>!!!</b>»</p>"),
    "table rows": ("story", "<table>«<tr><td>Pier {n}<td>{n}<td>7»</table>"),
    "table columns": ("story", "<table><tr>«<th>Pier {n}»<tr>«<td>{n}»</table>"),
    "one wide row": ("story", "<table><tr>«<th>Pier {n}»«<tr><td>Ward {n}<td>{n}»</table>"),
    "merged cells": ("story", "<table>«<tr><td colspan=999 rowspan=999>Pier {n}<td>{n}»</table>"),
    "empty cells": ("story", "<table><tr><td>Pier«<td>»<td>7«<tr><td><td>Ward {n}»</table>"),
    "tables": ("story", "«<table><tr><th>Pier<th>Boats<tr><td>{n}<td>7</table>»"),
    "menu": ("top", '<ul>«<li><a href="/section/{n}">Section {n}</a></li>»</ul>'),
    "teasers": ("story", '«<div><a href="/{n}0000"><img src="/{n}.jpg">{text}</a></div>»'),
    "images": ("story", '«<img src="/{n}.jpg"><p>{text}</p>»'),
    "gallery": ("story", '<figure>«<img src="/{n}.jpg"><figcaption>{text}</figcaption>»</figure>'),
    "images in one link": ("story", '<a class="«a{n} »" href="/«a»">«<img src="/{n}.jpg">»</a>'),
    "image sources": ("story", '<picture>«<source srcset="/{n}.jpg {n}w">»«<img>»</picture>'),
    "embeds": ("story", '«<iframe src="https://www.youtube.com/embed/a{n}"></iframe>»'),
    "quoted posts": (
        "story",
        '«<blockquote class="twitter-tweet">{text}<a href="https://x.com/a/status/{n}">May</a>»',
    ),
    "long title": ("head", "<title>«Part {n} | »</title>"),
    "headlines": ("top", f"«<h1>{TITLE} {{n}}</h1>»"),
    "title and headings": ("top", "<title>«Part {n} - »</title>«<h2>Part {n}</h2>»"),
    "meta tags": (
        "head",
        '«<meta name="author" content="Ann Lee{n}"><meta property="article:tag" content="t{n}">'
        '<meta property="og:title" content="Part {n}"><meta name="date" content="2025-03-09">»',
    ),
    "long meta tags": (
        "head",
        '<meta name="keywords" content="«wall {n},»"><meta name="author" content="«Ann Lee{n}, »">'
        '<meta name="description" content="«{text} »">',
    ),
    "bylines": ("byline", '«<p class="byline">By <a rel="author" href="/{n}">Ann Lee</a></p>»'),
    "nested bylines": ("byline", '«<span class="author date">By Ann Lee, 9 March 2025 »'),
    "Chinese bylines": ("byline", "<p>«记者 王明 来源：新华社 2025年3月9日 »</p>"),
    "dates": ("byline", '«<time datetime="2025-03-09">Updated 9 March 2025, {n}</time>»'),
    "breadcrumbs": ("top", '«<nav class="breadcrumb"><a href="/{n}">Part {n}</a>»'),
    "tag links": ("end", '«<a rel="tag" href="/tag/{n}">wall {n}</a>»'),
    "nested microdata": (
        "byline",
        '«<div itemscope itemprop="author" itemtype="https://schema.org/NewsArticle">'
        '<span itemprop="name headline datePublished">Ann Lee{n}</span>»',
    ),
    "microdata references": (
        "byline",
        '«<i itemscope itemtype="https://schema.org/NewsArticle" itemref="all"></i>»'
        '<div id="all">«<span itemprop="author">Ann Lee{n}</span>»</div>',
    ),
    "page numbers": ("end", '<div class="pager">«<a href="?page={n}">{n}</a>»</div>'),
    "next links": ("end", '«<div><a rel="next" href="?page=2">Next page</a></div>»'),
    "empty page links": ("end", '<div>«<a href="?page=2" title="2"></a>»«<i></i><i></i>»</div>'),
    "pager with a long class": ("end", '<div class="«wide »">«<a href="?page=2">2</a>»</div>'),
    "nested pagers": ("end", '«<div class="pages"><b>1</b><a href="?page=2">2</a>»'),
    "page menu": ("end", '<select>«<option value="?page={n}">{n}</option>»</select>'),
    "scripts": ("shell", f'«<script>var a{{n}} = {{title: "{TITLE}", text: "{{text}}"}}</script>»'),
    "JavaScript": (
        "shell",
        f"<script>window.S = {{title: '{TITLE}', body: [«{{type: 'p', text: '{{text}}'}},»]}}"
        "</script>",
    ),
    "JavaScript variables": (
        "shell",
        "<script>window.__NUXT__ = (function (a) {"
        f"return {{title: '{TITLE}', body: [«a,»]}}}})('«{{text}} »')</script>",
    ),
    "JSON-LD scripts": (
        "head",
        f'«<script type="application/ld+json">{{"@type": "NewsArticle", "headline": "{TITLE}",'
        ' "author": "Ann Lee{n}"}</script>»',
    ),
}


def from_markup(place: str, markup: str) -> Shape:
    def page(count: int) -> str:
        parts = markup.replace("»", "«").split("«")
        parts[1::2] = [repeat(unit, count) for unit in parts[1::2]]
        return PLACES[place].replace("@", "".join(parts))

    return page


def mixture(seed: int) -> Shape:
    """Return a shape that puts several of the others into one story, chosen by *seed*."""
    entries = [markup for place, markup in MARKUP.values() if place not in ("head", "shell")]
    return from_markup("story", "".join(Random(seed).sample(entries, 3)))


def _script(state: object, attributes: str = 'type="application/json"') -> str:
    return PLACES["shell"].replace("@", f"<script {attributes}>{json.dumps(state)}</script>")


def _graph(*nodes: object) -> str:
    return _script({"@graph": nodes}, 'type="application/ld+json"')


def _paragraphs(count: int) -> str:
    return repeat("<p>{text}</p>", count)


def _flight(body: object, others: list[object]) -> str:
    rows = [STORY | {"body": body}, *others]
    text = "".join(f"{number:x}:{json.dumps(one)}\n" for number, one in enumerate(rows))
    return PLACES["shell"].replace(
        "@", f"<script>self.__next_f.push({json.dumps([1, text])})</script>"
    )


def _cache(count: int, key: str) -> str:
    """Return an Apollo or Relay cache whose story refers many times to one long paragraph."""
    story = STORY | {"body": [{key: "text"}] * count}
    return _script({"story": story, "text": {"type": "paragraph", "text": _paragraphs(count)}})


def _astro(count: int) -> str:
    blocks = [[0, {"type": [0, "paragraph"], "text": [0, sentence(n)]}] for n in range(count)]
    props = json.dumps({"story": [0, {"title": [0, TITLE], "body": [1, blocks]}]})
    return PLACES["shell"].replace("@", f"<astro-island props='{props}'></astro-island>")


def _base64(count: int) -> str:
    packed = b64encode(json.dumps(STORY | {"body": _paragraphs(count)}).encode()).decode()
    return PLACES["shell"].replace("@", f'<script>window.S = "{packed}"</script>')


def _nested(count: int) -> str:
    opened = repeat(
        '{"children": [{"type": "paragraph", "text": "{text}"}, {"children": [', count // 2
    )
    state = f'{{"title": "{TITLE}", "body": [{opened}{"]}]}" * (count // 2)}]}}'
    return PLACES["shell"].replace("@", f'<script type="application/json">{state}</script>')


MARKDOWN = repeat("## Part {n}\n\n{text}\n\n", 8)
ARTICLE = {
    "@type": "NewsArticle",
    "headline": TITLE,
    "url": URL,
    "articleBody": repeat("{text}\n", 8),
}
STATES: dict[str, Shape] = {
    "state with HTML": lambda n: _script(STORY | {"body": _paragraphs(n)}),
    "state with Markdown": lambda n: _script(STORY | {"body": repeat("**A** {text}\n\n", n)}),
    "state with a Markdown table": lambda n: _script(
        STORY | {"body": f"{MARKDOWN}{'|a' * n}\n{'|-' * n}\n" + "|b\n" * n}
    ),
    "state with blocks": lambda n: _script(
        STORY | {"body": [{"type": "paragraph", "text": sentence(i)} for i in range(n)]}
    ),
    "state with marked spans": lambda n: _script(
        STORY
        | {
            "body": [
                {
                    "type": "paragraph",
                    "text": repeat("{text} ", n),
                    "spans": [{"type": "em", "start": i, "end": 60 * n} for i in range(n)],
                }
            ]
        }
    ),
    "state with nested blocks": _nested,
    "state with other stories": lambda n: _script(
        {"story": STORY, "more": [{"title": f"Story {i}", "body": sentence(i)} for i in range(n)]}
    ),
    "state with copies of the story": lambda n: _script({f"copy{i}": STORY for i in range(n)}),
    "state in Base64": _base64,
    "Apollo references": lambda n: _cache(n, "__ref"),
    "Relay references": lambda n: _script(
        {"story": STORY | {"body": {"__refs": ["a"] * n}}, "a": {"text": _paragraphs(n)}}
    ),
    "devalue references": lambda n: _script(
        [{"title": 1, "body": 2}, TITLE, [3] * n, _paragraphs(n)]
    ),
    "devalue stories with one body": lambda n: _script(
        [{"title": 1, "body": 2, "more": 5}, TITLE, STORY["body"], "Another", _paragraphs(n)]
        + [list(range(6, n + 6))]
        + [{"title": 3, "body": 4}] * n
    ),
    "flight rows": lambda n: _flight(
        [f"${i + 1:x}" for i in range(n)],
        [["$", "p", None, {"children": sentence(i)}] for i in range(n)],
    ),
    "flight references": lambda n: _flight(["$1"] * n, [_paragraphs(n)]),
    "Astro properties": _astro,
    "JSON-LD body": lambda n: _graph(ARTICLE | {"articleBody": repeat("{text}\n", n)}),
    "JSON-LD live blog": lambda n: _graph(
        ARTICLE | {"@type": "LiveBlogPosting", "liveBlogUpdate": [{"@id": "#a"}] * n},
        {"@id": "#a", "@type": "BlogPosting", "articleBody": repeat("{text} ", n)},
    ),
    "JSON-LD authors": lambda n: _graph(
        ARTICLE | {"author": [{"@id": "#a"}] * n, "image": [{"@id": "#a"}] * n},
        {"@id": "#a", "@type": "Person", "name": repeat("Ann Lee{n}, ", n)},
    ),
    "JSON-LD articles with one publisher": lambda n: _graph(
        *[ARTICLE | {key: {"@id": "#a"} for key in ("publisher", "author", "hasPart")}] * n,
        {"@id": "#a", "name": [f"Harbour News {i}" for i in range(n)]},
    ),
    "JSON-LD chain": lambda n: _graph(
        *(ARTICLE | {"@id": f"#{i}", "isPartOf": {"@id": f"#{i + 1}"}} for i in range(n))
    ),
}

SHAPES: dict[str, Shape] = {
    **{name: from_markup(*entry) for name, entry in MARKUP.items()},
    **STATES,
    **{f"mixture {seed}": mixture(seed) for seed in range(4)},
}


_PAGE = OPENING.encode() * 10
_RECORD = response(URL, _PAGE)
_ARC_RECORD = f"{URL} 192.0.2.1 20250309080000 text/html 9999999\n{OPENING}\n".encode()
ARCHIVES: dict[str, Callable[[int], bytes]] = {
    "sound records": lambda n: gzip.compress(_RECORD) * n,
    "overstated lengths": lambda n: _RECORD.replace(b"Length: ", b"Length: 999") * n,
    "lengths over the limit": lambda n: _RECORD.replace(b"Length: ", b"Length: 999999") * n,
    "overstated ARC lengths": lambda n: b"filedesc:\n" + _ARC_RECORD * n,
    "headers with no end": lambda n: b"WARC/1.1\r\nWARC-Type: response\r\n" * n,
    "cut gzip members": lambda n: gzip.compress(_RECORD)[:-30] * n,
    "small chunks": lambda n: response(
        URL, b"3\r\n<p>\r\n" * n, HTML, "Transfer-Encoding: chunked"
    ),
    "interim responses": lambda n: record("response", URL, b"HTTP/1.1 103 Hints\r\n\r\n" * n),
}
