import pytest
from scrapy.http import HtmlResponse

from scrapy_newsbody.page.selectors import is_valid, select
from scrapy_newsbody.page.source import Source

PAGE = """<!-- before --><html id="root"><body id="body">
<div id="link"><a id="profile" href="/@ann">Ann</a></div>
<div id="advert"><p id="whole">Advertisement</p></div>
<div id="react"><p id="split">Advert<!-- -->isement</p></div>
<!-- story --><p id="story" title="a::text">Read more<?php ?>: <b id="bold">]</b></p>
</body></html><!-- after --><p id="late">Advertisement</p>"""


@pytest.mark.parametrize(
    "selector",
    [
        "//div[a/@href]",
        "//div[p/text()='Advertisement']",
        "//p[text()='Advert']",
        "//p[text()[2]]",
        "//p[count(node()) = 3]",
        "//comment()[. = ' story ']/following-sibling::p[1]",
        "//a/@href/..",
        "(//p/text())[1]/..",
        "//p[b[text() = ']']/@id] | //a",
        "//div[@id='react']//node()",
        "a[href*='/@']",
        "p[title='a::text']",
    ],
)
def test_a_selector_matches_what_it_does_in_a_response(selector):
    response = HtmlResponse("https://news.example/", body=PAGE.encode())
    query = response.xpath if selector[0] in "/(" else response.css
    expected = {match.attrib["id"] for match in query(selector) if " id=" in match.get()}
    roots = Source.of(response).parse(len(PAGE))
    matches = select(roots, [selector])
    assert is_valid(selector)
    assert {match.get("id") for match in matches} == expected != set()
    assert matches <= {element for root in roots for element in root.iter()}


@pytest.mark.parametrize(
    "selector",
    [
        "p::text",
        "a::attr(href), p",
        "//a/@href",
        "//a/attribute::href",
        "//p/text()[2]",
        "(//p/text())[1]",
        "//p/text() | //div",
        "//comment()",
        "(count(//p))",
        "//p[",
        "p >",
        "",
    ],
)
def test_a_selector_of_anything_but_elements_is_refused(selector):
    assert not is_valid(selector)
