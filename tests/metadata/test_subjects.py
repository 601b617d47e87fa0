"""Only the JSON-LD and microdata that describe this page are read."""

import json

import pytest

from tests.metadata.pages import HEADLINE, article, meta, news, script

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


@pytest.mark.parametrize("between", ["", "\n", ",", ";\n", "\n// The story\n", " /* story */ "])
def test_several_objects_in_one_script(between):
    objects = {"@type": "WebSite", "name": "Coast"}, [{"@type": "NewsArticle", **OWN}]
    head = (
        f'<script type="application/ld+json">{between.join(map(json.dumps, objects))},{{"a</script>'
    )
    assert fields(head=head) == (HEADLINE, "2024-06-09", ["Ada Quill"])


@pytest.mark.parametrize("prefix", ["schema:", "http://schema.org/", "https://schema.org/"])
def test_prefixed_keys(prefix):
    own = {**OWN, "author": {f"{prefix}name": "Ada Quill"}}
    entity = {"@type": f"{prefix}NewsArticle", **{prefix + key: own[key] for key in own}}
    assert fields(head=script(entity)) == (HEADLINE, "2024-06-09", ["Ada Quill"])


@pytest.mark.parametrize(
    ("reference", "identifier"),
    [
        ("#ada", f"{URL}#ada"),
        (f"{URL}#ada", "#ada"),
        ("/people/ada/", "https://coast.example/people/ada/"),
        ("https://coast.example/#/person/1", "./#/person/1"),
    ],
)
def test_relative_ids(reference, identifier):
    other = script({"@id": "https://coast.example/other/1", "name": "Cy Marsh"})
    head = (
        news(author={"@id": reference}) + other + script({"@id": identifier, "name": "Ada Quill"})
    )
    assert article(url=URL, head=head).authors == ["Ada Quill"]


@pytest.mark.parametrize("identifier", ["#article", "inquiry#article", "/news/inquiry#article"])
def test_an_article_with_a_relative_id_is_the_page_s(identifier):
    head = news(**{"@id": identifier, "datePublished": "2024-06-09"})
    assert fields(head=head)[1] == "2024-06-09"


def test_an_object_that_is_referred_to_many_times_is_returned_once():
    head = news(liveBlogUpdate=[{"@id": "#e"}] * 50) + script({"@id": "#e", "articleBody": "Text"})
    declared = article(head=head).origin.extraction.headline.declared
    assert list(declared.linked_values("liveBlogUpdate")) == [{"@id": "#e", "articleBody": "Text"}]


def test_half_an_emoji_is_left_out_and_a_whole_one_stays():
    head = news(headline=f"{HEADLINE} 🌊\ud83d", articleBody="\udc4d Text \\ud83d 🌊\ud83d")
    found = article(title="", heading="", head=head)
    declared = found.origin.extraction.headline.declared
    assert found.title == f"{HEADLINE} 🌊"
    assert list(declared.linked_values("articleBody")) == [" Text \\ud83d 🌊"]


@pytest.mark.parametrize("ampersand", ["&", "&amp;", "&#038;"])
def test_parameters_that_start_like_an_entity_stay(ampersand):
    url = f"{URL}?id=20415&region=eu&copy=2&times=3&section;b"
    written = url.replace("&", ampersand)
    linked = news(url=written, image=written, headline=f"{HEADLINE} at {written}")
    found = article(title="", heading="", head=linked, url=url)
    assert (found.canonical_url, found.lead_image) == (url, url)
    assert found.title == f"{HEADLINE} at {url}"
    in_tag = written.partition(f"{ampersand}section")[0]
    assert article(head=meta("og:image", in_tag)).lead_image == url.partition("&section")[0]
