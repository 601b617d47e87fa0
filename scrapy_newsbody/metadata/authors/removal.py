"""Take the byline out of the body, since its names are given as ``authors``."""

from dataclasses import replace

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.tags import tag_set
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.verdicts import Verdict
from scrapy_newsbody.text import letters

EDGE_LINES = 2
"""A byline is one of this many lines at the start or the end of the body."""
LARGEST_BYLINE = 100

_ENTRY = tag_set("li dt dd td th pre")


def without_byline(extraction: Extraction, options: Options) -> Extraction:
    """Return *extraction* without the lines of its body that only credit its authors."""
    is_selected = options.content_selector and not extraction.selector_missed
    if is_selected or not extraction.size or not (candidates := _short_lines(extraction.body)):
        return extraction
    # The modules are imported late, so that a program which wants only the body starts quickly.
    from scrapy_newsbody.metadata.authors.names import names_in_credit

    blocks = extraction.body.blocks
    credited = {block: names_in_credit(blocks.text(block)) for block in candidates}
    if not any(credited.values()):
        return extraction
    from scrapy_newsbody.metadata.fields import Metadata

    authors = set(map(letters, Metadata(extraction, options).found("authors").value))
    bylines = [block for block in candidates if authors & set(map(letters, credited[block]))]
    if not 0 < len(bylines) < len(extraction.body.kept):
        return extraction

    verdicts = extraction.body.verdicts.copy()
    verdicts[bylines] = Verdict.BYLINE
    body = Content(blocks, verdicts)
    size = min(extraction.size, body.size)
    if extraction.body is extraction.page:
        return replace(extraction, body=body, page=body, element=body.element, size=size)
    return replace(extraction, body=body, size=size)


def _short_lines(body: Content) -> list[int]:
    """Return the first and last lines of *body* that are short, and are not sentences."""
    blocks, kept = body.blocks, body.kept.tolist()
    return [
        block
        for block in {*kept[:EDGE_LINES], *kept[-EDGE_LINES:]}
        if blocks.sizes[block] <= LARGEST_BYLINE
        and not (blocks.is_sentence[block] or _ENTRY[blocks.tags[block]])
    ]
