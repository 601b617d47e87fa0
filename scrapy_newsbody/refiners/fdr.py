"""Test each block against the page's noise, and control the false discovery rate."""

from statistics import NormalDist

import numpy as np

from scrapy_newsbody.page.arrays import Floats, Mask
from scrapy_newsbody.refiners.density import densities, keep_dense
from scrapy_newsbody.refiners.refinement import Refinement, unrefined
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import Verdict

FALSE_DISCOVERY_RATE = 0.05
FEWEST_NOISE_BLOCKS = 5
LEAST_SPREAD = 0.5  # Without this the spread could be 0, if all menu items are equally dense.


def refine(clusters: Clusters) -> Refinement:
    density = densities(clusters)
    tested = clusters.verdicts == Verdict.KEPT
    noise = density[~tested]
    if len(noise) < FEWEST_NOISE_BLOCKS:
        return unrefined(clusters)
    null = NormalDist(float(noise.mean()), max(float(noise.std()), LEAST_SPREAD))
    p_values = 1 - np.array(list(map(null.cdf, density[tested].tolist())))
    dense = np.zeros(len(density), bool)
    dense[tested] = benjamini_hochberg(p_values, FALSE_DISCOVERY_RATE)
    return keep_dense(clusters, dense)


def benjamini_hochberg(p_values: Floats, rate: float) -> Mask:
    """Mark the discoveries, of which a share of at most *rate* is expected to be false."""
    ordered = np.sort(p_values)
    passing = ordered[ordered * len(ordered) <= rate * np.arange(1, len(ordered) + 1)]
    return p_values <= float(passing.max(initial=-1))
