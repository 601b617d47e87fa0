"""The refiners, which decide line by line what is body among the text that the stages found."""

from collections.abc import Callable, Sequence

from scrapy_newsbody.options import Options
from scrapy_newsbody.refiners import fdr, statistical
from scrapy_newsbody.refiners.learned.refiner import classify
from scrapy_newsbody.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.stages.clusters.pruning import Clusters

_ONE_BY_ONE: dict[str, Callable[[Clusters], Refinement]] = {
    "statistical": statistical.refine,
    "fdr": fdr.refine,
    "none": unrefined,
}


def refine(pages: Sequence[Clusters], options: Options) -> list[Refinement]:
    """Run the refiner that ``options.refiner`` names on each of a batch of pages."""
    with_text = [clusters for clusters in pages if len(clusters.blocks)]
    if options.refiner == "learned":
        refined = iter(classify(with_text, options))
    else:
        refined = map(_ONE_BY_ONE[options.refiner], with_text)
    return [next(refined) if len(clusters.blocks) else unrefined(clusters) for clusters in pages]
