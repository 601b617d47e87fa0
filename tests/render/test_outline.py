"""What holds for both formats."""

import tracemalloc
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_newsbody import Options, extract
from tests.plugin.harness import ROOT
from tests.render.pages import BLOCKS, PARSER, URL, article, parse, words_shown

MARKS = {"a", "img", "strong", "em", "code", "sub", "sup", "del", "thead", "tbody", "tr"}
LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₂", "0123456789-2")  # HTML has plain digits instead.
SCHEMES = ("http", "mailto:", "tel:")
PIECES = [
    *"ab 中文“”，。é😀$\n\t\xa0\u200b\x1b",
    *"\\`*_[]()<>&~|#!-+=:.;\"'",
    *["1.", "2) ", "---", "```", "&amp;", "amp;", "]:", "<script>", "[a](b)", "http://a.example"],
]
INLINE = ["b", "i", "em", "code", "span", 'a href="/a_(b)|c"', 'a href="javascript:x"']
BLOCK = ["p", "div", "h2", "blockquote", "ul", 'ol start="7"', "ol", "li", "dl", "dd", "pre", "td"]

texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).map(escape)
voids = st.just("<br>") | texts.map('<img src="/photo.jpg" alt="{}">'.format)


def wrapped(tags, contents):
    return st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(tags),
        st.lists(contents, max_size=4),
    )


def tables(contents):
    return wrapped(["table"], wrapped(["tr"], wrapped(["td", "th", 'td rowspan="2"'], contents)))


inlines = st.recursive(texts | texts | voids, lambda inner: wrapped(INLINE, inner), max_leaves=8)
lines = st.lists(inlines, min_size=1, max_size=6).map("".join)
blocks = st.recursive(lines, lambda inner: wrapped(BLOCK + INLINE[:1], inner) | tables(inner))


def assert_same_text(found):
    for markup in found.html, PARSER.render(found.markdown):
        words = [word for word in words_shown(markup) if word not in found.embeds]
        assert " ".join(words).translate(LOWERED) == " ".join(found.body.split()).translate(LOWERED)
        for element in parse(markup).iterdescendants():
            assert element.tag in BLOCKS or element.tag in MARKS
            assert (element.get("href") or element.get("src") or "http").startswith(SCHEMES)


@settings(max_examples=150)
@given(lines)
def test_a_line_has_the_text_of_the_body(markup):
    assert_same_text(article(markup))


@settings(max_examples=60)
@given(blocks)
def test_blocks_have_the_text_of_the_body(markup):
    assert_same_text(article(markup))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/cases/*.html")), ids=lambda p: p.stem)
def test_the_fault_cases_have_the_text_of_the_body(path):
    assert_same_text(extract(path.read_bytes(), URL))


def test_an_empty_page_is_empty_in_each_format():
    found = extract("")
    assert (found.markdown, found.html, found.images) == ("", "", [])


def test_the_structure_is_built_once():
    origin = article("<p>Text</p>").origin
    assert origin.outline is origin.outline


GROWING = {
    "quotes": lambda n: "<blockquote>quoted " * n,
    "lists": lambda n: "<ul><li>item " * n,
    "marks": lambda n: "<b>bold <i>slanted " * n,
    "rows": lambda n: "<table>" + "<tr><td>Ward</td><td>12</td></tr>" * n + "</table>",
    "merged cells": lambda n: (
        "<table><tr>"
        + '<td rowspan="9999" colspan="9999">a</td>' * n
        + "<tr><td>b" * n
        + "</table>"
    ),
    "one long link": lambda n: f'<a href="/{"x" * 50 * n}">' + "<div>line</div>" * n + "</a>",
    "images": lambda n: (
        "<figure>"
        + "".join(f'<img src="/{i}.jpg">' for i in range(n))
        + f"<figcaption>{'word ' * 2 * n}</figcaption></figure>"
    ),
}


@pytest.mark.parametrize("kind", ["quotes", "lists", "marks"])
def test_deep_nests_keep_their_text(kind):
    assert_same_text(article(GROWING[kind](900)))


@pytest.mark.parametrize("kind", GROWING)
def test_memory_and_output_grow_no_faster_than_the_page(kind):
    def cost(count):
        found = article(GROWING[kind](count))
        tracemalloc.start()
        length = len(found.markdown) + len(found.html)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return length, peak

    cost(1)  # imports
    for small, large in zip(cost(90), cost(900), strict=True):
        assert large < 25 * small  # a square would be 100


def test_a_layout_table_around_a_flash_leaves_no_table():
    flash = "The harbour bridge is shut after a crash, and police say to avoid the area until noon."
    side = "<td>Most read: <a href='/a'>Ferry fares</a></td>"
    html = f"<title>Bridge shut today</title><table><tr><td><h1>Bridge shut today</h1><p>{flash}"
    assert extract(f"{html}</p></td>{side}</tr></table>").markdown == flash


MEDIA = """<p>See <a href="/plan">the <b>plan</b></a>.</p><img src="/quay.jpg" alt="Quay">
<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe>"""


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("images", [True, False])
def test_links_and_images_can_be_left_out(links, images):
    whole, chosen = article(MEDIA), article(MEDIA, include_links=links, include_images=images)
    for markup in chosen.html, PARSER.render(chosen.markdown):
        root = parse(markup)
        assert (len(root.xpath("//a")), len(root.xpath("//img"))) == (2 * links, images)
        assert root.xpath("string(//p[.//strong])") == "See the plan."
        assert not root.xpath("//p[not(node())]")
    assert (chosen.body, chosen.images, chosen.embeds) == (whole.body, whole.images, whole.embeds)


def test_a_word_is_no_value_for_include_links():
    with pytest.raises(ValueError, match="include_links must be True or False"):
        Options(include_links="no")
