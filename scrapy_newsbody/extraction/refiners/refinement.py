"""What a refiner returns."""

from dataclasses import dataclass

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.page.arrays import Ints, Mask


@dataclass(frozen=True)
class Refinement:
    verdicts: Ints
    """For each block, `Verdict.KEPT` or why not."""
    counted: Mask
    """The blocks that count towards the cluster's size, if they are kept."""
    confidence: float | None = None
    """How right the kept blocks are likely to be, where the refiner can tell."""
    is_listing: bool = False


def unrefined(clusters: Clusters) -> Refinement:
    return Refinement(clusters.verdicts, ~clusters.clutter)
