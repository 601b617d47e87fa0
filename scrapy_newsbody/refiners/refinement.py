"""What a refiner returns."""

from dataclasses import dataclass

from scrapy_newsbody.page import names
from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.stages.clusters.clutter import named_as
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import Verdict


@dataclass(frozen=True)
class Refinement:
    verdicts: Ints
    """For each block, `Verdict.KEPT` or why not."""
    counted: Mask
    """The blocks that count towards the cluster's size, if they are kept."""
    confidence: float | None = None
    """How right the kept blocks are likely to be, where the refiner can tell."""
    is_listing: bool = False
    """Whether what is not counted is a listing's teasers."""


def unrefined(clusters: Clusters, verdicts: Ints | None = None) -> Refinement:
    """Take the stages' verdicts, or others that no model made. Teasers make no article."""
    blocks, teasers = clusters.blocks, clusters.clutter.teasers
    verdicts = clusters.verdicts if verdicts is None else verdicts
    counted = ~teasers
    if clusters.headline.block is None:  # All that an empty shell shows may be its cookie banner.
        counted &= ~(clusters.clutter.named & blocks.inside(named_as(blocks, names.DIALOG)))
    is_listing = bool((teasers & (verdicts == Verdict.KEPT.value)).any())
    return Refinement(verdicts, counted, is_listing=is_listing)
