"""Find a paywall, and cut the body to what a reader who has not paid can read."""

import re
from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.pagekind.paywall.filler import ends_in_filler, find_filler
from scrapy_newsbody.pagekind.paywall.offers import find_offer
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict

MOST_TEASER_BLOCKS = 15

_FALSE = re.compile(r"(?:https?://schema.org/)?false", re.IGNORECASE)
_NOT_FREE = re.compile(r'isAccessibleForFree"\s*:[^,}]{0,40}(?i:false)')


@dataclass(frozen=True)
class Paywall:
    """A paywall that a page declares or shows."""

    offer: Mask | None
    """The blocks in which it asks the reader to pay, if the page shows any."""


def find_paywall(shown: ShownPage) -> Paywall | None:
    """Return the paywall that the page declares or shows, if it has one."""
    if _is_declared(shown.declared):
        return paywall_of(shown)
    offer = find_offer(shown, is_declared=False)
    if offer is not None:
        return Paywall(offer)
    return paywall_of(shown) if ends_in_filler(shown.blocks, shown.content.kept) else None


def paywall_of(shown: ShownPage) -> Paywall:
    """Return the paywall of a page that is known to have one."""
    return Paywall(find_offer(shown, is_declared=True))


def free_part(shown: ShownPage, paywall: Paywall) -> Content:
    """Take the paywall's offer, its filler and the text that it hides out of the body."""
    offer = paywall.offer
    blocks, verdicts = shown.blocks, shown.content.verdicts.copy()
    verdicts[shown.unfolded] = Verdict.PAYWALL
    if offer is not None:
        verdicts[offer] = Verdict.PAYWALL
        if Content(blocks, verdicts).size < PROSE_SIZE:
            verdicts[_teaser(shown, int(offer.argmax()))] = Verdict.KEPT
    verdicts[find_filler(blocks, Content(blocks, verdicts).kept)] = Verdict.PAYWALL
    return Content(blocks, verdicts)


def _is_declared(declared: Declarations) -> bool:
    tier = next(declared.meta(["article:content_tier"]), "").lower()
    answers: list[object] = [*declared.meta(["isaccessibleforfree"])]
    if tier == "metered" or _linked_data_has(declared, _NOT_FREE):
        parts = [part for part in declared.linked_values("hasPart") if isinstance(part, dict)]
        answers += declared.linked_values("isAccessibleForFree")
        answers += [part.get("isAccessibleForFree") for part in parts]
    is_free = [not _FALSE.fullmatch(str(one)) for one in answers if isinstance(one, str | bool)]
    # A site with a meter gives all its pages that tier, and marks the free ones in the JSON-LD.
    return not all(is_free) or tier == "locked" or (tier == "metered" and not is_free)


def _linked_data_has(declared: Declarations, pattern: re.Pattern[str]) -> bool:
    """Search the text of the JSON-LD, which is far quicker than parsing it."""
    return any(map(pattern.search, declared.linked_scripts.values()))


def _teaser(shown: ShownPage, offer: int) -> Mask:
    """Mark the prose between the headline and the offer, which the refiner may have passed over."""
    blocks, headline = shown.blocks, shown.headline.block
    teaser = np.zeros(len(blocks), bool)
    if headline is not None and offer - headline <= MOST_TEASER_BLOCKS:
        teaser[headline + 1 : offer] = True
    teaser &= (blocks.plain_sizes >= PROSE_SIZE) & ~blocks.inside(blocks.markup.revealed)
    return teaser & ~np.isin(shown.content.verdicts, [Verdict.CLUTTER, Verdict.EXCLUDED])
