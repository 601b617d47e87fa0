"""Which further pages are joined, with no network."""

import pytest
from scrapy.http import HtmlResponse

from scrapy_newsbody import Extractor, Options
from scrapy_newsbody.jobs import attempt
from scrapy_newsbody.plugin.story import Story, StoryBuilder
from tests.plugin import pages

SITE = "https://news.example"
SLUG = "/bridge-closed-today"
TITLE = "Harbour bridge closes for repairs"
SUBHEADING = "What the engineers found"


def page(number, title, day=None, *, links=(), head="", paragraphs=4):
    if day:
        head += f'<meta property="article:published_time" content="2025-06-{day:02}">'
    pager = "".join(f'<a href="{href}">{label}</a> ' for href, label in links)
    lines = pages.paragraphs(number, paragraphs)
    return pages.page(lines, title=title, head=head, after=f"<div>{pager}</div>")


def joined(first_path, second_path, second, title=TITLE, day=1):
    def fetch(path, html, options):
        response = HtmlResponse(SITE + path, body=html, encoding="utf-8")
        return response, attempt(Extractor(), response, options)

    first = page(1, title, day, links=[(second_path, "2")])
    response, outcome = fetch(first_path, first, Options())
    story = Story.starting_with(response.url, outcome)
    builder = StoryBuilder(story, Options())
    assert builder.next_url == SITE + second_path
    builder.add(*fetch(second_path, second, builder.options))
    assert builder.next_url is None
    return story


@pytest.mark.parametrize(
    ("suffix", "second"),
    [
        ("-2", page(2, TITLE, 1)),
        ("-2", page(2, f"{TITLE} (2)")),
        ("-2", page(2, TITLE, 2, links=[(SLUG, "1")])),
        ("?page=2", page(2, TITLE, 2)),
        ("?page=2", page(2, "Harbour bridge: the cost", 1)),
        ("/2", page(2, SUBHEADING, 1, links=[(SLUG, "Previous")])),
        ("/2", page(2, SUBHEADING, head=f'<link rel="canonical" href="{SLUG}">')),
        ("/2", page(2, SUBHEADING).replace(f"<title>{SUBHEADING}", f"<title>{TITLE}")),
        ("/2", page(2, "")),
    ],
    ids="same numbered pager blog like previous canonical head untitled".split(),
)
def test_a_page_with_proof_is_joined(suffix, second):
    story = joined(SLUG, SLUG + suffix, second)
    assert story.body == f"{pages.body(1)}\n\n{pages.body(2)}"
    assert [response.url for response in story.responses] == [SITE + SLUG + suffix]


def test_a_follow_up_of_the_same_day_is_not_joined():
    story = joined(SLUG, f"{SLUG}-2", page(2, f"{TITLE} again after storm", 1))
    assert (story.body, story.next_page) == (pages.body(1), None)


def test_page_numbers_in_both_headlines():
    second = page(2, "港口大桥封闭维修（2）")
    assert len(joined("/a/1", "/a/2", second, title="港口大桥封闭维修（1）").pages) == 2


@pytest.mark.parametrize(
    ("first_path", "second_path", "second"),
    [
        (SLUG, SLUG + "-2", page(2, TITLE, 2, links=[(SLUG, "Previous")])),
        (SLUG, SLUG + "-2", page(2, "Harbour bridge closes for a marathon", 1)),
        (SLUG, SLUG + "/2", page(2, "Mayor opens the new clinic", 8, links=[(SLUG, "1")])),
        (SLUG, SLUG + "?page=2", page(2, "Mayor opens the new clinic")),
        (SLUG, SLUG + "?page=2", page(1, TITLE, 1)),
        ("/diary/1", "/diary/2", page(2, "Mayor opens the new clinic", 1, links=[("1", "1")])),
    ],
    ids=["column", "like headline", "other date", "undated", "repeat", "numbered posts"],
)
def test_another_story_ends_the_story_whole(first_path, second_path, second):
    story = joined(first_path, second_path, second)
    assert (story.body, story.next_page, story.failure) == (pages.body(1), None, None)
    assert story.rejection.startswith(SITE + second_path)
    assert not story.responses


@pytest.mark.parametrize("title", ["Sorry for the delay", ""])
def test_a_page_that_may_be_an_error_message_leaves_the_story_incomplete(title):
    story = joined(SLUG, SLUG + "?page=2", page(2, title, paragraphs=1))
    assert (story.body, story.next_page) == (pages.body(1), f"{SITE}{SLUG}?page=2")
    assert story.failure


def test_a_paywall_that_shows_the_first_page_again_leaves_the_story_incomplete():
    locked = '<meta property="article:content_tier" content="locked">'
    story = joined(SLUG, SLUG + "?page=2", page(1, TITLE, 1, head=locked))
    assert (story.next_page, story.failure) == (f"{SITE}{SLUG}?page=2", "it is behind a paywall")
