"""Sites give a body as plain text, text with entities, Markdown, HTML, or HTML escaped again."""

import re
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = re.compile(
    r"</(?:p|div|h\d|li|a|b|i|u|em|strong|span|sup|sub|figure|blockquote|iframe|table|script)>"
    r"|<(?:br ?/?>|p>|img )",
    re.IGNORECASE,
)
_BLOCK_MARKUP = re.compile(r"<(?:p|div|br|section)\b", re.IGNORECASE)
_ESCAPED_MARKUP = re.compile(r"&lt;/p(?:&gt;|>)", re.IGNORECASE)
_MARKDOWN = re.compile(r"^#{2,4} \S|\]\((?:https?:)?/|\*\*\w[^*\n]{0,200}\*\*", re.MULTILINE)


def is_markdown(text: str) -> bool:
    return bool(_MARKDOWN.search(text)) and "</p>" not in text


def markdown_html(text: str, *, is_inline: bool = False) -> str:
    parser = _markdown_parser()
    html: str = parser.renderInline(text) if is_inline else parser.render(text)
    return html


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # few pages need it, and it is slow to import

    return MarkdownIt().enable("table")


def string_html(text: str, *, is_inline: bool = False) -> str:
    """Return *text* as paragraphs, or as part of a line."""
    if not _MARKUP.search(text):
        is_escaped = _ESCAPED_MARKUP.search(text)
        text = unescape(text) if is_escaped else escape(unescape(text))
    if is_inline:
        return text
    if _BLOCK_MARKUP.search(text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{line}</p>" for line in text.splitlines() if line.strip())
