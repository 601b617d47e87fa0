"""Refinement: ways to clean what the four stages found."""

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.extraction.refiners import fdr, statistical
from scrapy_newsbody.extraction.refiners.learned.refiner import classify
from scrapy_newsbody.extraction.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.options import Options


def refine(clusters: Clusters, options: Options) -> Refinement:
    if options.refiner == "none" or not len(clusters.blocks):
        return unrefined(clusters)
    if options.refiner == "statistical":
        return statistical.refine(clusters)
    if options.refiner == "fdr":
        return fdr.refine(clusters)
    return classify(clusters, options)
