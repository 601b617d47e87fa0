import pytest

from scrapy_newsbody import Options, extract
from tests.render.pages import PARSER, markdown_of

STRUCTURE = {
    "heading": ("<h3>Costs <i>rise</i></h3>", "### Costs *rise*"),
    "heading around a div": ("<h2><div>Costs</div></h2>", "## Costs"),
    "line break": ("<p>one<br>two<br><br>three</p>", "one  \ntwo\n\nthree"),
    "nested list": (
        "<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d</p><p>e</p></ol>",
        "9. a\n   - b\n   - c\n10. d\n\n    e",
    ),
    "list straight in a list": ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
    "two lists": ("<ul><li>a</ul><ul><li>b</ul>", "- a\n\n+ b"),
    "items with no list": ("<li>a</li><li>b</li>", "- a\n- b"),
    "quote": ("<blockquote><p>a</p><blockquote>b</blockquote></blockquote>", "> a\n>\n> > b"),
    "code": (
        '<pre><code class="hljs language-python">if a:\n    <b>b</b>()</code></pre>',
        "```python\nif a:\n    b()\n```",
    ),
    "code in a highlighter": (
        '<div class="highlight-c++"><div><pre>a\n```\nb</pre></div></div>',
        "````c++\na\n```\nb\n````",
    ),
    "inline code": ("<p>Use <code>a`b</code> or <kbd>*</kbd></p>", "Use `` a`b `` or `*`"),
    "table": (
        "<table><caption>Votes</caption><tr><th></th><th>2024</th><tr><td>a|b</td><td>1<br>2</table>",
        "Votes\n\n|  | 2024 |\n| --- | --- |\n| a\\|b | 1 2 |",
    ),
    "merged cells": (
        "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f</table>",
        "| a | b |  | c |\n| --- | --- | --- | --- |\n|  | d | e | f |",
    ),
    "vast colspan": (
        "<table><tr><td colspan=1000000>a<tr><td>b<td>c</table>",
        "| a |  |\n| --- | --- |\n| b | c |",
    ),
    "layout table": ("<table><tr><td><p>a</p><tr><td><p>b</p></table>", "a\n\nb"),
    "image": (
        '<figure><img src="a (1).jpg" alt="A [dog]"></figure>',
        "![A \\[dog\\]](https://news.example/world/2024/a%20\\(1\\).jpg)",
    ),
}
INLINE = {
    "spaces stay outside": ("a<b> b </b>c", "a **b** c"),
    "neighbours merge": ("<b>a</b><b>b</b>", "**ab**"),
    "both kinds": ("<b><i>a</i></b>", "***a***"),
    "link in emphasis": (
        '<i>See <a href="/x">this</a>.</i>',
        "*See [this](https://news.example/x).*",
    ),
    "link in code": ('<code><a href="/x">f</a></code>', "[`f`](https://news.example/x)"),
    "raised and lowered": ("10<sup><b>6</b></sup> x<sub>i</sub>", "10**⁶** x\\_i"),
    "struck out": ("for <s>$18 *</s> $12", "for ~~$18 \\*~~ $12"),
    "masked address": (
        '<a href="/cdn-cgi/l/email-protection#016041632f6479606c716d64">Ada</a>',
        "[Ada](mailto:a@b.example)",
    ),
    "Chinese": ("他说<b>很好</b>就走了", "他说**很好**就走了"),
    "Chinese quotes": ("他说<b>“很好”</b>就走了", "他说“**很好**”就走了"),
    "Chinese label": ("<b>记者：</b>你好", "**记者**：你好"),
    "harmless signs": ("snake_case, R&amp;D and 3.5 &gt; 2!", "snake_case, R&D and 3.5 > 2!"),
}


@pytest.mark.parametrize(
    ("markup", "expected"), (STRUCTURE | INLINE).values(), ids=STRUCTURE | INLINE
)
def test_markup_becomes_markdown(markup, expected):
    assert markdown_of(markup) == expected


@pytest.mark.parametrize(
    "text",
    [
        "# a",
        "1. a",
        "- a",
        "+ a",
        "&gt; a",
        "***",
        "[a](b)",
        "[a]: b",
        "&lt;b&gt;",
        "&amp;lt;",
        "~~~",
    ],
)
def test_text_that_looks_like_markdown_stays_text(text):
    assert PARSER.render(markdown_of(f"<p>{text}</p>")) == f"<p>{text}</p>\n"


def test_an_exclamation_mark_does_not_make_a_link_an_image():
    assert markdown_of('Look!<a href="/x">here</a>') == "Look\\![here](https://news.example/x)"


def test_an_item_around_the_whole_body_is_layout():
    page = "<ul><li><blockquote><p>One.</p><p>Two.</p></blockquote></li></ul>"
    assert extract(page, options=Options(content_selector="ul")).markdown == "One.\n\nTwo."
