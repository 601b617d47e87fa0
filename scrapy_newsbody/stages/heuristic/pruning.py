"""Remove scripts, menus and hidden text."""

import numpy as np

from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.characters import Characters
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.markup import Markup
from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.stages.heuristic.attributes import read_attributes
from scrapy_newsbody.stages.heuristic.folds import find_folds
from scrapy_newsbody.stages.heuristic.homelinks import find_home_links
from scrapy_newsbody.stages.heuristic.menus import find_menus
from scrapy_newsbody.stages.heuristic.notation import find_notation
from scrapy_newsbody.stages.heuristic.visibility import hidden_by_class
from scrapy_newsbody.stages.verdicts import Verdict

# No teaser is this long. A link with more text was left unclosed, and contains the article.
LARGEST_LINK = 600


def prune_heuristically(document: Document, excluded: Mask, selected: Mask) -> Markup:
    """Decide which nodes to remove.

    Nodes that the user has *excluded* are always removed. Those that the user has *selected* are
    kept even if they are hidden or look like menus.
    """
    has_selection = np.count_nonzero(selected) > 0
    menus = document.mask([]) if has_selection else find_menus(document)
    in_menu = document.within(menus)
    firsts, stops = document.run_ranges
    wanted = (stops > firsts) & ~in_menu
    attributes = read_attributes(document, wanted)
    names, name_ids = attributes.names, attributes.name_ids

    links = attributes.have_href & (document.tags == IDS["a"]) & (document.sizes <= LARGEST_LINK)
    linked = document.inside(links | menus)
    hiding = attributes.hidden | hidden_by_class(document, names, name_ids)
    revealed = find_folds(document, hiding, linked, names, name_ids)
    if has_selection:
        revealed |= hiding & (document.count(selected) > 0)

    verdicts = np.zeros(len(document.elements), np.intp)
    verdicts[menus] = Verdict.MENU.value
    verdicts[find_home_links(document, links, linked)] = Verdict.MENU.value
    verdicts[hiding & ~revealed] = Verdict.HIDDEN.value
    verdicts[document.skipped] = Verdict.NEVER_CONTENT.value
    verdicts[excluded] = Verdict.EXCLUDED.value
    return Markup(
        verdicts=verdicts,
        removed=document.inside(verdicts > 0),
        names=names,
        name_words=Characters(names).words(camel_case=True),
        name_ids=name_ids,
        linked=linked,
        links=links,
        boxes=attributes.boxes,
        revealed=revealed,
        selected=selected,
        notation=find_notation(document, wanted, attributes.styled_marks),
        emails=attributes.emails,
    )
