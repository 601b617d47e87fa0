"""Find superscripts, subscripts and struck-out text."""

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.document import Document

LARGEST_MARKED = 1000
"""An element with more text than this was left unclosed, and contains the story."""

_MARKS = {"sup": "sup", "sub": "sub", "del": "del", "s": "del", "strike": "del"}
# In these MathML elements, the second child is raised or lowered.
_MATH_MARKS = {"msup": "sup", "msub": "sub", "msubsup": "sub"}
_MAY_MARK = tags.tag_set("sup sub ?")


def find_notation(document: Document, wanted: Mask, styled: dict[int, str]) -> dict[int, str]:
    """Map the *wanted* nodes to "sup", "sub" or "del". *styled* has those that CSS marks."""
    marks = dict(styled)
    for node in (wanted & _MAY_MARK[document.tags]).nonzero()[0].tolist():
        tag = str(document.elements[node].tag)
        if tag in _MARKS:
            marks[node] = _MARKS[tag]
        elif tag in _MATH_MARKS and len(document.elements[node]) > 1:
            marks[int(document.ends[node + 1])] = _MATH_MARKS[tag]
    return {node: marks[node] for node in sorted(marks) if document.sizes[node] <= LARGEST_MARKED}
