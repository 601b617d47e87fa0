"""Find folds: hidden story text that a reader sees after a click, or once a script has run."""

import numpy as np

from scrapy_newsbody.page import names, tags
from scrapy_newsbody.page.arrays import Ints, Mask, group_total, range_totals
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.names import name_words

# A hidden node with this share of the page's plain text may be an article that a script reveals.
REVEALED_SHARE = 0.3
# That only holds if at most a standfirst and a caption are visible between it and the headline.
MOST_SHOWN_BEFORE = 10 * PROSE_SIZE
# A fold starts within this many runs of text after shown prose or a heading.
NEAR_RUNS = 4

_FOLD_NAMES = tags.name_set(
    """accordion collapse collapsed collapsible expand expandable fold folded more rest remaining
    continue continuation full answer faq toggle spoiler panel region tabpanel"""
)
_FORM_NAMES = names.DIALOG | tags.name_set("login signin register agreement terms tooltip")
_FIELDS = tags.tag_set("input select textarea")


def find_folds(
    document: Document, hiding: Mask, linked: Mask, node_names: list[str], name_ids: Ints
) -> Mask:
    """Mark those of the *hiding* nodes that may be part of the story."""
    folds = document.mask([])
    if not np.count_nonzero(hiding):
        return folds
    runs, (firsts, stops) = document.runs, document.run_ranges
    plain_sizes = runs.sizes * ~linked[runs.slots]
    held = range_totals(plain_sizes, firsts, stops)
    is_large = held > REVEALED_SHARE * held[0]
    # A hidden node that ends before the headline may be a dialog, but is not the article.
    headline = (document.tags == tags.IDS["h1"]).argmax()
    candidates = hiding & (document.ends > headline) & (is_large | (held >= PROSE_SIZE))
    if not np.count_nonzero(candidates):
        return folds

    # One hidden paragraph is usually an error message or bait for scrapers. Several are a fold.
    paragraphs = range_totals(plain_sizes >= PROSE_SIZE, firsts, stops) * candidates
    is_passage = group_total(document.parents, paragraphs) > 1
    # A hidden box that the site did not close contains the headline and the whole story.
    is_unclosed = document.around(document.opens[headline], document.opens[headline]) & is_passage
    is_unclosed &= hiding & (held > plain_sizes[~document.runs_inside(hiding)].sum())
    is_large |= is_unclosed

    in_heading = document.runs_inside(tags.HEADING[document.tags])
    is_shown = ~document.runs_inside(hiding & ~is_unclosed)
    leads_in = is_shown & (in_heading | (plain_sizes >= PROSE_SIZE))
    follows_story = range_totals(leads_in, np.maximum(firsts - NEAR_RUNS, 0), firsts) > 0
    follows_heading = in_heading[firsts - 1] & is_shown[firsts - 1]
    shown_before = range_totals(plain_sizes * leads_in, firsts[headline : headline + 1], firsts)
    has_fields = document.count(_FIELDS[document.tags]) > 0
    is_beside_story = group_total(document.parents, follows_story & candidates) > 0

    for node in candidates.nonzero()[0].tolist():
        words = name_words(node_names[name_ids[node]])
        if node > headline and not _FORM_NAMES.isdisjoint(words):
            continue
        is_fold = is_passage[node] or follows_heading[node] or not _FOLD_NAMES.isdisjoint(words)
        is_fold &= is_beside_story[node] and not has_fields[node]
        folds[node] = is_fold or (is_large[node] and shown_before[node] < MOST_SHOWN_BEFORE)
    return folds
