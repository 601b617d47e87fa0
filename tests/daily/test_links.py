import pytest
from scrapy.http import HtmlResponse

from scrapy_newsbody.daily.links import feeds_of, links_of

SITE = "https://news.example"
HEADLINE = "The ferry is late again"


def page(body, encoding="utf-8"):
    return HtmlResponse(SITE, body=f"<html><body>{body}</body></html>", encoding=encoding)


@pytest.mark.parametrize(
    ("markup", "is_teaser", "may_be_story"),
    [
        (f'<a href="/?page=news&id=7">{HEADLINE}</a>', True, True),
        (f'<a href="/columns/ferry">{HEADLINE}</a>', True, True),
        (f'<a href="/register/ferry">{HEADLINE}</a>', True, True),
        ('<a href="/columns/why-the-ferry-is-late">More</a>', True, True),
        ('<a href="/news/17.html">More</a>', False, True),
        ('<a href="/sport/">Sport</a>', False, False),
        (f'<nav><p><a href="/news/123456">{HEADLINE}</a></p></nav>', False, False),
        (f'<div class="has-menu"><main><a href="/a">{HEADLINE}</a></main></div>', True, True),
        (
            f'<nav><a href="/a">{HEADLINE}</a></nav><a href="/a"></a><a href="/a">{HEADLINE}</a>',
            True,
            True,
        ),
    ],
)
def test_what_a_link_may_be(markup, is_teaser, may_be_story):
    [link] = links_of(page(markup))
    assert (link.is_teaser, link.may_be_story) == (is_teaser, may_be_story)


@pytest.mark.parametrize(
    "markup",
    [
        """<li onclick="location.href='/a'">{}</li>""",
        """<a href="#" onclick='window.location = "/a"; return false'>{}</a>""",
        """<a href="javascript:void(0)" onclick="window.open('/a', '_blank')">{}</a>""",
        """<a href="javascript:location.assign('/a')">{}</a>""",
        """<a href="/a#top" onclick="window.open('/advert')">{}</a>""",
        """<div data-href="/a">{}</div>""",
    ],
)
def test_a_script_that_opens_a_url_is_a_link(markup):
    links = links_of(page(f"<!-- a comment --><aside>{markup.format(HEADLINE)}</aside>"))
    assert links == [(f"{SITE}/a", HEADLINE, False, True)]


def test_links_come_in_order_and_as_listed_without_files_and_actions():
    hrefs = "/b?ref=home", "/a.pdf", "/logout?next=/", "/search/", "/rss.xml", "mailto:a@b", "/a"
    links = links_of(page("".join(f'<p><a href="{href}">More</a></p>' for href in hrefs)))
    assert [link.url for link in links] == [f"{SITE}/b?ref=home", f"{SITE}/a"]


def test_a_query_is_in_the_encoding_of_its_page():
    href = "/要闻?c=要闻"
    response = page(f'<link type="application/rss+xml" href="{href}"><a href="{href}">', "gbk")
    expected = [f"{SITE}/要闻?c=%D2%AA%CE%C5"]
    assert [link.url for link in links_of(response)] == feeds_of(response) == expected
