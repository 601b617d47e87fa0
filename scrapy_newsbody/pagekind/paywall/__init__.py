"""Tell a paywalled page, and keep its body to what a reader who has not paid can read."""

import re
from dataclasses import replace

import numpy as np

from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.pagekind.paywall.filler import find_filler
from scrapy_newsbody.pagekind.paywall.offers import find_offer
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.verdicts import DropReason, Verdict

STUB_CONFIDENCE = 0.2
LARGEST_STUB = 1000
"""Under a declared wall, a shorter body is taken for a stub though nothing shows the cut."""
LARGEST_CUT_STORY = 5000
"""A longer body may be whole, with an offer that a script shows only to other readers."""
LONG_CUT_CONFIDENCE = 0.6
MOST_TEASER_BLOCKS = 15

_FALSE = re.compile(r"(?:https?://schema.org/)?false", re.IGNORECASE)
_NOT_FREE = re.compile(r'isAccessibleForFree"\s*:[^,}]{0,40}(?i:false)')


def mark_paywall(extraction: Extraction) -> Extraction:
    """Set `paywalled`, and leave the body as it is."""
    is_declared = _is_declared(extraction.headline.declared)
    is_walled = is_declared or find_offer(extraction, is_declared=False) is not None
    return replace(extraction, paywalled=is_walled)


def apply_paywall(extraction: Extraction, *, is_declared: bool = False) -> Extraction:
    """If the page has a wall, take its offer, its filler and what it hides out of the body."""
    is_declared = is_declared or _is_declared(extraction.headline.declared)
    offer = find_offer(extraction, is_declared=is_declared)
    if offer is None and not is_declared:
        return extraction
    page = _free_part(extraction, offer)
    # An offer may have made the page look like a listing, but it makes no story of a notice.
    is_notice = extraction.drop_reason is DropReason.NOTICE
    is_story = extraction.size > 0 or (offer is not None and not is_notice)
    return replace(
        extraction,
        page=page,
        body=page,
        element=page.element,
        size=page.size if is_story else 0,
        confidence=_confidence(extraction.confidence, page),
        drop_reason=DropReason.TOO_SHORT if is_story else extraction.drop_reason,
        paywalled=True,
    )


def _free_part(extraction: Extraction, offer: Mask | None) -> Content:
    blocks, verdicts = extraction.page.blocks, extraction.page.verdicts.copy()
    verdicts[_hidden(extraction)] = Verdict.PAYWALL
    if offer is not None:
        verdicts[offer] = Verdict.PAYWALL
        if Content(blocks, verdicts).size < PROSE_SIZE:
            verdicts[_teaser(extraction, int(offer.argmax()))] = Verdict.KEPT
    verdicts[find_filler(blocks, Content(blocks, verdicts).kept)] = Verdict.PAYWALL
    return Content(blocks, verdicts)


def _confidence(confidence: float | None, page: Content) -> float | None:
    shows_wall = bool((page.verdicts == Verdict.PAYWALL.value).any())
    if page.size <= (LARGEST_CUT_STORY if shows_wall else LARGEST_STUB):
        most = STUB_CONFIDENCE
    elif shows_wall:
        most = LONG_CUT_CONFIDENCE
    else:
        return confidence
    return most if confidence is None else min(confidence, most)


def _is_declared(declared: Declarations) -> bool:
    tier = next(declared.meta(["article:content_tier"]), "").lower()
    answers: list[object] = [*declared.meta(["isaccessibleforfree"])]
    if tier == "metered" or linked_data_has(declared, _NOT_FREE):
        parts = [part for part in declared.linked_values("hasPart") if isinstance(part, dict)]
        answers += declared.linked_values("isAccessibleForFree")
        answers += [part.get("isAccessibleForFree") for part in parts]
    is_free = [not _FALSE.fullmatch(str(one)) for one in answers if isinstance(one, str | bool)]
    # Sites with a meter give its tier to all their pages, and say of each whether it counts.
    return not all(is_free) or tier == "locked" or (tier == "metered" and not is_free)


def linked_data_has(declared: Declarations, pattern: re.Pattern[str]) -> bool:
    """Search the text of the JSON-LD, which is far quicker than to parse it."""
    scripts = (one for one in declared.scripts if "ld+json" in one.get("type", "").lower())
    return any(pattern.search(script.text or "") for script in scripts)


def _hidden(extraction: Extraction) -> Mask:
    """Mark what stage 2 unfolded. No wall hides the headline: that waits for a script to run."""
    blocks, headline = extraction.page.blocks, extraction.headline.block
    folds = blocks.markup.revealed
    if headline is not None:
        folds = folds & ~blocks.document.around(blocks.starts[headline], blocks.starts[headline])
    is_kept: Mask = extraction.page.verdicts == Verdict.KEPT.value
    return blocks.inside(folds) & is_kept


def _teaser(extraction: Extraction, wall: int) -> Mask:
    """Mark the prose between the headline and the wall, which lost to the longer offer."""
    blocks, headline = extraction.page.blocks, extraction.headline.block
    teaser = np.zeros(len(blocks), bool)
    if headline is not None and wall - headline <= MOST_TEASER_BLOCKS:
        teaser[headline + 1 : wall] = True
    teaser &= (blocks.plain_sizes >= PROSE_SIZE) & ~blocks.inside(blocks.markup.revealed)
    return teaser & ~np.isin(extraction.page.verdicts, [Verdict.CLUTTER, Verdict.EXCLUDED])
