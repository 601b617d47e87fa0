"""Broken, huge and oddly encoded pages give their article, or a refusal that names the limit."""

import pytest
from parsel import Selector

from scrapy_newsbody import LimitExceeded, Options, extract
from tests import awkward
from tests.extraction.pages import PROSE, joined, page, paragraphs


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


def test_the_size_limit_is_an_option():
    with pytest.raises(LimitExceeded, match=r"max_page_size \(100\)"):
        extract(page(paragraphs()), options=Options(max_page_size=100))
