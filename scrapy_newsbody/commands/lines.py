"""All of a page's text in order, each line with what became of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict

# Scripts and styles are no reading matter, so only their start is shown.
LONGEST_SOURCE_CODE = 90

_VERDICTS = {verdict.value: verdict for verdict in Verdict}


@dataclass(frozen=True)
class Line:
    slot: int
    verdict: Verdict
    tag: str
    text: str
    block: int | None = None
    """None for what was removed before the text was grouped into blocks."""


def list_lines(content: Content) -> list[Line]:
    return sorted([*_blocks(content), *_removed_nodes(content)], key=lambda line: line.slot)


def _blocks(content: Content) -> Iterator[Line]:
    blocks = content.blocks
    columns = blocks.starts.tolist(), content.verdicts.tolist(), blocks.tags.tolist()
    for block, (slot, verdict, tag) in enumerate(zip(*columns, strict=True)):
        yield Line(slot, _VERDICTS[verdict], tags.NAMES[tag], blocks.text(block), block)


def _removed_nodes(content: Content) -> Iterator[Line]:
    document, verdicts = content.blocks.document, content.blocks.markup.verdicts
    removed = verdicts > 0
    outermost = removed & (document.inherited(removed)[document.opens] == 1)
    for node in outermost.nonzero()[0].tolist():
        element = document.elements[node]
        text = clean_line(" ".join(element.itertext()))
        if element.tag in ("script", "style") and len(text) > LONGEST_SOURCE_CODE:
            text = f"{text[:LONGEST_SOURCE_CODE]}…"
        if text:
            yield Line(int(document.opens[node]), _VERDICTS[verdicts[node]], str(element.tag), text)
