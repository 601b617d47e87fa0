"""The user's own CSS and XPath selectors."""

import re
from collections.abc import Iterable, Iterator

from cssselect import SelectorError
from lxml import etree
from parsel import Selector, css2xpath

from scrapy_newsbody.page.source import Element, with_comments

_XPATH_STARTS = ("/", "./", "(")
_SEES_COMMENTS = re.compile(r"\b(?:text|comment|node)\s*\(")
_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_INNERMOST_PREDICATE = re.compile(r"\[[^][]*\]")
_LAST_STEP_IS_NO_ELEMENT = re.compile(
    r"(?: (?: @ | attribute:: ) [^/|]+ | \b(?: text | comment ) \s* \( [\s)]+ ) (?: \| | $ )",
    re.VERBOSE,
)


def select(roots: list[Element], selectors: Iterable[str]) -> set[Element]:
    """Return the elements that any of *selectors* matches, as it would in a Scrapy response."""
    found: set[Element] = set()
    for selector in selectors:
        if _SEES_COMMENTS.search(selector):
            # Our tree has no comments, and so has one text node where a response has two.
            copies = with_comments(roots)
            originals = dict(zip(_elements(copies), _elements(roots), strict=True))
            found.update(originals[copy] for copy in _matching_elements(copies, selector))
        else:
            found.update(_matching_elements(roots, selector))
    return found


def is_valid(selector: str) -> bool:
    """Return True if a selector is well formed, and selects elements rather than strings."""
    try:
        matches = _matches([etree.Element("html")], selector)
    except (SelectorError, ValueError):
        return False
    steps = _STRING.sub("", selector if _is_xpath(selector) else css2xpath(selector))
    while _INNERMOST_PREDICATE.search(steps):
        steps = _INNERMOST_PREDICATE.sub("", steps)
    return not _LAST_STEP_IS_NO_ELEMENT.search(steps) and all(map(etree.iselement, matches))


def _is_xpath(selector: str) -> bool:
    return selector.lstrip().startswith(_XPATH_STARTS)


def _elements(roots: list[Element]) -> Iterator[Element]:
    return (element for root in roots for element in root.iter("*"))


def _matching_elements(roots: list[Element], selector: str) -> Iterator[Element]:
    for match in _matches(roots, selector):
        if etree.iselement(match) and isinstance(match.tag, str):  # A comment's tag is a function.
            yield match


def _matches(roots: list[Element], selector: str) -> list[object]:
    pages = [Selector(root=root, type="html") for root in roots]
    if _is_xpath(selector):
        return [match.root for match in pages[0].xpath(selector)]
    return [match.root for page in pages for match in page.css(selector)]
