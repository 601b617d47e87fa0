"""Decide what kind of page this is, and from that its size, confidence and drop reason."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagekind.paywall import Paywall, free_part, paywall_of
from scrapy_newsbody.pagekind.shells import is_shell
from scrapy_newsbody.pagekind.shown import LARGEST_TEASER, ShownPage
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.verdicts import DropReason, Verdict

# The confidence in an embedded story grows with its relevance, between these two values.
LEAST_EMBEDDED_CONFIDENCE, MOST_EMBEDDED_CONFIDENCE = 0.5, 0.95
STUB_CONFIDENCE = 0.2
"""The highest confidence in a body that is only the start of its story."""
LARGEST_CUT_STORY = 5000
"""A longer body may be whole, beside an offer that a script shows only to other readers."""
LONG_CUT_CONFIDENCE = 0.6
MOST_EXCERPT_BLOCKS = 4
LONGEST_CUT_END = 40

# A few words such as "Read more" may follow the ellipsis, but no sentence does.
_CUT_END = re.compile(r"(?:…|\.\.\.)[\])]?(?:\s*[\[(【]?\w+(?: \w+){0,2}[\])】]?)?[\s»›>→]*$")


@dataclass(frozen=True)
class EmbeddedStory:
    """The page's story as a script or an attribute holds it."""

    element: Element
    body: Content
    relevance: float
    """The share of the words of the page's headline and description that the body has."""
    entity: dict[str, Any]
    """The story's metadata, under the keys of a JSON-LD article."""


class PaidStory:
    """Stands for an embedded story that is behind a paywall, and is therefore not used."""


class _Rating(NamedTuple):
    size: int
    confidence: float | None
    drop_reason: DropReason = DropReason.TOO_SHORT


def decide(
    shown: ShownPage,
    paywall: Paywall | None,
    embedded: EmbeddedStory | PaidStory | None,
    options: Options,
) -> Extraction:
    """Weigh all that was found on a page, and return the record of the extraction."""
    if isinstance(embedded, PaidStory):
        paywall, embedded = paywall_of(shown), None

    page = body = shown.content
    if shown.is_selected:
        rating = _rate_as_shown(shown)
    elif paywall:
        page = body = free_part(shown, paywall)
        rating = _rate_paywall(shown, paywall, page)
    elif embedded:
        page = Content(page.blocks, np.where(page.verdicts, page.verdicts, Verdict.OUTSIDE))
        body = embedded.body
        spread = MOST_EMBEDDED_CONFIDENCE - LEAST_EMBEDDED_CONFIDENCE
        rating = _Rating(body.size, LEAST_EMBEDDED_CONFIDENCE + spread * embedded.relevance)
    elif is_shell(shown):
        rating = _Rating(0, 0.0, DropReason.NEEDS_BROWSER)
    else:
        rating = _rate_as_shown(shown)
    if rating.size and not shown.is_selected and _breaks_off(body):
        rating = _at_most(STUB_CONFIDENCE, rating)

    return Extraction(
        url=shown.url,
        page=page,
        headline=shown.headline,
        clusters=shown.clusters,
        body=body,
        element=embedded.element if embedded else page.element,
        size=rating.size,
        confidence=rating.confidence,
        drop_reason=rating.drop_reason,
        selector_missed=options.content_selector is not None and not shown.is_selected,
        paywalled=paywall is not None,
        state_entity=embedded.entity if embedded else {},
    )


def _rate_as_shown(shown: ShownPage) -> _Rating:
    """Rate a notice, a listing or an article by the text that it shows."""
    if shown.is_notice:
        return _Rating(0, 0.0, DropReason.NOTICE)
    if shown.is_listing:
        return _Rating(shown.size, shown.refinement.confidence, DropReason.LISTING)
    return _Rating(shown.size, shown.refinement.confidence)


def _rate_paywall(shown: ShownPage, paywall: Paywall, free: Content) -> _Rating:
    """Rate the *free* part of a paywalled page."""
    rating = _rate_as_shown(shown)
    # An offer may have made a story look like a listing, but it makes no story of a notice.
    if rating.size or (paywall.offer is not None and not shown.is_notice):
        rating = _Rating(free.size, rating.confidence)
    shows_cut = bool((free.verdicts == Verdict.PAYWALL.value).any())
    if free.size <= (LARGEST_CUT_STORY if shows_cut else LARGEST_TEASER):
        return _at_most(STUB_CONFIDENCE, rating)
    return _at_most(LONG_CUT_CONFIDENCE, rating) if shows_cut else rating


def _breaks_off(body: Content) -> bool:
    """Return True if a short *body* ends in an ellipsis, as the excerpt of a longer story does."""
    if not 0 < len(body.kept) <= MOST_EXCERPT_BLOCKS:
        return False
    return _CUT_END.search(body.blocks.text(int(body.kept[-1]))[-LONGEST_CUT_END:]) is not None


def _at_most(confidence: float, rating: _Rating) -> _Rating:
    if rating.confidence is not None:
        confidence = min(confidence, rating.confidence)
    return rating._replace(confidence=confidence)
