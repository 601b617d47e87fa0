from scrapy_newsbody import Options, extract
from scrapy_newsbody.plugin.story import Story
from tests.render.pages import article


def test_links_have_absolute_urls_and_the_text_of_the_body():
    markup = '<p>See <a href="plan">the <b>new</b>\n plan</a> and <a href="//b.example/">B</a>.</p>'
    assert article(markup * 2, include_links=False).links == [
        {"url": "https://news.example/world/2024/plan", "text": "the new plan"},
        {"url": "https://b.example/", "text": "B"},
    ]


def test_only_links_to_other_web_pages_are_listed():
    hrefs = "#note", "javascript:go()", "mailto:a@b.example", "/cdn-cgi/l/email-protection"
    assert article("".join(f'<p>A <a href="{href}">link</a></p>' for href in hrefs)).links == []


def test_links_outside_the_body_are_left_out():
    page = '<p><a href="/home">Home</a></p><main>A <a href="/plan">plan</a></main>'
    found = extract(page, "https://news.example/1", Options(content_selector="main"))
    assert [link["text"] for link in found.links] == ["plan"]


def test_a_link_around_several_paragraphs_is_listed_once():
    found = article('<a href="/plan"><div>The plan</div><div>Read it here.</div></a>')
    assert [link["text"] for link in found.links] == ["The plan"]


def test_a_joined_story_has_the_links_of_all_its_pages():
    pages = [article(f'<p>A <a href="/{name}">{name}</a></p>') for name in ("map", "plan", "map")]
    assert [link["text"] for link in Story(pages, []).links] == ["map", "plan"]
