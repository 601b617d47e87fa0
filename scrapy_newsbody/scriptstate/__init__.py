"""A story that the page does not show, but holds for a script or a search engine to read."""

from dataclasses import replace

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.pagekind.paywall import apply_paywall
from scrapy_newsbody.scriptstate.bodies import Method, read_body
from scrapy_newsbody.scriptstate.identity import LEAST_RELEVANCE, Identity
from scrapy_newsbody.scriptstate.shells import is_shell
from scrapy_newsbody.scriptstate.shown import SURE_SIGNS, Shown
from scrapy_newsbody.scriptstate.sources import (
    Story,
    linked_stories,
    state_stories,
    template_stories,
)
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.verdicts import DropReason, Verdict

# For a body with none of the words of the page's headline and description, and with all.
LEAST_CONFIDENCE, MOST_CONFIDENCE = 0.5, 0.95


def complete(extraction: Extraction, options: Options, method: Method) -> Extraction:
    """Give a page that shows no whole story the one that it holds, unless a paywall forbids it.

    *method* finds the body that a page shows. It cleans the HTML of an embedded story too.
    """
    extraction = apply_paywall(extraction)
    if extraction.paywalled or (shown := Shown(extraction)).is_whole:
        return extraction
    if story := _best_story(shown):
        if story.is_paid:
            return apply_paywall(extraction, is_declared=True)
        if body := read_body(story, shown, options, method):
            return _with_body(shown, story, body)
    if not shown.opening and is_shell(shown):
        return replace(extraction, size=0, confidence=0.0, drop_reason=DropReason.NEEDS_BROWSER)
    return extraction


def _best_story(shown: Shown) -> Story | None:
    """Return the story that is largest, and most about what the page says that it is about."""
    stories = list(linked_stories(shown))
    if shown.signs_of_story == SURE_SIGNS:
        stories += [*template_stories(shown.extraction), *state_stories(shown)]
    elif shown.signs_of_story:
        stories += [story for story in state_stories(shown) if story.is_surely_news]
    best, best_weight = None, 0.0
    for story in stories:
        relevance = _relevance(story, shown.identity)
        weight = story.weight * relevance**2
        if relevance >= LEAST_RELEVANCE and weight > best_weight:
            best, best_weight = story, weight
    return best


def _relevance(story: Story, identity: Identity) -> float:
    relevance = identity.relevance(story.html)
    if relevance is None:
        return LEAST_RELEVANCE
    return max(relevance, LEAST_RELEVANCE) if story.is_declared else relevance


def _with_body(shown: Shown, story: Story, body: Content) -> Extraction:
    page = shown.extraction.page
    relevance = _relevance(story, shown.identity)
    return replace(
        shown.extraction,
        page=Content(page.blocks, np.where(page.verdicts, page.verdicts, Verdict.OUTSIDE)),
        body=body,
        element=story.element,
        size=body.size,
        confidence=LEAST_CONFIDENCE + (MOST_CONFIDENCE - LEAST_CONFIDENCE) * relevance,
        drop_reason=DropReason.TOO_SHORT,
        state_entity=story.entity,
    )
