from html import escape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scrapy import Request

from scrapy_newsbody.urls import absolute
from tests.render.pages import URL, article, markdown_of, parse

PIECES = st.sampled_from(
    [*"/:@[].%?#\\ -0a图℀。\u200d\xad", "//", "::1", "xn--", "99999", "0x", "%00", "a" * 64]
)
STARTS = st.sampled_from(["", "//", "http:", "http://", "https://", "HTTP://", "https://a.example"])
ADDRESSES = st.builds(str.__add__, STARTS, st.lists(PIECES, max_size=6).map("".join))


def target(href, **kwargs):
    markdown = markdown_of(f'<a href="{href}">a</a>', **kwargs)
    return None if markdown == "a" else markdown.removeprefix("[a](").removesuffix(")")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("../a b.html", "https://news.example/world/a%20b.html"),
        ("//cdn.example/图.html", "https://cdn.example/图.html"),
        ("#note", f"{URL}#note"),
        (" /a\n/b ", "https://news.example/a/b"),
        ("\\a\\b", "https://news.example/a/b"),
        ("mailto:desk@news.example", "mailto:desk@news.example"),
        ("javascript:alert(1)", None),
        (" JaVa&#9;Script:alert(1)", None),
        ("data:text/html,a", None),
        ("vbscript:a", None),
        ("file:///notes.txt", None),
        ("//[broken", None),
        ("http://[cdn]/a", None),
        ("https://news.example:port/a", None),
        ("https:///a", None),
        ("/" + "a" * 3000, None),
    ],
)
def test_links_are_absolute_and_safe(href, expected):
    assert target(href) == expected


@pytest.mark.parametrize(
    ("url", "head", "expected"),
    [
        (URL, '<base target="_top"><base href="/other/">', "https://news.example/other/a"),
        (URL, '<base href="javascript:b/">', "https://news.example/world/2024/a"),
        (
            URL,
            '<link rel="canonical" href="https://b.example/">',
            "https://news.example/world/2024/a",
        ),
        (None, '<link rel="canonical" href="https://b.example/c/d">', "https://b.example/c/a"),
        (None, '<BASE HREF="https://b.example/">', "https://b.example/a"),
        (None, "", "a"),
    ],
)
def test_the_base(url, head, expected):
    assert target("a", url=url, head=head) == expected


@settings(max_examples=500, derandomize=True, deadline=None)
@given(ADDRESSES | st.text(), ADDRESSES)
@example("https://a.example/\ud800", "")
@example("a.jpg", "https://a.example/\ud800/")
def test_an_absolute_url_can_be_requested(url, base):
    if found := absolute(url, base):
        assert Request(found).url.startswith(("http://", "https://"))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(ADDRESSES, min_size=5, max_size=10))
@example(["http://[cdn]/a.jpg", "http://cdn.example:99999/a.jpg", "http://a℀b.example/a.jpg"])
def test_every_url_of_an_article_can_be_requested(urls):
    markup = "".join(f'<img src="{url}"><a href="{url}">a</a>' for url in map(escape, urls))
    found = article(f'{markup}<img src="/good.jpg">')
    assert found.images[-1]["url"] == "https://news.example/good.jpg"
    written = parse(found.html).xpath("//@src | //@href")
    for url in *written, *(image["url"] for image in found.images):
        Request(url)


def test_an_image_with_no_base_stays_relative_in_the_formats_alone():
    found = article('<img src="a.jpg">', url=None)
    assert found.images == []
    assert "![](a.jpg)" in found.markdown
