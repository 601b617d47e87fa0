"""An article that the page does not show, but holds for a script or a search engine to read."""

import html
import re
from dataclasses import replace

import numpy as np

from scrapy_newsbody.extraction.finish.rules import exclude_lines
from scrapy_newsbody.extraction.heuristic.fragment import blocks_of
from scrapy_newsbody.extraction.preprocess import SWALLOWED_PARAGRAPHS
from scrapy_newsbody.extraction.record import Content, Extraction
from scrapy_newsbody.extraction.verdicts import DropReason, Verdict
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.jsonld import linked_data
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS

_MARKUP = re.compile(r"</(?:p|div|h\d|li|a|b|i|em|strong|span)>|<br ?/?>|<p>", re.IGNORECASE)
_ESCAPED_MARKUP = re.compile(r"&lt;/p(?:&gt;|>)", re.IGNORECASE)


# A page that shows less than this, and under half of its embedded body, shows no article.
LARGEST_STUB = 400


def complete(extraction: Extraction, options: Options) -> Extraction:
    """Put an embedded body in the place of a stub, if it says much more."""
    if extraction.size > LARGEST_STUB:
        return extraction
    embedded = embedded_article(extraction.page.blocks.document)
    if embedded is None:
        return extraction
    element, html = embedded
    blocks = blocks_of(html)
    size = round(blocks.plain_sizes.sum())
    if size <= 2 * extraction.size:
        return extraction
    shown = extraction.page
    return replace(
        extraction,
        page=Content(shown.blocks, np.where(shown.verdicts, shown.verdicts, Verdict.OUTSIDE)),
        body=Content(
            blocks, exclude_lines(blocks, np.zeros(len(blocks), np.intp), options.exclude_lines)
        ),
        element=element,
        size=size,
        confidence=None,
        drop_reason=DropReason.TOO_SHORT,
    )


def embedded_article(document: Document) -> tuple[Element, str] | None:
    """Return the element with an ``articleBody``, or with an article's markup, and that as HTML."""
    for script, entity in linked_data(document, "articleBody"):
        body = entity.get("articleBody")
        if isinstance(body, list):
            body = "\n".join(part for part in body if isinstance(part, str))
        if isinstance(body, str) and body.strip():
            return script, _as_html(body)
    for node in (document.tags == IDS["textarea"]).nonzero()[0].tolist():
        text = document.elements[node].text or ""
        if text.lower().count("</p>") >= SWALLOWED_PARAGRAPHS:
            return document.elements[node], text
    return None


def _as_html(body: str) -> str:
    """Sites give plain text, text with entities, HTML, or HTML escaped once more."""
    if _MARKUP.search(body):
        return body
    text = html.unescape(body)
    if _ESCAPED_MARKUP.search(body):
        return text
    return "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
