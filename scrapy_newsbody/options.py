"""The choices that a user can make about one extraction."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, tzinfo
from math import inf
from pathlib import Path
from typing import Literal, NoReturn, get_args
from zoneinfo import ZoneInfo

RefinerName = Literal["learned", "statistical", "fdr", "none"]

_LANGUAGE_TAG = re.compile(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8})*")


def read_zone(name: str) -> tzinfo | None:
    """Return the zone that has an IANA *name*, or a fixed offset such as ``"+08:00"``."""
    if str(name).startswith(("+", "-")):
        return datetime.strptime(name, "%z").tzinfo
    return ZoneInfo(name)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of an extraction. Each attribute below is a keyword argument.

    ::

        options = Options(exclude_selectors=[".newsletter"], include_links=False)
        article = extract(html, "https://news.example/story", options)

    In a crawl each option is a setting too, so ``refiner`` is ``NEWSBODY_REFINER``.

    :raises ValueError: If a value is bad. The message starts with the option's name.
    """

    min_cluster_size: int = 50
    """The least text that makes an article, in characters weighted by script."""

    refiner: RefinerName = "learned"
    """The method that cleans the result of the four pruning stages."""

    model: str | Path | None = None
    """A model file for the ``learned`` refiner, in place of the shipped one."""

    link_ratio: float | Literal["page"] = 0.05
    """Rule pruning marks a container with more links than this per character of other text.

    With ``"page"``, the limit is derived from the ratio of the whole page.
    """

    max_page_size: int = 32 * 1024 * 1024
    """The size of the largest page that is read, in bytes, or in characters for a ``str``."""

    max_pages: int = 20
    """The most pages of one story that a crawl joins. With 1, it fetches no further page."""

    content_selector: str | None = None
    """CSS or XPath for the nodes that hold the body, in place of the automatic choice."""

    exclude_selectors: Collection[str] = ()
    """CSS or XPath for nodes to leave out."""

    exclude_lines: Collection[str] = frozenset()
    """Whole lines of text to leave out of the body."""

    title_selector: str | None = None
    """CSS or XPath for the element that holds the title."""

    published_selector: str | None = None
    """CSS or XPath for the element that holds the date of publication."""

    authors_selector: str | None = None
    """CSS or XPath for the elements that hold the authors' names."""

    language: str | None = None
    """A language tag, such as ``"de"`` or ``"en-GB"``, in place of the detected language."""

    timezone: str | None = None
    """The zone of times that have no offset, such as ``"Asia/Shanghai"`` or ``"+08:00"``."""

    include_links: bool = True
    """Whether ``markdown`` and ``html`` keep links. If not, a link is reduced to its text."""

    include_images: bool = True
    """Whether ``markdown`` and ``html`` keep images. The ``images`` result is not affected."""

    def __post_init__(self) -> None:
        for name, least in ("min_cluster_size", 0), ("max_page_size", 1), ("max_pages", 1):
            value = getattr(self, name)
            if type(value) is not int or value < least:
                self._refuse(name, f"an integer of {least} or more")
        for name in "include_links", "include_images":
            if not isinstance(getattr(self, name), bool):
                self._refuse(name, "True or False")
        if self.refiner not in get_args(RefinerName):
            self._refuse("refiner", f"one of {', '.join(get_args(RefinerName))}")
        if self.model is not None and not isinstance(self.model, str | Path):
            self._refuse("model", "a file's path")
        ratio = self.link_ratio
        if ratio != "page" and not (type(ratio) in (int, float) and 0 < ratio < inf):
            self._refuse("link_ratio", "a positive number or 'page'")
        self._freeze("exclude_selectors", tuple)
        self._freeze("exclude_lines", frozenset)
        self._check_selectors()
        self._check_locale()

    def _check_selectors(self) -> None:
        for name in "content_selector", "title_selector", "published_selector", "authors_selector":
            if (selector := getattr(self, name)) is not None:
                self._check_selector(name, selector)
        for selector in self.exclude_selectors:
            self._check_selector("exclude_selectors", selector)

    def _check_locale(self) -> None:
        language = self.language
        if language is not None and not (
            isinstance(language, str) and _LANGUAGE_TAG.fullmatch(language)
        ):
            self._refuse("language", "a language tag such as 'de' or 'en-GB'")
        if self.timezone is not None:
            try:
                read_zone(self.timezone)
            except (ValueError, TypeError, LookupError, OSError):
                self._refuse("timezone", "a zone's name such as 'Asia/Shanghai', or '+08:00'")

    def _freeze(self, name: str, kind: type[tuple[str, ...] | frozenset[str]]) -> None:
        value = getattr(self, name)
        is_list = isinstance(value, list | tuple | set | frozenset)
        if not is_list or not all(isinstance(entry, str) for entry in value):
            self._refuse(name, "a list of strings")
        object.__setattr__(self, name, kind(value))

    def _check_selector(self, name: str, selector: object) -> None:
        # Only users of selectors pay for importing parsel.
        from scrapy_newsbody.page.selectors import is_valid

        if not isinstance(selector, str) or not is_valid(selector):
            raise ValueError(f"{name} must be CSS or XPath that selects elements, not {selector!r}")

    def _refuse(self, name: str, expected: str) -> NoReturn:
        raise ValueError(f"{name} must be {expected}, not {getattr(self, name)!r}")
