"""HTML tags, numbered so that one array operation can test all the tags of a page."""

import numpy as np

from scrapy_newsbody.page.arrays import Mask

_CONTAINERS = """html body div section article main aside header footer nav form fieldset center
    details dialog figure hgroup address menu ul ol dl table td th"""
_PARAGRAPHS = """p h1 h2 h3 h4 h5 h6 li dt dd blockquote pre figcaption caption summary legend
    thead tbody tfoot tr hr br head"""
_INLINE = "a span b strong i em u small font time cite code label sup sub img picture"
_EMBEDS = "iframe video audio object script noscript svg button input select textarea style"

NAMES = ["?", *f"{_CONTAINERS} {_PARAGRAPHS} {_INLINE} {_EMBEDS}".split()]
IDS = {name: number for number, name in enumerate(NAMES)}  # any other tag is 0


def name_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


def tag_set(names: str) -> Mask:
    """Return a table that says, by tag number, whether a tag is one of *names*."""
    table = np.zeros(len(NAMES), bool)
    table[[IDS[name] for name in names.split()]] = True
    return table


CONTAINER = tag_set(_CONTAINERS)
BREAKS_TEXT = CONTAINER | tag_set(_PARAGRAPHS)
HEADING = tag_set("h1 h2 h3 h4 h5 h6")
LIST = tag_set("ul ol dl")
CELL = tag_set("td th")
