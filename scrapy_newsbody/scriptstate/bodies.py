"""Read the HTML of an embedded text, and judge whether it says more than the page shows."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.pagekind.shown import LARGEST_TEASER, LONG_STORY, ShownPage
from scrapy_newsbody.pagekind.topic import LEAST_RELEVANCE, LONGEST_COMPARED, SURE_RELEVANCE
from scrapy_newsbody.refiners.finishing import exclude_lines
from scrapy_newsbody.scriptstate.candidates import Claim
from scrapy_newsbody.scriptstate.sources import EmbeddedText
from scrapy_newsbody.stages.heuristic.fragment import blocks_of
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.text import letters

Method = Callable[[list[Source], Options], list[ShownPage]]

LEAST_KEPT_SHARE = 0.6
"""The method takes captions and promotions out of a body. If it keeps less, it has misjudged."""
LARGEST_CLEANED = 500_000
# A body replaces what is shown only if it adds this much text, and this share of what is shown.
LEAST_ADDED, LEAST_ADDED_SHARE = 100, 0.25
LEAST_REPEATED_SHARE = 0.7
"""A body replaces a full story only if it has this share of that story's paragraphs."""
# A text that nothing names as the body must be longer than a summary, and must not be a menu.
SMALLEST_UNDECLARED, LEAST_PROSE_SHARE = 250, 0.3
LONGEST_LABEL = 120
LARGEST_STANDFIRST = 250
LEAST_CONFIDENCE = 0.5
COMPARED_BLOCKS, COMPARED_LETTERS = 200, 30


def read_body(
    text: EmbeddedText, shown: ShownPage, options: Options, method: Method
) -> Content | None:
    """Return the body in an embedded *text*, or None if the page is better left as it is."""
    html, blocks = text.html, blocks_of(text.html)
    opening = (
        shown.texts(shown.paragraphs[:COMPARED_BLOCKS]) if shown.is_full_story else shown.opening
    )
    embedded = _letters_of(blocks) if opening else ""
    repeats = [letters(paragraph)[:COMPARED_LETTERS] in embedded for paragraph in opening]
    if shown.is_full_story and sum(repeats) < LEAST_REPEATED_SHARE * len(repeats):
        return None
    if not any(repeats) and not _may_replace(text, shown):
        return None
    if any(repeats) and not repeats[0]:  # A state often keeps the standfirst apart.
        missing = opening[: repeats.index(True)]
        html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in missing) + html
        blocks = blocks_of(html)
    body = _uncleaned(blocks, shown, options)
    if not _says_more(body, text, shown) or not (text.is_declared or _is_prose(body)):
        return None
    if len(html) > LARGEST_CLEANED:
        return body

    headline = escape(shown.topic.headline)
    page = f"<title>{headline}</title><article><h1>{headline}</h1><div>{html}</div></article>"
    options = replace(options, content_selector=None, max_page_size=len(page))
    [cleaned] = method([Source(page)], options)
    if cleaned.is_listing and not (text.is_declared or text.is_dated or shown.declares_story):
        return None
    if cleaned.content.size < LEAST_KEPT_SHARE * body.size:
        return body
    return cleaned.content if _says_more(cleaned.content, text, shown) else None


def _may_replace(text: EmbeddedText, shown: ShownPage) -> bool:
    """Return True if *text* may replace a shown body whose opening it does not repeat."""
    if not shown.size:
        return True
    # A standfirst repeats the words of the headline, so it seems more relevant than its own story.
    # Relevance is therefore not compared if the page's own record names the text as its body.
    is_named = text.claim >= Claim.SURE or (text.claim > Claim.WEAK and text.is_declared)
    if is_named and not shown.is_longer_than_teaser:
        return True
    relevance = shown.topic.relevance(text.html)
    if relevance is None:
        return not shown.is_longer_than_teaser and (text.is_declared or not shown.opening)
    shown_text = " ".join(shown.texts(shown.content.kept[:COMPARED_BLOCKS]))
    shown_relevance = shown.topic.relevance(shown_text) or 0
    is_short = shown.size < LARGEST_TEASER
    if shown_relevance < LEAST_RELEVANCE:
        return relevance >= SURE_RELEVANCE or text.is_declared or is_short
    if relevance < SURE_RELEVANCE:
        return False
    # What is shown may be a whole short story, so the state must call this text content.
    if shown.opening and not text.claim and not _shows_only_a_fragment(shown, text):
        return False
    return relevance > shown_relevance or (is_short and (text.is_declared or text.is_dated))


def _shows_only_a_fragment(shown: ShownPage, text: EmbeddedText) -> bool:
    """Return True if the shown body is likely to be a standfirst or a caption of this *text*."""
    confidence = shown.refinement.confidence
    is_doubted = confidence is not None and confidence < LEAST_CONFIDENCE
    is_one_line = len(shown.paragraphs) == 1 and shown.size < LARGEST_STANDFIRST
    return is_one_line and text.is_dated and (is_doubted or text.weight >= LONG_STORY)


def _uncleaned(blocks: Blocks, shown: ShownPage, options: Options) -> Content:
    """Keep every block except the captions and the headline."""
    is_caption = blocks.inside(blocks.document.tags == IDS["figcaption"])
    verdicts = np.where(is_caption, Verdict.CLUTTER, Verdict.KEPT)
    if len(blocks) and letters(blocks.text(0)) == letters(shown.topic.headline):
        verdicts[0] = Verdict.HEADLINE
    return Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines))


def _is_prose(body: Content) -> bool:
    sizes = body.blocks.plain_sizes[body.kept]
    is_prose = body.blocks.is_sentence[body.kept] | (sizes > LONGEST_LABEL)
    return bool(sizes[is_prose].sum() >= LEAST_PROSE_SHARE * sizes.sum())


def _says_more(body: Content, text: EmbeddedText, shown: ShownPage) -> bool:
    """Return True if enough of *body* is neither shown nor in the page's description."""
    if text.is_declared and not shown.size:
        return body.size > 0
    # Shown text that the method left out is boilerplate, unless the method missed the story.
    if text.is_surely_news and not shown.seems_whole and not shown.is_full_story:
        known = letters("".join(shown.texts(shown.content.kept[:COMPARED_BLOCKS])))
    else:
        known = _letters_of(shown.blocks)
    known += letters(shown.declared.description)
    added = sum(
        body.blocks.plain_sizes[block]
        for block in body.kept[:COMPARED_BLOCKS].tolist()
        if not _is_known(letters(body.blocks.text(block)), known)
    )
    if shown.is_full_story:
        return bool(min(added, body.size - shown.size) >= LEAST_ADDED_SHARE * shown.size)
    if shown.opening:
        return bool(added >= max(LEAST_ADDED, LEAST_ADDED_SHARE * sum(map(len, shown.opening))))
    return bool(added >= (LEAST_ADDED if text.is_declared else SMALLEST_UNDECLARED))


def _is_known(paragraph: str, known: str) -> bool:
    """Return True if *known* has both ends of *paragraph*. A teaser has only the start."""
    return paragraph[:COMPARED_LETTERS] in known and paragraph[-COMPARED_LETTERS:] in known


def _letters_of(blocks: Blocks) -> str:
    return letters("".join(blocks.texts)[:LONGEST_COMPARED])
