"""Write a string as HTML, whether it is plain text, Markdown, HTML, or HTML escaped once more."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from scrapy_newsbody.page.values import unescape_entities
from scrapy_newsbody.scriptstate.decoders.escapes import unescape_javascript

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MOST_ESCAPINGS = 3
# The parser is slow on these marks, and on the empty cells with which it pads a table's rows.
_COSTLY_MARKS = "[*_`<>|\n"

# A start tag alone is no proof of markup, since plain text may have "<name>" in it.
_MARKUP = re.compile(
    r"""</[a-z][\w:-]*+\s*>|<(?:[bh]r\s*/?|p|li|div)>|<!--|<[a-z][\w:-]*+\s[^<>=]*+=[^<>]*+>""",
    re.IGNORECASE,
)
_PARAGRAPH_MARKUP = re.compile(r"<(?:p|br|pre)\b", re.IGNORECASE)
_BLOCK_MARKUP = re.compile(r"<(?:div|section|table|ul|ol|figure|blockquote|script|style|!--)", re.I)
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_QUERY_AMPERSAND = re.compile(r"&(?=\w++=)")
# WordPress leaves shortcodes, such as [gallery ids="1,2"], in the stored form of a post.
_CAPTION_SHORTCODE = re.compile(r"\[caption\b[^\[\]]*+\]([^\[]*+)\[/caption\]")
_SHORTCODE = re.compile(r'\[embed\][^\[]*+(?=\[/)|\[[a-z_]++ \w++="[^\[\]]*+\]|\[/[a-z_]++\]')
_BBCODE = re.compile(r"\[(b|i|u|url|quote|color|size)(?:=[^\[\]]*+)?\](?=[^\[]*+\[/\1\])")
_ESCAPED_TWICE = re.compile(r"\\u003[cC]|\\n\\n|\\r\\n")

_MARKDOWN = re.compile(
    r"^#{1,6} \S|^```|^\|? ?:?--++:? ?\||\n\n(?:> \S|[*-] .*+\n[*-] )"
    r"|\]\((?:https?:|mailto:|[/#.])|^\[[^\[\]\n]++\]: +(?:http|/)"
    r"|\*\*\w[^*\n]{0,200}\*\*|(?<!\S)([*_])\w[^*_\n]{0,200}(?<=\S)\1(?![*\w])",
    re.MULTILINE,
)
_FIRST_ITEM = re.compile(r"^[ \t>]*+[01][.)] ", re.MULTILINE)
_LEADING_NUMBER = re.compile(r"^\d++(?=[.)] )", re.MULTILINE)
_TABLE_RULE = re.compile(r"^[ \t>:|-]*+(?<=[ \t:|-])\r?$", re.MULTILINE)


def string_html(text: str, *, is_inline: bool = False) -> str:
    """Return a *text* that is not Markdown as paragraphs, or as part of a line."""
    if not is_inline and "\n" not in text and "</" not in text and _ESCAPED_TWICE.search(text):
        text = unescape_javascript(text)
    html = _as_html(_CDATA.sub("", text), is_inline)
    if "[" in html:
        html = _CAPTION_SHORTCODE.sub(r"<figure><figcaption>\1</figcaption></figure>", html)
        html = _SHORTCODE.sub("", _BBCODE.sub("", html))
    if is_inline:
        return html
    if _PARAGRAPH_MARKUP.search(html):
        return f"<div>{html}</div>"
    if _BLOCK_MARKUP.search(html):
        return f"<div>{_BLANK_LINE.sub('<p>', html)}</div>"
    return "".join(f"<p>{line}</p>" for line in html.splitlines() if line.strip())


def _as_html(text: str, is_inline: bool) -> str:
    for _ in range(MOST_ESCAPINGS):
        if _MARKUP.search(text):
            return _QUERY_AMPERSAND.sub("&amp;", text)
        text = unescape_entities(text)
        if is_inline:  # Within a line, an escaped tag is meant to be read.
            break
    return escape(text, quote=False)


def is_markdown(text: str) -> bool:
    is_html = "</p>" in text or "&lt;/p" in text or text.lstrip().startswith(("<div", "<p", "<sec"))
    return not is_html and bool(_MARKDOWN.search(text))


def markdown_cost(text: str) -> int:
    """Estimate the parser's work on *text*, as a count of marks and table cells."""
    cells = 0
    for part in _BLANK_LINE.split(text):
        if columns := max((rule.count("|") for rule in _TABLE_RULE.findall(part)), default=0):
            cells += columns * part.count("\n")
    return cells + sum(map(text.count, _COSTLY_MARKS))


def markdown_html(text: str, *, is_inline: bool = False) -> str:
    if not _BLANK_LINE.search(text) and "|" not in text:  # Each line is then a paragraph.
        text = text.replace("\n", "\n\n")
    if not _FIRST_ITEM.search(text):  # A line such as "3. Oktober" starts no list.
        text = _LEADING_NUMBER.sub(r"\g<0>\\", text)
    parser = _markdown_parser()
    html: str = parser.renderInline(text) if is_inline else parser.render(text)
    return html


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Few pages need it, and it is slow to import.

    # An indented line is nearly always a paragraph, and would come out as code with its tags.
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")
