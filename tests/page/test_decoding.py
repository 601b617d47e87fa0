import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scrapy.http import HtmlResponse

from benchmarks.awkward import CHINESE, CHINESE_BEYOND_GB2312, ENGLISH, RUSSIAN, page
from scrapy_newsbody.page.source import Source

URL = "https://news.example/"
FRENCH = "Le maire a déclaré, à l’école, que les élèves étaient déjà rentrés."


def tree_of(content, content_type=None):
    roots = Source.of(content, content_type=content_type).parse(10**6)
    return "".join(etree.tostring(root, encoding="unicode") for root in roots)


def declaring(charset, article):
    return page(article.html(), head=f'<meta charset="{charset}">', title=article.title)


@pytest.mark.parametrize(
    ("html", "encoding"),
    [
        (declaring("gb2312", CHINESE), "utf-8"),
        (declaring("iso-8859-1", RUSSIAN), "utf-8"),
        (declaring("big5", ENGLISH) + "é", "utf-8"),
        (declaring("gbk", ENGLISH) + "’", "utf-8"),
        (declaring("iso-2022-jp", CHINESE), "utf-8"),
        (declaring("gb2312", CHINESE_BEYOND_GB2312), "gbk"),
        (declaring("iso-8859-1", ENGLISH) + "“We won’t – yet”", "cp1252"),
        (page(CHINESE.html(), head=""), "gbk"),
        (declaring("gb2312", CHINESE), "utf-8-sig"),
        (declaring("gb2312", CHINESE), "utf-16"),
        (declaring("koi8-r", RUSSIAN), "koi8-r"),
        (declaring("iso-8859-1", ENGLISH) + FRENCH, "cp1252"),
        (declaring("iso-8859-1", ENGLISH) + " " * 300_000 + FRENCH, "utf-8"),
    ],
    ids=lambda value: value[:10],
)
def test_with_no_header_a_page_gives_its_own_text(html, encoding):
    assert tree_of(html.encode(encoding)) == tree_of(html)
    assert tree_of(html.encode(encoding), "text/html") == tree_of(html)


@pytest.mark.parametrize("times", [1, 40])
@pytest.mark.parametrize(
    ("charset", "word"),
    [
        *[("iso-8859-2", "śluza"), ("iso-8859-15", "cœur"), ("windows-1250", "Městská")],
        *[("windows-1251", "Совет"), ("windows-1253", "Άρχισε"), ("windows-1254", "başkanı")],
        *[("windows-1255", "המועצה"), ("windows-1256", "المجلس"), ("windows-1257", "pranešė")],
        *[("tis-620", "สภา"), ("big5", "議會"), ("euc-kr", "의회"), ("shift_jis", "議会")],
        *[("euc-jp", "議会"), ("iso-2022-jp", "議会")],
    ],
)
def test_a_true_meta_tag_decides_however_few_the_characters(charset, word, times):
    html = declaring(charset, ENGLISH) + f"<p>{word}</p>" * times
    assert tree_of(html.encode(charset)) == tree_of(html)


@pytest.mark.parametrize("invalid", [b"\xe9", b"\xa0", b"\xe2\x80"])
def test_an_invalid_byte_does_not_garble_a_latin_page_in_utf8(invalid):
    html = declaring("utf-8", ENGLISH) + FRENCH
    assert FRENCH in tree_of(html.encode().replace(b"Home", invalid))


@given(st.text(st.characters(min_codepoint=0xA1, codec="utf-8"), min_size=1))
def test_any_text_in_utf8_overrules_the_meta_tag(text):
    html = f'<meta charset="gb2312"><p>{text}</p>'
    assert tree_of(html.encode()) == tree_of(html)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_teaser_cut_within_a_character_costs_only_that_character(encoding):
    teaser = "<a>港口".encode(encoding)[:-1] + b"</a>"
    tree = tree_of(declaring(encoding, CHINESE).encode(encoding).replace(b"<nav>", teaser))
    assert CHINESE.first in tree


def test_a_header_decides_and_a_byte_order_mark_overrules_it():
    assert "Ã©" in tree_of("<p>é</p>".encode(), "text/html; charset=latin1")
    assert "é" in tree_of("<p>é</p>".encode("utf-8-sig"), "text/html; charset=latin1")


@pytest.mark.parametrize(
    ("html", "encoding"),
    [(declaring("gb2312", CHINESE), "utf-8"), (page(RUSSIAN.html(), head=""), "cp1251")],
    ids=["stale", "undeclared"],
)
def test_replace_does_not_turn_a_guess_into_a_declaration(html, encoding):
    response = HtmlResponse(URL, body=html.encode(encoding))
    assert tree_of(response.replace(status=203)) == tree_of(html)


@pytest.mark.parametrize("header", ["text/html", "text/html; charset=gbk"])
def test_an_encoding_given_to_a_response_decides(header):
    headers = {"Content-Type": header}
    response = HtmlResponse(URL, body="<p>Ã©</p>", encoding="cp1252", headers=headers)
    assert "Ã©" in tree_of(response)
    assert "Ã©" in tree_of(response.replace(status=203))


PIECES = ["<p>", "</p>", "<html>", "</html>", '<a b="', '">', "<!--", "-->", "<script>", "&amp;"]
PIECES += ["\0", "\ufeff", "\xa0", "\u3000", "\x1c", " ", "\r\n", "港", "é", "\U0001f600"]


@given(st.lists(st.sampled_from(PIECES)).map("".join).filter(lambda s: s.count("\ufeff") < 2))
def test_undecoded_utf8_gives_the_tree_of_its_text(html):
    assert tree_of(html.encode(), "text/html; charset=utf-8") == tree_of(html)


@given(st.lists(st.sampled_from([*map(str.encode, PIECES), b"\xff", b"\xe6\xb8", b"\xed\xa0\x80"])))
def test_invalid_utf8_is_replaced(pieces):
    markup = b"<p>" + b"".join(pieces).replace(b"\0", b"") + b"</p>"
    decoded = tree_of(markup.decode(errors="replace"))
    undecoded = tree_of(markup, "text/html; charset=utf-8")
    assert undecoded.replace("\ufffd", "") == decoded.replace("\ufffd", "")
