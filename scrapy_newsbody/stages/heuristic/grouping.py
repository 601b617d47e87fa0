"""Group the text that survives stage 2 into blocks."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask, changes, ranks, sums_by
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.markup import Markup
from scrapy_newsbody.page.notation import as_plain_text
from scrapy_newsbody.stages.verdicts import Verdict


def group_blocks(document: Document, markup: Markup) -> Blocks:
    all_runs = document.runs
    is_removed = markup.removed[all_runs.slots]
    runs = (~is_removed & (all_runs.sizes > 0)).nonzero()[0]
    slots, sizes = all_runs.slots[runs], all_runs.sizes[runs]

    unseen = document.within(markup.verdicts == Verdict.HIDDEN.value)
    breaks = (tags.BREAKS_TEXT[document.tags] | markup.boxes | markup.selected) & ~unseen
    texts = document.texts.copy()
    for node, address in markup.emails.items():
        texts[document.opens[node]] = address or texts[document.opens[node]]
    for slot in all_runs.slots[is_removed].tolist():
        texts[slot] = ""
    if document.has_tag("pre"):
        breaks &= ~_break_code_lines(document, breaks, texts)

    boundary = np.empty(len(texts), bool)
    boundary[document.opens] = boundary[document.closes] = breaks
    lines = ranks(boundary)
    first = changes(lines[slots])
    firsts, of_run = first.nonzero()[0], ranks(first)
    lasts = np.concatenate([firsts, [len(runs)]])[1:] - 1
    holders = document.run_holders[runs]
    owners = document.nearest(breaks)[holders[firsts]]

    # A link that spans several blocks counts once in each of them.
    linked = markup.linked[slots]
    link_starts = linked & (first | changes(document.nearest(markup.links)[holders]))
    return Blocks(
        document=document,
        markup=markup,
        texts=_without_notation(document, markup, texts),
        marked_texts=texts,
        runs=runs,
        of_run=of_run,
        first_runs=runs[firsts],
        last_runs=runs[lasts],
        starts=slots[firsts],
        stops=slots[lasts] + 1,
        owners=owners,
        first_holders=holders[firsts],
        last_holders=holders[lasts],
        code=document.tags[owners] == tags.IDS["pre"],
        counts=np.add.reduceat(all_runs.counts.take(runs, 0), firsts),
        sizes=sums_by(of_run, sizes),
        linked_sizes=sums_by(of_run, sizes * linked),
        links=sums_by(of_run, link_starts),
    )


def _without_notation(document: Document, markup: Markup, texts: list[str]) -> list[str]:
    """Return *texts* with superscripts, subscripts and struck-out text written as plain text."""
    if not markup.notation:
        return texts
    marks = markup.notation
    struck = document.mask([node for node in marks if marks[node] == "del"])
    nearest = document.nearest(document.mask(list(marks)))[document.run_holders]
    is_struck = document.runs_inside(struck)
    plain = texts.copy()
    for run in nearest.nonzero()[0].tolist():
        slot = document.runs.slots[run]
        plain[slot] = as_plain_text("del" if is_struck[run] else marks[nearest[run]], texts[slot])
    return plain


def _break_code_lines(document: Document, breaks: Mask, texts: list[str]) -> Mask:
    """Write the line breaks that tags make within a ``pre`` into *texts*, and mark those tags."""
    pre: Mask = document.tags == tags.IDS["pre"]
    nested: Mask = breaks & (document.inherited(pre)[document.opens] > pre)
    for node in nested.nonzero()[0].tolist():
        start, stop = document.opens[node], document.closes[node]
        ends_in_break = stop - start > 1 and nested[document.holders[stop - 2]]
        if not (texts[stop - 1] or "-").endswith("\n") and not (
            ends_in_break and not texts[stop - 1]
        ):
            texts[stop] = "\n" + texts[stop]
    return nested
