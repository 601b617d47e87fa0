"""Only the JSON-LD and microdata that describe this page are read."""

import pytest

from tests.metadata.pages import HEADLINE, article, news, script

URL = "https://coast.example/news/inquiry"
OWN = {"headline": HEADLINE, "datePublished": "2024-06-09", "author": "Ada Quill"}
OTHER = {
    "headline": "Ferry fares to rise again",
    "datePublished": "2021-05-03",
    "author": "Cy Marsh",
}
TEASER = news(**OTHER, url="https://coast.example/news/ferry")


def fields(**parts):
    found = article(url=f"{URL}?utm_source=feed", **parts)
    return found.title, found.published, found.authors


@pytest.mark.parametrize(
    "head",
    [
        TEASER + news(**OWN),
        TEASER + news(**{**OWN, "headline": ""}, mainEntityOfPage={"@id": f"{URL}/"}),
        news(**OTHER) + news(**OWN),
        news(**OTHER, url=f"{URL}#entry-1") + news(**OWN, url=URL),
        news(**OWN, url="https://partner.example/the-original"),
        script({"@graph": [{"@type": "WebPage", "mainEntity": {"@type": "Article", **OWN}}]}),
        script({"@type": "ClaimReview", **OWN, "itemReviewed": {"@type": "NewsArticle", **OTHER}}),
        news(**OWN).replace('json">', 'json">//<![CDATA[\n').replace("</s", ";//]]></s"),
    ],
)
def test_own_entity(head):
    assert fields(head=head) == (HEADLINE, "2024-06-09", ["Ada Quill"])


@pytest.mark.parametrize(
    "parts",
    [
        {"head": TEASER},
        {"head": news(**OTHER)},
        {"head": news(isBasedOn={"@type": "NewsArticle", **OTHER})},
        {"below": '<div class="related"><meta itemprop="author" content="Cy Marsh"></div>'},
        {
            "below": '<div itemprop="citation" itemscope itemtype="https://schema.org/Article">'
            '<meta itemprop="datePublished" content="2021-05-03"></div>'
        },
    ],
)
def test_other_entities(parts):
    assert fields(**parts) == (HEADLINE, None, [])


@pytest.mark.parametrize(
    "author",
    [
        {"@list": [{"name": {"@value": "Ada Quill", "@language": "en"}}]},
        {"@id": "#ada"},
        {"@type": "Role", "roleName": "Reporter", "author": {"@id": "#ada"}},
    ],
)
def test_json_ld_forms(author):
    person = script({"@id": "#ada", "name": "Ada Quill"}) + script({"@id": "#ada", "url": "/ada"})
    head = news(author=author, datePublished={"@type": "Date", "@value": "2024-06-09"}) + person
    assert fields(head=head) == (HEADLINE, "2024-06-09", ["Ada Quill"])


def test_name_in_a_nested_item_is_not_the_author_s():
    below = (
        '<p itemprop="author" itemscope><span itemprop="affiliation" itemscope>'
        '<b itemprop="name">Coast Trust</b></span><b itemprop="name">Ada Quill</b></p>'
    )
    assert article(below=below).authors == ["Ada Quill"]
