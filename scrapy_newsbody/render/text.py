"""Write the body as plain text."""

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints, Mask, range_totals
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict

LONGEST_BOLD_SUBHEADING = 80

_BREAKS = np.array("\n", object), np.array("\n\n", object)
_BR = tags.tag_set("br")
_BOLD = tags.tag_set("b strong")
_ITEM = tags.tag_set("li dt dd")


def render_text(content: Content) -> str:
    """Put a blank line between paragraphs, a line break between items, and a tab between cells."""
    lines = list(map(content.blocks.text, content.kept.tolist()))
    if not all(lines):  # A block that is all struck out has no plain text.
        verdicts = content.verdicts.copy()
        verdicts[content.kept[[not line for line in lines]]] = Verdict.HIDDEN
        return render_text(Content(content.blocks, verdicts))
    return "".join([gap + line for gap, line in zip(separators(content), lines, strict=True)])


def render_running_text(content: Content) -> str:
    """Write each line that is no subheading, even if ``exclude_lines`` has taken it out.

    A short line in bold type is a subheading too, if ordinary text follows it.
    """
    blocks, node_tags = content.blocks, content.blocks.document.tags
    shown = np.isin(content.verdicts, [Verdict.KEPT.value, Verdict.EXCLUDED.value]).nonzero()[0]
    is_bold = (blocks.inside(_BOLD[node_tags]) & (blocks.sizes <= LONGEST_BOLD_SUBHEADING))[shown]
    leads_to_text = np.append(~is_bold[1:], False)
    is_subheading = blocks.inside(tags.HEADING[node_tags])[shown] | (is_bold & leads_to_text)
    return "\n".join(map(blocks.text, shown[~is_subheading].tolist()))


def separators(content: Content) -> list[str]:
    """Return the white space that goes before each kept block."""
    blocks, kept = content.blocks, content.kept
    if not len(kept):
        return []
    document, owners = blocks.document, blocks.owners[kept]

    def between(kinds: Mask) -> Ints:
        """Count the start tags of some kinds between each block and the next."""
        firsts = document.opens.searchsorted(blocks.stops[kept[:-1]])
        stops = document.opens.searchsorted(blocks.starts[kept[1:]], "right")
        return range_totals(kinds[document.tags], firsts, stops)

    def share(nodes: Mask) -> Mask:
        """Mark the blocks that are in the same one of *nodes* as the next."""
        nearest = document.nearest(nodes)[owners]
        shared: Mask = (nearest[:-1] == nearest[1:]) & (nearest[1:] > 0)
        return shared

    items = _ITEM[document.tags[owners]]
    same_paragraph = owners[:-1] == owners[1:]
    if np.count_nonzero(same_paragraph):
        same_paragraph &= (between(tags.BREAKS_TEXT) == 1) & (between(_BR) == 1)
    found = np.where(same_paragraph | (items[:-1] & items[1:]), *_BREAKS)

    if np.count_nonzero(blocks.data_tables):
        in_table = share(blocks.data_tables)
        in_row = in_table & share(document.tags == tags.IDS["tr"])
        found[in_table] = "\n"
        found[in_row] = ["\t" * cells or " " for cells in between(tags.CELL)[in_row].tolist()]
    return ["", *found.tolist()]
