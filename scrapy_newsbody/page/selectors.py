"""The user's own CSS and XPath selectors."""

from collections.abc import Iterable

from cssselect import SelectorError
from lxml import etree
from parsel import Selector

from scrapy_newsbody.page.source import Element

_XPATH_STARTS = ("/", "./", "(")


def select(roots: list[Element], selectors: Iterable[str]) -> set[Element]:
    """Return the elements that any of *selectors* matches."""
    found = (match for selector in selectors for match in _matches(roots, selector))
    return {match for match in found if isinstance(match, etree._Element)}


def is_valid(selector: str) -> bool:
    """Tell whether a selector is well formed, and asks for elements rather than for strings."""
    last_step = selector.rpartition("/")[2]
    if "::text" in selector or "::attr(" in selector or last_step.startswith(("@", "text()")):
        return False
    try:
        select([etree.Element("html")], [selector])
    except (SelectorError, ValueError):
        return False
    return True


def _matches(roots: list[Element], selector: str) -> list[object]:
    pages = [Selector(root=root, type="html") for root in roots]
    if selector.lstrip().startswith(_XPATH_STARTS):
        return [match.root for match in pages[0].xpath(selector)]
    return [match.root for page in pages for match in page.css(selector)]
