"""Menus: the case of stage 3 that is so plain that it is settled first, to spare the rest work."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, range_totals
from scrapy_newsbody.page.document import Document

FEWEST_LINKS = 4
LARGEST_ITEM = 100
SEPARATOR_SIZE = 2  # a menu may have this much plain text for each link
# A list of links this close to prose, in runs of text, may be part of an article.
NEAR_RUNS = 3
PROSE_RUN = 60
MOST_ARTICLE_LINKS = 200

_MENU = tags.tag_set("div ul ol dl section aside header footer table")


def find_menus(document: Document) -> Mask:
    """Mark the containers that hold many links and nothing else, away from any prose."""
    runs = document.runs
    anchors = document.tags == tags.IDS["a"]
    linked = document.inside(anchors)[runs.slots]
    plain = runs.sizes * ~linked
    firsts, stops = document.run_ranges
    links = document.count(anchors & (stops > firsts))
    menus = _MENU[document.tags] & (links >= FEWEST_LINKS)
    menus &= range_totals(plain, firsts, stops) <= SEPARATOR_SIZE * links
    menus &= range_totals(runs.sizes, firsts, stops) <= LARGEST_ITEM * links
    menus &= document.count(document.tags == tags.IDS["h1"]) == 0
    around = np.maximum(firsts - NEAR_RUNS, 0), np.minimum(stops + NEAR_RUNS, len(plain))
    spared = menus & (links <= MOST_ARTICLE_LINKS) & (range_totals(plain >= PROSE_RUN, *around) > 0)
    return menus & ~document.inside(spared)[document.opens]
