"""The XPath of an element."""

import re
from collections.abc import Iterable

from scrapy_newsbody.page.source import Element

_PLAIN_NAME = re.compile(r"[a-z][a-z0-9-]*")


def xpath_of(element: Element) -> str:
    """Return a path that selects *element* alone.

    lxml's ``getpath()`` will not do: its paths fail on tags like ``o:p``, and under a second root.
    """
    path = [element, *element.iterancestors()]
    return "".join(map(_step, reversed(path)))


def common_ancestor(elements: Iterable[Element]) -> Element:
    """Return the smallest element that holds all of *elements* that share the first one's root."""
    first, *others = elements
    path = [first, *first.iterancestors()]
    heights = {element: height for height, element in enumerate(path)}
    highest = 0
    for element in others:
        shared = (heights[up] for up in (element, *element.iterancestors()) if up in heights)
        highest = max(highest, next(shared, 0))
    return path[highest]


def _step(element: Element) -> str:
    tag = str(element.tag)
    name = tag if _PLAIN_NAME.fullmatch(tag) else "*"
    before = len(list(element.itersiblings(name, preceding=True)))
    if not before and next(element.itersiblings(name), None) is None:
        return f"/{name}"
    return f"/{name}[{before + 1}]"
