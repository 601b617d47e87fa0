"""Split a page's blocks into dense and sparse ones, at a threshold chosen by Otsu's method."""

import numpy as np

from scrapy_newsbody.page.arrays import Floats
from scrapy_newsbody.refiners.density import densities, keep_dense
from scrapy_newsbody.refiners.refinement import Refinement
from scrapy_newsbody.stages.clusters.pruning import Clusters

# On a page with next to no noise, the cut would fall between shorter and longer paragraphs.
HIGHEST_CUT = 0.5


def refine(clusters: Clusters) -> Refinement:
    density = densities(clusters)
    # The first cut separates text from menus, and the second one separates prose from labels.
    cut = _otsu_cut(density[density >= _otsu_cut(density)])
    return keep_dense(clusters, density >= min(cut, HIGHEST_CUT))


def _otsu_cut(values: Floats) -> float:
    """Return the least value of the upper class, by greatest variance between the classes."""
    ordered = np.sort(values)
    lower = np.arange(1, len(ordered))
    between = (ordered - ordered.mean()).cumsum()[:-1] ** 2 / (lower * lower[::-1])
    return float(ordered[between.argmax() + 1 if len(between) else 0])
