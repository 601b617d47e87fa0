import pytest

from tests.render.pages import URL, markdown_of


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
