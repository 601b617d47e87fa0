"""Find menus: containers that hold several links, and no other text except a short label."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, range_totals
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.document import Document

FEWEST_LINKS = 4
LARGEST_ITEM = 100
LARGEST_SEPARATOR = 2
LARGEST_LABEL = 16
# A list of links this close to prose, in runs of text, may be part of an article.
NEAR_RUNS = 3
MOST_ARTICLE_LINKS = 200

_MENU = tags.tag_set("div ul ol dl section aside header footer table")


def find_menus(document: Document) -> Mask:
    runs = document.runs
    anchors = document.tags == tags.IDS["a"]
    firsts, stops = document.run_ranges
    links = document.count(anchors & (stops > firsts))
    boxes = (_MENU[document.tags] & (links >= FEWEST_LINKS)).nonzero()[0]
    if not len(boxes):
        return document.mask([])

    # From here on, the arrays have an entry for each of those boxes.
    links, firsts, stops = links[boxes], firsts[boxes], stops[boxes]
    plain_sizes = runs.sizes * (~document.runs_inside(anchors) & (runs.sizes > LARGEST_SEPARATOR))
    menus = range_totals(plain_sizes, firsts, stops) <= LARGEST_LABEL
    menus &= document.sizes[boxes] <= LARGEST_ITEM * links
    headlines = (document.tags == tags.IDS["h1"]).nonzero()[0]
    menus &= headlines.searchsorted(boxes) == headlines.searchsorted(document.ends[boxes])

    near_firsts = np.maximum(firsts - NEAR_RUNS, 0)
    near_stops = np.minimum(stops + NEAR_RUNS, len(plain_sizes))
    near_prose = range_totals(plain_sizes >= PROSE_SIZE, near_firsts, near_stops) > 0
    spared = menus & near_prose & (links <= MOST_ARTICLE_LINKS)
    return document.mask(boxes[menus]) & ~document.within(document.mask(boxes[spared]))
