"""Read the HTML of an embedded story, and judge whether it says more than the page shows."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.pagekind.shown import LARGEST_TEASER, ShownPage
from scrapy_newsbody.pagekind.topic import (
    LEAST_RELEVANCE,
    LONGEST_COMPARED,
    SURE_RELEVANCE,
)
from scrapy_newsbody.refiners.finishing import exclude_lines
from scrapy_newsbody.scriptstate.sources import Story, is_declared_story
from scrapy_newsbody.stages.heuristic.fragment import blocks_of
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.text import letters

Method = Callable[[Source, Options], ShownPage]

# The method takes captions and promotions out of a body. If it takes more, it has misjudged it.
LEAST_KEPT_SHARE = 0.6
LARGEST_CLEANED = 500_000
# A body replaces what is shown only if it adds this much, and this share of the opening.
LEAST_ADDED = 100
LEAST_ADDED_SHARE = 0.25
# Text that nothing names as the body must be longer than a summary, and be no menu.
SMALLEST_UNDECLARED = 250
LEAST_PROSE_SHARE = 0.3
LONGEST_LABEL = 120
COMPARED_BLOCKS, COMPARED_LETTERS = 200, 30


def read_body(story: Story, shown: ShownPage, options: Options, method: Method) -> Content | None:
    """Return the body of a *story*, or None if the page is better left as it is."""
    html, blocks = story.html, blocks_of(story.html)
    text = _letters_of(blocks) if shown.opening else ""
    repeats = [letters(paragraph)[:COMPARED_LETTERS] in text for paragraph in shown.opening]
    if not any(repeats) and not _may_replace(story, shown):
        return None
    if any(repeats) and not repeats[0]:  # a state often keeps the lead apart from the body
        lead = shown.opening[: repeats.index(True)]
        html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in lead) + html
        blocks = blocks_of(html)
    body = _uncleaned(blocks, shown, options)
    if not _says_more(body, story, shown) or not (story.is_declared or _is_prose(body)):
        return None
    if len(html) > LARGEST_CLEANED:
        return body

    headline = escape(shown.topic.headline)
    page = f"<title>{headline}</title><article><h1>{headline}</h1><div>{html}</div></article>"
    options = replace(options, content_selector=None, max_page_size=len(page))
    cleaned = method(Source(page), options)
    is_vouched_for = story.is_declared or story.is_dated or is_declared_story(shown)
    if cleaned.is_listing and not is_vouched_for:
        return None
    if cleaned.content.size < LEAST_KEPT_SHARE * body.size:
        return body
    return cleaned.content if _says_more(cleaned.content, story, shown) else None


def _may_replace(story: Story, shown: ShownPage) -> bool:
    """Judge a story that does not repeat the opening. What is shown may be the real one."""
    identity = shown.topic
    if not shown.size:
        return True
    relevance = identity.relevance(story.html)
    if relevance is None:
        return not shown.is_longer_than_teaser and (story.is_declared or not shown.opening)
    kept = shown.content.kept[:COMPARED_BLOCKS].tolist()
    shown_relevance = identity.relevance(" ".join(map(shown.blocks.text, kept))) or 0
    if shown_relevance < LEAST_RELEVANCE:
        return relevance >= SURE_RELEVANCE or story.is_declared or shown.size < LARGEST_TEASER
    if relevance < SURE_RELEVANCE:
        return False
    # A standfirst or key points are as relevant as their story, so the state must vouch for it.
    is_vouched_for = story.is_declared or story.is_dated
    return relevance > shown_relevance or (is_vouched_for and shown.size < LARGEST_TEASER)


def _uncleaned(blocks: Blocks, shown: ShownPage, options: Options) -> Content:
    """Keep all but the captions and the headline."""
    is_caption = blocks.inside(blocks.document.tags == IDS["figcaption"])
    verdicts = np.where(is_caption, Verdict.CLUTTER, Verdict.KEPT)
    if len(blocks) and letters(blocks.text(0)) == letters(shown.topic.headline):
        verdicts[0] = Verdict.HEADLINE
    return Content(blocks, exclude_lines(blocks, verdicts, options.exclude_lines))


def _is_prose(body: Content) -> bool:
    sizes = body.blocks.plain_sizes[body.kept]
    is_prose = body.blocks.is_sentence[body.kept] | (sizes > LONGEST_LABEL)
    return bool(sizes[is_prose].sum() >= LEAST_PROSE_SHARE * sizes.sum())


def _says_more(body: Content, story: Story, shown: ShownPage) -> bool:
    """Count the text that is neither shown nor in the description."""
    if story.is_declared and not shown.size:
        return body.size > 0
    page = shown.content
    # Text that the method left out is mostly clutter, unless the method missed the story.
    if story.is_surely_news and not shown.seems_whole:
        known = letters("".join(map(page.blocks.text, page.kept[:COMPARED_BLOCKS].tolist())))
    else:
        known = _letters_of(page.blocks)
    known += letters(shown.declared.description)
    # A teaser may cut a paragraph short, so paragraphs are compared by their ends.
    added = sum(
        body.blocks.plain_sizes[block]
        for block in body.kept[:COMPARED_BLOCKS].tolist()
        if letters(body.blocks.text(block))[-COMPARED_LETTERS:] not in known
    )
    if shown.opening:
        return bool(added >= max(LEAST_ADDED, LEAST_ADDED_SHARE * sum(map(len, shown.opening))))
    return bool(added >= (LEAST_ADDED if story.is_declared else SMALLEST_UNDECLARED))


def _letters_of(blocks: Blocks) -> str:
    return letters("".join(blocks.texts)[:LONGEST_COMPARED])
