import json
import pickle
import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scrapy_newsbody import Article, extract
from tests.metadata.pages import HEADLINE, article, meta, news, page

NAMES = "title", "published", "modified", "authors", "language"
KEYS = [
    *("@type", "@id", "@graph", "@value", "name", "givenName", "headline", "author", "publisher"),
    *("datePublished", "dateModified", "inLanguage", "itemListElement"),
]

fragments = st.sampled_from(
    [
        *(
            "By ",
            " and ",
            "作者：",
            "记者",
            "（",
            "）",
            "报道",
            " | ",
            " - ",
            "_",
            ", ",
            "Ada Quill",
        ),
        *("2024-06-09", "9 June 2024", "2024年6月9日", "31/31/99", " 10:30", "T", "+99:99", " pm"),
        *("&#1;", "&#xd800;", "&amp;", "\x1b", "\ufffe", "<b>", "</b>", "<br>", "<h1>", "<li>"),
        *("<time datetime=2024-06-09>", "<i itemprop=author>", "<a class=author>", "NewsArticle"),
    ]
)
texts = st.lists(fragments | st.text(st.characters(), max_size=3), max_size=10).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=8,
)


def fields(found):
    return {name: getattr(found, name) for name in NAMES}


@given(texts, texts, texts, texts, st.dictionaries(st.sampled_from(KEYS), values, max_size=5))
def test_any_page_gives_the_same_safe_fields(line, title, content, url, linked):
    head = news(**linked) + meta("author", content) + meta("date", content)
    html = page(line, title=title, head=head, lang=content)
    found = fields(extract(html, f"https://{url}"))

    again = extract(html, f"https://{url}")
    assert {name: getattr(again, name) for name in reversed(NAMES)} == found
    json.dumps(found, ensure_ascii=False).encode()
    for text in [*found.pop("authors"), *found.values()]:
        if text is not None:
            etree.Element("field").text = text  # refuses what XML cannot hold
            assert text == " ".join(text.split()) != ""
    for date in filter(None, [found["published"], found["modified"]]):
        datetime.fromisoformat(date)


@pytest.mark.parametrize(
    "head",
    [
        '<script type="application/ld+json">{"headline": "The "big" one", "author": [,</script>',
        f'<script type="application/ld+json">{"[" * 50_000}{"]" * 50_000}</script>',
        news(headline={"a": 1}, author=[[None], 7, {"@id": []}], datePublished=[{}], inLanguage=1),
        news(author={"@id": "#self"}, **{"@id": "#self"}),
        meta("og:title", "x " * 500_000) + meta("author", "x" * 1_000_000),
    ],
    ids=["malformed", "deep", "wrong types", "circular", "huge"],
)
def test_bad_metadata_is_passed_over(head):
    found = article("By Ada Quill, 9 June 2024", head=head, lang="en")
    assert list(fields(found).values()) == [HEADLINE, "2024-06-09", None, ["Ada Quill"], "en"]


def test_characters_that_no_feed_can_hold():
    found = article(title="", heading="", head=news(headline="Sea\x01 \ud800wall&#2;\ufffe"))
    assert found.title == "Sea wall"


@pytest.mark.parametrize("found", [Article("Text", "/html", 4, False), extract("")])
def test_unknown(found):
    assert list(fields(found).values()) == [None, None, None, [], None]


def test_other_formats_are_unknown_without_an_origin():
    found = Article("Text", "/html", 4, False)
    assert (found.images, found.markdown, found.html) == ([], None, None)


def test_pickle_keeps_computed_fields_and_no_tree():
    found = article("By Ada Quill")
    assert found.title == HEADLINE
    copy = pickle.loads(pickle.dumps(found))
    assert copy.title == HEADLINE
    assert set(vars(copy.origin)) == {"source", "options"}
    assert copy.authors == ["Ada Quill"]


def test_modules_load_only_when_needed():
    code = f"""
import sys
from scrapy_newsbody import extract
article = extract({page(head=news(datePublished="2024-06-09T10:30"))!r})
print("scrapy_newsbody.metadata.fields" in sys.modules, article.published)
print("babel" in sys.modules, "hijridate" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["False", "2024-06-09T10:30:00", "False", "False"]
