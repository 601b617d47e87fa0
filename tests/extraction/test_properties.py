"""What holds for any page, however damaged."""

from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_newsbody import Options, extract
from scrapy_newsbody.article import FIELDS
from tests.extraction.pages import PROSE, REFINERS, ZH_PROSE, page

TAGS = """div p a b span h1 h2 ul li table tr td pre br nav aside script style select head body
    title svg o:p x{y} embed figure figcaption noscript button""".split()
ATTRIBUTES = ["", "", ' href="/a"', " hidden", ' class="comment"', ' style="display:none"', ' a="']

tags = st.sampled_from(TAGS)
texts = st.sampled_from([*PROSE, *ZH_PROSE, " ", "\n", "\0", "<!--", "&#x1;", "<"]) | st.text(
    max_size=8
)
starts = st.builds("<{}{}>".format, tags, st.sampled_from(ATTRIBUTES))
soup = st.lists(texts | starts | tags.map("</{}>".format), max_size=40).map("".join)
options = st.builds(Options, refiner=st.sampled_from(REFINERS))


@st.composite
def pages(draw):
    html = draw(soup | soup.map(page))
    start = draw(st.integers(0, len(html)))
    return html[:start] + html[start + draw(st.sampled_from([0, 0, 3, 40, len(html)])) :]


def response_of(body):
    return HtmlResponse("http://news.example/a", body=body, encoding="utf-8")


@settings(max_examples=400)
@given(pages(), options)
def test_the_xpath_selects_one_node_that_holds_the_body(html, options):
    response = response_of(html)
    before = response.selector.get()
    article = extract(response, options=options)
    [node] = response.xpath(article.xpath)
    rest = iter(node.xpath("string()").get())
    if len(response.xpath("/*")) == 1:
        assert all(character in rest for character in "".join(article.body.split()))
    assert response.selector.get() == before


@settings(max_examples=200)
@given(pages().map(str.encode) | st.binary(max_size=200), options)
def test_the_same_page_gives_the_same_result(body, options):
    first, second = (extract(body, "http://news.example/a", options) for _ in range(2))
    assert [getattr(first, name) for name in FIELDS] == [getattr(second, name) for name in FIELDS]
    assert not any(character < " " for character in set(first.body) - {"\n", "\t"})


@given(pages())
def test_the_flat_arrays_agree_with_the_tree(html):
    document = extract(html).origin.extraction.page.blocks.document
    for node, element in enumerate(document.elements[1:], 1):
        parent = document.parents[node]
        assert element.getparent() is (document.elements[parent] if parent else None)
        assert document.texts[document.closes[node]] == (element.tail or "")
