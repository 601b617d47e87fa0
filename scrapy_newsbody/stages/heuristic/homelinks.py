"""Find the "back to the home page" link that a portal appends to a story's last paragraph."""

import re

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.document import Document

_HOME_URL = re.compile(r"(?:(?:https?:)?//[^/?#]+/?|/)(?:index\.\w+)?(?:[?#].*)?")
_HOME_LABEL = re.compile(
    r"""\W*(?:(?:[点點][击擊])?(?:返回|回到|[进進]入)|回?首[页頁]|トップ(?:ページ)?[へに]|홈으로|메인으로
    |(?:go\ )?back\ to|return\ to|zur(?:ück)?\ |retour\ |volver\ |voltar\ |torna\ |kembali\ ke
    |(?:вернуться\ )?на\ главную|(?:quay\ )?về\ trang)""",
    re.VERBOSE | re.IGNORECASE,
)


def find_home_links(document: Document, links: Mask, linked: Mask) -> list[int]:
    """Return those of the *links* that lead back to a home page, and end a paragraph of text.

    *linked* marks the slots that are in a link.
    """
    firsts, stops = document.run_ranges
    nodes = links.nonzero()[0]
    nodes = nodes[~linked[document.runs.slots[firsts[nodes] - 1]]]  # Most links follow another.
    slots = document.runs.slots[firsts[nodes]]
    found = [
        node
        for node, slot in zip(nodes.tolist(), slots.tolist(), strict=True)
        if _HOME_LABEL.match(document.texts[slot])
        and _HOME_URL.fullmatch(document.elements[node].get("href", ""))
    ]
    if not found:
        return []
    paragraphs = document.nearest(tags.BREAKS_TEXT[document.tags])
    return [
        node
        for node in found
        if firsts[paragraphs[node]] < firsts[node] and stops[paragraphs[node]] == stops[node]
    ]
