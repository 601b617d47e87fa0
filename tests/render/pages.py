"""Pages around a piece of markup, and ways to read the formats back."""

from lxml import html
from markdown_it import MarkdownIt

from scrapy_newsbody import Options, extract
from scrapy_newsbody.page.tags import name_set

URL = "https://news.example/world/2024/story.html"
FIRST, LAST = "The inquiry opened on Monday.", "It will report in the spring."
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BLOCKS = name_set("p h1 h2 h3 h4 h5 h6 li dt dd pre td th br blockquote ul ol dl table")


def article(markup, url=URL, head="", **options):
    """The article with *markup* between two paragraphs. A selector keeps all of it."""
    page = f"<head>{head}</head><body><main><p>{FIRST}</p>{markup}<p>{LAST}</p></main></body>"
    return extract(page, url, Options(content_selector="main", **options))


def markdown_of(markup, **kwargs):
    markdown = article(markup, **kwargs).markdown
    return markdown.removeprefix(f"{FIRST}\n\n").removesuffix(f"\n\n{LAST}")


def html_of(markup, **kwargs):
    written = article(markup, **kwargs).html
    return written.removeprefix(f"<p>{FIRST}</p>\n").removesuffix(f"\n<p>{LAST}</p>")


def parse(markup):
    return html.fromstring(f"<div>{markup}</div>")


def words_shown(markup):
    root = parse(markup)
    for block in root.iter(*BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return root.text_content().split()
