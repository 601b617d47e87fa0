"""The articles of a story's pages, as one."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.jobs import Outcome

if TYPE_CHECKING:
    from scrapy_newsbody.metadata.images.choice import Image


@dataclass
class Story:
    """Has every result of an `Article`. Those that are not defined here are the first page's."""

    pages: list[Article]
    urls: list[str]
    next_page: str | None = None
    """The first page that was not joined."""
    failure: str | None = None
    """Why `next_page` could not be joined, unless it was not tried."""
    is_later_page: bool = False
    """Whether this is page 2 or later of a story, on its own."""
    first_page: str | None = None
    """For such a page, the URL of the first, if it has a link to that."""
    lost_fields: set[str] = field(default_factory=set)
    """Results that failed on some page, and must not be asked for again."""

    @classmethod
    def starting_with(cls, url: str, outcome: Outcome) -> Self:
        pager = outcome.pager
        return cls(
            pages=[outcome.unwrap()],
            urls=[url],
            next_page=pager.next_page,
            is_later_page=pager.is_later_page,
            first_page=pager.first_url,
            lost_fields=outcome.lost_fields,
        )

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(name)
        return getattr(self.pages[0], name)

    @property
    def body(self) -> str:
        return self._joined("body", "\n\n") or ""

    @property
    def markdown(self) -> str | None:
        return self._joined("markdown", "\n\n")

    @property
    def html(self) -> str | None:
        return self._joined("html", "\n")

    @property
    def cluster_size(self) -> int:
        return sum(page.cluster_size for page in self._parts)

    @property
    def is_article(self) -> bool:
        return any(page.is_article for page in self.pages)

    @property
    def drop_reason(self) -> str | None:
        return None if self.is_article else self.pages[0].drop_reason

    @property
    def confidence(self) -> float | None:
        known = (page.confidence for page in self.pages if page.confidence is not None)
        return min(known, default=None)

    @property
    def paywalled(self) -> bool | None:
        return any(page.paywalled for page in self.pages) or self.pages[0].paywalled

    @property
    def images(self) -> list["Image"]:
        by_url: dict[str, Image] = {}
        for page in self.pages:
            by_url |= {image["url"]: image for image in page.images if image["url"] not in by_url}
        return list(by_url.values())

    @property
    def embeds(self) -> list[str]:
        return list(dict.fromkeys(url for page in self.pages for url in page.embeds))

    @cached_property
    def fingerprint(self) -> str | None:
        from scrapy_newsbody.copies.fingerprint import fingerprint

        return fingerprint(self.body) if len(self.pages) > 1 else self.pages[0].fingerprint

    @property
    def _parts(self) -> list[Article]:
        """On some sites each page is the one before it, and more."""
        pairs = pairwise(self.pages)
        return [*(page for page, after in pairs if page.body not in after.body), self.pages[-1]]

    def _joined(self, result: str, separator: str) -> str | None:
        texts = [getattr(page, result) for page in self._parts]
        return None if None in texts else separator.join(filter(None, texts))
