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
    """How likely the kept blocks are to be right, from 0 to 1. Only the model estimates this."""
    is_listing: bool = False
    """Whether the page looks like a list of other pages."""


def unrefined(clusters: Clusters, verdicts: Ints | None = None) -> Refinement:
    """Return *verdicts*, or the stages' own, as a result. Teasers do not count towards its size."""
    blocks, teasers = clusters.blocks, clusters.clutter.teasers
    verdicts = clusters.verdicts if verdicts is None else verdicts
    counted = ~teasers
    if clusters.headline.block is None:  # An empty page may show nothing but its cookie banner.
        counted &= ~(clusters.clutter.named & blocks.inside(named_as(blocks, names.DIALOG)))
    is_listing = bool((teasers & (verdicts == Verdict.KEPT.value)).any())
    return Refinement(verdicts, counted, is_listing=is_listing)
