"""Refinement: ways to clean what the four stages found, behind one interface."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from scrapy_newsbody.extraction.clusters.pruning import Clusters
from scrapy_newsbody.extraction.refiners import fdr, statistical
from scrapy_newsbody.extraction.refiners.learned import refiner as learned
from scrapy_newsbody.extraction.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.options import RefinerName

REFINERS: Mapping[RefinerName, Callable[[Clusters], Refinement]] = MappingProxyType(
    {
        "learned": learned.refine,
        "statistical": statistical.refine,
        "fdr": fdr.refine,
        "none": unrefined,
    }
)
