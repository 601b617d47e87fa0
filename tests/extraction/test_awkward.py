"""Broken, huge and oddly encoded pages give their article, or a refusal that names the limit."""

import pytest
from parsel import Selector

from benchmarks import awkward
from scrapy_newsbody import LimitExceeded, Options, extract
from scrapy_newsbody.page.crowding import MOST_ATTRIBUTES
from tests.extraction.pages import PROSE, amid, joined, page, paragraphs


@pytest.mark.parametrize("case", list(awkward.cases()), ids=lambda case: case.name)
def test_awkward_page(case):
    if case.may_refuse:
        with pytest.raises(LimitExceeded, match=r"max_page_size|2,048 levels"):
            extract(case.body)
        return
    article = extract(case.body)
    assert article.is_article == bool(case.markers)
    assert [marker for marker in case.markers if marker not in article.body] == []
    assert article.body.count("sea wall") == case.body.count(b"sea wall")


def test_the_xpath_of_a_deep_page_works():
    html = page("<div>" * 2000 + paragraphs() + "</div>" * 2000)
    article = extract(html)
    assert article.body == joined(*PROSE)
    assert Selector(html).xpath(article.xpath).xpath("p/text()").getall() == PROSE


def test_depth_is_refused_after_many_other_errors():
    with pytest.raises(LimitExceeded, match="2,048 levels"):
        extract(page("</b>" * 500 + "<div>" * 3000 + paragraphs()))


def test_a_huge_pager_gives_its_next_page():
    numbers = "".join(f'<a href="?page={n}">{n}</a> ' for n in range(2, 20_000))
    article = extract(page(paragraphs(), after=numbers), "https://news.example/harbour-wall.html")
    assert article.next_page == "https://news.example/harbour-wall.html?page=2"


def test_the_size_limit_is_an_option():
    with pytest.raises(LimitExceeded, match=r"max_page_size \(100\)"):
        extract(page(paragraphs()), options=Options(max_page_size=100))


@pytest.mark.parametrize("tag", ["q", "section"])
def test_a_crowded_tag_keeps_its_text_and_its_first_attributes(tag):
    crowd = " ".join(f'a{n}="b c" d{n}' for n in range(50_000))
    article = extract(page(f'<{tag} id="first" {crowd}>{paragraphs()}</{tag}>'))
    assert article.body == joined(*PROSE)
    assert article.origin.extraction.element.get("id") == "first"
    assert len(article.origin.extraction.element.attrib) == MOST_ATTRIBUTES


def test_a_long_value_is_no_crowd():
    words = "a b " * 5000
    article = extract(page(f'<section title="{words}" id="last">{paragraphs()}</section>'))
    assert dict(article.origin.extraction.element.attrib) == {"title": words, "id": "last"}


@pytest.mark.parametrize("count", [300, 1000, 2900])
@pytest.mark.parametrize("entry", ["<p>{}", "<li>{}", "<h2>Day</h2><p>{}"])
def test_a_long_body_is_not_cut_short(entry, count):
    entries = (entry.format(f"{n}: {PROSE[n % 6]}") for n in range(count))
    body = extract(page(paragraphs() + "".join(entries))).body
    assert [n for n in range(count) if f"{n}: {PROSE[n % 6]}" not in body] == []


def test_a_huge_list_does_not_push_out_the_prose():
    items = "".join(f"<li>Ward {n}" for n in range(10_000))
    body = extract(amid(f"<ul>{items}</ul>")).body
    assert [text for text in [*PROSE, "Ward 0", "Ward 9999"] if text not in body] == []
