"""The refiners, which decide line by line what is body among the text that the stages found."""

from scrapy_newsbody.options import Options
from scrapy_newsbody.refiners import fdr, statistical
from scrapy_newsbody.refiners.learned.refiner import classify
from scrapy_newsbody.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.stages.clusters.pruning import Clusters


def refine(clusters: Clusters, options: Options) -> Refinement:
    """Run the refiner that ``options.refiner`` names."""
    if options.refiner == "none" or not len(clusters.blocks):
        return unrefined(clusters)
    if options.refiner == "statistical":
        return statistical.refine(clusters)
    if options.refiner == "fdr":
        return fdr.refine(clusters)
    return classify(clusters, options)
